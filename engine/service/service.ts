import { prettifyError } from 'zod';
import { analysisMethods } from '../protocol/analysis.ts';
import { engineMethods, type EngineApi, type Notify } from '../protocol/api.ts';
import { inspectionMethods } from '../protocol/inspection.ts';
import type { HandlersOf, Methods } from '../protocol/method.ts';
import { TracepinError } from '../trace/errors.ts';
import { createAppHandlers } from './app.ts';
import type { ServiceContext } from './context.ts';
import { createControlHandlers } from './control.ts';
import { createLibraryHandlers } from './library.ts';
import { createPinHandlers } from './pins.ts';
import { createProbeHandlers } from './probes.ts';
import { createTestHandlers } from './tests.ts';
import { HostConnection } from './tests/host-connection.ts';
import { createTraceHandlers } from './traces.ts';

export interface Service {
  api: EngineApi;
  close(): Promise<void>;
}

/** The operations behind one front: a window, a browser tab or an MCP client. */
export function createService({ projectDir, notify }: { projectDir?: string; notify: Notify }): Service {
  const cleanUps: (() => void | Promise<void>)[] = [];
  const context: ServiceContext = {
    projectDir,
    traces: new Map(),
    get api() {
      return api;
    },
    notify,
    onClose: (cleanUp) => void cleanUps.push(cleanUp),
  };
  const host = new HostConnection(context);
  const handlers: HandlersOf<typeof engineMethods> = {
    ...createAppHandlers(context),
    ...createTraceHandlers(context),
    ...onFirstUse(analysisMethods, async () => (await import('./analysis.ts')).createAnalysisHandlers(context)),
    ...createLibraryHandlers(context),
    ...createTestHandlers(context, host),
    ...createPinHandlers(context),
    ...createControlHandlers(context, host),
    ...createProbeHandlers(context),
    ...onFirstUse(inspectionMethods, async () => (await import('./inspection.ts')).createInspectionHandlers(context)),
  };
  const api = checkParams(engineMethods, handlers) as EngineApi;
  return {
    api,
    async close() {
      await Promise.allSettled(cleanUps.splice(0).map(async (cleanUp) => cleanUp()));
    },
  };
}

/** A window's start waits for the engine's, which so loads no more than the first page needs. */
function onFirstUse<M extends Methods>(methods: M, load: () => Promise<HandlersOf<M>>): HandlersOf<M> {
  let loaded: Promise<HandlersOf<M>> | undefined;
  const handlers = Object.keys(methods).map((name) => [
    name,
    async (params: never) => (await (loaded ??= load()))[name]!(params),
  ]);
  return Object.fromEntries(handlers) as HandlersOf<M>;
}

function checkParams(methods: Methods, handlers: Record<string, (params: never) => unknown>): object {
  const checked = Object.entries(methods).map(([name, { params }]) => [
    name,
    async (input: unknown) => {
      const parsed = params.safeParse(input);
      if (parsed.success) return handlers[name]?.(parsed.data as never);
      throw new TracepinError(`Bad parameters for ${name}:\n${prettifyError(parsed.error)}`, { code: 'bad-params' });
    },
  ]);
  return Object.fromEntries(checked) as object;
}
