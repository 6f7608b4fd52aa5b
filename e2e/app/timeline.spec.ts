import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeBigLog } from '../../bench/big-log.ts';
import { expect, expectAccessible, resize, test, transcript } from './fixtures.ts';
import { jsonLines, timelineOf, TOUR, writeTrace } from './made-up-traces.ts';
import { expectInEachLook } from './panel-checks.ts';

const SHELL_RUN = transcript('claude/2.1.358/02-shell-fail-help-success/stdout.jsonl');

test('a real log opens as a treegrid with its turns unfolded, and the arrow keys walk and fold it', async ({
  launch,
}) => {
  const { page } = await launch({ files: [SHELL_RUN] });
  const { timeline, rows, cursor } = timelineOf(page);
  await expect(rows.filter({ hasText: 'Bash' })).toHaveText([/--target staging.*exit 2/, /--help/, /--env staging/]);
  await expect(page.getByRole('list', { name: 'Totals' })).toContainText(
    /11\.3k tokens.*Claude Code.*4 turns.*3 calls/,
  );
  await expect(timeline).toBeFocused();

  const turn = rows.filter({ hasText: 'Turn 1' });
  await expect(turn).toHaveAttribute('aria-expanded', 'true');
  await turn.click();
  await page.keyboard.press('ArrowDown');
  await expect(cursor).toContainText('--target staging');
  await expect(cursor.getByRole('img', { name: 'Error' })).toBeVisible();
  await expect(timeline).toHaveAttribute('aria-activedescendant', (await cursor.getAttribute('id'))!);
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await expect(cursor).toHaveAttribute('aria-expanded', 'false');
  await expect(cursor).toContainText(/Turn 1.*Bash shipit deploy.*1 error/);
  await page.keyboard.press('ArrowRight');
  await page.keyboard.press('Shift+ArrowDown');
  await page.keyboard.press('Shift+ArrowDown');
  await expect(cursor).toHaveText([/Turn 1/, /Bash/, /Turn 2/]);
  await page.keyboard.press('End');
  await expect(cursor).toHaveText([/Completed/]);
});

test('rows nest, add up and say what is not counted', async ({ launch, scratch }) => {
  const { page } = await launch({ files: [writeTrace(scratch, TOUR)] });
  const { rows, timeline } = timelineOf(page);
  const row = (id: string) => timeline.locator(`[data-event-id="${id}"]`);
  await expect(row('ticket')).toHaveAttribute('aria-level', '5');
  await expect(row('turn-2').getByRole('gridcell')).toHaveText(['Turn 2', '3.0k', '$0.0250', '', '7.0 s']);
  await expect(row('prompt').getByRole('gridcell').nth(2)).toHaveText('$0.1050');
  await expect(page.getByRole('list', { name: 'Totals' })).toContainText('$0.1050');
  await expect(row('old')).toContainText('inherited');
  await expect(row('rewound')).toContainText('abandoned');
  await expect(row('unknown')).toHaveAttribute('data-quiet');
  await expect(row('edit').getByRole('img', { name: 'toHaveToolCall passed' })).toBeVisible();

  await timeline.getByRole('button', { name: 'Cost' }).click();
  await expect(rows).toHaveText([/Turn 4/, /Turn 3/, /Turn 2/, /Turn 1/, /Agent/, /Turn 1/]);
  await rows.first().click({ button: 'right' });
  await page.getByRole('menuitemcheckbox', { name: 'Tokens' }).click();
  await page.keyboard.press('Escape');
  await expect(timeline.getByRole('columnheader')).toHaveText(['Step', 'Cost', 'Status', 'Time']);
});

