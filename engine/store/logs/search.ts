import { readSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { parseJson } from '../../agents/parsing/fields.ts';
import type { NativeRef, TraceEvent } from '../../trace/events.ts';
import { textFinder } from '../../trace/memory-source.ts';
import { escapeJson } from './json-scan.ts';
import type { LogPass } from './log-pass.ts';
import { counterpart, visitLog, readNativeRecord, replayRecords } from './replay-record.ts';

/** Small, since the window that is in use outlives each collection of young garbage, and then stays as old. */
const WINDOW_BYTES = 32 * 1024;
const BUSY_MS = 15;

/** The ids of the events whose whole text holds `text`, in their order. */
export async function searchLog(pass: LogPass, text: string, signal: AbortSignal): Promise<string[]> {
  const holdsText = textFinder(text);
  const events = [...pass.builder.events];
  const found = new Set<string>();
  if (pass.isLarge && !pass.format.importer.outline) {
    await visitLog(pass, (event) => holdsText(event) && found.add(event.id), signal);
    return events.map(({ id }) => id).filter((id) => found.has(id));
  }

  const records = new RecordSearch(pass, text.toLowerCase());
  let busySince = performance.now();
  for (let at = 0; at < events.length; at++) {
    const event = events[at]!;
    if (holdsText(event)) found.add(event.id);
    else if (event.clipped && event.native) {
      if (!records.hasLoaded(event.native)) await records.load(event.native);
      // A file's new text may be in its call's record alone.
      const mayHold = records.mayHold(event.native) || (event.type === 'file-change' && found.has(event.call ?? ''));
      // The bytes may have it in an id, a field's name or an image, so the event itself decides.
      const whole = mayHold ? await records.wholeEvent(event, event.native) : undefined;
      if (whole && holdsText(whole)) found.add(event.id);
    }
    if (at % 64 === 0 && performance.now() - busySince > BUSY_MS) {
      await setImmediate();
      signal.throwIfAborted();
      busySince = performance.now();
    }
  }
  return [...found];
}

/** Looks for a needle in the bytes of records, and decodes only those that have it. */
class RecordSearch {
  private readonly pass: LogPass;
  private readonly pattern: RegExp;
  private readonly isAscii: boolean;
  /** Used again for each window: a buffer for each would leave the size of the file as garbage. */
  private readonly buffer = Buffer.allocUnsafe(WINDOW_BYTES);
  /** A part of a file with one character for each byte, which costs no decoding. */
  private window = { file: -1, offset: 0, text: '' };
  /** A result and its file change share a record. */
  private parsed: { native: NativeRef; record: unknown } | undefined;

  constructor(pass: LogPass, needle: string) {
    this.pass = pass;
    this.isAscii = Buffer.byteLength(needle) === needle.length;
    this.pattern = bytePattern(needle);
  }

  hasLoaded({ file = 0, offset, length }: NativeRef): boolean {
    const { window } = this;
    return file === window.file && offset >= window.offset && offset + length <= window.offset + window.text.length;
  }

  async load({ file = 0, offset, length }: NativeRef): Promise<void> {
    const part = this.pass.parts[file];
    if (!part) return;
    const fd = await part.file.open();
    const buffer = length > WINDOW_BYTES ? Buffer.allocUnsafe(length) : this.buffer;
    const text = buffer.toString('latin1', 0, readSync(fd, buffer, 0, buffer.length, offset));
    this.window = { file, offset, text };
    if (file > 0) part.file.close();
  }

  mayHold(native: NativeRef): boolean {
    return this.pattern.test(this.bytesOf(native));
  }

  async wholeEvent(event: TraceEvent, native: NativeRef): Promise<TraceEvent | undefined> {
    const { pass } = this;
    if (native !== this.parsed?.native) this.parsed = { native, record: this.parse(native) };
    const { record } = this.parsed;
    const call = event.type === 'file-change' && event.call ? pass.builder.get(event.call)?.native : undefined;
    const earlier = call && call.offset !== native.offset ? [await this.recordAt(call)] : [];
    return counterpart(event, replayRecords(pass, earlier, record, native));
  }

  /** A call mostly lies in the same window as its result. */
  private recordAt(native: NativeRef): unknown {
    if (this.hasLoaded(native)) return this.parse(native);
    return readNativeRecord(this.pass, native, this.isAscii ? 'latin1' : 'utf8');
  }

  private parse(native: NativeRef): unknown {
    const bytes = this.bytesOf(native);
    return parseJson(this.isAscii ? bytes : Buffer.from(bytes, 'latin1').toString());
  }

  private bytesOf({ offset, length }: NativeRef): string {
    const start = offset - this.window.offset;
    return this.window.text.slice(start, start + length);
  }
}

/** Matches the needle however JSON may spell it: in UTF-8 or with escapes, and inside another JSON string too. */
function bytePattern(needle: string): RegExp {
  const literal = (bytes: Buffer): string => bytes.toString('hex').replace(/../g, '\\x$&');
  const escaped = (text: string): string => escapeJson(text).replaceAll('\\', '\\\\+');
  // A line break may have a line number or a diff's sign after it, so only the first line is looked for.
  const characters = Array.from(needle.split('\n')[0] ?? '').slice(0, 64);
  const parts = characters.map((character) => {
    if (/[\w .,:;()-]/.test(character)) return literal(Buffer.from(character));
    const cases = [...new Set([character, character.toUpperCase()])];
    const short = character < ' ' ? ['\\\\+[a-z]'] : [];
    return `(?:${[...cases.flatMap((it) => [`\\\\{0,3}${literal(Buffer.from(it))}`, escaped(it)]), ...short].join('|')})`;
  });
  return new RegExp(parts.join(''), 'i');
}
