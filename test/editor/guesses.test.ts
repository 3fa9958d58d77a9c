// Another model's guesses, from the packaged extension.
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { opinionLines } from '../../server/src/corpus/running/opinions';
import { EXAMPLE, Workbench } from './workbench';

let workbench: Workbench;
const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 15_000, interval: 20 });
const shown = async () => (await workbench.rows()).map(({ text }) => text).filter(Boolean);

beforeAll(async () => void (workbench = await Workbench.open(EXAMPLE, 'news.conll')));
afterAll(() => workbench?.close());
afterEach(({ task }) => task.result?.state === 'fail' && workbench.screenshot('failed-guesses'));

test('adds guesses to work in progress, folds their data, shows their source, and undoes them', async () => {
  const work = ['%% document: 1', '✓ [Omar](PER) left [Oslo](LOC).', '%% document: 2', 'Ada saw Lima.', 'It rained.'];
  const spans = [{ start: 0, end: 3, label: 'PER', score: 0.93 }];
  const data = opinionLines({ text: 'Ada saw Lima.', opinions: [{ source: 'llm', spans }] });
  workbench.write('trip/marginalia.json', '{"train": ["work.tags"]}');
  workbench.write('out/llm.tags', `%% document: 2\n[Ada](PER?) saw Lima.\n${data}\nIt rained.\n`);
  await workbench.openFile('trip/work.tags', `${work.join('\n')}\n`);
  await workbench.palette('Marginalia: Add Guesses from a File…');
  // The dialog replaces what was typed before it has listed its folder.
  const row = (name: string) => workbench.picker.locator('.monaco-list-row', { hasText: name });
  await row('work.tags').waitFor();
  await workbench.picker.locator('input[type="text"]').fill(join(workbench.folder, 'out/'));
  await row('llm.tags').click();
  await workbench.notifications.filter({ hasText: 'Matched 1 document. Added 1 guess.' }).waitFor();
  const hover = await workbench.hover(4);
  await eventually(() => hover.innerText()).toContain('From llm: PER for “Ada”, with a score of 0.93.');
  await workbench.screenshot('guess-hover');
  await eventually(shown).toEqual(work.with(3, '[Ada](PER?) saw Lima.'));
  await workbench.press('Escape', 'ControlOrMeta+z');
  await eventually(shown).toEqual(work);
});

test("imports a file's labels as guesses", async () => {
  await workbench.openFile('trip/bert.jsonl', '{"text":"Eve sat.","spans":[{"start":0,"end":3,"label":"PER"}]}\n');
  await workbench.page.locator('.explorer-item', { hasText: 'bert.jsonl' }).click({ button: 'right' });
  await workbench.page.getByRole('menuitem', { name: 'Import…' }).hover();
  await workbench.press('Enter');
  await workbench.picker.getByText('Its labels are guesses').waitFor();
  await workbench.screenshot('import-guesses');
  await workbench.answer('Which format is it in?', 'are guesses');
  await workbench.answer('Which format are the guesses in?');
  await workbench.showing('bert.tags');
  await eventually(shown).toContain('[Eve](PER?) sat.');
});
