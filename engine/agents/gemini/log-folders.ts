import { join } from 'node:path';
import type { LogFolder } from '../importer.ts';

export function geminiFolders(home: string, env: NodeJS.ProcessEnv): LogFolder[] {
  return [{ folder: join(env.GEMINI_CLI_HOME || home, '.gemini', 'tmp'), globs: ['*/chats/session-*.{json,jsonl}'] }];
}
