import type { NativeRef, TraceEvent } from '../trace/events.ts';

export type LogRecord = Record<string, unknown>;

export interface EventSink {
  /** The folder that the agent works in, where that is known before its records name it. Some never do. */
  readonly workspace?: string | undefined;
  /**
   * Adds an event, or replaces the one with its id. The sink fills in `native` and `costUsd`, and owns the
   * object from then on.
   */
  emit(event: TraceEvent): void;
  /** A new id made from the place of the record being read, so the same on every pass over a file. */
  nextId(): string;
  /** Keeps the record being read as a raw event: agents add record types between releases. */
  keepUnknown(label: string): void;
  /** Marks the event with this id, and all that came after it, as rewound or as copied from a parent session. */
  markFrom(id: string, mark: 'abandoned' | 'inherited'): void;
  /** Takes the mark `abandoned` off these two events and those between them: their branch was taken up again. */
  restore(firstId: string, lastId: string): void;
  /** Where the record being read lies, for an event that is written later. */
  currentPlace(): NativeRef | undefined;
  /** Has the related file with this key read after the current record, so that its events fall in place. */
  readRelated(key: string): void;
  /** Tells the user of something that the trace lacks. One warning is kept for each code. */
  warn(code: string, message: string): void;
}

export interface LogReader {
  read(record: LogRecord): void;
  /**
   * Emits what only the end can tell, such as the `run-end`. A followed log calls it at each pause and
   * then reads on, so it uses fixed ids and leaves the reader's state as it was.
   */
  flush(): void;
  /** The reader for one of the importer's `relatedFiles`. It writes to the same sink, and is flushed first. */
  readerFor?(file: RelatedFile): LogReader;
}

/** A further file of the same session, such as a subagent's. Those that no record asks for are read last. */
export interface RelatedFile {
  path: string;
  /** The names by which `EventSink.readRelated` may ask for it. */
  keys: readonly string[];
  meta?: LogRecord;
}

/**
 * What to keep of a value: the `whole`; the whole unless it is `false` or 0; each string in it cut to about this many bytes; the whole
 * if its JSON matches a pattern; or these fields of an object. Among fields, `*` stands for all others, and `"`
 * for a string in the object's place, which is otherwise whole. An outline of fields applies to each element of
 * an array. A field of which nothing is kept is left out.
 */
export type Outline = 'whole' | true | number | RegExp | { readonly [field: string]: Outline | undefined };

export interface Importer {
  /** Such as "Claude Code session". */
  label: string;
  /**
   * `head` holds the file's first records. A file that is one JSON document is one record, or, if that is
   * an array, its elements.
   */
  recognizes(head: readonly LogRecord[]): boolean;
  createReader(sink: EventSink): LogReader;
  /**
   * Finds the other files of the session at `path`. It is asked at the end, and whenever records want files
   * that it has not named yet; `wanted` holds their keys.
   */
  relatedFiles?(path: string, head: readonly LogRecord[], wanted: readonly string[]): Promise<RelatedFile[]>;
  /**
   * The fields that the reader needs for this much detail, in a file with this head. With an outline, the rest of a large log is never
   * decoded. The reader must then rebuild an event's payload from the log's head, its call's record and its own.
   */
  outline?(detail: 'rows' | 'summary', head: readonly LogRecord[]): Outline;
  /** The agent's own record, for a format that wraps it. */
  nativeOf?(record: LogRecord): unknown;
  /** Gives an event with the payload that the agent kept outside the log at `path`, if it has one. */
  completeEvent?(event: TraceEvent, path: string): Promise<TraceEvent | undefined>;
  /** Reads a blob of the trace at `path`, for a format that has them. `reader` has read the file. */
  readBlob?(hash: string, path: string, reader: LogReader): Promise<Uint8Array | undefined>;
}

/** The part of an agent's folder that reads its logs. It loads without the agent's driver. */
export interface AgentLogs {
  importers: readonly Importer[];
}

/** Where an agent keeps its logs. */
export interface LogFolder {
  folder: string;
  /** Of the main sessions. */
  globs: string[];
  /** For a session `NAME.jsonl` with a folder `NAME` beside it: globs of such folders, and of the logs in one. */
  subagents?: { folders: string; logs: string };
}
