import { expect, test } from 'vitest';
import { IdTable } from './id-table.ts';

test('tells apart half a million ids that differ little', () => {
  const ids = Array.from({ length: 500_000 }, (_, at) => (at % 2 ? `@${at * 37}.0` : `call_${at.toString(36)}:result`));
  const table = new IdTable();
  ids.forEach((id, at) => table.set(id, at));
  table.set(ids[5]!, 0);
  expect(ids.filter((id, at) => table.get(id) !== at)).toEqual([ids[5]]);
  expect([table.get(ids[5]!), table.get(''), table.get('@1.0')]).toEqual([0, undefined, undefined]);
});
