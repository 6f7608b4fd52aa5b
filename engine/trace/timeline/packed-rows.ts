import type { Row } from './row.ts';

/**
 * Rows on their way to the window, as one flat list of values. Objects and short strings take several times as
 * long to cross between processes, and each would bring its own copy of words such as "tool-call".
 */
export interface PackedRows {
  words: string[];
  /** End to end, with their lengths among the values. Apart from the texts they mostly take one byte a character. */
  ids: string;
  texts: string;
  values: unknown[];
}

const ABSENT = -1;

export function packRows(rows: readonly Row[]): PackedRows {
  const words = new Map<string, number>();
  const word = (text: string | undefined): number => {
    if (text === undefined) return ABSENT;
    return words.get(text) ?? words.set(text, words.size).size - 1;
  };
  const [ids, texts, values]: [string[], string[], unknown[]] = [[], [], []];
  const add = (list: string[], text: string | undefined): number => {
    if (text !== undefined) list.push(text);
    return text?.length ?? ABSENT;
  };
  for (const row of rows) {
    values.push(add(ids, row.id), row.index, row.parent ?? null, word(row.type), word(row.kind));
    values.push(add(texts, row.label), add(texts, row.summary), word(row.status), add(ids, row.reply));
    values.push(row.start ?? null, row.end ?? null, row.tokens ?? null, row.costUsd ?? null, rareFields(row));
  }
  return { words: [...words.keys()], ids: ids.join(''), texts: texts.join(''), values };
}

export function unpackRows({ words, ids, texts, values }: PackedRows): Row[] {
  let at = 0;
  const number = (): number | undefined => (values[at++] as number | null) ?? undefined;
  const word = (): string | undefined => {
    const place = number()!;
    return place === ABSENT ? undefined : words[place];
  };
  const cutterOf = (all: string): (() => string | undefined) => {
    let from = 0;
    return () => {
      const length = number()!;
      return length === ABSENT ? undefined : all.slice(from, (from += length));
    };
  };
  const [id, text] = [cutterOf(ids), cutterOf(texts)];
  const rows: Row[] = [];
  while (at < values.length) {
    const row = {
      id: id(),
      index: number(),
      parent: number(),
      type: word(),
      kind: word(),
      label: text(),
      summary: text(),
      status: word(),
      reply: id(),
      start: number(),
      end: number(),
      tokens: number(),
      costUsd: number(),
    } as Row;
    const rare = values[at++];
    rows.push(rare ? Object.assign(row, rare) : row);
  }
  return rows;
}

function rareFields(row: Row): object | null {
  const { outcome, request, subagent, path, inferred, targets, quiet, large, inherited, abandoned } = row;
  if ((outcome ?? request ?? subagent ?? path ?? targets ?? quiet ?? large ?? inherited ?? abandoned) === undefined)
    return null;
  if (path !== undefined && !inherited && !abandoned) return { path, inferred, quiet, large };
  return { outcome, request, subagent, path, inferred, targets, quiet, large, inherited, abandoned };
}
