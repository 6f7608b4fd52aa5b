import type { EventOf, ToolCallEvent, TraceEvent } from '../events.ts';
import { formatTokens, plural } from '../format-values.ts';
import type { CallStatus } from '../run.ts';
import { describeGatewayRequest } from '../gateway-wording.ts';
import { oneLine } from '../text.ts';
import type { Row, RowType } from './row.ts';

export type Description = Pick<Row, 'label' | 'summary' | 'status' | 'outcome' | 'quiet'>;

const SUMMARY_LENGTH = 160;
const LABEL_LENGTH = 60;
/** Arguments that say the most about a call, best first. */
const TELLING_ARGUMENTS = ['pattern', 'query', 'url', 'skill', 'description', 'prompt', 'message', 'name'];

const RUN_ENDINGS = {
  completed: { label: 'Completed', status: 'ok' },
  failed: { label: 'Failed', status: 'error' },
  incomplete: { label: 'Incomplete', status: 'unfinished' },
  unknown: { label: 'End', status: 'unknown' },
} as const;
const HOOK_STATUS: Record<EventOf<'hook'>['outcome'], CallStatus> = {
  ok: 'ok',
  blocked: 'error',
  error: 'error',
  unknown: 'unknown',
};
const TERMINAL_LABELS = { type: 'Type', press: 'Press', look: 'Screen', close: 'Close terminal' } as const;
const CHANGE_LABELS = { created: 'Created', modified: 'Modified', deleted: 'Deleted' } as const;

/** An event in one line of printable text. */
export function describeEvent(event: EventOf<RowType>): Description {
  const description = draft(event);
  description.summary = oneLine(description.summary, SUMMARY_LENGTH);
  return description;
}

export function describeReply(reply: EventOf<'tool-result' | 'mcp-response'>): Pick<Row, 'status' | 'outcome'> {
  if (reply.type === 'mcp-response') {
    return reply.error ? { status: 'error', outcome: oneLine(reply.error.message, LABEL_LENGTH) } : { status: 'ok' };
  }
  if (reply.status !== 'error') return { status: reply.status };
  return { status: 'error', outcome: reply.exitCode ? `exit ${reply.exitCode}` : oneLine(reply.text, LABEL_LENGTH) };
}

const name = (text: string): string => oneLine(text, LABEL_LENGTH);
const join = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join(' · ');
const quietIf = (isQuiet: boolean | undefined): Pick<Row, 'quiet'> => (isQuiet ? { quiet: true } : {});

function draft(event: Exclude<TraceEvent, { type: 'tool-result' | 'mcp-response' }>): Description {
  switch (event.type) {
    case 'tool-call':
      return { label: name(callName(event)), summary: callSummary(event), status: 'unfinished' };
    case 'model-response':
      return { label: 'Turn', summary: '' };
    case 'assistant-message':
      return { label: 'Message', summary: withoutMarkdown(event.text) };
    case 'thinking':
      return { label: 'Thinking', summary: withoutMarkdown(event.text) };
    case 'user-message': {
      const summary = event.text || plural(event.images?.length ?? 0, 'image');
      return event.injected ? { label: 'Context', summary, quiet: true } : { label: 'Prompt', summary };
    }
    case 'file-change':
      return { label: CHANGE_LABELS[event.change], summary: event.path };
    case 'run-start':
      return { label: 'Start', summary: join(`${event.agent} ${event.agentVersion ?? ''}`, event.model), quiet: true };
    case 'run-end':
      return { ...RUN_ENDINGS[event.status], summary: join(event.reason, event.message) };
    case 'usage':
      return { label: 'Usage', summary: join('outside any turn', event.model), quiet: true };
    case 'skill':
      return { label: 'Skill', summary: `${event.name} ${event.args ?? ''}`, ...quietIf(event.via === 'tool') };
    case 'hook':
      return {
        label: 'Hook',
        summary: join(event.name, event.output),
        status: HOOK_STATUS[event.outcome],
        ...(event.outcome === 'blocked' && { outcome: 'blocked' }),
      };
    case 'plugin':
      return { label: 'Plugin', summary: event.name };
    case 'permission':
      return event.decision === 'denied'
        ? { label: 'Denied', summary: event.message ?? '', status: 'error' }
        : { label: 'Allowed', summary: event.message ?? '', quiet: true };
    case 'compaction': {
      const size = event.tokensBefore !== undefined && `from ${formatTokens(event.tokensBefore)} tokens`;
      return { label: 'Compaction', summary: join(event.trigger, size, event.summary) };
    }
    case 'error':
      return {
        label: event.httpStatus ? `Error ${event.httpStatus}` : 'Error',
        summary: event.message,
        status: 'error',
        ...(event.retried && { outcome: 'retried' }),
      };
    case 'workspace':
      return {
        label: event.duringRun ? 'Changed mid-run' : 'Set-up',
        summary: Object.keys(event.files).slice(0, 20).join(', '),
      };
    case 'exec':
      return event.exitCode === 0
        ? { label: 'Test command', summary: event.command, status: 'ok' }
        : { label: 'Test command', summary: event.command, status: 'error', outcome: `exit ${event.exitCode}` };
    case 'terminal':
      return { label: TERMINAL_LABELS[event.action], summary: event.input };
    case 'assertion':
      return {
        label: name(event.negated ? `not.${event.matcher}` : event.matcher),
        summary: event.expected,
        status: event.pass ? 'ok' : 'error',
      };
    case 'model-request': {
      const added = `${plural(event.added.length, 'item')} added to the context`;
      return { label: 'Request', summary: join(event.purpose !== 'turn' && event.purpose, added), quiet: true };
    }
    case 'gateway-request':
      return {
        label: 'Gateway',
        summary: describeGatewayRequest(event),
        status: event.status === 200 ? 'ok' : 'error',
      };
    case 'mcp-request': {
      const isCall = event.method === 'tools/call';
      const summary = `${event.server} ${event.method} ${isCall ? JSON.stringify(event.params) : ''}`;
      // A notification gets no reply, so a request has no status until one comes.
      return { label: 'MCP', summary, ...quietIf(!isCall) };
    }
    case 'raw':
      return { label: 'Record', summary: event.label, quiet: true };
    default:
      // A trace from a later version may hold types that this one does not know.
      return { label: 'Record', summary: String((event satisfies never as TraceEvent).type), quiet: true };
  }
}

/** The marks of headings and bold text are litter in a summary. */
function withoutMarkdown(text: string): string {
  const start = text.slice(0, 2 * SUMMARY_LENGTH);
  const hasMarks = start.includes('#') || start.includes('**');
  return hasMarks ? start.replace(/^#{1,6} |(?<!\S)\*\*(\w[^*]*)\*\*/gm, '$1') : start;
}

function callName(call: ToolCallEvent): string {
  return call.server !== undefined && call.tool !== undefined ? `${call.server}/${call.tool}` : call.name;
}

/** What a call works on: its command, its files, or its most telling argument. */
export function callSummary({ kind, command, paths, args, subagentName }: ToolCallEvent): string {
  if (command !== undefined) return command;
  if (paths?.length && (kind === 'read' || kind === 'edit')) return paths.join(', ');
  const telling = kind === 'mcp' ? undefined : TELLING_ARGUMENTS.find((key) => typeof args[key] === 'string');
  if (telling) return join(subagentName, args[telling] as string, paths?.join(', '));
  if (typeof args.input === 'string') return args.input;
  const pairs = Object.entries(args).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  return pairs.join(', ');
}
