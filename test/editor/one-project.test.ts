// Adding to a project, from the packaged extension.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratch } from '../support/files';
import { Workbench } from './workbench';

let workbench: Workbench;
const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: 15_000, interval: 20 });
const settings = () => JSON.parse(workbench.onDisk('marginalia.json'));
const source = scratch({
  'marginalia.json': '{"train": ["train.txt", "old.tags"]}',
  'train.txt': 'Ada B-PER\nleft O\n',
  'old.tags': '✓ [Bob](PER) came.\n',
  'in/test/a.txt': 'Eva ran.',
  'in/test/a.ann': 'T1\tPER 0 3\tEva\n',
  'in/gbk.txt': Buffer.from([0xc4, 0xcf, 0xbe, 0xa9, 0x0a]),
  'in/gbk.tags': '\ufffd\ufffd\n',
});

beforeAll(async () => void (workbench = await Workbench.open(source.folder, 'train.txt')));
afterAll(async () => {
  await workbench?.close();
  source.remove();
});

test('opens a listed .txt file as a corpus', async () => {
  await workbench.status.getByText('2 sentences').waitFor({ timeout: 45_000 });
  await workbench.screenshot('project-listed-text');
});

test('leaves out a deleted file until it is saved', async () => {
  await workbench.openFile('old.tags');
  await workbench.goTo(2);
  await workbench.type('Mine.');
  rmSync(join(workbench.folder, 'old.tags'));
  await workbench.status.getByText('Deleted file').waitFor();
  await workbench.palette('Marginalia: Restart Language Server');
  await workbench.status.getByText('Deleted file').waitFor({ state: 'hidden' });
  await workbench.status.getByText('Deleted file').waitFor();
  await workbench.screenshot('project-deleted');
  expect(await workbench.save('old.tags')).toContain('Mine.');
  await workbench.status.getByText('2 sentences').waitFor();
});

test('imports a folder from the palette while the project file has unsaved edits', async () => {
  await workbench.openFile('marginalia.json');
  await workbench.goTo(1, 2);
  await workbench.page.keyboard.insertText('"c2": 2, ');
  await workbench.palette('Marginalia: Import…');
  await workbench.answer('A file or a folder?', 'folder');
  const input = workbench.picker.locator('input[type="text"]');
  await eventually(() => input.inputValue()).toContain(workbench.folder);
  await input.fill(join(workbench.folder, 'in/test/'));
  await workbench.picker.getByRole('button', { name: 'OK' }).click();
  await workbench.picker.getByPlaceholder('may hold test data').waitFor();
  await workbench.screenshot('project-test-data');
  await workbench.press('Enter');
  await workbench.showing('test.tags');
  expect(settings()).toMatchObject({ c2: 2, test: ['in/test.tags'] });
  await eventually(() => workbench.page.locator('.tab.dirty').count()).toBe(0);
});

test('asks for the encoding of a misread text, and replaces its damaged working file', async () => {
  await workbench.openFile('in/gbk.txt');
  await workbench.palette('Marginalia: Start Annotating');
  await workbench.answer('What do you want to mark?');
  await workbench.answer('Which labels?');
  await workbench.answer('Which encoding is it in?', 'GBK');
  await workbench.picker.getByPlaceholder('damaged characters').waitFor();
  await workbench.screenshot('project-damaged');
  await workbench.press('Enter');
  await workbench.annotating();
  expect(workbench.onDisk('in/gbk.tags')).toBe('%% document: gbk.txt\n南京\n\n');
  expect(settings().unlabelled).toEqual(['in/gbk.tags']);
});

test('follows a moved file while the project file has unsaved edits', async () => {
  await workbench.openFile('marginalia.json');
  await workbench.goTo(1, 2);
  await workbench.page.keyboard.insertText('"scheme": "IOB2", ');
  await workbench.page.locator('.explorer-item', { hasText: 'old.tags' }).click();
  await workbench.showing('old.tags');
  await workbench.page.locator('.explorer-item', { hasText: 'old.tags' }).click({ button: 'right' });
  await workbench.page.getByRole('menuitem', { name: 'Rename' }).hover();
  await workbench.press('Enter');
  await workbench.page.locator('.explorer-item input').fill('new.tags');
  await workbench.press('Enter');
  await eventually(settings).toMatchObject({ scheme: 'IOB2', train: ['train.txt', 'new.tags'] });
  await eventually(() => workbench.page.locator('.tab.dirty').count()).toBe(0);
});
