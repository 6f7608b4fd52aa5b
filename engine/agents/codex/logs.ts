import type { AgentFormats } from '../dialect.ts';
import { dialect } from './dialect.ts';
import { codexExec } from './exec-stream.ts';
import { codexRollout } from './rollout.ts';

export const logs: AgentFormats = {
  dialect,
  importers: [codexExec, codexRollout],
};
