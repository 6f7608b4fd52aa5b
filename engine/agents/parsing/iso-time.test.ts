import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseDate } from './iso-time.ts';

test('reads any date, and anything near one, as Date.parse does', async () => {
  const date = fc.integer({ min: 0, max: 4e8 }).map((ms) => new Date(1.8e12 + ms).toISOString());
  const character = fc.constantFrom('', ...'012469:-.TZ x');
  const changed = fc
    .tuple(date, fc.nat(23), character)
    .map(([text, at, it]) => text.slice(0, at) + it + text.slice(at + 1));
  const property = fc.property(fc.oneof(date, changed), (text) => {
    expect(parseDate(text)).toBe(Date.parse(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});
