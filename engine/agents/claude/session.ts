import type { RunStartEvent } from '../../trace/events.ts';
import { NO_USAGE } from '../../trace/usage.ts';
import type { EventSink, Importer, LogReader, LogRecord, RelatedFile } from '../importer.ts';
import { UNFINISHED } from '../parsing/endings.ts';
import { asNumber, asRecord, asString, asStrings, asTime } from '../parsing/fields.ts';
import { IdTable } from '../../trace/id-table.ts';
import { readModelUsage, UsageRemainder } from './billing.ts';
import { MessageReader, type Line, type Thread } from './messages.ts';
import { completeResult, subagentFiles } from './session-files.ts';
import { readAttachment, readSystemNote } from './session-notes.ts';
import { sessionOutline } from './session-outline.ts';
import { Subagents } from './session-subagents.ts';

export const claudeSession: Importer = {
  label: 'Claude Code session',
  recognizes: (head) => head.some(isSessionRecord),
  createReader: (sink) => new SessionReader(sink),
  relatedFiles: subagentFiles,
  completeEvent: completeResult,
  outline: sessionOutline,
};

const BOOKKEEPING = new Set(
  `queue-operation last-prompt tools-used call-started atis-latch mode permission-mode ai-title custom-title summary tag
  agent-name agent-color agent-setting pr-link progress file-history-snapshot file-history-delta attribution-snapshot
  worktree-state api-request api-request-shape api-request-blob api-request-route`.split(/\s+/),
);

function isSessionRecord(record: LogRecord): boolean {
  const type = asString(record.type) ?? '';
  if (type === 'summary') return typeof record.leafUuid === 'string';
  if (type === 'file-history-snapshot') return typeof record.messageId === 'string';
  if (BOOKKEEPING.has(type)) return typeof record.sessionId === 'string';
  const isMessage = (type === 'user' || type === 'assistant') && 'role' in asRecord(record.message);
  return isMessage
    ? 'parentUuid' in record || 'sessionId' in record
    : 'parentUuid' in record && 'isSidechain' in record;
}

/** The records between one prompt and the next. A second prompt that follows them is a rewind. */
interface Stretch {
  index: number;
  thread: Thread;
  nextPrompt?: string;
}

class SessionReader implements LogReader {
  private readonly sink: EventSink;
  private readonly messages: MessageReader;
  private readonly subagents: Subagents;
  private readonly remainder = new UsageRemainder();
  private readonly main: Thread = { parent: undefined, ending: UNFINISHED };
  private readonly stretches: Stretch[] = [];
  /** The index of each record's stretch, by its uuid. */
  private readonly seen = new IdTable();
  private root = this.newStretch(this.main);
  private latest = this.root;
  private current = this.root;
  private lastUuid: string | undefined;
  private start: RunStartEvent | undefined;
  /** A subagent's file, opened by itself, is a session of its own. */
  private isSidechainFile: boolean | undefined;
  private firstOwnPrompt: string | undefined;
  private isFork = false;
  private hasLinks = false;
  private costState: LogRecord | undefined;
  private lastTime: number | undefined;

  constructor(sink: EventSink) {
    this.sink = sink;
    this.subagents = new Subagents(sink);
    this.messages = new MessageReader(sink, 'session', {
      onSubagentCall: (call) => this.subagents.noteCall(call),
      onSubagentResult: (call, detail) => this.subagents.noteResult(call, detail),
      onPrompt: (line) => this.notePrompt(line),
    });
  }

  read(record: LogRecord): void {
    if (record.type === 'cost-state') {
      this.costState = record;
      return;
    }
    const uuid = asString(record.uuid);
    if (uuid !== undefined && this.seen.get(uuid) !== undefined) return;
    const linked = this.stretchOf(record.parentUuid);
    if (uuid !== undefined) this.isSidechainFile ??= record.isSidechain === true;
    // Old versions write a subagent's records into the main file.
    const isSubagent = record.isSidechain === true && !this.isSidechainFile;
    if (isSubagent) {
      this.current = linked && linked.thread !== this.main ? linked : this.newStretch(this.subagents.start(record));
    } else {
      if (uuid !== undefined || record.message !== undefined) this.noteSession(record, linked !== undefined);
      // Old versions start a new chain with a compaction's summary, which rewinds nothing.
      const isRoot = record.parentUuid === null && record.type === 'user' && this.hasLinks && !record.isCompactSummary;
      this.current = linked?.thread === this.main ? linked : isRoot ? this.root : this.latest;
      this.hasLinks ||= linked !== undefined;
    }
    this.dispatch(record, uuid, this.current.thread);
    if (uuid !== undefined) this.seen.set(uuid, this.current.index);
    this.lastUuid = uuid;
  }

  private newStretch(thread: Thread): Stretch {
    const stretch = { index: this.stretches.length, thread };
    this.stretches.push(stretch);
    return stretch;
  }

