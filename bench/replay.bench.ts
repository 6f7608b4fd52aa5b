import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { execaNode } from 'execa';
import { packagePath } from '../engine/platform/package-files.ts';
import { createService } from '../engine/service/service.ts';
import { recordingPath } from '../engine/store/recording.ts';
import { plural } from '../engine/trace/format-values.ts';
import { CLI, median, peakMbOfNode, runNode, sideBySide, time, type Bench } from './harness.ts';

const TESTS_PER_FILE = 20;
const SIZES = [
  { count: 1, rounds: 9, maxRatio: 1.2 },
  { count: 200, rounds: 7, maxRatio: 1.1 },
  { count: 2000, rounds: 5, maxRatio: 0.9 },
];

const CONFIG = `import { defineConfig } from 'tracepin';
export default defineConfig({ testDir: './tests', use: { agent: 'claude', model: 'claude-haiku-4-5' } });
`;

const replayedTest = (number: number): string => `
test('case ${number}', async ({ agent, workspace, model, expect }) => {
  await workspace.write('math.js', 'export const add = (a, b) => a - b;\\n');
  model.script([
    { shell: 'ls' },
    { read: 'math.js' },
    { edit: 'math.js', old: 'a - b', new: 'a + b' },
    { shell: 'node --check math.js' },
    { text: 'Repaired.' },
  ]);
  const run = await agent.run('add() is wrong; repair it.');
  await expect(run).toHaveToolCall({ kind: 'edit', path: 'math.js' });
  await expect(agent).not.toHaveToolCall({ kind: 'web' });
  await expect(agent).toFinishWithin({ turns: 5, tokens: 80_000 });
  await expect(workspace).toHaveFile('math.js', { containing: 'a + b' });
});
`;

/** Plain vitest at its best. */
const FLOOR_OPTIONS = { pool: 'threads', isolate: false, maxWorkers: availableParallelism(), fsModuleCache: true };
const VITEST = [packagePath('node_modules', 'vitest', 'vitest.mjs'), 'run'];

const FLOOR_IMPORTS = `import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, test } from 'vitest';
`;

const floorTest = (number: number): string => `
test('case ${number}', () => {
  const dir = mkdtempSync(join(tmpdir(), 'floor-'));
  const events = JSON.parse(readFileSync(join(import.meta.dirname, 'data', '${number}.json'), 'utf8'));
  writeFileSync(join(dir, 'math.js'), 'export const add = (a, b) => a + b;\\n');
  expect(events.some((event) => event.kind === 'edit')).toBe(true);
  expect(events.some((event) => event.kind === 'web')).toBe(false);
  expect(events.length).toBeLessThan(100);
  expect(readFileSync(join(dir, 'math.js'), 'utf8')).toContain('a + b');
  rmSync(dir, { recursive: true });
});
`;

const FLOOR_DATA = JSON.stringify(
  Array.from({ length: 40 }, (_, id) => ({ id, kind: id === 20 ? 'edit' : 'read', text: 'x'.repeat(220) })),
);

function write(path: string, content: string): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
}

/** The numbers of the tests in each file. */
function filesOf(count: number): number[][] {
  const numbers = Array.from({ length: count }, (_, number) => number);
  return numbers
    .filter((number) => number % TESTS_PER_FILE === 0)
    .map((first) => numbers.slice(first, first + TESTS_PER_FILE));
}

const testFileOf = (dir: string, index: number): string => join(dir, 'tests', `file-${index}.tracepin.ts`);

function writeProject(dir: string, count: number): void {
  write(join(dir, 'tracepin.config.ts'), CONFIG);
  for (const [index, numbers] of filesOf(count).entries()) {
    write(testFileOf(dir, index), `import { test } from 'tracepin';\n${numbers.map(replayedTest).join('')}`);
  }
}

const recordingOf = (testFile: string, number: number): string =>
  recordingPath({ testFile, title: [`case ${number}`] }, { agent: 'claude' });

/** Gives each test its own copy of the one real recording. */
function copyRecordings(recorded: string, dir: string, count: number, pathOf = recordingOf): void {
  const source = testFileOf(recorded, 0);
  for (const [index, numbers] of filesOf(count).entries()) {
    const testFile = testFileOf(dir, index);
    for (const number of numbers) cpSync(recordingOf(source, 0), pathOf(testFile, number));
  }
}

function writeVitestConfig(dir: string, test: object): void {
  write(join(dir, 'package.json'), '{ "type": "module" }');
  write(join(dir, 'vitest.config.ts'), `export default ${JSON.stringify({ test })};\n`);
}

