import type { Outline } from '../../agents/importer.ts';

const SLOT_BITS = 8;
const SLOTS = 1 << SLOT_BITS;

/** What to keep at one place of a record. Its fields form a hash table, which is searched without decoding a name. */
export interface Plan {
  /** Its place among all the plans of its outline. */
  id: number;
  /** Of its field; undefined if it stands for any. */
  name: string | undefined;
  /** The name in words of four bytes. The last is filled with zeros, and has at least one. */
  words: Int32Array;
  nameLength: number;
  kind: 'whole' | 'match' | 'flag' | 'clip' | 'fields';
  /** How many bytes of each string a clip keeps. */
  length: number;
  pattern: RegExp | undefined;
  plans: (Plan | undefined)[];
  others: Plan | undefined;
  /** For a string in the place of an object. */
  text: Plan | undefined;
}

/** Adds the next of a name's words to its hash. */
export function hashWord(hash: number, word: number): number {
  return Math.imul(((hash << 5) | (hash >>> 27)) ^ word, 0x9e3779b1);
}

/** The word that has only its first few bytes. */
export function cutWord(word: number, bytes: number): number {
  return word & ~(-1 << (bytes << 3));
}

/** For the field whose name lies at `at`. */
export function planForField(plan: Plan, hash: number, view: DataView, at: number, length: number): Plan | undefined {
  for (let slot = hash >>> (32 - SLOT_BITS); ; slot = (slot + 1) & (SLOTS - 1)) {
    const inner = plan.plans[slot];
    if (inner === undefined) return plan.others;
    if (inner.nameLength === length && isNameAt(inner.words, view, at, length)) return inner;
  }
}

function isNameAt(words: Int32Array, view: DataView, at: number, length: number): boolean {
  const last = length >> 2;
  for (let word = 0; word < last; word++) if (view.getInt32(at + 4 * word, true) !== words[word]) return false;
  return cutWord(view.getInt32(at + 4 * last, true), length & 3) === words[last];
}

/** By id, so the record's own comes first. Every thread gets the same from one outline. */
export function plansOf(outline: Outline): Plan[] {
  const all: Plan[] = [];
  addPlan(all, outline, undefined);
  return all;
}

function addPlan(all: Plan[], outline: Outline, name: string | undefined): Plan {
  const pattern = outline instanceof RegExp ? outline : undefined;
  const fields = typeof outline === 'object' && !(outline instanceof RegExp) ? outline : undefined;
  const slots = fields ? SLOTS : 0;
  const plan: Plan = {
    id: all.length,
    name,
    words: wordsOf(name ?? ''),
    nameLength: Buffer.byteLength(name ?? ''),
    kind: kindOf(outline),
    length: typeof outline === 'number' ? outline : 0,
    pattern,
    plans: Array<Plan | undefined>(slots).fill(undefined),
    others: undefined,
    text: undefined,
  };
  all.push(plan);
  for (const [field, inner] of Object.entries(fields ?? {})) {
    if (inner === undefined) continue;
    if (field === '*') plan.others = addPlan(all, inner, undefined);
    else if (field === '"') plan.text = addPlan(all, inner, name);
    else {
      const named = addPlan(all, inner, field);
      let slot = named.words.reduce(hashWord, 0) >>> (32 - SLOT_BITS);
      while (plan.plans[slot]) slot = (slot + 1) & (SLOTS - 1);
      plan.plans[slot] = named;
    }
  }
  return plan;
}

function kindOf(outline: Outline): Plan['kind'] {
  if (typeof outline === 'object') return outline instanceof RegExp ? 'match' : 'fields';
  return typeof outline === 'number' ? 'clip' : outline === true ? 'flag' : 'whole';
}

function wordsOf(name: string): Int32Array {
  const bytes = Buffer.from(`${name}\0\0\0\0`);
  return new Int32Array(bytes.length >> 2).map((_, word) => bytes.readInt32LE(4 * word));
}
