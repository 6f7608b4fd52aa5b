import { dirname } from 'node:path';
import type { Usage } from '../../trace/usage.ts';
import type { EventSink, Importer, LogReader, LogRecord, RelatedFile } from '../importer.ts';
import { COMPLETED, UNFINISHED, providerFailure, type Ending } from '../parsing/endings.ts';
import {
  asArguments,
  asCount,
  asName,
  asRecord,
  asRecords,
  asString,
  asTime,
  contentImages,
  isRecord,
} from '../parsing/fields.ts';
import { filesInFolder } from '../parsing/related-files.ts';
import { SessionWriter } from '../parsing/session-writer.ts';
import { usageOfPrompt } from '../parsing/token-counts.ts';
import { resultOf } from './chat-results.ts';
import { geminiTools } from './tools.ts';

/** Both the journal of today and the single JSON object of older versions. */
export const geminiChat: Importer = {
  label: 'Gemini CLI chat',
  recognizes: (head) => head.some(isHeader),
  createReader: (sink) => new ChatReader(sink, new SessionWriter(sink, geminiTools)),
  relatedFiles: (path, head) => filesInFolder(dirname(path), asString(head.find(isHeader)?.sessionId), /\.jsonl?$/),
};

const ENDED = new Set<unknown>(['success', 'error', 'cancelled']);
/** The CLI writes a note in brackets in the model's place, as when it resumes a run that was cut short. */
const FILLER = /^\[.*\]$/;
const WITHDRAWN: Ending = {
  status: 'incomplete',
  message: 'The last prompt was withdrawn with no answer, as happens after an API error.',
};

interface Message {
  /** The id of its first event, if it has any. */
  firstEvent?: string;
  /** How the run stood after it. */
  ending: Ending;
  isPrompt: boolean;
  /** A message is written again as its calls go on. These have been written, by their ids. */
  calls: Set<string>;
}

function isHeader(record: LogRecord): boolean {
  return typeof record.sessionId === 'string' && typeof record.projectHash === 'string';
}

class ChatReader implements LogReader {
  private readonly sink: EventSink;
  private readonly writer: SessionWriter;
  private readonly messages = new Map<string, Message>();
  /** The conversation as it stands, without what was rewound. */
  private live: Message[] = [];
  private readonly callByAgentId: Map<string, string>;
  private lastSubagentCall: string | undefined;

  constructor(sink: EventSink, writer: SessionWriter, callByAgentId = new Map<string, string>()) {
    this.sink = sink;
    this.writer = writer;
    this.callByAgentId = callByAgentId;
  }

  read(record: LogRecord): void {
    if (isHeader(record)) {
      const sessionId = asString(record.sessionId);
      if (!this.writer.hasStarted) this.writer.start({ agent: 'gemini', time: asTime(record.startTime), sessionId });
      for (const message of asRecords(record.messages)) this.readMessage(message);
    } else if (typeof record.$rewindTo === 'string') this.rewind(record.$rewindTo);
    else if (isRecord(record.$set)) this.replaceHistory(asRecords(record.$set.messages));
    else if (isRecord(record.$patch)) for (const update of asRecords(record.$patch.updates)) this.patch(update);
    else if (typeof record.id === 'string') this.readMessage(record);
    else this.sink.keepUnknown(Object.keys(record)[0] ?? 'record');
  }

  flush(): void {
    this.writer.flush();
  }

  readerFor({ keys: [agentId = ''] }: RelatedFile): LogReader {
    // A call that was cut short does not name its subagent yet.
    const parent = this.callByAgentId.get(agentId) ?? this.lastSubagentCall ?? agentId;
    return new ChatReader(this.sink, this.writer.nested(parent), this.callByAgentId);
  }

  private readMessage(record: LogRecord, isSynthetic = false): void {
    const id = asString(record.id) ?? this.sink.nextId();
    const known = this.messages.get(id);
    const message = known ?? { ending: this.writer.ending, isPrompt: false, calls: new Set() };
    if (!known) {
      this.messages.set(id, message);
      this.live.push(message);
    }
    if (record.type === 'gemini') this.readResponse(record, message, isSynthetic);
    else if (!known) this.readOther(record, message, isSynthetic);
    if (message === this.live.at(-1)) this.writer.ending = message.ending;
  }

  private readOther(record: LogRecord, message: Message, isSynthetic: boolean): void {
    const { writer } = this;
    const time = asTime(record.timestamp);
    const text = textOf(record.content);
    if (record.type === 'error') {
      message.firstEvent = writer.add({ type: 'error', time, message: text });
      message.ending = providerFailure(text);
    } else if (record.type !== 'user') {
      if (text) message.firstEvent = writer.add({ type: 'raw', time, label: asName(record.type) });
    } else if (asRecords(record.content).some((part) => part.functionResponse)) {
      // It only repeats the results that the calls already hold.
    } else if (text.includes('<state_snapshot>')) {
      message.firstEvent = writer.add({ type: 'compaction', time, summary: text });
    } else if (text.startsWith('<session_context>') || isSynthetic) {
      const cwd = /Workspace Directories:\*\*\n\s*- (.+)|working in the directory: (.+)/.exec(text);
      if (cwd && writer.workspace === undefined) writer.amendStart({ cwd: cwd[1] ?? cwd[2] });
      message.firstEvent = writer.add({ type: 'user-message', time, text, injected: true });
    } else {
      message.firstEvent = writer.prompt(text, { time, images: contentImages(record.content) });
      message.ending = UNFINISHED;
      message.isPrompt = true;
    }
  }

