import { TOOL_KINDS, type EventBase, type EventOf, type FileState, type TraceEvent } from './events.ts';
import type { Usage } from './usage.ts';

// Written by hand, since replay and `show` have no time to load a schema library.
type Test = (value: unknown) => boolean;
/** A test for each field, so that a field which is added to a type cannot be forgotten here. */
type Fields<Type> = Record<keyof Type, Test>;

const LATEST_TIME = 8.64e15;

const anything: Test = () => true;
const text: Test = (value) => typeof value === 'string';
const boolean: Test = (value) => typeof value === 'boolean';
const number: Test = (value) => typeof value === 'number' && Math.abs(value) <= LATEST_TIME;
const count: Test = (value) => number(value) && Number(value) >= 0;
const wholeCount: Test = (value) => count(value) && Number.isInteger(value);
const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function maybe(test: Test): Test {
  return (value) => value === undefined || test(value);
}

function oneOf(...values: unknown[]): Test {
  return (value) => values.includes(value);
}

function listOf(test: Test): Test {
  return (value) => Array.isArray(value) && value.every(test);
}

/** Drops a `null` in an optional field, which is what JSON makes of a number that is none. */
function shape(fields: Record<string, Test>): Test {
  const tests = new Map(Object.entries<Test>(fields));
  const required = [...tests].filter(([, test]) => !test(undefined)).map(([name]) => name);
  return (value) => {
    if (!isObject(value)) return false;
    // Most fields are optional and absent, and to look up an absent one is slow.
    for (const name in value) {
      const test = tests.get(name);
      if (!test || test(value[name])) continue;
      if (value[name] !== null || !test(undefined)) return false;
      delete value[name];
    }
    return required.every((name) => name in value);
  };
}

const [maybeText, maybeTexts, maybeNumber, maybeCount] = [
  maybe(text),
  maybe(listOf(text)),
  maybe(number),
  maybe(count),
];
const flag = maybe(boolean);
const usage = shape({ input: count, output: count, cacheRead: count, cacheWrite: count } satisfies Fields<Usage>);
const billed = { model: maybeText, usage: maybe(usage), cacheWrite1h: maybeCount, costUsd: maybeCount };
const images = maybe(listOf(shape({ mediaType: text, data: maybeText, size: maybeCount })));
const location = maybe(shape({ file: text, line: count, column: count }));
const differences = listOf(shape({ field: text, expected: text, observed: text }));
const file = shape({
  hash: maybeText,
  size: maybeCount,
  text: maybeText,
  base64: maybeText,
  executable: flag,
  mode: maybeCount,
  link: maybeText,
  oversize: flag,
} satisfies Fields<FileState>);

const BASE: Fields<EventBase> = {
  id: text,
  time: maybeNumber,
  turn: maybeText,
  parent: maybeText,
  native: maybe(shape({ file: maybeCount, offset: wholeCount, length: wholeCount })),
  inherited: flag,
  abandoned: flag,
  clipped: flag,
};

const OWN_FIELDS: { [Type in TraceEvent['type']]: Fields<Omit<EventOf<Type>, keyof EventBase | 'type'>> } = {
  'run-start': {
    agent: text,
    agentVersion: maybeText,
    model: maybeText,
    cwd: maybeText,
    sessionId: maybeText,
    tools: maybeTexts,
    skills: maybeTexts,
    mcpServers: maybe(listOf(shape({ name: text, status: maybeText }))),
    observes: maybeTexts,
    sandbox: maybeText,
    location,
    budget: maybe(shape({ usd: maybeCount, tokens: maybeCount })),
  },
  'run-end': {
    status: oneOf('completed', 'failed', 'incomplete', 'unknown'),
    reason: maybeText,
    message: maybeText,
    difference: maybe(shape({ input: text, recorded: text, current: text })),
    finalText: maybeText,
    reportedCostUsd: maybeNumber,
  },
  'user-message': { text, images, injected: flag },
  'assistant-message': { text },
  thinking: { text },
  'model-response': { ...billed, stopReason: maybeText, requestedAt: maybeNumber },
  usage: { ...billed, usage },
  'tool-call': {
    name: text,
    kind: oneOf(...TOOL_KINDS),
    args: isObject,
    paths: maybeTexts,
    command: maybeText,
    server: maybeText,
    tool: maybeText,
    actsAs: maybe(oneOf('read', 'search')),
    plumbing: flag,
    subagentName: maybeText,
  },
  'tool-result': {
    call: text,
    status: oneOf('ok', 'error', 'unknown'),
    text,
    exitCode: maybeNumber,
    images,
    structured: anything,
    file: maybe(shape({ text, startLine: number, whole: boolean })),
  },
  skill: { name: text, via: oneOf('tool', 'command', 'mention', 'read'), call: maybeText, args: maybeText },
  hook: {
    event: text,
    name: text,
    outcome: oneOf('ok', 'blocked', 'error', 'unknown'),
    output: maybeText,
    call: maybeText,
  },
  plugin: { name: text },
  permission: { decision: oneOf('allowed', 'denied'), call: maybeText, message: maybeText },
  compaction: { trigger: maybeText, tokensBefore: maybeNumber, summary: maybeText },
  error: { message: text, httpStatus: maybeNumber, retried: flag },
  raw: { label: text },
  'file-change': {
    path: text,
    change: oneOf('created', 'modified', 'deleted'),
    before: maybe(file),
    after: maybe(file),
    edits: maybe(listOf(shape({ old: text, new: text, all: flag }))),
    movedFrom: maybeText,
    call: maybeText,
    inferred: flag,
  },
  workspace: {
    duringRun: flag,
    files: (files) => isObject(files) && Object.values(files).every((it) => it === null || file(it)),
  },
  assertion: {
    matcher: text,
    negated: boolean,
    pass: boolean,
    expected: text,
    observed: text,
    hint: maybeText,
    events: listOf(text),
    nearest: maybe(listOf(shape({ event: text, differences }))),
    scores: maybe(listOf(shape({ criteria: text, weight: number, score: number, reason: text }))),
    location,
  },
  exec: { command: text, exitCode: number, stdout: text, stderr: text },
  terminal: { action: text, input: text, columns: count, rows: count, screen: text, styles: text },
  'model-request': { model: text, purpose: text, added: listOf(shape({ role: text, text })), tools: maybeTexts },
  'mcp-request': { server: text, method: text, params: anything, fromServer: flag },
  'mcp-response': { request: text, result: anything, error: maybe(shape({ code: number, message: text })) },
  'gateway-request': {
    model: text,
    digest: text,
    atMs: number,
    status: number,
    pool: listOf(text),
    attempts: listOf(shape({ provider: text, model: text, atMs: number, status: number })),
  },
};

const SHAPES = new Map<unknown, Test>(
  Object.entries(OWN_FIELDS).map(([type, fields]) => [type, shape({ ...BASE, ...fields })]),
);

/** Whether a stored line is an event that the rest of the engine can trust to be as its type says. */
export function isEvent(record: unknown): record is TraceEvent {
  return isObject(record) && SHAPES.get(record.type)?.(record) === true;
}

/** An event of a type that a later Tracepin may have added, which is passed over. */
export function isLaterEvent(record: unknown): boolean {
  return isObject(record) && text(record.id) && text(record.type) && !SHAPES.has(record.type);
}
