import type { EventOf, TraceEvent } from '../events.ts';
import { IdTable } from '../id-table.ts';
import { oneLine } from '../text.ts';
import { totalTokens } from '../usage.ts';
import { describeEvent, describeReply } from './describe-event.ts';
import { isPrompt, type Row, type RowType } from './row.ts';

type Reply = EventOf<'tool-result' | 'mcp-response'>;

/** Where the main agent, or one subagent, has got to. */
interface Conversation {
  prompt?: number;
  /** A request that the next turn will answer. */
  request?: Row;
  turns: number;
  lastTime?: number;
}

/** These belong to the test or to the whole run, not to the prompt that came before them. */
const OUTSIDE_PROMPTS: ReadonlySet<RowType> = new Set(['run-start', 'run-end', 'assertion', 'exec', 'workspace']);

const LARGE_BYTES = 100_000;

/** Turns events into rows as they arrive, in constant time for each. */
export class RowBuilder {
  readonly #rows: Row[] = [];
  readonly #indexById = new IdTable();
  readonly #conversations = new Map<string | undefined, Conversation>();
  /** Events that came before the call or turn that they name: their latest versions, and who waits for each id. */
  readonly #early = new Map<string, TraceEvent>();
  readonly #waiting = new Map<string, Set<string>>();
  readonly #changed = new Set<number>();
  #taken = 0;

  add(event: TraceEvent): void {
    if (this.#early.size > 0) this.#early.delete(event.id);
    if (event.type === 'tool-result') this.#addReply(event.call, event);
    else if (event.type === 'mcp-response') this.#addReply(event.request, event);
    else this.#addRow(event);
    if (event.time === undefined) return;
    // Some agents write an event long after the time that it bears.
    const conversation = this.#conversation(event);
    conversation.lastTime = Math.max(event.time, conversation.lastTime ?? event.time);
  }

  /** The rows that changed since the last call, then the new ones. They are the builder's own, to be copied. */
  take(): Row[] {
    const changed = [...this.#changed].map((index) => this.#rows[index]!);
    const fresh = this.#rows.slice(this.#taken);
    this.#changed.clear();
    this.#taken = this.#rows.length;
    return changed.concat(fresh);
  }

  #addRow(event: EventOf<RowType>): void {
    const previous = this.#find(event.id);
    const conversation = this.#conversation(event);
    const { id, type } = event;
    if (previous && previous.id !== id) return;
    const request = type === 'model-response' && !previous ? conversation.request : undefined;
    const { label, summary, status, outcome, quiet } = describeEvent(event);
    const answered = previous?.reply === undefined ? undefined : previous;
    // Every field is named, so that all rows have one shape and none grows afterwards.
    const row: Row = {
      id,
      index: (previous ?? request)?.index ?? this.#rows.length,
      parent: undefined,
      type,
      kind: undefined,
      label,
      summary,
      status: answered ? answered.status : status,
      outcome: answered ? answered.outcome : outcome,
      reply: answered?.reply,
      request: previous?.request ?? request?.id,
      start: event.time,
      end: answered?.end,
      tokens: undefined,
      costUsd: undefined,
      subagent: undefined,
      path: undefined,
      inferred: undefined,
      targets: undefined,
      quiet,
      large: answered?.large ?? isLarge(event),
      inherited: event.inherited,
      abandoned: event.abandoned,
    };
    if ((type === 'model-response' || type === 'usage') && event.usage) {
      row.tokens = totalTokens(event.usage);
      row.costUsd = event.costUsd;
    }
    if (type === 'model-response') describeTurn(row, event, previous, conversation);
    else if (type === 'assertion') row.targets = event.events;
    else if (type === 'file-change') [row.path, row.inferred] = [event.path, event.inferred];
    else if (type === 'tool-call') {
      row.kind = event.kind;
      if (event.kind === 'subagent') row.subagent = oneLine(event.subagentName ?? 'subagent', 60);
      if (event.plumbing) row.quiet = true;
    }

    const parent = this.#findParent(event, row, previous, conversation);
    row.parent = parent;
    if (type === 'file-change' && parent !== undefined && this.#rows[parent]?.kind === 'edit') row.quiet = true;
    this.#put(row);
    if (event.turn !== undefined) this.#startTurnBy(event.turn, event.time);
    // Some logs say only afterwards that a message was the user's own.
    if (event.parent === undefined && isPrompt(row))
      conversation.prompt = Math.max(row.index, conversation.prompt ?? 0);
    if (previous) return;

    this.#indexById.set(id, row.index);
    if (type === 'model-request' && event.purpose === 'turn') conversation.request = row;
    else if (request || (!row.quiet && event.turn === undefined && !isWithinRequest(event)))
      conversation.request = undefined;
    if (event.parent === undefined && type === 'run-start') conversation.prompt = undefined;
    if (this.#waiting.size > 0) this.#adoptEarlyEvents(id);
  }

  /** A turn that was written down late still began before what it holds. */
  #startTurnBy(turnId: string, time: number | undefined): void {
    const turn = this.#find(turnId);
    if (turn?.start === undefined || time === undefined || time >= turn.start) return;
    turn.start = time;
    this.#put(turn);
  }

  #addReply(requestId: string, reply: Reply): void {
    const request = this.#find(requestId);
    if (!request) return this.#wait(requestId, reply);
    const { status, outcome } = describeReply(reply);
    [request.status, request.outcome, request.reply, request.end] = [status, outcome, reply.id, reply.time];
    request.large ??= isLarge(reply);
    this.#put(request);
  }

  /** The nearest that exists of its call, its turn, its subagent's call and its prompt. */
  #findParent(event: EventOf<RowType>, row: Row, previous: Row | undefined, { prompt }: Conversation) {
    for (const id of ['call' in event ? event.call : undefined, event.turn, event.parent]) {
      if (id === undefined || id === event.id) continue;
      const index = this.#indexById.get(id);
      if (index === undefined) this.#wait(id, event);
      else if (row.index === this.#rows.length || !this.#isWithin(index, row.index)) return index;
    }
    if ((OUTSIDE_PROMPTS.has(row.type) && !isWithinRequest(event)) || isPrompt(row)) return undefined;
    return previous ? previous.parent : prompt;
  }

  #isWithin(index: number, ancestor: number): boolean {
    let at: number | undefined = index;
    while (at !== undefined && at !== ancestor) at = this.#rows[at]?.parent;
    return at === ancestor;
  }

