import { execFile } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { promisify } from 'node:util';
import { findOnPath } from './find-command.ts';

export interface NodeProgram {
  path: string;
  /** It is Electron, which acts as Node only with `ELECTRON_RUN_AS_NODE=1` and needs the libraries in its folder. */
  isElectron: boolean;
}

/** A Node to start programs with: this one, or inside the desktop app the user's own where there is one. */
export function nodeProgram(): NodeProgram {
  if (!process.versions.electron) return { path: process.execPath, isElectron: false };
  const own = findOnPath('node');
  return own ? { path: realpathSync(own), isElectron: false } : { path: process.execPath, isElectron: true };
}

export function isVersionFrom(oldest: string, version: string): boolean {
  return version.localeCompare(oldest, 'en', { numeric: true }) >= 0;
}

/** Whether this program starts, and is a Node of that version or later. */
export async function isNodeFrom(oldest: string, path: string): Promise<boolean> {
  const { stdout } = await promisify(execFile)(path, ['--version'], { timeout: 10_000 }).catch(() => ({ stdout: '' }));
  return isVersionFrom(oldest, /^v([\d.]+)/.exec(stdout)?.[1] ?? '0');
}
