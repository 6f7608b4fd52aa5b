import './waterfall.css';
import { memo, useEffect, useLayoutEffect, useMemo, useRef, useState, type ReactNode, type RefObject } from 'react';
import { formatDuration } from '../../../engine/trace/format-values.ts';
import { extentOf, type Extent, type TimeAxis } from '../../../engine/trace/timeline/time-axis.ts';
import { barOf, layOutWaterfall, type Bar, type Lane } from '../../../engine/trace/timeline/waterfall.ts';
import { CommandButton } from '../../components/index.ts';
import { useTheme } from '../../stores/theme.ts';
import { useTraceList } from '../../stores/trace-list.ts';
import { useTrace } from '../../stores/trace.ts';
import { RowLine } from '../trace/row-line.tsx';
import { useSettledRevision } from '../trace/use-settled-revision.ts';
import { drawWaterfall } from './draw.ts';
import { createScale, heightOf, LANE_HEIGHT, laneHeight, MARKS_HEIGHT, RULER_HEIGHT, type Scale } from './geometry.ts';
import { usePointer } from './use-pointer.ts';
import { cursorShare, resetView, showPart, useWaterfallView } from './view.ts';

export function Waterfall(): ReactNode {
  const tree = useTrace((state) => state.tree);
  const revision = useSettledRevision(useTrace(({ loaded }) => (loaded ? 50 : 1000)));
  // oxlint-disable-next-line react/exhaustive-deps -- the tree changes in place
  const waterfall = useMemo(() => layOutWaterfall(tree), [tree, revision]);
  const { axis, lanes } = waterfall;
  const plot = useRef<HTMLDivElement>(null);
  const canvas = useRef<HTMLCanvasElement>(null);
  const width = useWidth(plot);
  const view = useWaterfallView();
  const theme = useTheme();
  const scale = useMemo(() => createScale(axis.length, view, width), [axis, view, width]);
  const { hovered, dragged, handlers } = usePointer(plot, waterfall, scale);
  const range = useTraceList((state) => state.range);
  const selection = dragged ?? (range && { from: axis.placeOf(range.from), to: axis.placeOf(range.to) });

  useEffect(() => resetView, []);
  useEffect(() => {
    if (canvas.current && scale.width > 0) drawWaterfall(canvas.current, waterfall, scale);
  }, [waterfall, scale, theme]);

  return (
    <section className="waterfall" aria-label="Waterfall" style={{ height: heightOf(waterfall) + 1 }}>
      <Gutter lanes={lanes} />
      <div ref={plot} className="waterfall-plot" {...handlers}>
        <canvas ref={canvas} role="img" aria-label="Model time, tool calls and marks along the run" />
        {selection && <div className="waterfall-range" style={boxOf(selection, scale)} />}
        <Cursor axis={axis} scale={scale} />
      </div>
      {hovered && <Preview {...hovered} axis={axis} flipped={hovered.x > width / 2} width={width} />}
    </section>
  );
}

const Gutter = memo(function Gutter({ lanes }: { lanes: Lane[] }): ReactNode {
  return (
    <div className="waterfall-gutter">
      <div className="waterfall-zoom" style={{ height: RULER_HEIGHT }}>
        <CommandButton command="waterfall.zoom-in" />
        <CommandButton command="waterfall.zoom-out" />
        <CommandButton command="waterfall.fit" />
      </div>
      {lanes.map((lane, at) => (
        <div
          key={at}
          className="truncate"
          style={{ height: laneHeight(lane), lineHeight: `${LANE_HEIGHT}px` }}
          title={lane.name}
        >
          {lane.name}
        </div>
      ))}
      <div style={{ lineHeight: `${MARKS_HEIGHT}px` }} title="▲ error, ● file change, ◆ assertion, | prompt">
        Marks
      </div>
    </div>
  );
});

/** An element of its own, so that a step draws nothing again. */
function Cursor({ axis, scale }: { axis: TimeAxis; scale: Scale }): ReactNode {
  const node = useTrace((state) => state.tree.find(state.cursorId));
  const bar = node && barOf(node, axis);
  const share = bar && bar.from / axis.length;
  useEffect(() => void (cursorShare.current = share), [share]);
  useEffect(() => {
    const { from, to } = useWaterfallView.getState();
    const at = cursorShare.current;
    if (at !== undefined && (at < from || at > to)) showPart(at - (to - from) / 2, to - from);
  }, [node]);
  return bar && <div className="waterfall-cursor" style={boxOf(bar, scale)} />;
}

interface PreviewProps {
  bar: Bar;
  axis: TimeAxis;
  x: number;
  width: number;
  flipped: boolean;
}

function Preview({ bar: { node }, axis, x, width, flipped }: PreviewProps): ReactNode {
  const extent = axis.isTimed ? extentOf(node, true) : undefined;
  return (
    <div
      className="waterfall-preview"
      style={flipped ? { right: width - x } : { left: `calc(var(--gutter) + ${x}px)` }}
    >
      <RowLine row={node.row} />
      {extent && extent.to > extent.from && (
        <span className="muted figure">{formatDuration(extent.to - extent.from)}</span>
      )}
    </div>
  );
}

function boxOf({ from, to }: Extent, { xOf, width }: Scale): { left: number; width: number } {
  const [left, right] = [from, to].map((place) => Math.round(Math.min(width + 4, Math.max(-4, xOf(place))))) as [
    number,
    number,
  ];
  return { left, width: right - left };
}

function useWidth(element: RefObject<HTMLElement | null>): number {
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(Math.floor(entry?.contentRect.width ?? 0)));
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, [element]);
  return width;
}
