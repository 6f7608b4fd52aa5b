import type { CompactionEvent, ModelResponseEvent, ToolCallEvent } from '../../trace/events.ts';
import type { EventSink, LogRecord } from '../importer.ts';
import { finishCall } from '../parsing/calls.ts';
import { COMPLETED, INTERRUPTED, providerFailure, UNFINISHED, type Ending } from '../parsing/endings.ts';
import {
  asArguments,
  asCount,
  asNumber,
  asRecord,
  asRecords,
  asString,
  contentImages,
  contentText,
  isRecord,
} from '../parsing/fields.ts';
import { IdTable } from '../../trace/id-table.ts';
import { OpenCalls } from '../parsing/open-calls.ts';
import { usageOfMessage } from './billing.ts';
import { describeCall, describeResult } from './tools.ts';
import { classifyUserText } from './user-text.ts';

/** The main agent's conversation, or a subagent's. */
export interface Thread {
  readonly parent: string | undefined;
  /** How it ends if nothing follows. */
  ending: Ending;
  /** When the last input for the model came. */
  askedAt?: number;
  command?: { id: string; name: string; args: string };
  compaction?: CompactionEvent;
}

/** A record, and what its format tells about it. */
export interface Line {
  record: LogRecord;
  id: string;
  time: number | undefined;
  thread: Thread;
  inherited?: true;
}

export interface MessageListeners {
  onSubagentCall?(call: ToolCallEvent): void;
  onSubagentResult?(call: ToolCallEvent, detail: LogRecord): void;
  /** Comes before the prompt's event is emitted. */
  onPrompt?(line: Line): void;
}