test('filters narrow the list by kind, status and subagent, and search looks in results', async ({
  launch,
  scratch,
}) => {
  const { page } = await launch({ files: [writeTrace(scratch, TOUR)] });
  const { rows, cursor } = timelineOf(page);
  const matches = rows.and(page.locator(':not([data-quiet])'));
  const search = page.getByRole('searchbox', { name: 'Search the trace' });
  await search.fill('status:error');
  await expect(matches).toHaveText([/npm test/, /Error 429/]);
  await search.fill('subagent:explore -kind:turn');
  await expect(matches).toHaveText([/tickets\/get/, /tools\/call/]);

  await search.fill('');
  await page.getByRole('button', { name: /^Filter by/ }).click();
  await page.getByRole('menuitemcheckbox', { name: /^Read/ }).click();
  await expect(page.getByRole('menuitemcheckbox', { name: /^Read/ })).toBeChecked();
  await page.getByRole('menuitemcheckbox', { name: /^Edit/ }).click();
  await page.keyboard.press('Escape');
  await expect(search).toHaveValue('kind:read kind:edit');
  await expect(matches).toHaveText([/Read/, /Edit/]);

  await page.keyboard.press('ControlOrMeta+f');
  await page.keyboard.type('GOT -30');
  await page.keyboard.press('Enter');
  await expect(matches).toHaveText([/npm test/]);
  await expect(cursor).toContainText('npm test');
  await expect.poll(() => page.evaluate(() => [...CSS.highlights.get('search')!].map(String))).toEqual(['got -30']);

  await page.keyboard.press('Escape');
  await page.keyboard.press('Escape');
  await search.fill('nowhere at all');
  await page.getByRole('button', { name: 'Clear filters' }).click();
  await expect(search).toHaveValue('');
});

test('the waterfall has lanes, selects on a click, filters on a drag and zooms', async ({ launch, scratch }) => {
  const { page } = await launch({ files: [writeTrace(scratch, TOUR)] });
  const { rows, cursor } = timelineOf(page);
  const waterfall = page.getByRole('region', { name: 'Waterfall' });
  await expect(waterfall).toContainText(/Model.*Tools.*Explore/);
  const box = (await waterfall.getByRole('img', { name: /Model time/ }).boundingBox())!;
  const x = (seconds: number) => box.x + 8 + ((box.width - 16) * seconds) / 20;
  const toolsLane = box.y + 46;

  await page.mouse.move(x(5), toolsLane);
  await expect(waterfall).toContainText(/npm test.*4\.0 s/);
  await page.mouse.click(x(16.5), toolsLane);
  await expect(cursor).toContainText('Edit');

  await page.mouse.move(x(3.5), toolsLane);
  await page.mouse.down();
  await page.mouse.move(x(5.5), toolsLane, { steps: 3 });
  await page.mouse.up();
  await expect(rows).toHaveText([/Prompt/, /Turn 1/, /npm test/]);
  await page.getByRole('button', { name: /Clear the range of 2\.0 s/ }).click();
  await expect(cursor).toContainText('Edit');

  const cursorWidth = async () => (await waterfall.locator('.waterfall-cursor').boundingBox())!.width;
  const before = await cursorWidth();
  await page.keyboard.press('w');
  await expect.poll(async () => Math.round((await cursorWidth()) / before)).toBe(2);
  await page.keyboard.press('0');
  await expect.poll(cursorWidth).toBe(before);
});

test('rows of a growing file arrive without moving the cursor', async ({ launch, scratch }) => {
  const path = writeTrace(scratch, TOUR.slice(0, 8));
  const { page } = await launch({ files: [path] });
  const { rows, cursor, detail } = timelineOf(page);
  await rows.filter({ hasText: 'npm test' }).click();
  await expect(detail).toContainText('no result');
  appendFileSync(path, jsonLines(TOUR.slice(8)));
  await expect(rows.last()).toContainText('toPassRubric');
  await expect(cursor).toContainText(/npm test.*exit 1/);
  await expect(detail).toContainText('expected 30, got -30');
});

