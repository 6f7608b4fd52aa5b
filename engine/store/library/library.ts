import { hash } from 'node:crypto';
import { setImmediate } from 'node:timers/promises';
import manifest from '../../../package.json' with { type: 'json' };
import type { LibraryChange } from '../../protocol/library.ts';
import type { LibraryEntry } from '../../trace/library.ts';
import { findRuns, stampOf, type FoundRun, type Places } from './find-runs.ts';
import { readCache, writeCache, type CachedRun } from './library-cache.ts';
import type { EntryOptions } from './read-entry.ts';

export type ScanOptions = Places & EntryOptions & { opened?: readonly string[] };

/** The first page of a first scan goes out as soon as it is full. */
const FIRST_PAGE = 40;
const TELL_EVERY_MS = 250;
const SAVE_EVERY_MS = 10_000;
/** A log that is still being written is read again only after this many times as long as it took to read. */
const REST_FACTOR = 50;
const SLOW_READ_MS = 200;

/** The list of runs, kept up to date by scans that read only the files that changed. */
export class Library {
  private readonly cacheFile: string;
  private readonly onChange: (change: LibraryChange) => void;
  private readonly told = new Map<string, LibraryEntry>();
  private readonly restsUntil = new Map<string, number>();
  private readonly closing = new AbortController();
  /** Files that are listed as part of another, as a subagent's log that lies among the main ones is. */
  private parts = new Set<string>();
  private cache: Map<string, CachedRun> | undefined;
  private scanning: Promise<unknown> = Promise.resolve();

  constructor(cacheFile: string, onChange: (change: LibraryChange) => void) {
    this.cacheFile = cacheFile;
    this.onChange = onChange;
  }

  /** Scans follow one another. Gives the number of files that it had to read. */
  scan(options: ScanOptions): Promise<number> {
    const scan = this.scanning.then(() => this.scanNow(options));
    this.scanning = scan.catch(() => {});
    return scan;
  }

  async close(): Promise<void> {
    this.closing.abort();
    await this.scanning;
  }

  private async scanNow(options: ScanOptions): Promise<number> {
    const cache = (this.cache ??= readCache(this.cacheFile));
    const candidates = await findRuns(options, options.opened ?? []);
    this.parts = new Set(candidates.flatMap(({ path }) => partsOf(cache.get(path))));
    const found = candidates.filter((run) => !this.isPart(run));
    const paths = new Set(found.map(({ path }) => path));
    const settings = settingsOf(options);
    const stale = found.filter((run) => !isFresh(cache.get(run.path), run, settings) && !this.isResting(run));
    const removed = [...this.told.keys()].filter((path) => !paths.has(path));
    // What has changed is shown as it was until it has been read again.
    const cached = found
      .map(({ path }) => cache.get(path))
      .flatMap((run) => (run?.settings === settings ? run.entry : []));
    this.tell(cached, stale.length, removed);
    const save = (): void => writeCache(this.cacheFile, cache, paths);
    if (stale.length > 0) await this.readAll(stale, options, save).finally(save);
    else if (removed.length > 0 || cache.size > paths.size * 2) save();
    return stale.length;
  }

  private async readAll(runs: readonly FoundRun[], options: ScanOptions, save: () => void): Promise<void> {
    const settings = settingsOf(options);
    let batch: LibraryEntry[] = [];
    let [toldAt, savedAt] = [performance.now(), performance.now()];
    for (const [at, run] of runs.entries()) {
      if (!this.isPart(run)) batch.push(await this.read(run, options, settings));
      const now = performance.now();
      const unread = runs.length - at - 1;
      if (unread === 0 || at + 1 === FIRST_PAGE || now - toldAt > TELL_EVERY_MS) {
        const absorbed = [...this.told.values()].filter((entry) => this.isPart(entry)).map(({ path }) => path);
        this.tell(
          batch.filter((entry) => !this.isPart(entry)),
          unread,
          absorbed,
        );
        [batch, toldAt] = [[], now];
      }
      if (now - savedAt > SAVE_EVERY_MS) {
        save();
        savedAt = now;
      }
      // A trace that the user opens meanwhile must not wait for the scan.
      await setImmediate();
    }
  }

  private async read(run: FoundRun, options: ScanOptions, settings: string): Promise<LibraryEntry> {
    this.closing.signal.throwIfAborted();
    const { readEntry } = await import('./read-entry.ts');
    const startedAt = performance.now();
    const { entry, files } = await readEntry(run, options, this.closing.signal);
    const stamps = Object.fromEntries(
      files.map((file) => [file, file === run.path ? run.stamp : stampOf(file)?.stamp]),
    );
    const cached = { entry, stamps, settings };
    this.cache?.set(run.path, cached);
    for (const part of partsOf(cached)) this.parts.add(part);
    const took = performance.now() - startedAt;
    if (took > SLOW_READ_MS && this.told.has(run.path)) this.restsUntil.set(run.path, startedAt + took * REST_FACTOR);
    return entry;
  }

  private isPart({ path, source }: Pick<FoundRun, 'path' | 'source'>): boolean {
    return source === 'log' && this.parts.has(path);
  }

  private isResting({ path }: FoundRun): boolean {
    return performance.now() < (this.restsUntil.get(path) ?? 0);
  }

  private tell(current: readonly LibraryEntry[], unread: number, removed: string[]): void {
    for (const path of removed) this.told.delete(path);
    const entries = current.filter((entry) => this.told.get(entry.path) !== entry);
    for (const entry of entries) this.told.set(entry.path, entry);
    this.onChange({ entries, removed, unread });
  }
}

function settingsOf({ prices = {} }: ScanOptions): string {
  // The offsets of a year stand for the zone: to ask `Intl` for its name takes 25 ms of the window's start.
  const timeZone = Array.from({ length: 52 }, (_, week) => new Date(2026, 0, 7 * week).getTimezoneOffset());
  return hash('sha256', JSON.stringify([manifest.version, prices, timeZone])).slice(0, 8);
}

function isFresh(cached: CachedRun | undefined, run: FoundRun, settings: string): boolean {
  if (cached?.settings !== settings || cached.entry.source !== run.source) return false;
  return Object.entries(cached.stamps).every(
    ([file, stamp]) => stamp === (file === run.path ? run : stampOf(file))?.stamp,
  );
}

function partsOf(cached: CachedRun | undefined): string[] {
  return cached?.entry.source === 'log' ? Object.keys(cached.stamps).filter((file) => file !== cached.entry.path) : [];
}
