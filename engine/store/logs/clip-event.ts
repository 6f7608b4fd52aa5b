import type { FileChangeEvent, FileState, ToolCallEvent, TraceEvent } from '../../trace/events.ts';
import { clip } from '../../trace/text.ts';

const TEXT_LENGTH = 200;
const MOST_ITEMS = 20;
const CLIPPED = { clipped: true };
const NO_ARGUMENTS = Object.freeze({});

/**
 * An event with no more than a row shows. If it was read from an outline it may lack more than this
 * cuts, so every kind that can is marked as clipped. Replies stay whole: the last is the final text.
 */
export function clipEvent(event: TraceEvent): TraceEvent {
  switch (event.type) {
    case 'tool-call':
      return clipCall(event);
    case 'tool-result': {
      const { type, id, time, turn, parent, inherited, native, call, status, exitCode } = event;
      const [text, images] = [clipText(event.text), event.images?.map(({ mediaType }) => ({ mediaType }))];
      return { type, id, time, turn, parent, inherited, native, call, status, exitCode, text, images, clipped: true };
    }
    case 'file-change':
      return clipChange(event);
    case 'user-message': {
      if (event.text.length <= TEXT_LENGTH && !event.images) return event;
      const images = event.images?.map(({ mediaType }) => ({ mediaType }));
      return clipped(event, { text: clipText(event.text), images });
    }
    case 'thinking':
      return clipped(event, { text: clipText(event.text) });
    case 'hook':
      return event.output ? clipped(event, { output: clipText(event.output) }) : event;
    case 'permission':
      return event.message ? clipped(event, { message: clipText(event.message) }) : event;
    default:
      return event;
  }
}

/** Only what totals and counts of errors need. */
export function summaryEvent(event: TraceEvent): TraceEvent | undefined {
  switch (event.type) {
    case 'tool-call': {
      const { type, id, time, parent, inherited, name, kind } = event;
      return { type, id, time, parent, inherited, name, kind, args: NO_ARGUMENTS, clipped: true };
    }
    case 'tool-result':
      return event.status === 'error' ? clipEvent(event) : undefined;
    case 'thinking':
    case 'file-change':
      return undefined;
    default:
      return clipEvent(event);
  }
}

/** Names each field, so that none is forgotten. A literal is built in one step, and all copies have one shape. */
type EveryField<Event> = { [Field in keyof Event & string]: Event[Field] };

function clipCall(call: ToolCallEvent): EveryField<ToolCallEvent> {
  const { type, id, time, turn, parent, inherited, abandoned, native } = call;
  const { name, kind, paths, command, server, tool, actsAs, plumbing, subagentName } = call;
  const args = clipValue(call.args) as typeof call.args;
  // oxfmt-ignore
  return {
    type, id, time, turn, parent, inherited, abandoned, native, clipped: true,
    name, kind, args, paths, command, server, tool, actsAs, plumbing, subagentName,
  };
}

function clipChange(event: FileChangeEvent): EveryField<FileChangeEvent> {
  const { type, id, time, turn, parent, inherited, abandoned, native, path, change, movedFrom, call, inferred } = event;
  const [before, after] = [withoutContent(event.before), withoutContent(event.after)];
  // oxfmt-ignore
  return {
    type, id, time, turn, parent, inherited, abandoned, native, clipped: true,
    path, change, before, after, edits: undefined, movedFrom, call, inferred,
  };
}

/** A spread would give each copy a hidden class of its own, which slows every later pass over the events. */
function clipped<Event extends TraceEvent>(event: Event, fields: Partial<Event>): Event {
  return Object.assign({ native: undefined }, event, fields, CLIPPED);
}

function withoutContent(state: FileState | undefined): FileState | undefined {
  return state?.hash === undefined ? undefined : { ...state, text: undefined, base64: undefined };
}

/** A slice would keep the whole of its string alive; joining makes a copy. */
function clipText(text: string): string {
  return text.length <= TEXT_LENGTH ? text : [clip(text, TEXT_LENGTH).slice(0, -1), '…'].join('');
}

function clipValue(value: unknown): unknown {
  if (typeof value === 'string') return clipText(value);
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.slice(0, MOST_ITEMS).map(clipValue);
  const copy: Record<string, unknown> = { ...value };
  for (const field in copy) copy[field] = clipValue(copy[field]);
  return copy;
}