const DENIAL = /^(?:The user doesn't want to|Claude requested permissions|Permission (?:to use|for this) .*denied)/;

/**
 * Reads the `user` and `assistant` records that the stream and the session log share. Ids come from the
 * records alone, so both formats give one thing the same id.
 */
export class MessageReader {
  cwd: string | undefined;
  readonly responses: ModelResponseEvent[] = [];
  private readonly responseIndexes = new IdTable();
  private readonly openCalls = new OpenCalls<ToolCallEvent>();
  private model: string | undefined;
  private readonly sink: EventSink;
  private readonly isStream: boolean;
  private readonly listeners: MessageListeners;

  constructor(sink: EventSink, format: 'stream' | 'session', listeners: MessageListeners = {}) {
    this.sink = sink;
    this.isStream = format === 'stream';
    this.listeners = listeners;
  }

  readAssistant(line: Line): void {
    const { record, id, time, thread, inherited } = line;
    const { parent } = thread;
    const message = asRecord(record.message);
    if (message.model === '<synthetic>' || record.isApiErrorMessage === true) return this.readSynthetic(line, message);

    const turn = asString(message.id) ?? asString(record.requestId) ?? `${id}:turn`;
    this.readResponse(turn, line, message);
    thread.ending = UNFINISHED;
    const blocks = typeof message.content === 'string' ? [{ type: 'text', text: message.content }] : message.content;
    asRecords(blocks).forEach((block, at) => {
      const blockId = at === 0 ? id : `${id}:${at}`;
      const type = asString(block.type) ?? 'block';
      if (type === 'text') {
        const text = asString(block.text) ?? '';
        if (text.trim())
          this.sink.emit({ type: 'assistant-message', id: blockId, time, turn, parent, inherited, text });
        if (isFinal(message.stop_reason)) thread.ending = COMPLETED;
      } else if (type.endsWith('tool_use')) {
        thread.ending = UNFINISHED;
        this.readCall(line, turn, block, asString(block.id) ?? blockId);
      } else if (type.endsWith('tool_result')) {
        this.readResult(line, block);
      } else if (type.endsWith('thinking')) {
        const text = asString(block.thinking);
        if (text) this.sink.emit({ type: 'thinking', id: blockId, time, turn, parent, inherited, text });
      } else {
        this.sink.emit({ type: 'raw', id: blockId, time, turn, parent, inherited, label: `assistant/${type}` });
      }
    });
  }

  /** One reply is spread over a record for each block, and the one with the most output has its usage. */
  readResponse(id: string, { time, thread, inherited }: Line, message: LogRecord): void {
    const index = this.responseIndexes.get(id) ?? this.responses.length;
    const earlier = this.responses.at(index);
    const stopReason = asString(message.stop_reason);
    let usage = isRecord(message.usage) ? usageOfMessage(message.usage) : undefined;
    // Until a reply has stopped, a stream holds the opening count of its output.
    if (usage && this.isStream && stopReason === undefined) usage.output = 0;
    if (earlier?.usage && (!usage || usage.output <= earlier.usage.output)) {
      if ((time ?? earlier.time) === earlier.time && (stopReason ?? earlier.stopReason) === earlier.stopReason) return;
      usage = earlier.usage;
    }
    // One string serves all replies of a model.
    if (message.model !== this.model) this.model = asString(message.model);
    const longLived = asCount(asRecord(asRecord(message.usage).cache_creation).ephemeral_1h_input_tokens);
    const response: ModelResponseEvent = {
      type: 'model-response',
      id,
      time: time ?? earlier?.time,
      parent: earlier ? earlier.parent : thread.parent,
      inherited,
      requestedAt: earlier ? earlier.requestedAt : thread.askedAt,
      model: earlier?.model ?? this.model,
      stopReason: stopReason ?? earlier?.stopReason,
      usage,
      costUsd: undefined,
      cacheWrite1h: longLived || earlier?.cacheWrite1h,
    };
    this.responses[index] = response;
    this.responseIndexes.set(id, index);
    this.sink.emit(response);
  }

  /** Text that the CLI wrote in the model's place: an API error, a reply cut off by the user, or a filler. */
  private readSynthetic({ record, id, time, thread, inherited }: Line, message: LogRecord): void {
    const { parent } = thread;
    const text = contentText(message.content);
    if (record.isApiErrorMessage === true || record.is_api_error_message === true || record.error !== undefined) {
      const httpStatus = asNumber(record.apiErrorStatus ?? record.api_error_status);
      this.sink.emit({ type: 'error', id, time, parent, inherited, message: text, httpStatus });
      thread.ending = providerFailure(text, httpStatus);
    } else if (text && text !== 'No response requested.') {
      this.sink.emit({ type: 'assistant-message', id, time, parent, inherited, text });
    }
  }

  private readCall({ time, thread, inherited }: Line, turn: string, block: LogRecord, id: string): void {
    const name = asString(block.name) ?? 'unknown';
    const args = asArguments(block.input);
    const call: ToolCallEvent = Object.assign(
      { type: 'tool-call' as const, id, time, turn, parent: thread.parent, inherited, name, args },
      describeCall(name, args, this.cwd),
    );
    this.openCalls.set(id, call);
    this.sink.emit(call);
    if (call.kind === 'subagent') this.listeners.onSubagentCall?.(call);
  }

  readUser(line: Line): void {
    const { content } = asRecord(line.record.message);
    line.thread.askedAt = line.time;
    let hasResults = false;
    for (const block of asRecords(content)) {
      if (block.type !== 'tool_result') continue;
      hasResults = true;
      this.readResult(line, block);
      line.thread.ending = UNFINISHED;
    }
    const text = contentText(content);
    const images = contentImages(content);
    if (text || images) this.readUserText(line, text, images, hasResults);
  }

  private readUserText(line: Line, text: string, images: ReturnType<typeof contentImages>, hasResults: boolean): void {
    const { record, id, time, thread, inherited } = line;
    const { parent, command, compaction } = thread;
    const meaning = classifyUserText(record, text);
    thread.command = thread.compaction = undefined;
    if (meaning.kind === 'summary' || (compaction && meaning.kind === 'injected')) {
      return this.sink.emit({ type: 'compaction', id, time, parent, inherited, ...compaction, summary: text });
    }
    const isPrompt = meaning.kind === 'prompt' && !hasResults;
    if (isPrompt || meaning.kind === 'command') this.listeners.onPrompt?.(line);
    if (meaning.kind === 'command') {
      thread.command = { id, name: meaning.name, args: meaning.args };
      const typed = `/${meaning.name} ${meaning.args}`.trim();
      return this.sink.emit({ type: 'user-message', id, time, parent, inherited, text: typed });
    }
    // A command asks the model only if its body follows; `/exit` and `/model` leave a run complete.
    if (isPrompt || (command && meaning.kind !== 'local-output')) thread.ending = UNFINISHED;
    if (meaning.kind === 'interrupt') thread.ending = INTERRUPTED;
    if (meaning.kind === 'skill-body' && command && record.sourceToolUseID === undefined) {
      const { name, args } = command;
      const use = { name, via: 'command', args: args || undefined } as const;
      this.sink.emit({ type: 'skill', id: `${command.id}:skill`, time, parent, inherited, ...use });
    }
    const injected = isPrompt ? undefined : true;
    this.sink.emit({ type: 'user-message', id, time, parent, inherited, text, images, injected });
  }

  private readResult(line: Line, block: LogRecord): void {
    const { record, time, thread, inherited } = line;
    const id = asString(block.tool_use_id) ?? line.id;
    const call = this.openCalls.get(id);
    this.openCalls.delete(id);
    const detail = asRecord(record.toolUseResult ?? record.tool_use_result);
    const outcome = describeResult(call, block, detail);
    outcome.time = time;
    if (outcome.status === 'error' && isDenied(record, id, outcome.text)) this.deny(line, id, outcome.text, call);
    finishCall(this.sink, call ?? { id, parent: thread.parent, inherited }, outcome);
    if (call?.kind === 'subagent') this.listeners.onSubagentResult?.(call, detail);
  }

  deny({ time }: Line, id: string, message: string | undefined, call = this.openCalls.get(id)): void {
    const { turn, parent, inherited } = call ?? {};
    const denial = { decision: 'denied', call: id, message } as const;
    this.sink.emit({ type: 'permission', id: `${id}:permission`, time, turn, parent, inherited, ...denial });
  }

  readCompaction({ record, id, time, thread, inherited }: Line): void {
    const { trigger, preTokens, pre_tokens } = asRecord(record.compactMetadata ?? record.compact_metadata);
    const details = { trigger: asString(trigger), tokensBefore: asNumber(preTokens ?? pre_tokens) };
    thread.compaction = { type: 'compaction', id, time, parent: thread.parent, inherited, ...details };
    this.sink.emit({ ...thread.compaction });
  }
}

/** Old versions leave the stop reason out. */
function isFinal(stopReason: unknown): boolean {
  return stopReason == null || stopReason === 'end_turn' || stopReason === 'stop_sequence';
}

function isDenied(record: LogRecord, callId: string, text: string): boolean {
  const meta = asRecords(record.tool_result_meta).find(({ id }) => id === callId);
  const { decision } = asRecord(record.permissionDecision ?? meta?.permission_decision);
  return decision === undefined ? record.toolDenialKind !== undefined || DENIAL.test(text) : decision === 'reject';
}
