import type { TraceEvent } from './events.ts';
import type { SourceInfo, TraceSource } from './source.ts';
import { escapeRegExp } from './text.ts';

export interface MemoryTrace {
  info: Pick<SourceInfo, 'name' | 'format'> & Partial<SourceInfo>;
  events: readonly TraceEvent[];
  /** Native records, by event id. */
  readNative?(id: string): unknown;
  readBlob?(hash: string): Uint8Array | undefined;
}

/** Fields that tie events together, or hold bytes: a search must not match in them. */
const NOT_TEXT = new Set(['id', 'type', 'turn', 'parent', 'call', 'request', 'native', 'images', 'base64', 'hash']);
/** A pattern of any length does not compile. */
const LONGEST_PATTERN = 200;

/** A trace that is all in memory, as in an exported page. */
export function createMemorySource(trace: MemoryTrace): TraceSource {
  const byId = new Map(trace.events.map((event) => [event.id, event]));
  const events = [...byId.values()];
  return {
    info: () => ({ progress: 1, skippedLines: 0, warnings: [], ...trace.info }),
    events: () => events,
    loaded: Promise.resolve(),
    subscribe: () => () => {},
    readEvent: async (id) => byId.get(id),
    readNative: async (id) => trace.readNative?.(id),
    readBlob: async (hash) => trace.readBlob?.(hash),
    search: async (text) => events.filter(textFinder(text)).map(({ id }) => id),
    close: async () => {},
  };
}

/** Tells whether any text of an event holds `text`, in any case. */
export function textFinder(text: string): (event: TraceEvent) => boolean {
  // A pattern stops at the first match and copies nothing, where `toLowerCase` copies the whole of each text.
  const start = new RegExp(escapeRegExp(text.slice(0, LONGEST_PATTERN)), 'i');
  const whole = text.length > LONGEST_PATTERN ? text.toLowerCase() : undefined;
  function holds(value: unknown): boolean {
    if (typeof value === 'string') return start.test(value) && (!whole || value.toLowerCase().includes(whole));
    if (typeof value !== 'object' || value === null) return false;
    if (Array.isArray(value)) return value.some(holds);
    for (const field in value) if (holds((value as Record<string, unknown>)[field])) return true;
    return false;
  }
  return (event) => {
    for (const field in event) {
      const value: unknown = event[field as keyof TraceEvent];
      if ((typeof value === 'string' || typeof value === 'object') && !NOT_TEXT.has(field) && holds(value)) return true;
    }
    return false;
  };
}
