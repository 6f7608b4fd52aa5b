import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { writeBigLog } from '../../../bench/big-log.ts';
import { chain, prompt, reply, result, use } from '../../agents/claude/testing/session-records.ts';
import type { TraceEvent } from '../../trace/events.ts';
import { textFinder } from '../../trace/memory-source.ts';
import { summarize } from '../../trace/run.ts';
import { openSource } from './open-source.ts';
import { readLog } from './read-log.ts';
import { readRun, transcripts, writeLog } from './testing/files.ts';

async function openLarge(path: string) {
  const source = await openSource(path, { largeFrom: 0, follow: false });
  onTestFinished(() => source.close());
  await source.loaded;
  return source;
}

const withoutPlace = (event: TraceEvent | undefined) => ({ ...event, native: undefined });

/** The first records of a log are never skimmed, so this puts the rest beyond them. */
function padded(path: string): string {
  const lines = readFileSync(path, 'utf8').split('\n');
  return writeLog(lines.map((line, at) => (at === 2 ? line + ' '.repeat(300_000) : line)).join('\n'));
}

describe.for(transcripts('{claude,codex,gemini,pi}/*/*/log/*.jsonl'))('read as a large log, %s', (original) => {
  test('has the same totals, and the same events once they are read whole', async () => {
    const path = padded(original);
    const { events } = await readLog(path);
    const summary = await readLog(path, { detail: 'summary', largeFrom: 0 });
    expect(summarize(summary.events)).toEqual(summarize(events));

    const source = await openLarge(path);
    const whole = await Promise.all(source.events().map(({ id }) => source.readEvent(id)));
    expect(whole.map(withoutPlace)).toEqual(events.map(withoutPlace));
  });
});

describe.for(['claude', 'codex'] as const)('a generated %s log', (agent) => {
  test('has its true totals at every level of detail', async () => {
    const path = writeLog('');
    const { usage, callCount, finalText, turns, failedCalls } = writeBigLog(path, { calls: 900, agent });
    for (const detail of ['whole', 'rows', 'summary'] as const) {
      const run = await readRun(path, { detail });
      expect(run).toMatchObject({ status: 'completed', usage, callCount, finalText, turns, warnings: [] });
      expect(run.toolCalls.filter((call) => call.status === 'error')).toHaveLength(failedCalls);
    }
  });

  test('is clipped, yet gives whole events, native records and every match', async () => {
    const path = writeLog('');
    const { needle, needleCallId } = writeBigLog(path, { calls: 300, agent, seed: 3 });
    const [source, { events }] = await Promise.all([openLarge(path), readLog(path)]);
    const id = `${needleCallId}:result`;
    expect(JSON.stringify(source.events())).not.toContain(needle);
    expect(JSON.stringify(await source.readNative(id))).toContain(needle);
    expect(await source.search(needle.toUpperCase())).toEqual([id]);
    for (const event of events) expect(withoutPlace(await source.readEvent(event.id))).toEqual(withoutPlace(event));
    for (const text of ['refund', 'RÜCKGABE', 'доставка', '🚚', 'label: "find', 'ms]\nok 1', 'timestamp', 'call_']) {
      const expected = events.filter(textFinder(text)).map((event) => event.id);
      expect(await source.search(text), text).toEqual(expected);
    }
  });
});

test('keeps a 50 MB line and an image out of the rows and the search', async () => {
  const text = `${'long output '.repeat(4_400_000)}the end`;
  const data = 'QUJD'.repeat(500_000);
  const image = { type: 'image', source: { type: 'base64', media_type: 'image/png', data } };
  const calls = [
    reply('m1', use('c1', 'Bash')),
    reply('m1', use('c2', 'Read')),
    result('c1', text),
    result('c2', [image]),
  ];
  const source = await openLarge(writeLog(chain([prompt('Go'), ...calls, reply('m2', 'Done.')])));

  expect(JSON.stringify(source.events()).length).toBeLessThan(10_000);
  expect(summarize(source.events()).finalText).toBe('Done.');
  expect(await source.search('output the end')).toEqual(['c1:result']);
  expect(await source.search('QUJD')).toEqual([]);
  expect(await source.readEvent('c2:result')).toMatchObject({ images: [{ mediaType: 'image/png', data }] });
});

test('reports progress, and stops when it is cancelled', async () => {
  const path = writeLog('');
  writeBigLog(path, { calls: 900 });
  const stop = new AbortController();
  const shares: number[] = [];
  const onProgress = (share: number) => shares.push(share) === 3 && stop.abort();
  await expect(readLog(path, { detail: 'summary', onProgress, signal: stop.signal })).rejects.toThrow('aborted');
  expect(shares).toHaveLength(3);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares[2]).toBeLessThan(0.5);
});

test('a search takes any text as it is, however long', () => {
  const text = `Größe (a+b) ${'x'.repeat(100_000)}`;
  const event: TraceEvent = { type: 'thinking', id: 'a', text };
  const found = ['gRÖße (A+', text.toUpperCase().slice(7), 'a.b', `${text}y`].map((it) => textFinder(it)(event));
  expect(found).toEqual([true, true, false, false]);
});
