import { join } from 'node:path';
import type { LogFolder } from '../importer.ts';

export function piFolders(home: string, env: NodeJS.ProcessEnv): LogFolder[] {
  return [{ folder: join(env.PI_CODING_AGENT_DIR || join(home, '.pi', 'agent'), 'sessions'), globs: ['*/*.jsonl'] }];
}
