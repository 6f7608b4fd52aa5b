import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { OpenCalls } from './open-calls.ts';

test('holds what a Map would, however many calls are open', async () => {
  const step = fc.tuple(fc.nat(25).map(String), fc.option(fc.nat(), { nil: undefined, freq: 3 }));
  const property = fc.property(fc.array(step, { maxLength: 80, size: 'max' }), (steps) => {
    const [open, model] = [new OpenCalls<number>(), new Map<string, number>()];
    for (const [id, call] of steps) {
      for (const calls of [open, model]) {
        if (call === undefined) calls.delete(id);
        else calls.set(id, call);
      }
    }
    expect(steps.map(([id]) => open.get(id))).toEqual(steps.map(([id]) => model.get(id)));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
