import type { AcpHabits, AgentFormats } from '../dialect.ts';
import type { Importer, LogRecord } from '../importer.ts';
import { INTERRUPTED } from '../parsing/endings.ts';
import { asName, asNumber, asRecord, asString, asTime, contentText } from '../parsing/fields.ts';
import type { MessageReader } from '../pi/messages.ts';
import { createSessionReader, isSessionHeader } from '../pi/session.ts';
import { openclawTools } from './tools.ts';

const openclawSession: Importer = {
  label: 'openclaw session',
  recognizes: (head) => head.some(isSessionHeader) && head.some(isOpenclawRecord),
  createReader: (sink) => createSessionReader(sink, { agent: 'openclaw', tools: openclawTools, readMessage }),
};

/** The format is pi's; older versions even have its version number. */
function isOpenclawRecord(record: LogRecord): boolean {
  if (record.type === 'session') return record.version === 4;
  return '__openclaw' in asRecord(record.message) || /^(?:openclaw\.|model-snapshot$)/.test(asName(record.customType));
}

function readMessage(message: LogRecord, reader: MessageReader, time: number | undefined): boolean {
  if (message.role === 'user') {
    reader.readPrompt(contentText(message.content).replace(/^\[Working directory: .*\]\s*/, ''), message, time);
  } else if (asRecord(message.openclawAbort).aborted) {
    // The gateway makes this message up: it repeats the last text and says `stop`.
    reader.writer.ending = INTERRUPTED;
  } else if (message.customType === 'openclaw.nested-tool.v1') {
    readNestedCall(asRecord(message.details), reader, time);
  } else {
    // A mirror only records that an answer was delivered to a chat.
    return message.model === 'delivery-mirror';
  }
  return true;
}

function readNestedCall(details: LogRecord, reader: MessageReader, time: number | undefined): void {
  let key = asString(details.parentToolCallId) ?? '';
  if (reader.writer.openCall(key)?.name !== details.toolName) {
    key = asString(details.toolCallId) ?? '';
    reader.startNestedCall(key, details.toolName, details.input, asTime(details.startedAt));
  }
  reader.finishCall(key, { ...asRecord(details.result), isError: details.isError }, time);
}

const acp: AcpHabits = {
  toolName: (call) => asString(call.title)?.split(':')[0],
  toolUse(call) {
    const { mcpServer: server, mcpTool: tool } = asRecord(asRecord(call.rawOutput).details);
    return typeof server === 'string' ? { kind: 'mcp', server, tool } : undefined;
  },
  exitCode: (call) => asNumber(asRecord(asRecord(call.rawOutput).details).exitCode),
  wrapperOf: (id) => /^tool_search_code:([^:]+):/.exec(id)?.[1],
};

export const logs: AgentFormats = {
  importers: [openclawSession],
  dialect: { agent: 'openclaw', knownAs: /^openclaw/i, tools: openclawTools, acp },
};
