import { join } from 'node:path';
import type { LogFolder } from '../importer.ts';

export function antigravityFolders(home: string): LogFolder[] {
  return [
    { folder: join(home, '.gemini', 'antigravity-cli', 'brain'), globs: ['*/.system_generated/logs/transcript.jsonl'] },
  ];
}
