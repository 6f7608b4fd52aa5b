import type { AcpHabits, AgentFormats } from '../dialect.ts';
import type { Importer } from '../importer.ts';
import { asRecord, asString } from '../parsing/fields.ts';
import { createSessionReader, isSessionHeader } from './session.ts';
import { piStream } from './stream.ts';
import { exitCodeOfOutput, piTools } from './tools.ts';

const piSession: Importer = {
  label: 'pi session',
  recognizes: (head) => head.some(isSessionHeader),
  createReader: (sink) => createSessionReader(sink, { agent: 'pi', tools: piTools }),
};

const acp: AcpHabits = {
  toolName: (call) => (call.kind === 'execute' ? 'bash' : asString(call.title)),
  toolArgs: (name, call) => (name === 'bash' ? { command: call.title } : undefined),
  toolUse(call) {
    const { server, tool } = asRecord(asRecord(call.rawOutput).details);
    return typeof server === 'string' ? { kind: 'mcp', server, tool } : undefined;
  },
  // The adapter's own exit code is 1 for every failure.
  exitCode: (call, output) => (call.status === 'failed' ? exitCodeOfOutput(output) : 0),
  hasWholeDiffs: true,
  isBanner: (text) => /^pi v\d+\.\d+\S*\n---\n/.test(text),
  skillOfPrompt(text) {
    const [, name, args] = /^\/skill:(\S+)\s*([^]*)$/.exec(text) ?? [];
    return name === undefined ? undefined : { name, args: args || undefined };
  },
};

export const logs: AgentFormats = {
  // The stream opens with the same header as the log.
  importers: [piStream, piSession],
  dialect: { agent: 'pi', knownAs: /^pi(?:-|$)/i, tools: piTools, acp },
};