test('a large log is listed a screenful at a time, and searched to its end', async ({ launch, scratch }) => {
  const path = join(scratch, 'large.jsonl');
  const log = writeBigLog(path, { calls: 3000 });
  const { page } = await launch({ files: [path] });
  const { timeline, rows, cursor, detail } = timelineOf(page);
  await expect(timeline).toHaveAttribute('aria-busy', 'false');
  expect(Number(await timeline.getAttribute('aria-rowcount'))).toBeGreaterThan(5000);
  expect(await rows.count()).toBeLessThan(80);
  await timeline.evaluate((list) => (list.scrollTop = list.scrollHeight / 2));
  await expect(rows.nth(5)).toBeInViewport();
  for (const key of ['End', 'PageUp', 'Home']) {
    await timeline.press(key);
    await expect(cursor).toBeInViewport();
  }
  // The rows around the next jump's end are drawn ahead, out of sight.
  for (const key of ['e', 'e', 'f', 'f', 'e', 'Shift+E', 'f']) {
    await timeline.press(key);
    await expect(cursor).toBeInViewport();
    await expect(cursor).toHaveAttribute(
      ...((key === 'f' ? ['data-kind', 'file'] : ['data-status', 'error']) as [string, string]),
    );
    const places = await rows.evaluateAll((all) => all.map((row) => Number(row.ariaRowIndex)));
    expect(places).toEqual([...new Set(places)].sort((a, b) => a - b));
    expect(places.length).toBeLessThan(160);
  }
  await page.getByRole('searchbox', { name: 'Search the trace' }).fill(log.needle);
  await expect(page.getByText('1 match')).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(cursor).toHaveAttribute('data-event-id', log.needleCallId);
  await expect(detail).toContainText(log.needle);
  await page.keyboard.press('Escape');
  await expect(page.getByText('1 match')).toBeHidden();
  await expect(cursor).toBeInViewport();
});

test('skipped lines are counted, and a file that is no transcript says so', async ({ launch, scratch }) => {
  const [damaged, notes] = [join(scratch, 'damaged.jsonl'), join(scratch, 'notes.txt')];
  writeFileSync(damaged, `npm warn something\n${readFileSync(SHELL_RUN, 'utf8')}{"type":"assi`);
  writeFileSync(notes, 'Buy milk.\n');
  const { page } = await launch({ files: [damaged, notes] });
  await page.getByRole('button', { name: '2 skipped lines' }).click();
  await expect(page.getByRole('dialog', { name: 'Warnings' })).toContainText(/line 1\b/i);
  await page.keyboard.press('Escape');
  await page.getByRole('button', { name: 'notes.txt', exact: true }).click();
  await expect(page.getByRole('alert')).toContainText(/could not be opened.*notes\.txt/);
});

test('it is accessible in both themes, and fits the smallest and the largest window', async ({ launch, scratch }) => {
  test.slow();
  const { page, app } = await launch({ files: [writeTrace(scratch, TOUR)] });
  const { timeline, rows, detail } = timelineOf(page);
  await expectInEachLook({ app, page }, async () => {
    for (const id of ['test', 'read', 'ticket', 'edit', 'turn-1', 'answer', 'rubric']) {
      await page.evaluate((event) => (location.hash = `${location.hash.replace(/&event=.*/, '')}&event=${event}`), id);
      await expect(detail).toHaveAttribute('data-event-id', id);
      if (id === 'edit') await expect(detail.getByRole('insertion').first()).toBeVisible();
      await expectAccessible(page);
    }
    for (const part of [timeline, detail, page.getByRole('group', { name: 'Stepping' })]) {
      await expect(part).toBeInViewport({ ratio: 0.99 });
      expect(await part.evaluate((it) => it.scrollWidth - it.clientWidth)).toBe(0);
    }
  });

  // A narrow pane drops a column whole, heading and all.
  await resize(app, 900, 640);
  await expect(rows.first().getByRole('gridcell')).toHaveCount(4);
  await expect(timeline.getByRole('columnheader')).toHaveCount(4);
});
