// Things go wrong around the packaged extension. The tests share one editor, which starts in Restricted Mode.
import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { scratch } from '../support/files';
import { serversBelow } from '../support/processes';
import { eventually } from './expecting';
import { Workbench } from './workbench';

const REVIEWED = ['Ada', 'Bob', 'Eva'].map((name) => `✓ [${name}](PER) went to [Oslo](LOC).\n`).join('');
const PROJECT = { labels: ['PER', 'LOC'], train: ['a.tags', 'more.txt', 'locked.tags'] };

let workbench: Workbench;
const requested: string[] = [];
const servers = () => serversBelow(dirname(workbench.folder));
const textOf = async (line: number) => (await workbench.read(line))[0];
const told = (text: string) => workbench.notifications.filter({ hasText: text }).first().waitFor();

beforeAll(async () => {
  const disk = scratch({ 'notes.md': '# Notes\n' });
  workbench = await Workbench.open(disk.folder, 'notes.md', true).finally(disk.remove);
  workbench.page.context().on('request', (request) => requested.push(request.url()));
});
afterAll(() => workbench?.close());
afterEach(({ task }) => task.result?.state === 'fail' && workbench.screenshot('failure'));

test('starts nothing in a workspace with no corpus', async () => {
  await workbench.palette('Developer: Show Running Extensions');
  const running = workbench.page.locator('.runtime-extensions-editor .monaco-list-row');
  await running.first().waitFor();
  expect((await running.allTextContents()).join()).not.toContain('Marginalia');
  expect(servers()).toEqual([]);
});

test('labels in Restricted Mode, and reads a file outside the workspace only once it is trusted', async () => {
  workbench.write('../names.txt', 'Omar\tPER\n');
  workbench.write('marginalia.json', JSON.stringify({ ...PROJECT, wordLists: ['../names.txt'] }));
  workbench.write('more.txt', '');
  workbench.write('locked.tags', 'Mei left [Oslo](LOC).\n');
  await workbench.openFile('a.tags', `${REVIEWED}Bob went to Oslo.\n${'Eva met Omar in Lima.\n'.repeat(3)}`);
  await eventually(() => workbench.status.getAttribute('aria-label')).toContain('which is not trusted');
  await eventually(() => workbench.drawn(4)).toBe('‹PER Bob› went to ‹LOC Oslo›.');
  await workbench.screenshot('restricted');

  await workbench.palette('Workspaces: Manage Workspace Trust');
  await workbench.page
    .locator('.workspace-trust-editor')
    .getByRole('button', { name: /^Trust\b/ })
    .first()
    .click();
  await workbench.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor({ state: 'hidden' });
  await workbench.press('Escape');
  await workbench.openFile('a.tags');
  await eventually(() => workbench.status.textContent()).toContain('4 sentences');
  await eventually(() => workbench.drawn(5)).toContain('‹PER Omar›');
});

test('comes back when the server is killed, and applies the keys that were pressed meanwhile', async () => {
  await workbench.goTo(4);
  await workbench.press('Alt+a');
  await workbench.annotating();
  await eventually(() => workbench.drawn(4)).toBe('‹PER Bob› went to ‹LOC Oslo›.');
  const [server] = servers();
  // Stopped first, so that the first key is with the server when it dies.
  process.kill(server, 'SIGSTOP');
  await workbench.press('Enter');
  await workbench.page.waitForTimeout(200);
  process.kill(server, 'SIGKILL');
  await workbench.press('2', 'ArrowRight', 'ArrowRight', '1');
  await told('was restarted. No label was lost.');
  await eventually(() => textOf(5)).toBe('[Eva](LOC) met [Omar](PER) in Lima.');
  expect(await textOf(4)).toBe('✓ [Bob](PER) went to [Oslo](LOC).');
  await eventually(() => workbench.status.textContent()).toContain('6 sentences');
  await workbench.screenshot('restarted');
  await workbench.save('a.tags');
});

