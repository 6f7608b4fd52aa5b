import { deepStrictEqual } from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { packagePath } from '../engine/platform/package-files.ts';
import { writeBigLog, type BigLog } from './big-log.ts';
import type { SourceTimes } from './big-log/source-times.ts';
import { CLI, median, peakMbOfNode, runNode, sideBySide, type Bench } from './harness.ts';

const FLOOR = packagePath('bench', 'big-log', 'parse-floor.mjs');

export async function run(bench: Bench): Promise<void> {
  const path = join(bench.scratch, 'log.jsonl');
  await bench.part('small', () => timeSmall(bench, path));
  for (const agent of ['claude', 'codex'] as const) {
    await bench.part(agent, async () => {
      await timeSummary(bench, agent, path, writeBigLog(path, { calls: 60_000, agent }));
      await timeSource(bench, agent, path, writeBigLog(path, { calls: 30_000, agent, seed: 2 }));
      rmSync(path);
    });
  }
}

async function timeSmall(bench: Bench, path: string): Promise<void> {
  writeBigLog(path, { calls: 30 });
  const { show, node } = await sideBySide(15, {
    show: () => runNode([CLI, 'show', path]),
    node: () => runNode(['-e', '0']),
  });
  bench.report({ work: 'show, 30 calls', ms: show, floor: { name: 'node -e 0', ms: node }, maxRatio: 5 });
}

const describe = (agent: string, { bytes }: BigLog): string => `${agent} log of ${Math.round(bytes / 1e6)} MB`;

async function timeSummary(bench: Bench, agent: string, path: string, log: BigLog): Promise<void> {
  const args = [CLI, 'show', path, '--summary', '--json'];
  const { usage, callCount, finalText } = JSON.parse(runNode(args)) as BigLog;
  deepStrictEqual([usage, callCount, finalText], [log.usage, log.callCount, log.finalText]);
  const { show, floor } = await sideBySide(7, { show: () => runNode(args), floor: () => runNode([FLOOR, path]) });
  bench.report({
    work: `show --summary, ${describe(agent, log)}`,
    ms: show,
    floor: { name: 'parse each line', ms: floor },
    maxRatio: 0.7,
    peakMb: peakMbOfNode(bench, args),
    maxMb: 256,
  });
}

/** Bundled like the engine, so that no compiler runs in the process that is measured. */
async function bundleSourceTimes(): Promise<string> {
  const dir = packagePath('out', 'bench');
  const input = packagePath('bench', 'big-log', 'source-times.ts');
  await build({ input, platform: 'node', output: { dir, entryFileNames: '[name].mjs', cleanDir: true } });
  return join(dir, 'source-times.mjs');
}

async function timeSource(bench: Bench, agent: string, path: string, log: BigLog): Promise<void> {
  const args = [await bundleSourceTimes(), path, log.needle, log.needleCallId];
  const runs: SourceTimes[] = [];
  const times = await sideBySide(3, {
    source: () => runs.push(JSON.parse(runNode(args)) as SourceTimes),
    floor: () => runNode([FLOOR, path]),
  });
  const floor = { name: 'parse each line', ms: times.floor };
  const ms = (name: keyof SourceTimes): number => median(runs.map((it) => it[name]));
  const what = describe(agent, log);
  bench.report({ work: `first events, ${what}`, ms: ms('firstEvents'), floor });
  bench.report({
    work: `all events, ${what}`,
    ms: ms('allEvents'),
    floor,
    maxRatio: 1,
    peakMb: peakMbOfNode(bench, args),
  });
  bench.report({ work: `one whole event, ${what}`, ms: ms('readEvent'), maxMs: 16 });
  bench.report({ work: `search for a rare word, ${what}`, ms: ms('rareSearch'), floor, maxRatio: 1 });
  bench.report({ work: `search for a common word, ${what}`, ms: ms('commonSearch'), floor, maxRatio: 1 });
}
