import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createBirpc, type BirpcReturn } from 'birpc';
import manifest from '../../../package.json' with { type: 'json' };
import { isNodeFrom, nodeProgram } from '../../platform/node-program.ts';
import { entryPath } from '../../platform/package-files.ts';
import { HOST_RPC } from '../../runner/host/host-rpc.ts';
import type { HostApi, NotifyOfTests } from '../../runner/host/test-host.ts';
import { TracepinError } from '../../trace/errors.ts';
import { printable } from '../../trace/text.ts';
import { trackOwedNotices } from './owed-notices.ts';

export interface HostProcess {
  api: BirpcReturn<HostApi, { notify: NotifyOfTests }>;
  /** Settles when the process has ended, for whatever reason. */
  ended: Promise<unknown>;
  close(): Promise<void>;
}

const OLDEST_NODE = manifest.engines.node.replace('>=', '');
/** Time to end the agents of a run, before the host is ended itself. */
const CLOSE_GRACE_MS = 10_000;
const KEPT_OUTPUT = 2000;

/** Tests are the user's code, so they run in a process of their own. */
export async function startHostProcess(projectDir: string, notify: NotifyOfTests): Promise<HostProcess> {
  const { command, env } = await chooseNode();
  const child = spawn(command, [entryPath('test-host')], {
    cwd: projectDir,
    env,
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
    windowsHide: true,
  });
  let lastOutput = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream?.setEncoding('utf8').on('data', (text: string) => {
      lastOutput = (lastOutput + text).slice(-KEPT_OUTPUT);
      notify('testOutput', { text: printable(text) });
    });
  }
  const notices = trackOwedNotices(notify);
  const api = createBirpc<HostApi, { notify: NotifyOfTests }>(
    { notify: notices.notify },
    {
      ...HOST_RPC,
      post: (message: object) => child.connected && child.send(message),
      on: (listener) => child.on('message', listener),
    },
  );
  const ended = once(child, 'exit')
    .catch((error: unknown) => (lastOutput = String(error)))
    .finally(() => {
      const problem = `The process that runs the tests has ended.\n${printable(lastOutput)}`.trim();
      notices.settle(problem);
      api.$close(new TracepinError(problem, { code: 'test-host-ended', nextStep: 'Try again: it starts anew.' }));
    });
  return {
    api,
    ended,
    async close() {
      if (child.connected) child.disconnect();
      const timer = setTimeout(() => child.kill('SIGKILL'), CLOSE_GRACE_MS);
      await ended.finally(() => clearTimeout(timer));
    },
  };
}

/** The user's Node, which their project's native modules were built for; without a recent one, the app's own. */
async function chooseNode(): Promise<{ command: string; env: NodeJS.ProcessEnv }> {
  const { path } = nodeProgram();
  if (!process.versions.electron || (path !== process.execPath && (await isNodeFrom(OLDEST_NODE, path))))
    return { command: path, env: process.env };
  return { command: process.execPath, env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' } };
}
