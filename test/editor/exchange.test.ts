// Import and export, from the packaged extension.
import { afterAll, beforeAll, expect, test } from 'vitest';
import { EXAMPLE, Workbench } from './workbench';

let workbench: Workbench;
const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 15_000, interval: 20 });
const shown = async () => (await workbench.rows()).map(({ text }) => text).filter(Boolean);

beforeAll(async () => void (workbench = await Workbench.open(EXAMPLE, 'news.conll')));
afterAll(() => workbench?.close());

test('imports from the Explorer, folds the metadata, and exports unsaved work', async () => {
  const { page } = workbench;
  const records = [
    {
      id: 1,
      text: 'Zoë left Lima.',
      entities: [
        { id: 1, start_offset: 0, end_offset: 3, label: 'PER' },
        { id: 2, start_offset: 9, end_offset: 13, label: 'LOC' },
      ],
      relations: [{ id: 1, from_id: 1, to_id: 2, type: 'left' }],
    },
    { id: 2, text: 'Omar slept.', entities: [], relations: [] },
    { id: 3, text: 'It rained.', entities: [], relations: [] },
  ];
  workbench.write('trip/trip.jsonl', Buffer.from(records.map((record) => JSON.stringify(record)).join('\n'), 'latin1'));
  await workbench.openFile('trip/trip.jsonl');
  await page.locator('.explorer-item', { hasText: 'trip.jsonl' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Import…' }).hover();
  await workbench.press('Enter');
  await eventually(() => workbench.picker.locator('.monaco-list-row.focused').textContent()).toContain('doccano');
  await workbench.answer('Which format is it in?');
  await workbench.answer('Which encoding is it in?', 'Latin-1');
  await workbench.answer('2 records have no spans');
  await workbench.showing('trip.tags');
  await eventually(shown).toEqual(['%% task: spans', '✓ [Zoë](PER) left [Lima](LOC).', 'Omar slept.', 'It rained.']);

  await workbench.goTo(5);
  await workbench.press('Alt+a');
  await workbench.annotating();
  await workbench.press('/');
  await workbench.picker.locator('.monaco-list-row', { hasText: 'PER' }).first().click();
  await eventually(async () => (await shown())[2]).toContain('[Omar](PER)');
  await workbench.press('Enter');
  await eventually(async () => (await shown())[2]).toContain('✓ [Omar](PER)');
  expect(await shown()).toHaveLength(4);

  await workbench.palette('Marginalia: Export…');
  await workbench.answer('Which format do you want?', 'Prodigy');
  await workbench.answer('What should it hold?');
  await eventually(() => workbench.picker.locator('input[type="text"]').inputValue()).toContain('trip-export.jsonl');
  await workbench.press('Enter');
  const summary = workbench.notifications.filter({ hasText: 'Wrote 2 sentences, and left out 1 sentence' });
  await summary.getByRole('button', { name: 'Show Notes' }).click();
  await eventually(() => page.locator('.panel .view-lines').textContent()).toMatch(/Left\sout.*relations/);
  const second = JSON.parse(workbench.onDisk('trip/trip-export.jsonl').split('\n')[1]);
  expect(second.spans[0]).toMatchObject({ start: 0, end: 4, label: 'PER' });
});