test('gives up on a server that keeps dying, and restarts it on request', async () => {
  await eventually(async () => {
    const killed = servers().map((server) => process.kill(server, 'SIGKILL'));
    await workbench.page.waitForTimeout(700);
    return killed.length === 0 ? workbench.status.textContent() : '';
  }).toMatch(/Stopped/);
  await workbench.palette('Notifications: Show Notifications');
  await workbench.page.locator('.notifications-center').getByText('keeps stopping').waitFor();
  await workbench.screenshot('stopped');
  await workbench.status.click();
  await eventually(() => workbench.status.textContent()).toContain('6 sentences');
  await workbench.palette('Notifications: Clear All Notifications');
});

test('says so when a key cannot be applied to a read-only file', async () => {
  await workbench.openFile('locked.tags');
  await eventually(() => workbench.mode.textContent()).not.toContain('Annotating');
  await workbench.press('Alt+a');
  await workbench.annotating();
  await workbench.palette('File: Set Active Editor Read-only in Session');
  await workbench.press('1');
  await workbench.page.locator('.statusbar-item', { hasText: 'read-only' }).waitFor();
  expect(await textOf(1)).toBe('Mei left [Oslo](LOC).');
  await workbench.press('Escape');
});

test('renames no label while a file has unsaved changes that the server cannot see, and names a read-only one', async () => {
  const rename = async () => {
    await workbench.palette('Marginalia: Rename or Merge Label…');
    await workbench.answer('The label to rename', 'LOC');
    await workbench.answer('The new name', 'GPE');
  };
  await workbench.openFile('more.txt', 'Lima B-LOC\n');
  await eventually(() => textOf(1)).toBe('Lima B-LOC');
  // A listed file is given to the server, until the user takes it away.
  const language = workbench.page.locator('[id="status.editor.mode"]');
  await eventually(() => language.textContent()).toContain('CoNLL');
  await workbench.palette('Change Language Mode');
  await workbench.answer('Select Language Mode', 'plaintext');
  await eventually(() => language.textContent()).toContain('Plain Text');
  await workbench.type('To O\n');
  await workbench.openFile('a.tags');
  const before = workbench.onDisk('a.tags');
  await rename();
  await told('more.txt has unsaved changes');
  expect(await workbench.save('a.tags')).toBe(before);

  await workbench.palette('File: Save All Files');
  await eventually(() => workbench.onDisk('more.txt')).toBe('To O\nLima B-LOC\n');
  // VS Code shows no more than three notifications in 800 ms, and each rename makes at least two.
  await workbench.page.waitForTimeout(1000);
  await rename();
  await told('locked.tags is read-only');
  await eventually(() => workbench.onDisk('more.txt')).toBe('To O\nLima B-GPE\n');
  await eventually(() => workbench.onDisk('marginalia.json')).toContain('GPE');
});

test('keeps a file in the project when it is renamed', async () => {
  await workbench.palette('File: Reveal Active File in Explorer View');
  await workbench.page.locator('.explorer-item', { hasText: 'a.tags' }).click();
  await workbench.press('F2');
  await workbench.page.locator('.explorer-item input').fill('第 1 章.tags');
  await workbench.press('Enter');
  await workbench.showing('第 1 章.tags');
  await eventually(() => JSON.parse(workbench.onDisk('marginalia.json')).train[0]).toBe('第 1 章.tags');
  await eventually(() => workbench.status.textContent()).toMatch(/7 sentences\s*$/);
  expect(existsSync(join(workbench.folder, 'a.tags'))).toBe(false);
});

test('renames a label in more files than the editor will hold open', async () => {
  const names = Array.from({ length: 70 }, (_, k) => `many/${k}.tags`);
  for (const name of names) workbench.write(name, '✓ [Ada](WHO) left.\n');
  workbench.write('many/marginalia.json', '{"train": "*.tags"}');
  await workbench.openFile(names[0]);
  await eventually(() => workbench.status.textContent()).toContain('70 sentences');
  await workbench.palette('Marginalia: Rename or Merge Label…');
  await workbench.answer('The label to rename', 'WHO');
  await workbench.answer('The new name', 'PER');
  await eventually(() => new Set(names.map((name) => workbench.onDisk(name)))).toEqual(
    new Set(['✓ [Ada](PER) left.\n']),
  );
});

test('has asked for nothing beyond the editor’s own address', () => {
  const { host } = new URL(workbench.page.url());
  expect(requested.length).toBeGreaterThan(0);
  expect(requested.filter((url) => /^(http|ws)/.test(url) && new URL(url).host !== host)).toEqual([]);
});
