import { randomUUID } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { isFullDisk } from '../trace/errors.ts';
import type { TestResult, TestRun } from '../trace/test-results.ts';
import { writeAtomically } from './atomic-write.ts';
import { withLock } from './lock.ts';
import { TRACE_FORMAT_VERSION } from './trace-file.ts';

export const TRACE_FILE = 'trace.jsonl';
const RESULT_FILE = 'result.json';
const LATEST_FILE = 'latest.json';
const RUN_ID = /^\d{8}-\d{9}-/;
/** A run with no result may be another process's, and still going. */
const LONGEST_RUN_MS = 24 * 60 * 60 * 1000;

export function stateFolder(projectDir: string): string {
  return join(projectDir, '.tracepin');
}

/** Makes `.tracepin`, which tells git to ignore it. */
export function makeStateFolder(projectDir: string): string {
  const folder = stateFolder(projectDir);
  mkdirSync(folder, { recursive: true });
  if (!existsSync(join(folder, '.gitignore'))) writeAtomically(join(folder, '.gitignore'), '*\n');
  return folder;
}

export function runFolder(projectDir: string, runId: string): string {
  return join(stateFolder(projectDir), 'runs', runId);
}

/** Where the workers of one command add up what they spend. */
export function spendingFile(projectDir: string, batchId: string): string {
  return join(stateFolder(projectDir), `spending-${batchId}`);
}

export function newRunId(testId: string, time: number): string {
  return `${timeStamp(time)}-${testId}-${randomUUID().slice(0, 4)}`;
}

function timeStamp(time: number): string {
  return new Date(time)
    .toISOString()
    .replace(/[-:.Z]/g, '')
    .replace('T', '-');
}

export function saveRun(projectDir: string, { tracePath: _tracePath, ...run }: TestRun): void {
  const content = JSON.stringify({ tracepin: TRACE_FORMAT_VERSION, run }, null, 2);
  unlessDiskIsFull(() => writeAtomically(join(runFolder(projectDir, run.id), RESULT_FILE), content));
}

export function removeRun(projectDir: string, runId: string): void {
  rmSync(runFolder(projectDir, runId), { recursive: true, force: true });
}

/** Newest first. */
export function listRuns(projectDir: string, testId: string): TestRun[] {
  return runIds(projectDir)
    .filter((id) => id.includes(`-${testId}-`))
    .flatMap((id) => {
      const run = readJson<{ run: TestRun }>(join(runFolder(projectDir, id), RESULT_FILE))?.run;
      return run ? [{ ...run, tracePath: join(runFolder(projectDir, id), TRACE_FILE) }] : [];
    });
}

/** Keeps the newest `limit` runs, and all since `since`: a report may point at them. */
export function pruneRuns(projectDir: string, limit: number, since: number): void {
  const [recent, abandoned] = [timeStamp(since), timeStamp(since - LONGEST_RUN_MS)];
  for (const id of runIds(projectDir).slice(limit)) {
    const folder = runFolder(projectDir, id);
    if (id < abandoned || (id < recent && existsSync(join(folder, RESULT_FILE)))) removeRun(projectDir, id);
  }
}

/** Each test's latest result, by `resultKey`. */
export function readLatestResults(projectDir: string): Record<string, TestResult> {
  const results =
    readJson<{ results: Record<string, TestResult> }>(join(stateFolder(projectDir), LATEST_FILE))?.results ?? {};
  const kept = new Set(runIds(projectDir));
  for (const run of Object.values(results).flatMap((result) => result.runs)) {
    run.tracePath = kept.has(run.id) ? join(runFolder(projectDir, run.id), TRACE_FILE) : undefined;
  }
  return results;
}

export function resultKey({ testId, agent }: Pick<TestRun, 'testId' | 'agent'>): string {
  return `${testId} ${agent}`;
}

/** Writes nothing in a project that has no runs, so a passing replay leaves it untouched. */
export function saveLatestResults(projectDir: string, results: Record<string, TestResult>): void {
  if (!existsSync(stateFolder(projectDir))) return;
  const file = join(stateFolder(projectDir), LATEST_FILE);
  const merge = (): void => {
    const content = { tracepin: TRACE_FORMAT_VERSION, results: { ...readLatestResults(projectDir), ...results } };
    writeAtomically(file, JSON.stringify(content));
  };
  unlessDiskIsFull(() => withLock(file, merge));
}

/** No verdict depends on the history. */
function unlessDiskIsFull(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!isFullDisk(error)) throw error;
  }
}

function runIds(projectDir: string): string[] {
  const folder = join(stateFolder(projectDir), 'runs');
  if (!existsSync(folder)) return [];
  return readdirSync(folder)
    .filter((name) => RUN_ID.test(name))
    .sort()
    .reverse();
}

/** History is a convenience: what cannot be read counts as absent. */
function readJson<Content>(path: string): Content | undefined {
  try {
    return JSON.parse(readFileSync(path, 'utf8')) as Content;
  } catch {
    return undefined;
  }
}
