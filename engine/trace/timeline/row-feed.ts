import type { TraceUpdate } from '../../protocol/traces.ts';
import { messageOf } from '../errors.ts';
import type { TraceEvent } from '../events.ts';
import { summarize } from '../run.ts';
import type { TraceSource } from '../source.ts';
import { packRows } from './packed-rows.ts';
import { RowBuilder } from './row-builder.ts';

/** A screenful goes first and alone, so that the first paint does not wait for the rest. */
const FIRST_EVENTS = 300;
/** Small enough that neither side is kept from other work for long. */
const BATCH_EVENTS = 12_000;
const BATCH_INTERVAL_MS = 100;
/** While a file is first read. Each batch costs the window a frame, and the reader needs the cores. */
const FIRST_PASS_INTERVAL_MS = 250;
const SUMMARY_INTERVAL_MS = 700;

/** Sends a source's rows in batches, now and as it grows. Returns the way to stop. */
export function feedRows(source: TraceSource, send: (update: Omit<TraceUpdate, 'traceId'>) => void): () => void {
  let builder = new RowBuilder();
  let backlog: TraceEvent[] = [...source.events()];
  let reset = true;
  let isRead = false;
  let error: string | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let sentAt = -Infinity;
  let summary = summarize([]);
  let summedAt = -Infinity;
  let isStopped = false;

  function flush(): void {
    timer = undefined;
    for (const event of backlog.splice(0, reset ? FIRST_EVENTS : BATCH_EVENTS)) builder.add(event);
    const loaded = isRead && backlog.length === 0;
    // Adding up takes a look at every event, so while a file is being read the totals lag a little.
    if (reset || loaded || performance.now() - summedAt > SUMMARY_INTERVAL_MS) {
      [summary, summedAt] = [summarize(source.events()), performance.now()];
    }
    send({
      rows: packRows(builder.take()),
      reset,
      loaded,
      error,
      info: source.info(),
      summary,
    });
    reset = false;
    sentAt = performance.now();
    if (backlog.length > 0) schedule(isRead || backlog.length >= BATCH_EVENTS);
  }

  function schedule(atOnce: boolean): void {
    if (isStopped || (timer !== undefined && !atOnce)) return;
    clearTimeout(timer);
    const dueAt = sentAt + (isRead ? BATCH_INTERVAL_MS : FIRST_PASS_INTERVAL_MS);
    timer = setTimeout(flush, atOnce ? 0 : Math.max(0, dueAt - performance.now()));
  }

  const unsubscribe = source.subscribe((change) => {
    if (change.reset) [builder, backlog, reset] = [new RowBuilder(), [], true];
    for (const event of change.events) backlog.push(event);
    if (reset && backlog.length > 0) flush();
    else schedule(false);
  });
  void source.loaded
    .catch((cause: unknown) => (error = messageOf(cause)))
    .then(() => {
      isRead = true;
      schedule(true);
    });
  if (backlog.length > 0) flush();

  return () => {
    isStopped = true;
    clearTimeout(timer);
    unsubscribe();
  };
}
