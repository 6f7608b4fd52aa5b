import type { LogRecord, Outline } from '../importer.ts';
import { clipped, NAMES_SKILL, RESULT_BYTES, ROW_BYTES, whole } from '../parsing/outlines.ts';

/** The fields of a session log that its reader looks at. */
export function sessionOutline(detail: 'rows' | 'summary', head: readonly LogRecord[]): Outline {
  const isRows = detail === 'rows';
  const input = whole('file_path', 'command', 'skill', 'subagent_type', 'prompt');
  const hasStarted = head.some(({ uuid, cwd }) => uuid !== undefined && cwd !== undefined);
  return {
    ...(!hasStarted && whole('cwd', 'version')),
    ...whole('type', 'subtype', 'uuid', 'parentUuid', 'timestamp', 'sessionId', 'agentId'),
    isSidechain: true,
    ...whole('requestSessionId', 'forkedFrom', 'isMeta', 'isCompactSummary', 'origin', 'sourceToolUseID'),
    ...whole('isApiErrorMessage', 'apiErrorStatus', 'error', 'modelUsage', 'totalCostUSD'),
    ...(isRows && whole('toolDenialKind', 'compactMetadata', 'hookErrors', 'preventedContinuation')),
    permissionDecision: isRows ? whole('decision') : undefined,
    message: {
      ...whole('id', 'model', 'stop_reason'),
      usage: {
        ...whole('input_tokens', 'output_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens'),
        cache_creation: { ephemeral_1h_input_tokens: true },
      },
      content: {
        ...whole('type', 'id', 'name', 'text', 'tool_use_id'),
        is_error: true,
        ...(isRows && { ...clipped('thinking', 'source'), content: RESULT_BYTES }),
        input: isRows ? { ...input, '*': ROW_BYTES } : { ...input, file_path: NAMES_SKILL, command: /^"\/|SKILL\.md/ },
      },
    },
    toolUseResult: {
      '"': 0,
      ...whole('agentId'),
      ...(isRows && whole('type', 'backgroundTaskId', 'returnCodeInterpretation')),
      ...(isRows && clipped('structuredContent')),
    },
    attachment: {
      ...whole('type', 'maxTurns', 'commandMode', 'prompt', 'names'),
      ...(isRows && clipped('hookEvent', 'hookName', 'toolUseID', 'content', 'stdout', 'stderr', 'blockingError')),
    },
  };
}
