import { join } from 'node:path';
import type { LogFolder } from '../importer.ts';

/** Newer versions keep their sessions in a database beside their credentials, which is not read. */
export function openclawFolders(home: string, env: NodeJS.ProcessEnv): LogFolder[] {
  return [{ folder: join(env.OPENCLAW_STATE_DIR || join(home, '.openclaw'), 'agents'), globs: ['*/sessions/*.jsonl'] }];
}
