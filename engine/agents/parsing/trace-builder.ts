import { TracepinError } from '../../trace/errors.ts';
import type { NativeRef, TraceEvent } from '../../trace/events.ts';
import type { Pricer } from '../../trace/pricing.ts';
import type { TraceWarning } from '../../trace/source.ts';
import type { EventSink, Importer, LogReader, LogRecord } from '../importer.ts';
import { IdTable } from '../../trace/id-table.ts';

/** The code of an error that refuses a whole session, whichever of its files passed the limit. */
export const SESSION_TOO_LARGE = 'session-too-large';
/** Views and exports walk subagents by recursion. */
const DEEPEST_SUBAGENT = 100;

export interface TraceBuilderOptions {
  /** Without one, events get no `costUsd`. */
  pricer?: Pricer;
  workspace?: string;
  /** Starts the ids that come from `nextId`, where several imports go into one trace. */
  idPrefix?: string;
  /** Leaves `native` out, for events that nobody will look into. */
  omitsPlaces?: boolean;
  /** What to keep of an event, if anything. */
  keep?(event: TraceEvent): TraceEvent | undefined;
  /** Hears of each event that is kept, new or replaced. */
  onEvent?(event: TraceEvent): void;
}

/** The sink that every importer writes to: it places, prices and folds events. */
export class TraceBuilder implements EventSink {
  /** Folded. */
  readonly events: TraceEvent[] = [];
  /** The keys of related files that records have asked for; whoever reads the files empties it. */
  readonly wantedFiles: string[] = [];
  private readonly options: TraceBuilderOptions;
  private readonly indexById = new IdTable();
  private readonly warningsByCode = new Map<string, TraceWarning>();
  private readonly depthByCall = new Map<string | undefined, number>([[undefined, 0]]);
  private native: NativeRef | undefined;
  private codesOfLastFlush: string[] = [];
  private recordCount = 0;
  private idCount = 0;

  constructor(options: TraceBuilderOptions = {}) {
    this.options = options;
  }

  /** Gives one record to a reader. `native` is its place, if it lies in a file. */
  read(reader: LogReader, record: LogRecord, native?: NativeRef): void {
    this.native = native;
    this.recordCount += 1;
    this.idCount = 0;
    reader.read(record);
  }

  /** Flushes readers in the order given. */
  flush(...readers: readonly LogReader[]): void {
    this.native = undefined;
    // What was missing at the last pause may have come since.
    for (const code of this.codesOfLastFlush) this.warningsByCode.delete(code);
    const earlier = this.warningsByCode.size;
    for (const reader of readers) reader.flush();
    this.codesOfLastFlush = [...this.warningsByCode.keys()].slice(earlier);
  }

  get workspace(): string | undefined {
    return this.options.workspace;
  }

  get warnings(): TraceWarning[] {
    return [...this.warningsByCode.values()];
  }

  get(id: string): TraceEvent | undefined {
    const index = this.indexById.get(id);
    return index === undefined ? undefined : this.events[index];
  }

  emit(event: TraceEvent): void {
    if (event.parent !== undefined && !this.depthByCall.has(event.parent)) this.enterSubagent(event.parent);
    if ((event.type === 'model-response' || event.type === 'usage') && event.usage) {
      const details = { cacheWrite1h: event.cacheWrite1h, time: event.time, summed: event.type === 'usage' };
      event.costUsd ??= this.options.pricer?.(event.model, event.usage, details);
    }
    const kept = this.options.keep ? this.options.keep(event) : event;
    if (!kept) return;
    if (this.native && !this.options.omitsPlaces) kept.native ??= this.native;
    const index = this.indexById.get(kept.id);
    if (index === undefined) {
      this.indexById.set(kept.id, this.events.push(kept) - 1);
    } else {
      const earlier = this.events[index];
      if (earlier?.native) kept.native ??= earlier.native;
      if (earlier?.abandoned) kept.abandoned = true;
      if (earlier?.inherited) kept.inherited = true;
      this.events[index] = kept;
    }
    this.options.onEvent?.(kept);
  }

  nextId(): string {
    const { native } = this;
    const place = native ? `${native.file ? `${native.file}-` : ''}${native.offset}` : `r${this.recordCount}`;
    return `${this.options.idPrefix ?? ''}@${place}.${this.idCount++}`;
  }

  keepUnknown(label: string): void {
    this.emit({ type: 'raw', id: this.nextId(), label });
  }

  markFrom(id: string, mark: 'abandoned' | 'inherited'): void {
    for (let index = this.indexById.get(id) ?? Infinity; index < this.events.length; index++) {
      const event = this.events[index];
      if (!event || event[mark] || event.type === 'run-start' || event.type === 'run-end') continue;
      const marked = { ...event, [mark]: true };
      this.events[index] = marked;
      this.options.onEvent?.(marked);
    }
  }

  restore(firstId: string, lastId: string): void {
    const last = this.indexById.get(lastId) ?? -1;
    for (let index = this.indexById.get(firstId) ?? Infinity; index <= last; index++) {
      const event = this.events[index];
      if (!event?.abandoned) continue;
      const { abandoned: _, ...restored } = event;
      this.events[index] = restored;
      this.options.onEvent?.(restored);
    }
  }

  currentPlace(): NativeRef | undefined {
    return this.native;
  }

  readRelated(key: string): void {
    this.wantedFiles.push(key);
  }

  warn(code: string, message: string): void {
    this.warningsByCode.set(code, { code, message });
  }

  private enterSubagent(call: string): void {
    const depth = (this.depthByCall.get(this.get(call)?.parent) ?? 0) + 1;
    this.depthByCall.set(call, depth);
    if (depth <= DEEPEST_SUBAGENT) return;
    throw new TracepinError(`The subagents of this run nest more than ${DEEPEST_SUBAGENT} deep.`, {
      code: SESSION_TOO_LARGE,
      nextStep: 'If they have files of their own, copy one to an empty folder and open it there.',
    });
  }
}

/** Runs an importer over records in memory and gives the folded events. */
export function importRecords(
  importer: Importer,
  records: Iterable<LogRecord>,
  options?: TraceBuilderOptions,
): TraceEvent[] {
  const builder = new TraceBuilder(options);
  const reader = importer.createReader(builder);
  for (const record of records) builder.read(reader, record);
  builder.flush(reader);
  return builder.events;
}
