import type { Outline } from '../../agents/importer.ts';

const SLOT_BITS = 8;
const SLOTS = 1 << SLOT_BITS;

/** What to keep at one place of a record. Its fields form a hash table, which is searched without decoding a name. */
export interface Plan {
  /** Its place among all the plans of its outline. */
  id: number;
  /** Of its field; undefined if it stands for any. */
  name: string | undefined;
  kind: 'whole' | 'match' | 'flag' | 'clip' | 'fields';
  /** How many bytes of each string a clip keeps. */
  length: number;
  pattern: RegExp | undefined;
  hashes: Int32Array;
  plans: (Plan | undefined)[];
  others: Plan | undefined;
  /** For a string in the place of an object. */
  text: Plan | undefined;
}

/** Adds the next four bytes of a name to its hash. The last word is filled with zeros, and has at least one. */
export function hashWord(hash: number, word: number): number {
  return Math.imul(((hash << 5) | (hash >>> 27)) ^ word, 0x9e3779b1);
}

export function planForField({ hashes, plans, others }: Plan, hash: number): Plan | undefined {
  return plans[slotOf(hashes, plans, hash)] ?? others;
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
    kind: kindOf(outline),
    length: typeof outline === 'number' ? outline : 0,
    pattern,
    hashes: new Int32Array(slots),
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
      const hash = hashOf(field);
      const slot = slotOf(plan.hashes, plan.plans, hash);
      plan.hashes[slot] = hash;
      plan.plans[slot] = addPlan(all, inner, field);
    }
  }
  return plan;
}

function kindOf(outline: Outline): Plan['kind'] {
  if (typeof outline === 'object') return outline instanceof RegExp ? 'match' : 'fields';
  return typeof outline === 'number' ? 'clip' : outline === true ? 'flag' : 'whole';
}

function hashOf(name: string): number {
  const bytes = Buffer.from(`${name}\0\0\0\0`);
  let hash = 0;
  for (let at = 0; at + 4 <= bytes.length; at += 4) hash = hashWord(hash, bytes.readInt32LE(at));
  return hash;
}

function slotOf(hashes: Int32Array, plans: readonly unknown[], hash: number): number {
  let slot = hash >>> (32 - SLOT_BITS);
  while (plans[slot] !== undefined && hashes[slot] !== hash) slot = (slot + 1) & (SLOTS - 1);
  return slot;
}
