import { realpathSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import which from 'which';
import { ancestorsOf } from '../platform/find-command.ts';
import { isNodeFrom, isVersionFrom, nodeProgram } from '../platform/node-program.ts';
import { nodeMounts } from '../sandbox/bubblewrap-mounts.ts';
import type { ProcessSpec, Sandbox } from '../sandbox/sandbox.ts';
import { TracepinError } from '../trace/errors.ts';

/** The desktop app's own runtime cannot start such a script, so there it gets a Node that lies beside it or on PATH. */
export async function onNewerNode(
  sandbox: Sandbox,
  spec: ProcessSpec,
  label: string,
  oldest: string,
): Promise<ProcessSpec> {
  // The image's Node runs it.
  if (sandbox.level === 'container') return spec;
  const ownSuits = !process.versions.electron && isVersionFrom(oldest, process.versions.node);
  if (!/\.[cm]?js$/.test(spec.command) || ownSuits) return spec;
  const beside = ancestorsOf(dirname(spec.command)).flatMap((it) => [
    join(it, 'node_modules', '.bin'),
    join(it, 'bin'),
  ]);
  const found = await which('node', { path: [...beside, process.env.PATH].join(delimiter), all: true, nothrow: true });
  for (const path of new Set([nodeProgram().path, ...(found ?? []).map((it) => realpathSync(it))])) {
    if (!(await isNodeFrom(oldest, path))) continue;
    const mounts = [...(spec.mounts ?? []), ...nodeMounts({ path, isElectron: false })];
    return { ...spec, command: path, args: [spec.command, ...spec.args], mounts };
  }
  throw new TracepinError(`${label} needs Node ${oldest} or later, and there is none beside it or on PATH.`, {
    code: 'old-node',
    nextStep: 'Put Node 26 on PATH.',
  });
}
