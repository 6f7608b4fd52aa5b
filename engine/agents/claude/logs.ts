import type { AgentFormats } from '../dialect.ts';
import { dialect } from './dialect.ts';
import { claudeSession } from './session.ts';
import { claudeStream } from './stream.ts';

export const logs: AgentFormats = {
  dialect,
  importers: [claudeStream, claudeSession],
};
