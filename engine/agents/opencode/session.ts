import { dirname } from 'node:path';
import type { EventSink, Importer, LogReader, LogRecord, RelatedFile } from '../importer.ts';
import {
  asName,
  asRecord,
  asRecords,
  asString,
  asTime,
  contentImages,
  contentText,
  isRecord,
} from '../parsing/fields.ts';
import { fileInside } from '../parsing/related-files.ts';
import { SessionWriter } from '../parsing/session-writer.ts';
import { PartReader, warnOfMissingSubagents } from './parts.ts';
import { opencodeTools } from './tools.ts';

/** What `opencode export` prints, or the server's bare list of messages. */
export const opencodeSession: Importer = {
  label: 'opencode session',
  recognizes: (head) => head.some((record) => isExport(record) || isMessage(record)),
  createReader: (sink) => new SessionReader(sink, new SessionWriter(sink, opencodeTools)),
  async relatedFiles(path, head) {
    const parts = head.flatMap((record) => asRecords(record.messages ?? [record])).flatMap((it) => asRecords(it.parts));
    const sessions = new Set(
      parts.flatMap((part) => asString(asRecord(asRecord(part.state).metadata).sessionId) ?? []),
    );
    const files: RelatedFile[] = [];
    for (const session of sessions) {
      const file = await fileInside(dirname(path), `${session}.json`);
      if (file !== undefined) files.push({ path: file, keys: [session] });
    }
    return files;
  },
};

const SKILL_BODY = /^Base directory for this skill: .*?([^/\\\n]+)[/\\]?$/m;

function isExport(record: LogRecord): boolean {
  return Array.isArray(record.messages) && asName(asRecord(record.info).id).startsWith('ses');
}

function isMessage(record: LogRecord): boolean {
  return Array.isArray(record.parts) && typeof asRecord(record.info).sessionID === 'string';
}

class SessionReader implements LogReader {
  private readonly sink: EventSink;
  private readonly writer: SessionWriter;
  private readonly parts: PartReader;
  private readonly subagents = new Map<string, SessionReader>();
  private compaction: { id: string; time: number | undefined; trigger: string } | undefined;

  constructor(sink: EventSink, writer: SessionWriter) {
    this.sink = sink;
    this.writer = writer;
    this.parts = new PartReader(sink, writer);
  }

  read(record: LogRecord): void {
    if (isExport(record)) this.readExport(asRecord(record.info), asRecords(record.messages));
    else if (isMessage(record)) this.readMessage(record);
    else this.sink.keepUnknown('record');
  }

  flush(): void {
    if (this.parts.callBySession.size > this.subagents.size) warnOfMissingSubagents(this.sink);
    const cost = [this, ...this.subagents.values()].reduce((sum, reader) => sum + reader.parts.reportedCostUsd, 0);
    this.writer.flush({ reportedCostUsd: cost || undefined });
  }

  readerFor({ keys: [session = ''] }: RelatedFile): LogReader {
    const reader = new SessionReader(this.sink, this.writer.nested(this.parts.callBySession.get(session) ?? session));
    this.subagents.set(session, reader);
    return reader;
  }

  private readExport(info: LogRecord, messages: readonly LogRecord[]): void {
    const { writer } = this;
    const created = asTime(asRecord(info.time).created);
    writer.start({
      agent: 'opencode',
      time: created,
      agentVersion: asString(info.version),
      model: asString(asRecord(info.model).id),
      cwd: asString(info.directory),
      sessionId: asString(info.id),
    });
    const isFork = /\(fork #\d+\)$/.test(asString(info.title) ?? '');
    const undoneFrom = asRecord(info.revert).messageID;
    let undone: { event: string; ending: SessionWriter['ending'] } | undefined;
    for (const message of messages) {
      const { id, time } = asRecord(message.info);
      // A fork's copies get new ids, but keep their times. Clocks may differ a little, a fork's title does not.
      const age = (created ?? 0) - (asTime(asRecord(time).created) ?? Infinity);
      writer.isInherited = age > (isFork ? 0 : 60_000);
      const { ending } = writer;
      const event = this.readMessage(message);
      if (id === undoneFrom && event !== undefined) undone = { event, ending };
    }
    writer.isInherited = false;
    if (!undone) return;
    this.sink.markFrom(undone.event, 'abandoned');
    writer.ending = undone.ending;
  }

  /** Gives the id of the prompt, if the message is one. */
  private readMessage(message: LogRecord): string | undefined {
    const info = asRecord(message.info);
    const time = asTime(asRecord(info.time).created);
    if (!this.writer.hasStarted) this.writer.start({ agent: 'opencode', time, sessionId: asString(info.sessionID) });
    const cwd = asString(asRecord(info.path).cwd);
    if (cwd !== undefined && this.writer.workspace === undefined) this.writer.amendStart({ cwd });
    if (info.role === 'user') return this.readPrompt(asRecords(message.parts), time);
    if (info.summary === true && !info.error) this.readSummary(info, asRecords(message.parts), time);
    else this.readResponse(info, asRecords(message.parts), time);
    return undefined;
  }

  private readPrompt(parts: readonly LogRecord[], time: number | undefined): string | undefined {
    const { writer } = this;
    const compaction = parts.find((part) => part.type === 'compaction');
    if (compaction) {
      const trigger = compaction.auto ? 'auto' : 'manual';
      this.compaction = { id: writer.add({ type: 'compaction', time, trigger }), time, trigger };
      return this.compaction.id;
    }
    const [typed, added] = [false, true].map((isSynthetic) =>
      parts
        .filter((part) => part.type === 'text' && Boolean(part.synthetic) === isSynthetic)
        .map((part) => asString(part.text))
        .join('\n'),
    );
    const id = typed || !added ? writer.prompt(typed ?? '', { time, images: contentImages(parts) }) : undefined;
    if (added) writer.add({ type: 'user-message', time, text: added, injected: true });
    const skill = SKILL_BODY.exec(typed ?? '')?.[1];
    if (skill !== undefined) writer.add({ type: 'skill', time, name: skill, via: 'command' });
    return id;
  }

  /** The reply to a compaction is no turn, and not the agent's answer. */
  private readSummary(info: LogRecord, parts: readonly LogRecord[], time: number | undefined): void {
    const summary = contentText(parts.filter((part) => part.type === 'text'));
    this.writer.add({ type: 'compaction', time, ...this.compaction, summary });
    this.compaction = undefined;
    const usage = this.parts.spend(info);
    if (usage) this.writer.add({ type: 'usage', time, model: asString(info.modelID), usage });
  }

  private readResponse(info: LogRecord, parts: readonly LogRecord[], requestedAt: number | undefined): void {
    const firstOutput = parts
      .map((part) => asTime(asRecord(part.time ?? asRecord(part.state).time).start))
      .find(Boolean);
    const completed = asTime(asRecord(info.time).completed);
    const turn = { requestedAt, time: firstOutput ?? completed ?? requestedAt, model: asString(info.modelID) };
    const has = (type: string): boolean => parts.some((part) => part.type === type);
    if (parts.length > 0 && !has('step-start')) this.writer.beginTurn(turn);
    if (parts.length === 0) this.writer.ending = { status: 'incomplete' };
    for (const part of parts) this.parts.read(part, turn);
    // The message repeats its steps' tokens, so they count only where no step has them.
    if (parts.length > 0 && !has('step-finish') && info.finish !== undefined) this.parts.finishStep(info, info.finish);
    if (isRecord(info.error)) this.parts.fail(info.error, completed);
  }
}
