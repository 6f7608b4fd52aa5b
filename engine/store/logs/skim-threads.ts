import { availableParallelism } from 'node:os';
import { setTimeout } from 'node:timers/promises';
import { MessageChannel, receiveMessageOnPort, Worker, type MessagePort } from 'node:worker_threads';
import type { Outline } from '../../agents/importer.ts';
import { entryPath } from '../../platform/package-files.ts';
import { LineReader } from './lines.ts';
import { parseLines, type Batch } from './records.ts';
import { chunkAt, chunkCount, countAsRead, isFarAhead, joinJob, type SkimJob, type SkimmedChunk } from './skim-job.ts';
import { plansOf } from './skim-plan.ts';
import { SkimmedReader } from './skimmed.ts';

/** Below this a worker would start too late to help. */
const CHUNKS_FOR_A_WORKER = 48;
/** Beyond these the one thread that runs the importer is the limit. */
const MOST_WORKERS = 2;
/** A thread that skims must first compile the skimmer, which is not worth it while a worker only warms up. */
const WARM_UP_CHUNKS = 32;

/**
 * Reduces a span of a file to an outline. Workers start at once; this thread joins in whenever it would
 * otherwise wait, so it also does all the work if no worker runs.
 */
export class SkimThreads {
  private readonly job: SkimJob;
  private readonly helpers: { worker: Worker; inbox: MessagePort }[];
  private readonly ready = new Map<number, SkimmedChunk>();
  private hasFailed = false;

  constructor(fd: number, from: number, to: number, outline: Outline) {
    this.job = { fd, from, to, outline, counters: new Int32Array(new SharedArrayBuffer(8)) };
    const worthwhile = Math.floor(chunkCount(this.job) / CHUNKS_FOR_A_WORKER);
    const length = Math.min(availableParallelism() - 1, MOST_WORKERS, worthwhile);
    this.helpers = Array.from({ length }, () => this.startHelper());
  }

  /** The records, in order. */
  async *batches(): AsyncGenerator<Batch> {
    const { job, ready } = this;
    const plans = plansOf(job.outline);
    const skimNext = joinJob(job, plans);
    const lines = new LineReader(job.fd, job.to);
    const reader = new SkimmedReader(plans);
    for (let index = 0; index < chunkCount(job); index++) {
      while (!this.hasArrived(index)) {
        const isWarmingUp = index < WARM_UP_CHUNKS && this.helpers.length > 0 && !this.hasFailed;
        const own = isWarmingUp || isFarAhead(job) ? undefined : skimNext();
        if (own) ready.set(own.index, own);
        else if (this.hasFailed) break;
        else await setTimeout(1);
      }
      const skimmed = ready.get(index)?.skimmed;
      ready.delete(index);
      countAsRead(job);
      // A chunk with any odd line in it is read the slow and tolerant way.
      yield (skimmed && reader.read(skimmed)) ?? parseLines(lines.read(chunkAt(job, index)));
    }
  }

  /** The file must stay open until this settles. */
  async stop(): Promise<void> {
    for (const { inbox } of this.helpers) inbox.close();
    await Promise.all(this.helpers.map(({ worker }) => worker.terminate()));
  }

  private startHelper(): { worker: Worker; inbox: MessagePort } {
    const { port1: inbox, port2: port } = new MessageChannel();
    const worker = new Worker(entryPath('skim-worker'), {
      workerData: { job: this.job, port },
      transferList: [port],
      execArgv: [],
      resourceLimits: { maxYoungGenerationSizeMb: 8 },
    });
    worker.on('error', () => (this.hasFailed = true));
    return { worker, inbox };
  }

  private hasArrived(index: number): boolean {
    for (const { inbox } of this.helpers) {
      while (!this.ready.has(index)) {
        const chunk = receiveMessageOnPort(inbox)?.message as SkimmedChunk | undefined;
        if (!chunk) break;
        this.ready.set(chunk.index, chunk);
      }
    }
    return this.ready.has(index);
  }
}
