import type { AgentFormats } from '../dialect.ts';
import { antigravityStream } from './stream.ts';
import { antigravityTools } from './tools.ts';
import { antigravityTranscript } from './transcript.ts';

export const logs: AgentFormats = {
  importers: [antigravityStream, antigravityTranscript],
  dialect: { agent: 'antigravity', knownAs: /^(?:antigravity|agy\b)/i, tools: antigravityTools },
};
