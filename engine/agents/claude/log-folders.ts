import { join } from 'node:path';
import type { LogFolder } from '../importer.ts';

export function claudeFolders(home: string, env: NodeJS.ProcessEnv): LogFolder[] {
  return [
    {
      folder: join(env.CLAUDE_CONFIG_DIR || join(home, '.claude'), 'projects'),
      globs: ['*/*.jsonl', '!*/agent-*'],
      subagents: { folders: '*/*', logs: 'subagents/**/agent-*.jsonl' },
    },
  ];
}
