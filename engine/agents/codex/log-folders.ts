import { join } from 'node:path';
import type { LogFolder } from '../importer.ts';

export function codexFolders(home: string, env: NodeJS.ProcessEnv): LogFolder[] {
  return ['sessions', 'archived_sessions'].map((name) => ({
    folder: join(env.CODEX_HOME || join(home, '.codex'), name),
    globs: ['**/rollout-*.jsonl'],
  }));
}