  private readResponse(record: LogRecord, message: Message, isSynthetic: boolean): void {
    const { writer } = this;
    const calls = asRecords(record.toolCalls);
    if (isSynthetic && !record.tokens && calls.length === 0) return;
    const time = asTime(record.timestamp);
    const text = textOf(record.content);
    if (!record.tokens && record.model === undefined && FILLER.test(text)) {
      message.firstEvent ??= writer.add({ type: 'user-message', time, text, injected: true });
      return;
    }
    const turn = { time, model: asString(record.model), usage: usageOf(record.tokens) };
    if (message.firstEvent === undefined) {
      message.firstEvent = writer.beginTurn(turn);
      writer.say('thinking', asRecords(record.thoughts).map(thoughtText).join('\n\n'), { time });
      writer.say('assistant-message', text, { time });
    } else if (turn.usage) {
      writer.add({ type: 'model-response', id: message.firstEvent, ...turn });
    }
    message.ending = text.trim() && calls.length === 0 ? COMPLETED : UNFINISHED;
    calls.forEach((call, at) => {
      const key = asString(call.id) ?? `${message.firstEvent}:${at}`;
      if (!message.calls.has(key)) this.startCall(key, call, time);
      message.calls.add(key);
      this.linkSubagent(key, call);
      if (ENDED.has(call.status)) this.finishCall(key, call);
    });
  }

  private startCall(key: string, call: LogRecord, time: number | undefined): void {
    const [, tool, server] = /^(.+) \((.+) MCP Server\)$/.exec(asString(call.displayName) ?? '') ?? [];
    const use = server === undefined ? undefined : { kind: 'mcp' as const, server, tool };
    const id = this.writer.call(key, asString(call.name) ?? 'unknown', asArguments(call.args), { time, use });
    if (this.writer.openCall(key)?.kind === 'subagent') this.lastSubagentCall = id;
  }

  private linkSubagent(key: string, call: LogRecord): void {
    const agentId = asString(call.agentId);
    const open = this.writer.openCall(key);
    if (agentId === undefined || !open || this.callByAgentId.has(agentId)) return;
    if (open.kind !== 'subagent') this.writer.amendCall(key, { kind: 'subagent', subagent: open.name });
    this.callByAgentId.set(agentId, open.id);
    this.sink.readRelated(agentId);
  }

  private finishCall(key: string, call: LogRecord): void {
    const open = this.writer.openCall(key);
    if (open) this.writer.finish(key, { ...resultOf(call, open), time: asTime(call.timestamp) });
  }

  /** A patch tidies what the model will see on resume. Its only news is the result of a call that had none. */
  private patch(update: LogRecord): void {
    for (const call of asRecords(update.toolCalls)) if (call.result) this.finishCall(asString(call.id) ?? '', call);
  }

  /** Messages that the new history lacks were compacted away: their work was done, so it stays. */
  private replaceHistory(records: readonly LogRecord[]): void {
    const isRewrite = this.live.some((message) => message.isPrompt);
    for (const record of records) {
      if (!this.messages.has(asString(record.id) ?? '')) this.readMessage(record, isRewrite);
    }
  }

  private rewind(id: string): void {
    const target = this.messages.get(id);
    const at = target ? this.live.lastIndexOf(target) : -1;
    if (at < 0) return;
    const dropped = this.live.splice(at);
    const firstEvent = dropped.find((message) => message.firstEvent !== undefined)?.firstEvent;
    if (firstEvent !== undefined) this.sink.markFrom(firstEvent, 'abandoned');
    const wasUnanswered = dropped.at(-1)?.isPrompt;
    this.writer.ending = wasUnanswered ? WITHDRAWN : (this.live.at(-1)?.ending ?? UNFINISHED);
  }
}

function textOf(content: unknown): string {
  if (!Array.isArray(content)) return asString(content) ?? asString(asRecord(content).text) ?? '';
  return content
    .map((part) => asString(part) ?? (asRecord(part).thought ? '' : (asString(asRecord(part).text) ?? '')))
    .join('');
}

function thoughtText({ subject, description }: LogRecord): string {
  return [asString(subject) && `**${asName(subject)}**`, asString(description)].filter(Boolean).join('\n');
}

function usageOf(tokens: unknown): Usage | undefined {
  if (!isRecord(tokens)) return undefined;
  return usageOfPrompt(tokens.input, asCount(tokens.output) + asCount(tokens.thoughts), tokens.cached);
}
