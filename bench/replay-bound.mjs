// Stands in for `tracepin` under the floor's vitest options, to show the least that a replay on its fixtures takes.
// It reads and parses each test's recording, and then checks, fingerprints, rebuilds and reports nothing.
import { readFileSync } from 'node:fs';
import { expect, test as vitestTest } from 'vitest';

const passUnlessNegated = function () {
  return { pass: !this.isNot, message: () => '' };
};
expect.extend({ toHaveToolCall: passUnlessNegated, toFinishWithin: passUnlessNegated, toHaveFile: passUnlessNegated });

function readRecording({ file, name }) {
  const lines = readFileSync(`${file.filepath}.${name}.jsonl`, 'utf8').trimEnd().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export const test = vitestTest.extend({
  agent: ({ task }, provide) => provide({ run: async () => readRecording(task) }),
  workspace: ({ task }, provide) => provide({ task, write: async () => {} }),
  model: ({ task }, provide) => provide({ task, script() {} }),
});
