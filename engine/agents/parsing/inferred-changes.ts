import type { FileChangeEvent, TextEdit } from '../../trace/events.ts';
import { workspacePath } from './paths.ts';

/** What an edit call does to one file, as far as the log tells. */
export type InferredChange = Pick<FileChangeEvent, 'path' | 'change' | 'before' | 'after' | 'edits' | 'movedFrom'>;

/** A whole file written. `before` is its earlier text, or `true` if only its existence is known. */
export function writtenFile(path: string, text: string, before?: string | boolean): InferredChange {
  if (typeof before === 'string') return { path, change: 'modified', before: { text: before }, after: { text } };
  return { path, change: before ? 'modified' : 'created', after: { text } };
}

/** Replacements in a file. Given its earlier text, the change has both sides whole. */
export function editedFile(path: string, edits: TextEdit[], before?: string): InferredChange {
  if (before === undefined) return { path, change: 'modified', edits };
  let text = before;
  for (const edit of edits) {
    const at = text.indexOf(edit.old);
    if (at < 0) return { path, change: 'modified', before: { text: before }, edits };
    text =
      edit.all && edit.old
        ? text.split(edit.old).join(edit.new)
        : text.slice(0, at) + edit.new + text.slice(at + edit.old.length);
  }
  return { path, change: 'modified', before: { text: before }, after: { text } };
}

/** The hunks of a unified diff or of an `apply_patch` section, as replacements with their context lines. */
export function editsOfDiff(diff: string): TextEdit[] {
  const edits: TextEdit[] = [];
  let hunk: TextEdit | undefined = /^(?:diff |Index: |--- .*\n\+\+\+ )/.test(diff) ? undefined : { old: '', new: '' };
  for (const line of diff.replace(/\n$/, '').split('\n')) {
    const sign = line[0] ?? ' ';
    if (line.startsWith('@@')) {
      if (hunk) edits.push(hunk);
      hunk = { old: '', new: '' };
    } else if (hunk) {
      if (sign === ' ' || sign === '-') hunk.old += `${line.slice(1)}\n`;
      if (sign === ' ' || sign === '+') hunk.new += `${line.slice(1)}\n`;
    }
  }
  if (hunk) edits.push(hunk);
  return edits.filter((edit) => edit.old !== edit.new);
}

const PATCH_HEADER = /^\*\*\* (?:(Add|Update|Delete) File: (.+)(?:\r?\n\*\*\* Move to: (.+))?|End Patch)\r?\n?/gm;

/** The files that a patch in the `*** Begin Patch` format names. */
export function pathsOfPatch(patch: string, workspace: string | undefined, from?: string): string[] {
  // A summary of a large log has no patches, and matching nothing is not free.
  if (patch === '') return [];
  return [...patch.matchAll(PATCH_HEADER)]
    .flatMap(([, , path, movedTo]) => [path, movedTo])
    .flatMap((path) => (path === undefined ? [] : workspacePath(path.trim(), workspace, from)));
}

/** The changes of a patch in the `*** Begin Patch` format. */
export function changesOfPatch(patch: string, workspace: string | undefined, from?: string): InferredChange[] {
  const headers = [...patch.matchAll(PATCH_HEADER)];
  return headers.flatMap((header, at): InferredChange[] => {
    const [{ length }, action, name, movedTo] = header;
    if (name === undefined) return [];
    const path = workspacePath(name.trim(), workspace, from);
    const body = patch.slice(header.index + length, headers[at + 1]?.index);
    if (action === 'Delete') return [{ path, change: 'deleted' }];
    if (action === 'Add') return [writtenFile(path, body.replace(/^\+/, '').replaceAll('\n+', '\n'))];
    const edits = editsOfDiff(body);
    if (movedTo === undefined) return [editedFile(path, edits)];
    return movedFile(path, workspacePath(movedTo.trim(), workspace, from), edits);
  });
}

export function movedFile(from: string, to: string, edits: TextEdit[]): InferredChange[] {
  return [
    { path: from, change: 'deleted' },
    { path: to, change: 'created', movedFrom: from, edits },
  ];
}
