import { join } from 'node:path';
import type { LogFolder } from '../importer.ts';

export function copilotFolders(home: string, env: NodeJS.ProcessEnv): LogFolder[] {
  return [
    { folder: join(env.COPILOT_HOME || join(home, '.copilot'), 'session-state'), globs: ['*/events.jsonl', '*.jsonl'] },
  ];
}
