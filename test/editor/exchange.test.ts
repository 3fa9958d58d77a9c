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
  workbench.write('trip/marginalia.json', '{}');
  await workbench.openFile('trip/trip.jsonl');
  await page.locator('.explorer-item', { hasText: 'trip.jsonl' }).click({ button: 'right' });
  await page.getByRole('menuitem', { name: 'Import…' }).hover();
  await workbench.press('Enter');
  await eventually(() => workbench.picker.locator('.monaco-list-row.focused').textContent()).toContain('doccano');
  await workbench.screenshot('import');
  await workbench.answer('Which format is it in?');
  await workbench.answer('Which encoding is it in?', 'Latin-1');
  await workbench.answer('2 records have no spans');
  await workbench.showing('trip.tags');
  const sentences = ['✓ [Zoë](PER) left [Lima](LOC).', 'Omar slept.', 'It rained.'];
  await eventually(shown).toEqual(sentences.flatMap((sentence, index) => [`%% document: ${index + 1}`, sentence]));

  await workbench.goTo(5);
  await workbench.press('Alt+a');
  await workbench.annotating();
  await workbench.press('/');
  await workbench.picker.locator('.monaco-list-row', { hasText: 'PER' }).first().click();
  await eventually(async () => (await shown())[3]).toContain('[Omar](PER)');
  await workbench.press('Enter');
  await eventually(async () => (await shown())[3]).toContain('✓ [Omar](PER)');
  expect(await shown()).toHaveLength(6);

  await workbench.palette('Marginalia: Export…');
  await workbench.answer('Which format do you want', 'Prodigy');
  const summary = workbench.notifications.filter({ hasText: 'Wrote 2 sentences, and left out 1 sentence' });
  await summary.getByRole('button', { name: 'Show Notes' }).click();
  await eventually(() => page.locator('.panel .view-lines').textContent()).toMatch(/Left\sout.*relations/);
  const second = JSON.parse(workbench.onDisk('trip/export/trip.jsonl').split('\n')[1]);
  expect(second.spans[0]).toMatchObject({ start: 0, end: 4, label: 'PER' });
});

const told = (text: string) => workbench.notifications.filter({ hasText: text });
async function startExport() {
  await workbench.palette('Notifications: Clear All Notifications');
  await workbench.palette('Marginalia: Export…');
}

test('splits an export, and asks before it replaces the parts', async () => {
  const people = Array.from({ length: 10 }, (_, k) => `✓ [Ada](PER) left ${k} times.\n`).join('');
  await workbench.openFile('我的 语料/人 名.tags', people);
  workbench.write('我的 语料/export/人 名.test.jsonl', 'old');
  await startExport();
  await workbench.answer('Which format do you want', 'Split');
  await workbench.picker.getByText('Shares for train').waitFor();
  await workbench.screenshot('export-shares');
  await workbench.answer('Shares for train', '60 20 20');
  await workbench.picker.getByText('60 : 20 : 20').waitFor();
  await workbench.screenshot('export');
  await workbench.answer('Which format do you want', 'text and spans');
  await workbench.picker.getByPlaceholder('人 名.test.jsonl is there already').waitFor();
  await workbench.screenshot('export-replace');
  expect(workbench.onDisk('我的 语料/export/人 名.test.jsonl')).toBe('old');
  await workbench.press('Enter');
  await told('Wrote 10 sentences (train 4, dev 4, test 2)').waitFor();
  await workbench.screenshot('export-done');
  expect(workbench.onDisk('我的 语料/export/人 名.test.jsonl').match(/Ada/g)).toHaveLength(2);
});

test('keeps links and icons in a name as text, and spares a file with unsaved changes', async () => {
  const name = '[x](command:a) $(bug)'.replace(':', process.platform === 'win32' ? '' : ':');
  workbench.write(`odd/${name}.tags`, '✓ [Ada](PER) left.\n');
  await workbench.openFile('odd/export/other.jsonl', '');
  await workbench.page.locator('.explorer-item', { hasText: name }).first().dblclick();
  await workbench.editor.getByText('Ada').waitFor();
  await startExport();
  await eventually(() => workbench.picker.locator('.quick-input-title').textContent()).toBe(`Export ${name}.tags`);
  await workbench.answer('Which format do you want');
  await told('$(bug).jsonl').waitFor();
  await workbench.screenshot('export-odd-name');
  expect(await told('$(bug).jsonl').locator('.notification-list-item-message :is(a, .codicon)').count()).toBe(0);

  // The Explorer does not always list a new file by itself.
  await workbench.palette('Refresh Explorer');
  await workbench.page.locator('.explorer-item', { hasText: `${name}.jsonl` }).click();
  await workbench.editor.getByText('"spans"').click();
  await workbench.type(' ');
  await workbench.page.locator('.tab.active.dirty').waitFor();
  await startExport();
  await workbench.answer('Which format do you want');
  await told('has unsaved changes').waitFor();
});

test('exports an untitled file to a chosen place', async () => {
  await workbench.palette('File: New Untitled Text File');
  await workbench.editor.and(workbench.page.locator('[data-uri^="untitled"]')).click();
  await workbench.page.keyboard.insertText('✓ [Eva](PER) came.');
  await workbench.palette('Change Language Mode');
  await workbench.answer('Select Language Mode', 'marginalia-tags');
  await startExport();
  await workbench.answer('Which format do you want', 'Choose where');
  await workbench.picker.locator('.codicon-pass-filled').waitFor();
  await workbench.answer('Which format do you want');
  await eventually(() => workbench.picker.locator('input[type="text"]').inputValue()).toContain('Untitled-1-export');
  await workbench.press('Enter');
  await told('Wrote 1 sentence').waitFor();
  expect(JSON.parse(workbench.onDisk('Untitled-1-export.jsonl')).text).toBe('Eva came.');
});
