import type { LogRecord } from '../../agents/importer.ts';
import { isRecord, parseJson } from '../../agents/parsing/fields.ts';
import { CLOSE_OBJECT, OPEN_OBJECT, UNCLOSED, valueEnd, viewOf } from './json-scan.ts';
import { DEEPEST_NESTING } from './limits.ts';
import { LINE_FEED, lineEnd, type Lines } from './lines.ts';

/** The records of some lines, and what else those lines held. Line numbers count from 0 in the batch. */
export interface Batch {
  records: LogRecord[];
  /** The offset and the length of each record, in turn. */
  spans: number[];
  lineCount: number;
  skippedLines: number[];
  /** A last line that has no line feed and does not parse: the writer has not finished it. */
  isCut: boolean;
  hasPadding: boolean;
  /** Where reading goes on; 0 if no line starts in the chunk. */
  next: number;
}

export function emptyBatch(next: number): Batch {
  return { records: [], spans: [], lineCount: 0, skippedLines: [], isCut: false, hasPadding: false, next };
}

export function parseLines(lines: Lines): Batch {
  const batch = emptyBatch(lines.next);
  for (let start = lines.start, end; start < lines.end; start = end + 1) {
    end = lineEnd(lines, start);
    const isRead = addRecord(batch, lines, start, end) || addDamagedLine(batch, lines, start, end);
    const isEnded = end < lines.end || lines.next > lines.offset + lines.end;
    if (!isRead && !isEnded) {
      batch.isCut = true;
      batch.next = lines.offset + start;
    } else if (!isRead) batch.skippedLines.push(batch.lineCount);
    if (isEnded) batch.lineCount += 1;
  }
  return batch;
}

/** Adds `bytes[start..end]` if it is one JSON object. */
export function addRecord(
  batch: Batch,
  { bytes, offset }: Pick<Lines, 'bytes' | 'offset'>,
  start: number,
  end: number,
): boolean {
  if (bytes[start] !== OPEN_OBJECT) return false;
  const record = parseJson(bytes.toString('utf8', start, end));
  if (!isRecord(record) || (end - start > 2 * DEEPEST_NESTING && nestsDeeper(record, DEEPEST_NESTING))) return false;
  batch.records.push(record);
  batch.spans.push(offset + start, end - start);
  return true;
}

function nestsDeeper(value: object, levels: number): boolean {
  if (levels === 0) return true;
  for (const inner of Array.isArray(value) ? value : Object.values(value)) {
    if (typeof inner === 'object' && inner !== null && nestsDeeper(inner, levels - 1)) return true;
  }
  return false;
}

/** JSON that is quoted in a message, or that lies inside other JSON, follows one of these characters. */
const GLUED_RECORD = /(?<=[^\s:,=[('"`])\{(?:"|\r?\n\s+")/;

/** Each try at a line's next record may scan all the rest of it. */
const MOST_MISSES = 4;

/** Where a record starts right after text that had no line feed: a prompt on stderr, or a record cut by a crash. */
export function gluedRecordAt(text: string): number {
  return text.search(GLUED_RECORD);
}

const BYTE_ORDER_MARK = Buffer.from('\ufeff');

/** The place after any white space, padding and byte order marks. */
export function skipBlank(bytes: Buffer, at: number, end: number): number {
  for (; at < end; at++) {
    if (bytes[at] === BYTE_ORDER_MARK[0] && BYTE_ORDER_MARK.equals(bytes.subarray(at, at + 3))) at += 2;
    else if (bytes[at]! > 0x20) break;
  }
  return at;
}

/**
 * Takes the records from a line with a byte order mark, NUL padding after a power cut, stray text in front, or
 * several records that lost the line feeds between them. Returns whether nothing else was on it.
 */
function addDamagedLine(batch: Batch, lines: Lines, start: number, end: number): boolean {
  const { bytes } = lines;
  const line = bytes.subarray(0, end);
  const view = viewOf(line);
  let isWhole = true;
  let misses = 0;
  let padding = line.indexOf(0, start);
  batch.hasPadding ||= padding >= 0;
  for (let at = skipBlank(bytes, start, end); at < end; at = skipBlank(bytes, at, end)) {
    if (padding >= 0 && padding < at) padding = line.indexOf(0, at);
    const limit = padding < 0 ? end : padding;
    const after = bytes[at] === OPEN_OBJECT ? valueEnd(line, view, at, limit, DEEPEST_NESTING) : UNCLOSED;
    const isRecordThere = bytes[after - 1] === CLOSE_OBJECT && addRecord(batch, lines, at, after);
    isWhole &&= isRecordThere;
    const glued = isRecordThere || ++misses > MOST_MISSES ? -1 : gluedRecordAt(line.toString('latin1', at, limit));
    at = isRecordThere ? after : glued < 0 ? limit : at + glued;
  }
  // An unfinished line is read again when it has grown, and must not give its records twice.
  return isWhole || (bytes[end] !== LINE_FEED && (batch.spans.at(-2) ?? -1) >= lines.offset + start);
}
