// Finds the ends of JSON values in bytes without decoding them. Nothing here checks that the JSON is valid.
export const QUOTE = 0x22;
export const COMMA = 0x2c;
export const COLON = 0x3a;
export const BACKSLASH = 0x5c;
export const OPEN_ARRAY = 0x5b;
export const CLOSE_ARRAY = 0x5d;
export const OPEN_OBJECT = 0x7b;
export const CLOSE_OBJECT = 0x7d;
const SPACE = 0x20;

/** What a scan gives for a value that does not end before the limit. */
export const UNCLOSED = -1;

/** Every character as a `\u` escape. */
export function escapeJson(text: string): string {
  let escaped = '';
  for (let at = 0; at < text.length; at++) escaped += `\\u${text.charCodeAt(at).toString(16).padStart(4, '0')}`;
  return escaped;
}

export function viewOf(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

export function skipSpace(bytes: Buffer, at: number, limit: number): number {
  while (at < limit && bytes[at]! <= SPACE) at++;
  return at;
}

/** Up to here a loop in place is faster than a call to the runtime's search. */
const SHORT_STRING = 64;

/** The place after the string whose opening quote is at `at`. Most of a log passes through here. */
export function stringEnd(bytes: Buffer, view: DataView, at: number, limit: number): number {
  const last = Math.min(limit - 8, at + SHORT_STRING);
  for (at++; at <= last; at = (at + 8) | 0) {
    const low = quoteBits(view.getInt32(at, true));
    const high = quoteBits(view.getInt32((at + 4) | 0, true));
    if ((low | high) === 0) continue;
    at = low === 0 ? at + 4 + lowestByte(high) : at + lowestByte(low);
    if (bytes[at - 1] === BACKSLASH) break;
    return at + 1;
  }
  return longStringEnd(bytes, at, limit);
}

function longStringEnd(bytes: Buffer, at: number, limit: number): number {
  for (; (at = bytes.indexOf(QUOTE, at)) >= 0 && at < limit; at++) {
    let before = at - 1;
    while (bytes[before] === BACKSLASH) before--;
    if (((at - before) & 1) === 1) return at + 1;
  }
  return UNCLOSED;
}

/** Zero unless one of four bytes is a quote; then its lowest bit lies in the first of them. */
export function quoteBits(word: number): number {
  const zeroed = word ^ 0x22222222;
  return (zeroed - 0x01010101) & ~zeroed & 0x80808080;
}

export function lowestByte(bits: number): number {
  return (31 - Math.clz32(bits & (~bits + 1))) >> 3;
}

/** The place after the value that starts at `at`. One that nests deeper than `deepest` counts as unclosed. */
export function valueEnd(bytes: Buffer, view: DataView, at: number, limit: number, deepest: number): number {
  const first = bytes[at];
  if (first === QUOTE) return stringEnd(bytes, view, at, limit);
  if (first !== OPEN_OBJECT && first !== OPEN_ARRAY) {
    for (; at < limit; at++) {
      const byte = bytes[at];
      if (byte === COMMA || byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) return at;
    }
    return UNCLOSED;
  }
  let depth = 0;
  while (at < limit) {
    const byte = bytes[at];
    if (byte === QUOTE) {
      at = stringEnd(bytes, view, at, limit);
      if (at === UNCLOSED) break;
      continue;
    }
    at++;
    if (byte === OPEN_OBJECT || byte === OPEN_ARRAY) {
      if (++depth > deepest) break;
    } else if ((byte === CLOSE_OBJECT || byte === CLOSE_ARRAY) && --depth === 0) return at;
  }
  return UNCLOSED;
}