/** The same tests and recordings, with `replay-bound.mjs` in Tracepin's place. */
function writeBound(recorded: string, dir: string, count: number): void {
  writeProject(dir, count);
  const alias = { tracepin: packagePath('bench', 'replay-bound.mjs') };
  const server = { deps: { external: ['replay-bound'] } };
  writeVitestConfig(dir, { ...FLOOR_OPTIONS, include: ['tests/*.tracepin.ts'], alias, server });
  copyRecordings(recorded, dir, count, (testFile, number) => `${testFile}.case ${number}.jsonl`);
}

function writeFloor(dir: string, count: number): void {
  writeVitestConfig(dir, FLOOR_OPTIONS);
  for (const [index, numbers] of filesOf(count).entries()) {
    write(join(dir, 'tests', `file-${index}.test.ts`), FLOOR_IMPORTS + numbers.map(floorTest).join(''));
    for (const number of numbers) write(join(dir, 'tests', 'data', `${number}.json`), FLOOR_DATA);
  }
}

async function timeWatchReruns(dir: string, env: NodeJS.ProcessEnv): Promise<number> {
  const watcher = execaNode(CLI, ['watch'], { cwd: dir, env, reject: false, stdin: 'ignore', ipc: false });
  const lines = watcher[Symbol.asyncIterator]();
  async function nextPass(): Promise<void> {
    for (let line = await lines.next(); !String(line.value).includes('PASS'); line = await lines.next()) {
      if (line.done || String(line.value).includes('FAIL')) throw new Error('The watched test did not pass.');
    }
  }
  const file = testFileOf(dir, 0);
  const times: number[] = [];
  try {
    await nextPass();
    for (let round = 0; round < 9; round += 1) {
      // A watcher drops a second change to a file that comes hard upon the first.
      await new Promise((resolve) => setTimeout(resolve, 150));
      times.push(await time(() => (writeFileSync(file, `${readFileSync(file, 'utf8')}// ${round}\n`), nextPass())));
    }
  } finally {
    watcher.kill();
  }
  return median(times);
}

async function timeWorkbenchReruns(dir: string): Promise<number> {
  const service = createService({ projectDir: dir, notify: () => {} });
  async function rerun(): Promise<void> {
    const outcomes = Object.values((await service.api.runTests({})).results).map(({ outcome }) => outcome);
    if (outcomes.join() !== 'passed') throw new Error('The test did not pass in the workbench.');
  }
  return (await sideBySide(9, { rerun }).finally(() => service.close())).rerun;
}

export async function run(bench: Bench): Promise<void> {
  const home = join(bench.scratch, 'home');
  const env = {
    HOME: home,
    NO_COLOR: '1',
    PATH: [packagePath('node_modules', '.bin'), process.env.PATH].join(delimiter),
  };
  const recorded = join(bench.scratch, 'recorded');
  writeProject(recorded, 1);
  mkdirSync(home);
  runNode([CLI, 'record'], { cwd: recorded, env });

  let coldMs = NaN;
  for (const { count, rounds, maxRatio } of SIZES) {
    const folder = (name: string): string => join(bench.scratch, `${name}-${count}`);
    const [ours, plain, bare] = [folder('replay'), folder('floor'), folder('bound')];
    writeProject(ours, count);
    copyRecordings(recorded, ours, count);
    writeFloor(plain, count);
    writeBound(recorded, bare, count);
    for (const dir of [ours, plain, bare]) mkdirSync(join(dir, 'node_modules'));
    const { replay, floor, bound } = await sideBySide(rounds, {
      replay: () => runNode([CLI, 'test'], { cwd: ours, env }),
      floor: () => runNode(VITEST, { cwd: plain, env }),
      bound: () => runNode(VITEST, { cwd: bare, env }),
    });
    if (count === 1) coldMs = replay;
    const peakMb = peakMbOfNode(bench, [CLI, 'test'], { cwd: ours, env });
    bench.report({
      work: `replay ${plural(count, 'test')}`,
      ms: replay,
      floor: { name: 'plain vitest', ms: floor },
      maxRatio,
      peakMb,
    });
    bench.report({
      work: '  on fixtures that only parse the recording',
      ms: bound,
      floor: { name: 'plain vitest', ms: floor },
    });
  }

  const one = join(bench.scratch, 'replay-1');
  const floor = { name: 'a cold run', ms: coldMs };
  bench.report({
    work: 'rerun 1 test in watch, from the save',
    ms: await timeWatchReruns(one, env),
    floor,
    maxRatio: 0.2,
  });
  bench.report({ work: 'rerun 1 test in the workbench', ms: await timeWorkbenchReruns(one), floor, maxRatio: 0.2 });
}
