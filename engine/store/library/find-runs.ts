import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { glob } from 'tinyglobby';
import type { LogFolder } from '../../agents/importer.ts';
import { agents } from '../../agents/registry.ts';
import type { LibrarySource } from '../../trace/library.ts';
import { cassettePath } from '../cassette-file.ts';
import { RECORDINGS_FOLDER } from '../recording.ts';
import { TRACE_FILE, stateFolder } from '../runs.ts';

export interface Places {
  home: string;
  env: NodeJS.ProcessEnv;
  projectDir?: string;
  /** Where the project's tests and their recordings lie; by default all of it. */
  testDir?: string;
}

export interface FoundRun {
  path: string;
  source: LibrarySource;
  modifiedAt: number;
  stamp: string;
}

/** Changes when the file does. Undefined if it is gone. */
export function stampOf(path: string): { stamp: string; modifiedAt: number } | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? { stamp: `${stats.size}:${stats.mtimeMs}`, modifiedAt: stats.mtimeMs } : undefined;
  } catch {
    return undefined;
  }
}

/** Every file that may hold a run, newest first. None is opened. */
export async function findRuns(
  { home, env, projectDir, testDir }: Places,
  opened: readonly string[],
): Promise<FoundRun[]> {
  const folders = agents
    .flatMap((agent) => agent.logFolders?.(home, env) ?? [])
    .map((it) => ({ ...it, source: 'log' as LibrarySource }));
  if (projectDir !== undefined) {
    const recordings = [`**/${RECORDINGS_FOLDER}/**/*.jsonl`, cassettePath('!**/*.jsonl'), '!**/node_modules/**'];
    folders.push(
      { source: 'run', folder: join(stateFolder(projectDir), 'runs'), globs: [`*/${TRACE_FILE}`] },
      { source: 'recording', folder: testDir ?? projectDir, globs: recordings },
    );
  }
  const sources = new Map(opened.map((path) => [resolve(projectDir ?? '', path), 'opened' as LibrarySource]));
  for (const place of folders) {
    const paths = await glob(place.globs, { cwd: place.folder, expandDirectories: false });
    for (const path of [...paths, ...(await findOrphans(place, new Set(paths)))]) {
      sources.set(resolve(place.folder, path), place.source);
    }
  }
  return [...sources]
    .flatMap(([path, source]) => {
      const file = stampOf(path);
      return file ? [{ path, source, ...file }] : [];
    })
    .sort((a, b) => b.modifiedAt - a.modifiedAt);
}

/** The logs of subagents whose session's own log is gone. */
async function findOrphans({ folder, subagents }: LogFolder, sessions: ReadonlySet<string>): Promise<string[]> {
  if (!subagents) return [];
  const folders = await glob(subagents.folders, { cwd: folder, onlyDirectories: true, expandDirectories: false });
  const orphans: string[] = [];
  for (const name of folders.filter((it) => !sessions.has(it.replace(/\/$/, '.jsonl')))) {
    orphans.push(...(await glob(subagents.logs, { cwd: join(folder, name), absolute: true })));
  }
  return orphans;
}
