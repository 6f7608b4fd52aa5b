import type { AcpHabits, AgentFormats } from '../dialect.ts';
import type { Importer, LogRecord } from '../importer.ts';
import { asName, asNumber, asRecord, asRecords, isRecord } from '../parsing/fields.ts';
import { usageOfPrompt } from '../parsing/token-counts.ts';
import { CopilotReader } from './events.ts';
import { copilotTools } from './tools.ts';

function isEvent(record: LogRecord): boolean {
  return (
    isRecord(record.data) && 'parentId' in record && /^(?:session|user|assistant|tool|mcp)\./.test(asName(record.type))
  );
}

export const copilotSession: Importer = {
  label: 'Copilot CLI session',
  recognizes: (head) => head.some((record) => record.type === 'session.start' && isRecord(record.data)),
  createReader: (sink) => new CopilotReader(sink, false),
};

export const copilotStream: Importer = {
  label: 'Copilot CLI stream',
  recognizes: (head) => head.some(isEvent),
  createReader: (sink) => new CopilotReader(sink, true),
};

/** Titles are prose, so a tool is told by an argument that only it has. */
const TOOL_BY_ARGUMENT = { file_text: 'create', old_str: 'edit', skill: 'skill', agent_type: 'task' };

const acp: AcpHabits = {
  toolName(call) {
    if (call.kind === 'execute') return 'bash';
    return Object.entries(TOOL_BY_ARGUMENT).find(([argument]) => argument in asRecord(call.rawInput))?.[1];
  },
  exitCode: (call) => asNumber(asRecords(asRecord(call.rawOutput).contents).find((it) => 'exitCode' in it)?.exitCode),
  usage: {
    covers: 'session',
    read: (usage) =>
      usageOfPrompt(usage.inputTokens, usage.outputTokens, usage.cachedReadTokens, usage.cachedWriteTokens),
  },
};

export const logs: AgentFormats = {
  importers: [copilotSession, copilotStream],
  dialect: { agent: 'copilot', knownAs: /copilot/i, tools: copilotTools, acp },
};
