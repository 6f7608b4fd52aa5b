import { create } from 'zustand';
import { enclosingSubagent, type RowNode } from '../../../engine/trace/timeline/row-tree.ts';
import { isSubagentCall, isTurn, type Row } from '../../../engine/trace/timeline/row.ts';
import { findRow, isUnder, type Direction } from '../../../engine/trace/timeline/stepping.ts';
import { readAhead } from '../../stores/trace-events.ts';
import { visibleRows } from '../../stores/trace-list.ts';
import { cursorNode, setCursor, useTrace } from '../../stores/trace.ts';

/** Why the last step went nowhere. */
export const useStepNote = create<string>(() => '');

/** One jump is most often followed by another of its kind. */
export const useLikelyJump = create<{ to?: RowNode }>(() => ({}));

useTrace.subscribe(({ cursorId, tree }, before) => {
  if (useLikelyJump.getState().to && (cursorId !== before.cursorId || tree !== before.tree))
    useLikelyJump.setState({}, true);
});

function goTo(node: RowNode | undefined, otherwise: string): boolean {
  if (node) setCursor(node.row.id);
  useStepNote.setState(node ? '' : otherwise, true);
  return node !== undefined;
}

const noMore = (what: string, direction: Direction): string => `No ${direction === 1 ? 'later' : 'earlier'} ${what}`;

/** To the next listed row or, under a filter, the next match. Returns whether there was one. */
export function stepEvent(direction: Direction, { wrap = false }: { wrap?: boolean } = {}): boolean {
  const { nodes, matches, positionOf } = visibleRows();
  const cursor = cursorNode();
  const start = cursor ? positionOf(cursor) : -1;
  const search = (from: number): RowNode | undefined => {
    let at = from;
    while (nodes[at] && !matches(nodes[at]!)) at += direction;
    return nodes[at];
  };
  const end = direction === 1 ? 0 : nodes.length - 1;
  const next = search(start < 0 ? end : start + direction) ?? (wrap ? search(end) : undefined);
  return goTo(next, noMore('event', direction));
}

function jump(what: string, direction: Direction, wanted: (node: RowNode) => boolean): void {
  const { tree } = useTrace.getState();
  const next = findRow(tree, cursorNode(), direction, wanted);
  goTo(next, noMore(what, direction));
  const afterNext = next && findRow(tree, next, direction, wanted);
  useLikelyJump.setState({ to: afterNext });
  if (afterNext) readAhead(afterNext.row);
}

export function stepTo(what: string, wanted: (row: Row) => boolean, direction: Direction): void {
  jump(what, direction, ({ row }) => wanted(row));
}

/** Steps over the turns of a subagent that the cursor is not in, as a debugger steps over a call. */
export function stepTurn(direction: Direction): void {
  const cursor = cursorNode();
  jump('turn', direction, (node) => {
    if (!isTurn(node.row)) return false;
    const subagent = enclosingSubagent(node);
    return !subagent || (cursor !== undefined && isUnder(cursor, subagent));
  });
}

/** Into the subagent at the cursor, or else the next one. */
export function stepIn(): void {
  const cursor = cursorNode();
  const hasSteps = ({ row, children }: RowNode): boolean => isSubagentCall(row) && children.length > 0;
  const call = cursor && hasSteps(cursor) ? cursor : findRow(useTrace.getState().tree, cursor, 1, hasSteps);
  goTo(call?.children[0], 'No later subagent');
}

export function stepOut(): void {
  const cursor = cursorNode();
  goTo(cursor && enclosingSubagent(cursor), 'Not in a subagent');
}
