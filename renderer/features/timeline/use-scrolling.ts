import { useEffectEvent, useLayoutEffect, useMemo, useRef, type UIEvent } from 'react';
import type { RowNode } from '../../../engine/trace/timeline/row-tree.ts';
import type { VisibleRows } from '../../../engine/trace/timeline/visible-rows.ts';
import { useRowWindow, type RowWindow } from '../../components/row-window.ts';
import { useTraceList } from '../../stores/trace-list.ts';
import { useTrace } from '../../stores/trace.ts';
import { timelineRef } from './focus.ts';
import { ROW_HEIGHT } from './timeline-row.tsx';
import { useLikelyNext } from './use-likely-next.ts';

interface Scrolling extends RowWindow {
  onScroll: (event: UIEvent<HTMLElement>) => void;
}

/**
 * Keeps the cursor in view when it or the filter changes. A list that is at its end stays there as live rows
 * arrive, until the cursor is moved.
 */
export function useScrolling(rows: VisibleRows, cursor: RowNode | undefined): Scrolling {
  const followsEnd = useRef(false);
  const loaded = useTrace((state) => state.loaded);
  const revision = useTrace((state) => state.revision);
  const selectedIds = useTrace((state) => state.selectedIds);
  const { query, found, range, sort } = useTraceList();
  const text = found?.text;
  const active = cursor ? rows.positionOf(cursor) : -1;
  const revealOn = useMemo(
    () => [cursor, selectedIds, query, text, range, sort],
    [cursor, selectedIds, query, text, range, sort],
  );
  const window = useRowWindow(timelineRef, {
    count: rows.nodes.length,
    rowHeight: ROW_HEIGHT,
    headHeight: ROW_HEIGHT,
    active,
    revealOn,
    next: useLikelyNext(rows),
    itemAt: (position) => rows.nodes[position],
  });

  const startAtTop = useEffectEvent((evenWithCursor: boolean) => {
    if (evenWithCursor || active < 0) timelineRef.current?.scrollTo({ top: 0 });
  });
  useLayoutEffect(() => startAtTop(false), [query, text, range]);
  useLayoutEffect(() => startAtTop(sort !== undefined), [sort]);
  useLayoutEffect(() => void (followsEnd.current &&= !cursor), [cursor, revealOn]);

  useLayoutEffect(() => {
    if (followsEnd.current) timelineRef.current?.scrollTo({ top: timelineRef.current.scrollHeight });
  }, [revision]);
  useLayoutEffect(() => {
    const { cursorId, live } = useTrace.getState();
    followsEnd.current = loaded && !cursorId && (live || isAtEnd(timelineRef.current));
  }, [loaded]);

  function onScroll({ currentTarget }: UIEvent<HTMLElement>): void {
    const cursorIsLast = cursor !== undefined && cursor === rows.nodes.at(-1);
    followsEnd.current = loaded && !cursorIsLast && isAtEnd(currentTarget);
  }
  return { ...window, onScroll };
}

function isAtEnd(list: HTMLElement | null): boolean {
  return list !== null && list.scrollHeight - list.scrollTop - list.clientHeight < 2;
}
