import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { execa } from 'execa';
import { cleanEnvironment, requireElectron } from '../e2e/app/launch.ts';
import { electronFlags } from '../engine/platform/electron-runtime.ts';
import { entryPath, packagePath } from '../engine/platform/package-files.ts';
import { median, type Bench } from './harness.ts';

const ROUNDS = 11;
const LOG = packagePath('transcripts', 'claude', '2.1.358', '01-read-edit-write', 'stdout.jsonl');

const TRACEPIN = `import ${JSON.stringify(pathToFileURL(entryPath('electron-main')).href)};`;
const EMPTY = `import { BrowserWindow } from 'electron';
app.whenReady().then(() => new BrowserWindow({ width: 1440, height: 900 }).loadURL('data:text/html,<main>Empty</main>'));`;
/** The least for any app with an engine process: the page waits for one that only answers. */
const EMPTY_ENGINE = `import { BrowserWindow, utilityProcess } from 'electron';
app.whenReady().then(async () => {
  const engine = utilityProcess.fork(import.meta.dirname + '/engine.mjs');
  const window = new BrowserWindow({ width: 1440, height: 900 });
  await Promise.all([window.loadURL('data:text/html,<main></main>'), new Promise((it) => engine.once('message', it))]);
  await window.webContents.executeJavaScript('document.body.innerHTML = "<h1>Answered</h1>"');
});`;

/** An app that prints when its page has painted an element, and quits. A debugger would add its own time to both sides. */
function writeTimedApp(dir: string, main: string, selector: string): string {
  const painted = `new Promise((resolve) => {
    const look = () => document.querySelector(${JSON.stringify(selector)}) ? setTimeout(() => resolve(Date.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  })`;
  const timer = `import { app } from 'electron';
  app.on('web-contents-created', (_event, page) => page.once('dom-ready', async () => {
    console.log(String(await page.mainFrame.executeJavaScript(${JSON.stringify(painted)})));
    app.quit();
  }));`;
  mkdirSync(dir);
  writeFileSync(join(dir, 'package.json'), JSON.stringify({ name: 'timed', main: 'main.mjs' }));
  writeFileSync(join(dir, 'main.mjs'), `${timer}\n${main}`);
  return dir;
}

export async function run(bench: Bench): Promise<void> {
  const contender = (name: string, main: string, selector: string, ...args: string[]) => ({
    dir: writeTimedApp(join(bench.scratch, name), main, selector),
    args,
    times: [] as number[],
  });
  const empty = contender('empty', EMPTY, 'main');
  const twoEmpty = contender('empty-engine', EMPTY_ENGINE, 'h1');
  writeFileSync(join(twoEmpty.dir, 'engine.mjs'), 'process.parentPort.postMessage(0);');
  const frame = contender('frame', TRACEPIN, 'nav a');
  const window = contender('window', TRACEPIN, 'main button');
  const examples = join(bench.scratch, 'examples');
  cpSync(packagePath('examples'), examples, { recursive: true });
  const project = contender('project', TRACEPIN, '[role=treegrid] [aria-level]', examples);
  const log = contender('log', TRACEPIN, '[role=treegrid] [aria-level]', LOG);

  // The contenders take turns. The first two rounds make the profiles and their caches, and are not counted.
  for (let round = -2; round < ROUNDS; round += 1) {
    for (const { dir, args, times } of [empty, twoEmpty, frame, window, log, project]) {
      const options = { env: cleanEnvironment(join(dir, 'home')), extendEnv: false, timeout: 30_000 };
      const started = Date.now();
      const { stdout } = await execa(requireElectron(), [...electronFlags(), dir, '--from-terminal', ...args], options);
      if (round >= 0) times.push(Number(stdout) - started);
    }
  }
  const floor = { name: 'an empty Electron window', ms: median(empty.times) };
  bench.report({ work: 'An empty window with an empty engine process', ms: median(twoEmpty.times), floor });
  bench.report({ work: "Start to the window's frame, with its menus and keys", ms: median(frame.times), floor });
  bench.report({
    work: 'Start to a usable window: the library, scanned',
    ms: median(window.times),
    floor,
    maxRatio: 1.5,
  });
  bench.report({ work: "Start to a small log's rows", ms: median(log.times), floor });
  bench.report({ work: "Start to the examples' tests and a run's rows", ms: median(project.times), floor });
}
