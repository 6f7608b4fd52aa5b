import { setFlagsFromString } from 'node:v8';
import { loadAgentLogs } from '../engine/agents/registry.ts';
import { loginShellPath } from '../engine/platform/find-command.ts';
import { traceMethods } from '../engine/protocol/traces.ts';
import { servePage, type PageHost } from '../engine/service/host/serve-page.ts';
import type { FromEngine, ToEngine } from './channels.ts';

// Keeps the heap small, as the main process does for the page. Its flags do not reach this process.
setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=100 --invocation-count-for-turbofan=100000');

// The first thing that a page shows needs them, and it is still loading.
void loadAgentLogs();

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