  #wait(id: string, event: TraceEvent): void {
    this.#early.set(event.id, event);
    this.#waiting.set(id, (this.#waiting.get(id) ?? new Set<string>()).add(event.id));
  }

  #adoptEarlyEvents(id: string): void {
    for (const earlyId of this.#waiting.get(id) ?? []) {
      const event = this.#early.get(earlyId);
      if (event) this.add(event);
    }
    this.#waiting.delete(id);
  }

  #conversation({ parent }: TraceEvent): Conversation {
    let conversation = this.#conversations.get(parent);
    if (!conversation)
      this.#conversations.set(
        parent,
        (conversation = { turns: 0, lastTime: parent === undefined ? undefined : this.#find(parent)?.start }),
      );
    return conversation;
  }

  #find(id: string): Row | undefined {
    const index = this.#indexById.get(id);
    return index === undefined ? undefined : this.#rows[index];
  }

  #put(row: Row): void {
    this.#rows[row.index] = row;
    if (row.index < this.#taken) this.#changed.add(row.index);
  }
}

function describeTurn(
  row: Row,
  event: EventOf<'model-response'>,
  previous: Row | undefined,
  conversation: Conversation,
): void {
  if (previous) row.label = previous.label;
  else if (!event.inherited && !event.abandoned) row.label = `Turn ${(conversation.turns += 1)}`;
  if (event.time === undefined) return;
  // Where the log does not say when the request went out, it did so after the conversation's last event.
  const seen = previous ? previous.request && previous.start : conversation.request?.start;
  row.start = Math.min(
    event.time,
    seen || (event.requestedAt ?? previous?.start ?? conversation.lastTime ?? event.time),
  );
  row.end = event.time;
}

/** A request's context is kept apart from its record, and may be of any size. */
function isLarge({ type, native }: TraceEvent): true | undefined {
  return type === 'model-request' || (native?.length ?? 0) > LARGE_BYTES || undefined;
}

/** What happens between a request and its reply does not part the two. */
function isWithinRequest(event: TraceEvent): boolean {
  return event.type === 'gateway-request' || (event.type === 'workspace' && event.duringRun === true);
}
