import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Outline } from '../../agents/importer.ts';
import { plansOf } from './skim-plan.ts';
import { SkimmedReader } from './skimmed.ts';
import { Skimmer } from './skimmer.ts';

function skimLines(outline: Outline, lines: string) {
  const bytes = Buffer.from(`${lines}\n        `);
  const end = bytes.length - 8;
  const plans = plansOf(outline);
  const skimmed = new Skimmer(plans).skim({ bytes, offset: 0, start: 0, end, next: end });
  return skimmed && (new SkimmedReader(plans).read(skimmed)?.records as any[] | undefined);
}

const skim = (outline: Outline, line: string) => skimLines(outline, line)?.[0];

test('the skimmer keeps what an outline names, and cuts a string only between characters', async () => {
  const text = fc.string({
    unit: fc.constantFrom('a', '\\', '"', '\n', 'é', '🚚', '\u0001', 'u', '{'),
    maxLength: 400,
    size: 'max',
  });
  const json = fc.jsonValue({ maxDepth: 3 });
  const record = fc.record({ dropped: json, kept: json, list: fc.array(fc.record({ text, dropped: text })) });
  const property = fc.property(record, fc.boolean(), (value, isSpaced) => {
    const line = JSON.stringify(value, null, isSpaced ? 1 : 0).replaceAll('\n', '');
    const skimmed = skim({ kept: 'whole', list: { text: 20 } }, line);
    expect(Object.keys(skimmed)).toEqual(['kept', 'list']);
    expect(JSON.stringify(skimmed.kept)).toBe(JSON.stringify(value.kept));
    value.list.forEach(({ text: whole }, at) => {
      const [head, tail = ''] = skimmed.list[at].text.split('…');
      expect(whole.startsWith(head) && whole.endsWith(tail)).toBe(true);
      expect(head === whole).toBe(!skimmed.list[at].text.includes('…'));
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test.for<[Outline, object, object]>([
  [{ a: true, b: true }, { a: false, b: true }, { b: true }],
  [
    { a: true, b: true, c: true },
    { a: 0, b: 0.5, c: '7' },
    { b: 0.5, c: '7' },
  ],
  [{ a: /x/, b: /x/ }, { a: 'y', b: 'x' }, { b: 'x' }],
  [{ a: { b: 'whole' }, c: 'whole' }, { a: { z: 1 }, c: {} }, { c: {} }],
  [
    { a: { '"': 0 }, b: {} },
    { a: 'x'.repeat(99), b: 'y'.repeat(99) },
    { a: '…', b: 'y'.repeat(99) },
  ],
  [
    { a: 'whole', b: 'whole' },
    { a: 'я'.repeat(9999), b: 'z'.repeat(999) },
    { a: 'я'.repeat(9999), b: 'z'.repeat(999) },
  ],
])('the skimmer leaves out the fields of which outline %# keeps nothing', ([outline, record, kept]) => {
  expect(skim(outline, JSON.stringify(record))).toEqual(kept);
});

const OPEN: Outline = { a: 'whole', four: 'whole', nested: { a: 'whole', '*': 'whole' } };

test('lines that repeat values, or nearly do, give each its own', async () => {
  const value = fc.constantFrom<unknown>(
    '',
    'a',
    'b',
    'xa',
    'ax',
    'same-start-1',
    'same-start-2',
    '1-same-end',
    '2-same-end',
    'é',
    123,
    {},
    ['a'],
  );
  const fields = fc.dictionary(fc.constantFrom('a', 'four', 'fourth', 'ü'), value, {
    minKeys: 1,
    noNullPrototype: true,
  });
  const record = fc.record(
    { a: value, four: value, nested: fc.oneof(fields, fc.array(fc.oneof(fields, value))) },
    { requiredKeys: [], noNullPrototype: true },
  );
  const property = fc.property(fc.array(record, { minLength: 1, size: 'medium' }), (records) => {
    expect(skimLines(OPEN, records.map((it) => JSON.stringify(it)).join('\n'))).toEqual(records);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.for<Outline>([
  OPEN,
  { a: 2, four: 2, nested: { '"': 0, a: true, '*': 2 } },
  { a: /1/, four: { a: 2 }, nested: 2 },
])('a damaged line is refused, or leaves the lines around it as they are, under outline %#', async (outline) => {
  const records = [1, 2, 3].map((n) => ({ a: `"é${n}\\`, four: [n, {}], nested: { a: 'same', [`k${n}`]: 'text' } }));
  const [first, middle, last] = records.map((it) => JSON.stringify(it)) as [string, string, string];
  const around = skimLines(outline, `${first}\n${last}`);
  const junk = fc.string({ unit: fc.constantFrom(...'"\\,:{}[] 1'), maxLength: 3 });
  const property = fc.property(fc.nat(middle.length), fc.nat(4), junk, (at, lost, added) => {
    const damaged = middle.slice(0, at) + added + middle.slice(at + lost);
    expect(skimLines(outline, [first, damaged, last].join('\n'))?.toSpliced(1, 1)).toBeOneOf([undefined, around]);
  });
  expect(around).toHaveLength(2);
  await fc.assert(property, { seed: 1, numRuns: 4000 });
});

test('a text that has lost its opening quote is refused', () => {
  expect(skim({ c: 5 }, '{"x":"é","c":abcdefgh","z":1}')).toBeUndefined();
});

test('a name that hashes like another stays its own', () => {
  const record = { command: 'ls', comMend: 'other', model: 'a', modun: 'b' };
  expect(skim({ command: 'whole', model: 'whole', '*': 200 }, JSON.stringify(record))).toEqual(record);
});

test('a field named __proto__ changes no prototype', () => {
  const { nested } = skim(OPEN, '{"nested":{"__proto__":{"a":"planted"},"b":1}}');
  expect([nested.a, nested.b]).toEqual([undefined, 1]);
});
