import type { AcpHabits, AgentFormats } from '../dialect.ts';
import { asCount, asRecord, asRecords, asString } from '../parsing/fields.ts';
import { usageOfPrompt } from '../parsing/token-counts.ts';
import { resultOfOutput } from './chat-results.ts';
import { geminiChat } from './chat.ts';
import { geminiStream } from './stream.ts';
import { geminiTools } from './tools.ts';

const acp: AcpHabits = {
  toolName: (call) => /^(.+?)(?:__|-\d{13})/.exec(asString(call.toolCallId) ?? '')?.[1],
  toolArgs(name, call) {
    const title = asString(call.title) ?? '';
    if (name === 'run_shell_command')
      return { command: title.replace(/ \[(?:current working directory|in) [^]*$/, '') };
    if (name === 'activate_skill') return { name: /^"(.+?)"/.exec(title)?.[1] };
    const path = asString(asRecords(call.locations)[0]?.path);
    return path !== undefined && call.kind !== 'search' ? { file_path: path } : undefined;
  },
  toolUse(call) {
    const { server_name: server, tool_name: tool } = asRecord(asRecord(asRecord(call._meta)['gemini-cli']).mcp);
    return server === undefined ? { isWholeFile: undefined } : { kind: 'mcp', server, tool };
  },
  readOutput: resultOfOutput,
  hidesRefusals: true,
  hidesShellFailures: true,
  hasWholeDiffs: true,
  marksResponses: true,
  usage: {
    covers: 'prompt',
    read: ({ inputTokens, outputTokens, thoughtTokens, cachedReadTokens }) =>
      usageOfPrompt(inputTokens, asCount(outputTokens) + asCount(thoughtTokens), cachedReadTokens),
  },
};

export const logs: AgentFormats = {
  importers: [geminiStream, geminiChat],
  dialect: { agent: 'gemini', knownAs: /^gemini/i, tools: geminiTools, acp },
};
