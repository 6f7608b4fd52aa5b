// A log may hold anything in any field, so parsers read through these and never throw.
import type { Image } from '../../trace/events.ts';
import type { LogRecord } from '../importer.ts';
import { parseDate } from './iso-time.ts';

const NO_FIELDS: LogRecord = Object.freeze({});

export function isRecord(value: unknown): value is LogRecord {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** An empty record for anything else. */
export function asRecord(value: unknown): LogRecord {
  return isRecord(value) ? value : NO_FIELDS;
}

/** The records in an array. */
export function asRecords(value: unknown): readonly LogRecord[] {
  if (!Array.isArray(value)) return [];
  return value.every(isRecord) ? value : value.filter(isRecord);
}

export function asString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** The strings in an array. */
export function asStrings(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

/** A number, or its text. */
export function asNumber(value: unknown): number | undefined {
  const number = typeof value === 'string' && value.trim() ? Number(value) : value;
  return typeof number === 'number' && Number.isFinite(number) ? number : undefined;
}

/** A number of tokens: 0 where it is missing or makes no sense. */
export function asCount(value: unknown): number {
  const count = asNumber(value) ?? 0;
  return count > 0 && count <= Number.MAX_SAFE_INTEGER ? count : 0;
}

/** Milliseconds since the epoch, from a date or from a number of those, or of seconds or smaller parts. */
export function asTime(value: unknown): number | undefined {
  const isDate = typeof value === 'string' && (value[4] === '-' || !/^[\d.]+$/.test(value));
  const time = isDate ? parseDate(value) : timeOfCount(asNumber(value) ?? NaN);
  return time > 0 ? time : undefined;
}

/** Any day from 2001 on has 10 digits in seconds, and 13, 16 or 19 in the smaller units. */
function timeOfCount(count: number): number {
  if (count >= 1e19) return NaN;
  const scale = count >= 1e18 ? 1e-6 : count >= 1e15 ? 1e-3 : count >= 1e9 && count < 1e10 ? 1e3 : 1;
  return scale === 1 ? count : Math.round(count * scale);
}

/** Undefined for text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A call's arguments, from an object or its JSON. Free text becomes `{ input }`. */
export function asArguments(value: unknown): LogRecord {
  if (typeof value !== 'string') return isRecord(value) ? value : {};
  const parsed = value.trimStart().startsWith('{') ? parseJson(value) : undefined;
  return isRecord(parsed) ? parsed : { input: value };
}

/** The text of a message's content: a string, or the `text` of each block in an array. */
export function contentText(content: unknown): string {
  if (!Array.isArray(content)) return asString(content) ?? '';
  let text: string | undefined;
  for (const block of content) {
    const part = asString(block) ?? asString(asRecord(block).text);
    if (part !== undefined) text = text === undefined ? part : `${text}\n${part}`;
  }
  return text ?? '';
}

/** The images in content blocks of the Anthropic, OpenAI, Gemini and MCP shapes; undefined if there are none. */
export function contentImages(content: unknown): Image[] | undefined {
  if (!Array.isArray(content)) return undefined;
  let images: Image[] | undefined;
  for (const block of content) {
    const image = imageOf(asRecord(block));
    if (image) (images ??= []).push(image);
  }
  return images;
}

function imageOf(block: LogRecord): Image | undefined {
  if (block.type === 'text' || block.type === 'tool_result') return undefined;
  const url = asString(block.image_url) ?? asString(asRecord(block.image_url).url) ?? asString(block.url) ?? '';
  const dataUrl = /^data:(image\/[\w.+-]+);base64,/.exec(url);
  if (dataUrl?.[1]) return { mediaType: dataUrl[1], data: url.slice(dataUrl[0].length) };
  const source = asRecord(block.source ?? block.inlineData ?? block);
  const mediaType = asString(source.media_type ?? source.mimeType);
  return mediaType?.startsWith('image/') ? { mediaType, data: asString(source.data) } : undefined;
}

/** An id, a type or a name as text; empty for anything but a string or a number. */
export function asName(value: unknown): string {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : '';
}
