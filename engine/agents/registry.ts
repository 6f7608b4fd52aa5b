import { TracepinError } from '../trace/errors.ts';
import { antigravityFolders } from './antigravity/log-folders.ts';
import { claudeFolders } from './claude/log-folders.ts';
import { codexFolders } from './codex/log-folders.ts';
import { copilotFolders } from './copilot/log-folders.ts';
import { geminiFolders } from './gemini/log-folders.ts';
import { openclawFolders } from './openclaw/log-folders.ts';
import { piFolders } from './pi/log-folders.ts';
import type { Driver } from './driver.ts';
import type { AgentLogs, LogFolder } from './importer.ts';
import type { AgentDialect, AgentFormats } from './dialect.ts';
import type { HeadlessCli } from './headless.ts';

/** What is known of an agent without loading its parsers or its driver. */
export interface AgentEntry {
  /** As the config, `--agent` and a trace's `run-start` spell it. */
  name: string;
  label: string;
  /** Pinned and priced. Every agent with a driver has one. */
  defaultModel?: string;
  logs(): Promise<AgentFormats>;
  /** Where it keeps its sessions. The library lists them before any parser is loaded. */
  logFolders?(home: string, env: NodeJS.ProcessEnv): LogFolder[];
  /** The user's own install of the agent, as a judge. */
  headless?(): Promise<HeadlessCli>;
  driver?(): Promise<Driver>;
}

/** The first format that recognises a file reads it, so narrower formats come first. */
export const agents: readonly AgentEntry[] = [
  {
    name: 'cursor',
    label: 'Cursor',
    defaultModel: 'gpt-5.5',
    logs: async () => (await import('./cursor/logs.ts')).logs,
    driver: async () => (await import('./cursor/driver.ts')).driver,
  },
  {
    name: 'claude',
    label: 'Claude Code',
    defaultModel: 'claude-haiku-4-5',
    logs: async () => (await import('./claude/logs.ts')).logs,
    logFolders: claudeFolders,
    driver: async () => (await import('./claude/driver.ts')).driver,
    headless: async () => (await import('./claude/headless.ts')).claudeHeadless,
  },
  {
    name: 'codex',
    label: 'Codex',
    defaultModel: 'gpt-5.5',
    logs: async () => (await import('./codex/logs.ts')).logs,
    logFolders: codexFolders,
    driver: async () => (await import('./codex/driver.ts')).driver,
    headless: async () => (await import('./codex/headless.ts')).codexHeadless,
  },
  {
    name: 'gemini',
    label: 'Gemini CLI',
    defaultModel: 'gemini-2.5-pro',
    logs: async () => (await import('./gemini/logs.ts')).logs,
    logFolders: geminiFolders,
    driver: async () => (await import('./gemini/driver.ts')).driver,
  },
  {
    name: 'opencode',
    label: 'opencode',
    defaultModel: 'gpt-4.1',
    logs: async () => (await import('./opencode/logs.ts')).logs,
    driver: async () => (await import('./opencode/driver.ts')).driver,
  },
  {
    name: 'openclaw',
    label: 'openclaw',
    defaultModel: 'gpt-4.1',
    logs: async () => (await import('./openclaw/logs.ts')).logs,
    logFolders: openclawFolders,
    driver: async () => (await import('./openclaw/driver.ts')).driver,
  },
  {
    name: 'pi',
    label: 'pi',
    defaultModel: 'gpt-4.1',
    logs: async () => (await import('./pi/logs.ts')).logs,
    logFolders: piFolders,
    driver: async () => (await import('./pi/driver.ts')).driver,
  },
  {
    name: 'copilot',
    label: 'Copilot CLI',
    defaultModel: 'gpt-4.1',
    logs: async () => (await import('./copilot/logs.ts')).logs,
    logFolders: copilotFolders,
    driver: async () => (await import('./copilot/driver.ts')).driver,
  },
  {
    name: 'antigravity',
    label: 'Antigravity',
    defaultModel: 'gemini-2.5-pro',
    logs: async () => (await import('./antigravity/logs.ts')).logs,
    logFolders: antigravityFolders,
    driver: async () => (await import('./antigravity/driver.ts')).driver,
  },
  {
    name: 'hermes',
    label: 'hermes',
    defaultModel: 'gpt-4.1',
    logs: async () => (await import('./hermes/logs.ts')).logs,
    driver: async () => (await import('./hermes/driver.ts')).driver,
  },
  { name: 'openhands', label: 'OpenHands', logs: async () => (await import('./openhands/logs.ts')).logs },
];

export const DEFAULT_AGENT = 'claude';

export function agentLabels(): Record<string, string> {
  return Object.fromEntries(agents.map(({ name, label }) => [name, label]));
}

export function findAgent(name: string): AgentEntry | undefined {
  return agents.find((agent) => agent.name === name);
}

/** An agent that tests can run: one with a driver, or any that the config's `agents` give an ACP command. */
export function requireAgent(
  name: string,
  configured: Record<string, { acp?: string | string[] }> = {},
): AgentEntry & { defaultModel: string } {
  const agent = findAgent(name);
  const acp = configured[name]?.acp;
  if (acp !== undefined) {
    const entry = agent ?? { name, label: name, logs: async () => ({ importers: [] }) };
    const driver = async (): Promise<Driver> => (await import('./acp/driver.ts')).overAcp(entry, acp);
    return { defaultModel: '', ...entry, driver };
  }
  if (agent?.defaultModel !== undefined) return { ...agent, defaultModel: agent.defaultModel };
  const runnable = agents.filter((it) => it.defaultModel !== undefined).map((it) => it.name);
  const problem = agent ? `Tracepin reads the logs of ${agent.label} but cannot run it.` : `Unknown agent "${name}".`;
  throw new TracepinError(problem, {
    code: 'unknown-agent',
    nextStep: `Use one of: ${runnable.join(', ')}. Or give its ACP command as \`agents.${name}.acp\` in the config.`,
  });
}

/** Every agent's formats, then those that agents share. */
export async function loadAgentLogs(): Promise<AgentLogs[]> {
  const [{ sharedFormats }, ...formats] = await Promise.all([
    import('./shared-formats.ts'),
    ...agents.map((agent) => agent.logs()),
  ]);
  return [...formats, sharedFormats(formats.flatMap(({ dialect }) => dialect ?? []))];
}

export async function loadDialects(): Promise<AgentDialect[]> {
  const formats = await Promise.all(agents.map((agent) => agent.logs()));
  return formats.flatMap(({ dialect }) => dialect ?? []);
}
