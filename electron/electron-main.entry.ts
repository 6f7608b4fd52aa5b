import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { app, Menu, type BrowserWindow } from 'electron';
import { userFolders } from '../engine/platform/user-folders.ts';
import { hashForFiles, type OpenRequest } from '../engine/protocol/desktop.ts';
import { answerPage } from './bridge.ts';
import { CHANNELS } from './channels.ts';
import { createEngineProcess } from './engine-process.ts';
import { readLaunchRequest } from './launch-request.ts';
import { declarePageSession, setUpPageSession } from './page-session.ts';
import { readSavedState, saveState } from './saved-state.ts';
import { openWindow } from './window.ts';

const PAGE_V8_FLAGS = [
  // On a large log V8 would let the page's heap grow to hold far more than is ever live.
  '--max-semi-space-size=8 --heap-growing-percent=60',
  // While the rows of one arrive there is nothing to collect, and the engine needs the cores.
  '--min-semi-space-size=8 --initial-old-space-size=64 --invocation-count-for-turbofan=100000',
];

// Unpackaged, the app's own folder is one of the arguments, after any number of Electron's.
const ownWords = process.argv.slice(
  1 +
    Math.max(
      0,
      process.argv.findIndex((word) => resolve(word) === app.getAppPath()),
    ),
);
const request = readLaunchRequest(ownWords);
const fromTerminal = ownWords.includes('--from-terminal');

let window: BrowserWindow | undefined;
let projectDir = request.projectDir;

const engine = createEngineProcess({
  loginPath: !fromTerminal,
  onProject: (dir) => (projectDir = dir),
  onLost: () => window?.webContents.send(CHANNELS.engineLost),
});

function start(): void {
  const saved = readSavedState();
  if (!fromTerminal && saved.projectDir && existsSync(saved.projectDir)) projectDir ??= saved.projectDir;
  engine.start();
  setUpPageSession();
  window = openWindow(hashForFiles(request.files) || (projectDir ? '#/tests' : '#/library'), saved);
  window.on('closed', () => (window = undefined));
  answerPage(window, () => engine.connect(projectDir));
}

function show(more: OpenRequest): void {
  if (!window) return void request.files.push(...more.files);
  if (window.isMinimized()) window.restore();
  window.focus();
  const page = window.webContents;
  const send = (): void => page.send(CHANNELS.open, more);
  if (page.isLoading()) page.once('did-finish-load', send);
  else send();
}

app.setName('Tracepin');
app.setPath('userData', join(userFolders().data, 'desktop'));

if (app.requestSingleInstanceLock(request)) {
  declarePageSession();
  app.commandLine.appendSwitch('js-flags', PAGE_V8_FLAGS.join(' '));
  // The page sends the real menu. Building the default one first would only slow the start.
  Menu.setApplicationMenu(null);
  app.on('second-instance', (_event, _argv, _cwd, more) => show(more as OpenRequest));
  app.on('open-file', (event, path) => {
    event.preventDefault();
    show(readLaunchRequest([path]));
  });
  app.on('window-all-closed', () => app.quit());
  app.once('will-quit', (event) => {
    event.preventDefault();
    if (projectDir) saveState({ projectDir });
    void engine.quit().finally(() => app.exit());
  });
  // A top-level await on this would hang.
  void app.whenReady().then(start);
} else {
  console.log('Opened in the Tracepin window that is already running.');
  app.quit();
}
