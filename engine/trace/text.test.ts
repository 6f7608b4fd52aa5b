import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatTokens } from './format-values.ts';
import { clip, oneLine, printable } from './text.ts';

test('one line is printable and has single spaces, whichever odd character the text holds', async () => {
  const odd = fc.oneof(
    fc.nat(0xa1),
    fc.integer({ min: 0x2000, max: 0x206f }),
    fc.constantFrom(0x1680, 0x3000, 0xfeff, 0xd83d, 0xde9a),
  );
  const plain = fc.string({ unit: fc.constantFrom('a', 'é', ' '), maxLength: 6 });
  const property = fc.property(plain, odd, plain, (before, code, after) => {
    const text = before + String.fromCharCode(code) + after;
    expect(oneLine(text, 10)).toBe(clip(printable(text).replace(/\s+/g, ' ').trim(), 10));
  });
  await fc.assert(property, { seed: 1, numRuns: 5000 });
});

test.for([
  [999, '999'],
  [999_949, '999.9k'],
  [999_950, '1.00M'],
  [999_994_999, '999.99M'],
  [2_279_860_000, '2.28B'],
] as const)('%i tokens read as %s', ([tokens, text]) => {
  expect(formatTokens(tokens)).toBe(text);
});
