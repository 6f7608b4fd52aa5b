import type { Row } from './row.ts';

/**
 * Rows on their way to the window, as a few long strings. A million small values take several times as long to
 * cross between processes, and each row would bring its own copy of words such as "tool-call".
 */
export interface PackedRows {
  /** A `Float64Array` in base64, since a browser gets JSON. NaN stands for what is absent. */
  numbers: string;
  words: string[];
  /** End to end, with their lengths among the numbers. Apart from the texts they mostly take one byte a character. */
  ids: string;
  texts: string;
  /** For each row, the fields that few have. */
  rest: (object | null)[];
}

const NUMBERS_IN_A_ROW = 13;

export function packRows(rows: readonly Row[]): PackedRows {
  const numbers = new Float64Array(rows.length * NUMBERS_IN_A_ROW);
  const words = new Map<string, number>();
  const [ids, texts]: [string[], string[]] = [[], []];
  let at = 0;
  const number = (value: number | undefined): void => void (numbers[at++] = value ?? NaN);
  const word = (text: string | undefined): void =>
    number(text === undefined ? text : (words.get(text) ?? words.set(text, words.size).size - 1));
  const add = (list: string[], text: string | undefined): void => {
    if (text !== undefined) list.push(text);
    number(text?.length);
  };
  for (const row of rows) {
    add(ids, row.id);
    number(row.index);
    number(row.parent);
    word(row.type);
    word(row.kind);
    add(texts, row.label);
    add(texts, row.summary);
    word(row.status);
    add(ids, row.reply);
    number(row.start);
    number(row.end);
    number(row.tokens);
    number(row.costUsd);
  }
  return {
    numbers: new Uint8Array(numbers.buffer).toBase64(),
    words: [...words.keys()],
    ids: ids.join(''),
    texts: texts.join(''),
    rest: rows.map(rareFields),
  };
}

export function unpackRows(packed: PackedRows): Row[] {
  const numbers = new Float64Array(Uint8Array.fromBase64(packed.numbers).buffer);
  let at = 0;
  const number = (): number | undefined => (Number.isNaN(numbers[at++]) ? undefined : numbers[at - 1]);
  const integer = (): number | undefined => (Number.isNaN(numbers[at++]) ? undefined : numbers[at - 1]! | 0);
  const word = (): string | undefined => {
    const place = integer();
    return place === undefined ? place : packed.words[place];
  };
  const cutterOf = (all: string): (() => string | undefined) => {
    let from = 0;
    return () => {
      const length = integer();
      return length === undefined ? length : all.slice(from, (from += length));
    };
  };
  const [id, text] = [cutterOf(packed.ids), cutterOf(packed.texts)];
  return packed.rest.map((rare) => {
    const row = {
      id: id(),
      index: integer(),
      parent: integer(),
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
    return rare ? Object.assign(row, rare) : row;
  });
}

function rareFields(row: Row): object | null {
  const { outcome, request, subagent, path, inferred, targets, quiet, large, inherited, abandoned } = row;
  if ((outcome ?? request ?? subagent ?? path ?? targets ?? quiet ?? large ?? inherited ?? abandoned) === undefined)
    return null;
  if (path !== undefined && !inherited && !abandoned) return { path, inferred, quiet, large };
  return { outcome, request, subagent, path, inferred, targets, quiet, large, inherited, abandoned };
}
