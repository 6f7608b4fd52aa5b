import { columnVisibilityFeature, createColumnHelper, rowSortingFeature, tableFeatures } from '@tanstack/react-table';
import { ChevronDown, ChevronRight, FileDiff, FlaskConical } from 'lucide-react';
import type { ReactNode } from 'react';
import { formatCount, formatDuration, formatTokens, plural } from '../../../engine/trace/format-values.ts';
import { depthOf, durationOf, type RowNode } from '../../../engine/trace/timeline/row-tree.ts';
import { isError, isTurn } from '../../../engine/trace/timeline/row.ts';
import { Slot } from '../../app/slot.tsx';
import { Badge, StatusIcon } from '../../components/index.ts';
import { SORT_VALUES } from '../../stores/trace-list.ts';
import { useTrace } from '../../stores/trace.ts';
import { formatCost } from '../trace/format-cost.ts';
import { RowLine } from '../trace/row-line.tsx';
import { toggleFold } from './folding.ts';

/** Past this, deeper rows are indented no further, so that there is room for their text. */
const MAX_INDENT = 10;
const INDENTS = Array.from({ length: MAX_INDENT + 1 }, (_, depth) => ({ width: 18 + depth * 14 }));

export const features = tableFeatures({ columnVisibilityFeature, rowSortingFeature });
const column = createColumnHelper<typeof features, RowNode>();

export const columns = column.columns([
  column.display({ id: 'step', header: 'Step', enableHiding: false }),
  column.accessor(SORT_VALUES.tokens, { id: 'tokens', header: 'Tokens' }),
  column.accessor(SORT_VALUES.cost, { id: 'cost', header: 'Cost' }),
  column.display({ id: 'status', header: 'Status' }),
  column.accessor(SORT_VALUES.duration, { id: 'duration', header: 'Time' }),
]);

/** What a cell needs to know of its row's place in the list. */
export interface RowState {
  /** Undefined for a row with nothing to unfold. */
  isExpanded: boolean | undefined;
  isFlat: boolean;
  isLive: boolean;
  showsActions: boolean;
}

/** By column. They are plain functions: a jump draws a screenful of cells, and components would double its cost. */
export const CELLS: Record<string, (node: RowNode, state: RowState) => ReactNode> = {
  step,
  tokens,
  cost,
  status,
  duration,
};

const CHEVRONS = { open: <ChevronDown size={12} />, folded: <ChevronRight size={12} /> };

function step(node: RowNode, { isExpanded, isFlat, showsActions }: RowState): ReactNode {
  const { row, errors, fileChanges } = node;
  const hiddenErrors = isExpanded === false ? errors - Number(isError(row)) : 0;
  const hiddenChanges = isExpanded === false && row.kind !== 'edit' ? fileChanges : 0;
  return (
    <>
      <span
        className="timeline-fold"
        style={INDENTS[isFlat ? 0 : Math.min(MAX_INDENT, depthOf(node))]}
        onMouseDown={isExpanded === undefined ? undefined : (event) => (event.stopPropagation(), toggleFold(node))}
        onDoubleClick={(event) => event.stopPropagation()}
      >
        {isExpanded !== undefined && CHEVRONS[isExpanded ? 'open' : 'folded']}
      </span>
      <RowLine row={row} summary={isTurn(row) && !isExpanded ? digest(node) : row.summary} />
      {row.outcome && <span className="timeline-outcome truncate">{row.outcome}</span>}
      {hiddenErrors > 0 && <Badge tone="error">{plural(hiddenErrors, 'error')}</Badge>}
      {hiddenChanges > 0 && (
        <Badge icon={FileDiff} title={plural(hiddenChanges, 'file change')}>
          {formatCount(hiddenChanges)}
        </Badge>
      )}
      {row.inherited && <Badge title="Copied from an earlier session, and not counted">inherited</Badge>}
      {row.abandoned && <Badge title="On a branch that was rewound; only its tokens count">abandoned</Badge>}
      {assertionMark(node)}
      {showsActions && (
        <span className="timeline-actions">
          <Slot name="row-actions" eventId={row.id} />
        </span>
      )}
    </>
  );
}

/** What a folded turn did. */
function digest({ children }: RowNode): string {
  const rows = children.slice(0, 8).map(({ row }) => row);
  const calls = rows.filter(({ type }) => type === 'tool-call');
  if (calls.length > 0) return calls.map(({ label, summary }) => `${label} ${summary}`).join(' · ');
  return rows.findLast(({ quiet }) => !quiet)?.summary ?? '';
}

function assertionMark(node: RowNode): ReactNode {
  const assertions = useTrace.getState().tree.assertionsOn(node.row);
  if (assertions.length === 0) return null;
  const holds = !assertions.some(({ row }) => isError(row));
  const label = assertions.map(({ row }) => `${row.label} ${isError(row) ? 'failed' : 'passed'}`).join(', ');
  return (
    <FlaskConical size={13} color={holds ? 'var(--ok)' : 'var(--error)'} role="img" aria-label={label}>
      <title>{label}</title>
    </FlaskConical>
  );
}

function status({ row }: RowNode, { isLive }: RowState): ReactNode {
  const isRunning = isLive && row.status === 'unfinished';
  // Most calls succeed, and a tick on each would hide the few that do not.
  if (row.status === 'ok' && row.type !== 'assertion') return <span>OK</span>;
  // Its own icon is this very one.
  if (row.type === 'error') return <span>Error</span>;
  if (row.type === 'assertion' && isError(row)) return <StatusIcon status="failed" size={13} />;
  return row.status && <StatusIcon status={isRunning ? 'running' : row.status} size={13} />;
}

function duration(node: RowNode): ReactNode {
  const ms = durationOf(node);
  return ms === undefined ? null : formatDuration(ms);
}

function tokens({ row, tokens: all }: RowNode): ReactNode {
  if (all === 0) return null;
  const own = row.tokens && row.tokens !== all ? `, of which ${formatCount(row.tokens)} are its own` : '';
  return <span title={`${plural(all, 'token')}${own}`}>{formatTokens(all)}</span>;
}

function cost({ tokens: all, costUsd, unpriced }: RowNode): ReactNode {
  if (all === 0) return null;
  const title = unpriced > 0 ? 'A model here has no known price' : undefined;
  return <span title={title}>{formatCost(costUsd, unpriced > 0, '–')}</span>;
}
