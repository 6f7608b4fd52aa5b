import './timeline.css';
import { functionalUpdate, useTable, type Header } from '@tanstack/react-table';
import { ArrowDown, ArrowUp } from 'lucide-react';
import { useEffect, useMemo, type ReactNode } from 'react';
import type { RowNode } from '../../../engine/trace/timeline/row-tree.ts';
import type { VisibleRows } from '../../../engine/trace/timeline/visible-rows.ts';
import { ContextMenu } from '../../components/index.ts';
import { usePreference } from '../../stores/preferences.ts';
import { setSort, useTraceList, type Sort } from '../../stores/trace-list.ts';
import { useTrace } from '../../stores/trace.ts';
import { useSearchHighlight } from '../trace/use-search-highlight.ts';
import { columns, features } from './columns.tsx';
import { focusTimeline, timelineRef } from './focus.ts';
import { timelineMenu } from './menus.ts';
import { handleGridKey } from './selection.ts';
import { ROW_HEIGHT, rowElementId, TimelineRow } from './timeline-row.tsx';
import { useReadingAhead } from './use-reading-ahead.ts';
import { useScrolling } from './use-scrolling.ts';

/** The table keeps the columns and the order. The tree and its filter are far too large for its row model. */
const NO_ROWS: RowNode[] = [];
const ALL_COLUMNS: Record<string, boolean> = {};

export function Timeline({ rows }: { rows: VisibleRows }): ReactNode {
  const tree = useTrace((state) => state.tree);
  const loaded = useTrace((state) => state.loaded);
  const live = useTrace((state) => state.live);
  const cursor = useTrace((state) => state.tree.find(state.cursorId));
  const selectedIds = useTrace((state) => state.selectedIds);
  const selected = useMemo(
    () => new Set([cursor, ...selectedIds.map((id) => tree.find(id))]),
    [tree, cursor, selectedIds],
  );
  const sort = useTraceList((state) => state.sort);
  const sorting = useMemo(() => (sort ? [sort] : []), [sort]);
  const [columnVisibility, setColumnVisibility] = usePreference('timeline.columns', ALL_COLUMNS);
  const cursorAt = cursor ? rows.positionOf(cursor) : -1;

  const { indexes, withNext, keyOf, onScroll } = useScrolling(rows, cursor);
  useReadingAhead(indexes[0] ?? 0, indexes.length);

  const table = useTable({
    features,
    columns,
    data: NO_ROWS,
    manualSorting: true,
    enableMultiSort: false,
    sortDescFirst: true,
    state: { sorting, columnVisibility },
    onSortingChange: (update) => setSort(functionalUpdate(update, sorting)[0] as Sort | undefined),
    onColumnVisibilityChange: (update) => setColumnVisibility(functionalUpdate(update, columnVisibility)),
  });
  const headers = table.getFlatHeaders();
  const columnIds = headers.map(({ column }) => column.id);

  useSearchHighlight(timelineRef);
  useEffect(() => {
    if (document.activeElement === document.body) focusTimeline();
  }, []);

  function versionOf(node: RowNode): string {
    const { row, tokens, costUsd, errors, fileChanges, end, children, parent } = node;
    const own = [row.label, row.summary, row.status, row.outcome, row.start, row.end, row.inherited, row.abandoned];
    const totals = [tokens, costUsd, errors, fileChanges, end, children.length, tree.assertionsOn(row).length];
    const place = [parent?.row.index, rows.isExpanded(node), rows.matches(node), rows.isFlat, headers.length];
    return [own, totals, place].join();
  }

  return (
    <ContextMenu items={() => timelineMenu(table.getAllLeafColumns())}>
      <div
        ref={timelineRef}
        role="treegrid"
        className="timeline scroll"
        tabIndex={0}
        aria-label="Timeline"
        aria-multiselectable
        aria-busy={!loaded}
        aria-rowcount={rows.nodes.length + 1}
        aria-activedescendant={cursor && cursorAt >= 0 ? rowElementId(cursor) : undefined}
        onScroll={onScroll}
        onKeyDown={(event) => {
          const pageSize = Math.floor(event.currentTarget.clientHeight / ROW_HEIGHT) - 2;
          if (event.target === event.currentTarget && handleGridKey(event, pageSize)) event.preventDefault();
        }}
      >
        <div role="rowgroup" className="timeline-head">
          <div role="row" aria-rowindex={1}>
            {headers.map((header) => (
              <HeaderCell key={header.id} header={header} />
            ))}
          </div>
        </div>
        <div role="rowgroup" className="timeline-body" style={{ height: rows.nodes.length * ROW_HEIGHT }}>
          {withPosition(withNext, cursorAt).map((position) => {
            const node = rows.nodes[position]!;
            return (
              <TimelineRow
                key={withNext.includes(position) ? keyOf(position) : 'away'}
                node={node}
                columnIds={columnIds}
                position={position}
                isLive={live}
                rows={rows}
                version={versionOf(node)}
                isCursor={node === cursor}
                isSelected={selected.has(node)}
              />
            );
          })}
        </div>
      </div>
    </ContextMenu>
  );
}

/** The cursor's row stays in the page when it is scrolled away, since the grid's focus points at it. */
function withPosition(positions: number[], position: number): number[] {
  return position < 0 || positions.includes(position) ? positions : [...positions, position].sort((a, b) => a - b);
}

function HeaderCell({ header: { column } }: { header: Header<typeof features, RowNode> }): ReactNode {
  const order = column.getIsSorted();
  const title = column.columnDef.header as string;
  return (
    <div
      role="columnheader"
      className={`timeline-cell timeline-${column.id}`}
      aria-sort={order ? (order === 'asc' ? 'ascending' : 'descending') : undefined}
    >
      {column.getCanSort() ? (
        <button type="button" onClick={column.getToggleSortingHandler()}>
          {order && (order === 'asc' ? <ArrowUp size={11} /> : <ArrowDown size={11} />)}
          {title}
        </button>
      ) : (
        <span className={column.id === 'status' ? 'visually-hidden' : undefined}>{title}</span>
      )}
    </div>
  );
}
