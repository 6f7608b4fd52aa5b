import { setFlagsFromString } from 'node:v8';
import { loginShellPath } from '../engine/platform/find-command.ts';
import { traceMethods } from '../engine/protocol/traces.ts';
import { servePage, type PageHost } from '../engine/service/host/serve-page.ts';
import type { FromEngine, ToEngine } from './channels.ts';

// The main process's flags do not reach this one.
setFlagsFromString(
  [
    // These keep the heap small.
    '--semi-space-growth-factor=1',
    '--heap-growing-percent=100',
    // A search makes short-lived events in the same code that made the lasting ones. They would pile up as old.
    '--no-allocation-site-pretenuring',
    // For all but the hottest loops, the last compiler takes longer than its code saves while a log opens.
    '--invocation-count-for-turbofan=100000',
  ].join(' '),
);

const pages = new Set<() => Promise<void>>();

const pathIsSet = process.argv.includes('--login-path')
  ? loginShellPath().then((path) => void (process.env.PATH = path))
  : undefined;

function connect(port: Electron.MessagePortMain, projectDir: string | undefined): void {
  const host: PageHost = {
    projectDir,
    onProject: (dir) => process.parentPort.postMessage({ projectDir: dir } satisfies FromEngine),
    // A login shell can take a second to start, and reading a trace needs no PATH.
    beforeCall: (method) => (method === 'appInfo' || method in traceMethods ? undefined : pathIsSet),
  };
  const end = servePage(
    {
      post: (message) => port.postMessage(message),
      on: (receive) => void port.on('message', ({ data }) => receive(data)),
    },
    host,
  );
  pages.add(end);
  port.on('close', () => void end().finally(() => pages.delete(end)));
  port.start();
}

process.parentPort.on('message', ({ data, ports: [port] }) => {
  const message = data as ToEngine;
  if (message.type === 'quit') void Promise.all([...pages].map((end) => end())).finally(() => process.exit());
  else if (port) connect(port, message.projectDir);
});