  /** Nearly every record follows the one before it, which saves a look-up. */
  private stretchOf(uuid: unknown): Stretch | undefined {
    if (typeof uuid !== 'string') return undefined;
    return uuid === this.lastUuid ? this.current : this.stretches[this.seen.get(uuid) ?? -1];
  }

  readerFor({ meta }: RelatedFile): LogReader {
    let stretch: Stretch | undefined;
    return {
      read: (record) => {
        const uuid = asString(record.uuid);
        // A subagent that forks the conversation opens with a copy of it.
        if (uuid === undefined || this.seen.get(uuid) !== undefined) return;
        stretch ??= this.newStretch(this.subagents.start(record, meta));
        this.seen.set(uuid, stretch.index);
        this.dispatch(record, uuid, stretch.thread);
      },
      flush() {},
    };
  }

  flush(): void {
    if (!this.start) this.sink.emit({ type: 'run-start', id: 'start', agent: 'claude' });
    this.subagents.flush();
    // A fork's totals hold its parent's, and the log does not say how much of them.
    const totals = this.isFork ? undefined : this.costState;
    const { responses } = this.messages;
    this.remainder.emit(this.sink, readModelUsage(totals?.modelUsage), responses);
    if (responses.length === 0 && this.main.ending.status === 'failed') {
      this.sink.emit({ type: 'usage', id: 'usage', usage: NO_USAGE });
    }
    const reportedCostUsd = asNumber(totals?.totalCostUSD);
    this.sink.emit({ type: 'run-end', id: 'end', time: this.lastTime, reportedCostUsd, ...this.main.ending });
  }

  private dispatch(record: LogRecord, uuid: string | undefined, thread: Thread): void {
    const type = asString(record.type) ?? 'record';
    const isMessage = type === 'assistant' || type === 'user';
    if (!isMessage && BOOKKEEPING.has(type)) return;
    const time = asTime(record.timestamp);
    const inherited = thread === this.main && this.isCopy(record) ? true : undefined;
    const line: Line = { record, id: uuid ?? this.sink.nextId(), time, thread, inherited };
    if (isMessage && thread === this.main) this.lastTime = time ?? this.lastTime;

    if (type === 'assistant') this.messages.readAssistant(line);
    else if (type === 'user') this.messages.readUser(line);
    else if (type === 'attachment') this.readAttachment(line, asRecord(record.attachment));
    else if (type !== 'system') this.sink.emit({ type: 'raw', id: line.id, time, parent: thread.parent, label: type });
    else if (record.subtype === 'compact_boundary') this.messages.readCompaction(line);
    else readSystemNote(this.sink, line);
  }

  private readAttachment(line: Line, attachment: LogRecord): void {
    if (attachment.type === 'skill_listing' && Array.isArray(attachment.names) && line.thread === this.main) {
      this.updateStart({ skills: [...new Set([...(this.start?.skills ?? []), ...asStrings(attachment.names)])] });
    }
    readAttachment(this.sink, line, attachment);
  }

  private noteSession(record: LogRecord, isLinked: boolean): void {
    const sessionId = asString(record.sessionId);
    if (!this.start || (this.start.cwd === undefined && typeof record.cwd === 'string')) {
      this.messages.cwd = asString(record.cwd);
      const time = this.start?.time ?? asTime(record.timestamp);
      this.updateStart({ time, agentVersion: asString(record.version), cwd: this.messages.cwd, sessionId });
    } else if (sessionId !== undefined && sessionId !== this.start.sessionId) {
      // Old versions resume into a new file, under a copy of the history that keeps its session's id.
      if (isLinked && this.start.sessionId !== undefined) this.inheritHistory();
      else this.root = this.latest = this.newStretch(this.main);
      this.updateStart({ sessionId });
    }
  }

  private updateStart(fields: Partial<RunStartEvent>): void {
    this.start = { type: 'run-start', id: 'start', agent: 'claude', ...this.start, ...fields };
    this.sink.emit({ ...this.start });
  }

  /** Of a fork's copied records only the replies say so, which makes all before them copies too. */
  private isCopy({ forkedFrom, requestSessionId, sessionId }: LogRecord): boolean {
    const isCopy = forkedFrom !== undefined || (requestSessionId !== undefined && requestSessionId !== sessionId);
    if (isCopy) this.inheritHistory();
    return isCopy;
  }

  private inheritHistory(): void {
    this.isFork = true;
    if (this.firstOwnPrompt !== undefined) this.sink.markFrom(this.firstOwnPrompt, 'inherited');
    this.firstOwnPrompt = undefined;
  }

  private notePrompt({ id, thread }: Line): void {
    if (thread !== this.main) return;
    if (this.current.nextPrompt !== undefined) this.sink.markFrom(this.current.nextPrompt, 'abandoned');
    this.current.nextPrompt = id;
    this.current = this.latest = this.newStretch(thread);
    this.firstOwnPrompt ??= id;
  }
}
