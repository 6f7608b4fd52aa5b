import { IdTable } from '../id-table.ts';
import { isSubagentCall, type Row } from './row.ts';

/** A row's own figures together with those of all the rows under it. Inherited history counts for nothing. */
export interface Totals {
  tokens: number;
  /** A minimum, if `unpriced` is not 0. */
  costUsd: number;
  /** The number of rows that have tokens and no price. */
  unpriced: number;
  errors: number;
  fileChanges: number;
  /** The latest time of any of them. */
  end: number | undefined;
}

/** A row in its place. Its totals are inclusive; `row` has its own figures. */
export interface RowNode extends Totals {
  row: Row;
  parent: RowNode | undefined;
  children: readonly RowNode[];
}

const NO_NODES: readonly RowNode[] = [];

/** The rows of one trace as a tree. It changes in place, as batches arrive. */
export class RowTree {
  /** By `Row.index`. */
  readonly nodes: RowNode[] = [];
  readonly roots: RowNode[] = [];
  /** How many of the first roots the last batch left as they were, with all that is under them. */
  settledRoots = 0;
  readonly #indexByEventId = new IdTable();
  readonly #assertionsByTarget = new Map<string, RowNode[]>();
  #order: RowNode[] | undefined;

  apply(rows: readonly Row[]): void {
    if (rows.length === 0) return;
    this.#order = undefined;
    this.settledRoots = this.#countRootsBefore(rows);
    // A row may name a parent that comes later in its batch.
    for (const row of rows) if (row.index >= this.nodes.length) this.nodes[row.index] = createNode(row);
    // All leave their old places before any takes a new one, or two that swap would briefly form a loop.
    const unplaced = rows.filter((row) => this.#update(this.nodes[row.index]!, row));
    for (const row of unplaced) this.#attach(this.nodes[row.index]!);
  }

  /** The row that shows an event: its own or, for a reply or an answered request, that of its call or turn. */
  find(eventId: string | undefined): RowNode | undefined {
    const index = eventId === undefined ? undefined : this.#indexByEventId.get(eventId);
    return index === undefined ? undefined : this.nodes[index];
  }

  /** The assertions that this row's events decided. */
  assertionsOn({ id, reply }: Row): readonly RowNode[] {
    if (this.#assertionsByTarget.size === 0) return NO_NODES;
    const onCall = this.#assertionsByTarget.get(id) ?? NO_NODES;
    const onReply = reply === undefined ? undefined : this.#assertionsByTarget.get(reply);
    return onReply ? [...new Set([...onCall, ...onReply])] : onCall;
  }

  /** All rows as the timeline lists them when nothing is folded. */
  inOrder(): readonly RowNode[] {
    if (this.#order) return this.#order;
    const order: RowNode[] = [];
    walk(this.roots, (node) => order.push(node) > 0);
    return (this.#order = order);
  }

  siblingsOf(node: RowNode): readonly RowNode[] {
    return node.parent?.children ?? this.roots;
  }

  /** The roots before the first that holds one of these rows now, or is about to. */
  #countRootsBefore(rows: readonly Row[]): number {
    const touched = new Set<RowNode>();
    const touch = (index: number | undefined): void => {
      let node = index === undefined ? undefined : this.nodes[index];
      while (node?.parent) node = node.parent;
      if (node) touched.add(node);
    };
    for (const { index, parent } of rows) {
      touch(index);
      touch(parent);
    }
    let count = this.roots.length;
    while (touched.size > 0 && count > 0) touched.delete(this.roots[(count -= 1)]!);
    return count;
  }

  /** Returns whether the row now needs a place. */
  #update(node: RowNode, row: Row): boolean {
    const previous = node.row === row ? undefined : node.row;
    // A followed log writes its end again at each pause, and the end belongs last.
    const moves =
      previous && (row.parent !== previous.parent || (row.type === 'run-end' && row.start !== previous.start));
    if (moves) this.#detach(node);
    if (previous) addTotals(node, ownTotals(previous), -1);
    else for (const target of row.targets ?? []) append(this.#assertionsByTarget, target, node);
    node.row = row;
    addTotals(node, ownTotals(row), 1);
    if (row.id !== previous?.id) this.#indexByEventId.set(row.id, row.index);
    if (row.request !== undefined) this.#indexByEventId.set(row.request, row.index);
    if (row.reply !== undefined) this.#indexByEventId.set(row.reply, row.index);
    return moves ?? true;
  }

  #detach(node: RowNode): void {
    const siblings = this.siblingsOf(node) as RowNode[];
    siblings.splice(siblings.lastIndexOf(node), 1);
    addTotals(node.parent, node, -1);
    node.parent = undefined;
  }

  #attach(node: RowNode): void {
    const parent = node.row.parent === undefined ? undefined : this.nodes[node.row.parent];
    node.parent = parent;
    if (!parent) this.roots.push(node);
    else if (parent.children === NO_NODES) parent.children = [node];
    else (parent.children as RowNode[]).push(node);
    addTotals(parent, node, 1);
  }
}

/** The call that started the subagent in which a row happened. */
export function enclosingSubagent(node: RowNode): RowNode | undefined {
  let at = node.parent;
  while (at && !isSubagentCall(at.row)) at = at.parent;
  return at;
}

export function depthOf(node: RowNode): number {
  let depth = 0;
  for (let at = node.parent; at; at = at.parent) depth += 1;
  return depth;
}

/** From its start to the end of the last row under it; undefined for a moment, or where times are missing. */
export function durationOf({ row, end, children }: RowNode): number | undefined {
  if (row.start === undefined || end === undefined) return undefined;
  if (row.end === undefined && (children.length === 0 || row.type === 'tool-call')) return undefined;
  return Math.max(0, end - row.start);
}

/** Visits rows in the order of the timeline, and those under a row only if `visit` returns true. */
export function walk(nodes: readonly RowNode[], visit: (node: RowNode) => boolean): void {
  const stack = nodes.toReversed();
  for (let node = stack.pop(); node; node = stack.pop()) {
    if (!visit(node)) continue;
    for (let at = node.children.length - 1; at >= 0; at -= 1) stack.push(node.children[at]!);
  }
}

function createNode(row: Row): RowNode {
  return {
    row,
    parent: undefined,
    children: NO_NODES,
    tokens: 0,
    costUsd: 0,
    unpriced: 0,
    errors: 0,
    fileChanges: 0,
    end: undefined,
  };
}

function ownTotals(row: Row): Totals {
  const tokens = row.inherited ? 0 : (row.tokens ?? 0);
  const stands = !row.inherited && !row.abandoned;
  return {
    tokens,
    costUsd: row.inherited ? 0 : (row.costUsd ?? 0),
    unpriced: tokens > 0 && row.costUsd === undefined ? 1 : 0,
    errors: stands && row.status === 'error' ? 1 : 0,
    fileChanges: stands && row.type === 'file-change' ? 1 : 0,
    // Bookkeeping is often written when the next prompt comes, long after the work that it follows.
    end: row.end ?? (row.quiet ? undefined : row.start),
  };
}

function addTotals(from: RowNode | undefined, totals: Totals, sign: 1 | -1): void {
  for (let at = from; at; at = at.parent) {
    at.tokens += sign * totals.tokens;
    at.costUsd += sign * totals.costUsd;
    at.unpriced += sign * totals.unpriced;
    at.errors += sign * totals.errors;
    at.fileChanges += sign * totals.fileChanges;
    if (totals.end !== undefined && (at.end === undefined || totals.end > at.end)) at.end = totals.end;
  }
}

function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}
