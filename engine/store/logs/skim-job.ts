import type { Outline } from '../../agents/importer.ts';
import { LineReader, type Chunk } from './lines.ts';
import type { Plan } from './skim-plan.ts';
import type { Skimmed } from './skimmed.ts';
import { Skimmer } from './skimmer.ts';

/** Small enough that a chunk's records die young, which makes them cheap to collect. */
const CHUNK_BYTES = 512 * 1024;
/** How far skimming may run ahead of the reader. It bounds memory. */
const CHUNKS_AHEAD = 64;
/** A worker that is far ahead rests for this many chunks. One that wakes for each keeps interrupting the reader. */
const CHUNKS_OF_REST = 32;

/** The slots of `SkimJob.counters`. */
const NEXT_CHUNK = 0;
const CHUNKS_READ = 1;

/** A span of a file that several threads skim together, each taking the next chunk that is free. */
export interface SkimJob {
  fd: number;
  from: number;
  to: number;
  outline: Outline;
  counters: Int32Array;
}

export interface SkimmedChunk {
  index: number;
  skimmed: Skimmed | undefined;
}

export function chunkCount({ from, to }: SkimJob): number {
  return Math.ceil((to - from) / CHUNK_BYTES);
}

export function chunkAt(job: SkimJob, index: number): Chunk {
  const from = job.from + index * CHUNK_BYTES;
  return { from, to: from + CHUNK_BYTES, startsLine: index === 0 };
}

export function isFarAhead({ counters }: SkimJob): boolean {
  return Atomics.load(counters, NEXT_CHUNK) - Atomics.load(counters, CHUNKS_READ) >= CHUNKS_AHEAD;
}

export function restWhileFarAhead(job: SkimJob): void {
  while (isFarAhead(job)) Atomics.wait(job.counters, CHUNKS_READ, Atomics.load(job.counters, CHUNKS_READ), 100);
}

export function countAsRead({ counters }: SkimJob): void {
  if (Atomics.add(counters, CHUNKS_READ, 1) % CHUNKS_OF_REST === 0) Atomics.notify(counters, CHUNKS_READ);
}

/** One thread's part in a job: each call skims the next free chunk, until none is left. */
export function joinJob(job: SkimJob, plans: readonly Plan[]): () => SkimmedChunk | undefined {
  const lines = new LineReader(job.fd, job.to);
  const skimmer = new Skimmer(plans);
  return () => {
    const index = Atomics.add(job.counters, NEXT_CHUNK, 1);
    return index < chunkCount(job) ? { index, skimmed: skimmer.skim(lines.read(chunkAt(job, index))) } : undefined;
  };
}
