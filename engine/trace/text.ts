/* oxlint-disable no-control-regex -- control characters are what these look for */
const ESCAPE_SEQUENCE =
  /(?:\u001b\[|\u009b)[0-?]*[ -/]*[@-~]|\u001b[\]PX^_][^\u0007\u001b]*(?:\u0007|\u001b\\)?|\u001b[ -/]*[0-~]/g;
// Direction overrides can make a line read as something that it does not say.
const CONTROL_CHARACTER = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069]/g;
const LONE_SURROGATE = /\p{Surrogate}/gu;
const MAY_NEED_TIDYING = /[\u0000-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069\ud800-\udfff]|[^\S ]| (?: |$)/;

/** Transcript text made fit for a terminal or a label: only tabs and line feeds are left of its control codes. */
export function printable(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(CONTROL_CHARACTER, '').replace(LONE_SURROGATE, '\ufffd');
}

/** Cuts to at most `length` code units and an ellipsis, never inside a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return `${text.slice(0, splitsPair ? length - 1 : length)}…`;
}

export function oneLine(text: string, length: number = 120): string {
  const start = clip(text.trimStart(), length * 4);
  return clip(MAY_NEED_TIDYING.test(start) ? printable(start).replace(/\s+/g, ' ').trim() : start, length);
}

export function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`);
}
