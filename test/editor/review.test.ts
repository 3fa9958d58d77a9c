// The review queue, the mistake finder and the two webviews, from the packaged extension. The tests share one editor.
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { eventually } from './expecting';
import { ENGLISH } from './sentences';
import { EXAMPLES, Workbench } from './workbench';

const HTML = '<img/src=x/onerror=document.title=1>';

let workbench: Workbench;
let projects = 0;

const file = (lines: string[]) => lines.map((line) => `${line}\n`).join('');
const reviewed = (lines: string[]) => file(lines.map((line) => `✓ ${line}`));
const queueOrder = () => workbench.page.locator('.statusbar-item[id="marginalia.marginalia.queue"]');
const current = async () => (await workbench.rows()).find((row) => row.isCurrent)?.text;
const region = (name: string) => workbench.webview.getByRole('region', { name, exact: true });
/** Sentences that differ, so that none counts as another's duplicate. */
const MANY = [2001, 2002, 2003, 2004].flatMap((year) =>
  ENGLISH.map((line, index) => `On day ${index} of ${year}, ${line}`),
);
const columns = (sentences: string[]) =>
  sentences.map((sentence) => file(sentence.split(' ').map((cell) => cell.replace('|', '\t')))).join('\n');

/** Writes a new project and opens the first of its files. Those named `test…` are its test files. */
async function openProject(files: Record<string, string>) {
  const folder = `project-${++projects}`;
  const names = Object.keys(files);
  const [train, tests] = [false, true].map((isTest) => names.filter((name) => name.startsWith('test') === isTest));
  workbench.write(`${folder}/marginalia.json`, JSON.stringify({ train, test: tests }));
  for (const name of names) workbench.write(`${folder}/${name}`, files[name]);
  await workbench.openFile(`${folder}/${names[0]}`);
  await workbench.status.filter({ hasText: /sentences|No labels/ }).waitFor();
  return folder;
}

/** Presses a key that leads to another sentence, and returns that sentence. */
async function goOn(key: string) {
  const before = await current();
  await workbench.press(key);
  let now: string | undefined;
  await eventually(async () => (now = await current()) && now !== before && !now.startsWith('✓')).toBe(true);
  return now!;
}

async function saveAll() {
  await workbench.palette('File: Save All Files');
  await eventually(() => workbench.page.locator('.tab.dirty').count()).toBe(0);
}

beforeAll(async () => {
  workbench = await Workbench.open(EXAMPLES, 'running-text/marginalia.json');
  await workbench.palette('View: Show Marginalia');
});
afterAll(() => workbench?.close());
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await workbench.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`);
  // A webview takes the focus late, which would close the palette.
  for (const tab of await workbench.page.locator('.tab', { hasText: /Dashboard|Explain/ }).all()) {
    await tab.click({ button: 'middle' });
    await tab.waitFor({ state: 'hidden' });
  }
  await saveAll();
  await workbench.palette('View: Close All Editors');
  await eventually(() => workbench.page.locator('.tab').count()).toBe(0);
});

const WAITING = {
  'gold.tags': reviewed(ENGLISH),
  'a.tags': file(['Zed sailed past Quito.', 'Rain fell all night long.']),
  'b.tags': file(['Ines founded Vortex Mills there.', 'Did Kofi ever see Malta?']),
};

test('Enter follows the queue through every file, and a skipped sentence waits for the end', async () => {
  const folder = await openProject(WAITING);
  await eventually(() => workbench.listed('Review Queue').count()).toBe(4);
  const skipped = await goOn('Alt+q');
  await queueOrder().waitFor();
  const accepted = [await goOn('Shift+Enter'), await goOn('Enter'), await goOn('Enter')];
  expect(new Set([skipped, ...accepted]).size).toBe(4);
  await workbench.press('Enter');
  await queueOrder().waitFor({ state: 'hidden' });
  await eventually(() => workbench.listed('Review Queue').allInnerTexts()).toEqual([
    expect.stringContaining(skipped.slice(0, 8)),
  ]);
  await saveAll();
  const lines = ['a', 'b'].flatMap((name) => workbench.onDisk(`${folder}/${name}.tags`).trim().split('\n'));
  expect(lines.filter((line) => !line.startsWith('✓'))).toEqual([skipped]);
});

test('a click enters the queue, hasty keys accept nothing unseen, and the status bar leads back', async () => {
  const folder = await openProject(WAITING);
  await workbench.listed('Review Queue').filter({ hasText: 'project-2/b.tags:2' }).click();
  await eventually(current).toBe('Did Kofi ever see Malta?');
  await workbench.burst('Enter', 'Enter', 'Enter');
  await eventually(() => workbench.listed('Review Queue').count()).toBe(3);
  await saveAll();
  expect(workbench.onDisk(`${folder}/a.tags`)).toBe(WAITING['a.tags']);
  expect(workbench.onDisk(`${folder}/b.tags`)).toMatch(/^Ines founded Vortex Mills there\.\n✓ .*\n$/);

  await workbench.listed('Review Queue').filter({ hasText: 'a.tags:1' }).click();
  await eventually(current).toBe('Zed sailed past Quito.');
  await queueOrder().click();
  await queueOrder().waitFor({ state: 'hidden' });
  expect(await goOn('Shift+Enter')).toBe('Rain fell all night long.');
});

test('likely mistakes are settled by keys or clicks, and stay with their project', async () => {
  const planted = ['[Omar](LOC) works at [Acme](ORG).', '[Mei](PER) flew to [Lima](ORG) today.'];
  const folder = await openProject({ 'gold.tags': reviewed(MANY), 'slips.tags': reviewed(planted) });
  const slip = (line: number) => workbench.mistakes.filter({ hasText: `slips.tags:${line}` });
  const selected = workbench.mistakes.and(workbench.page.locator('.selected'));
  await workbench.palette('Marginalia: Find Likely Mistakes');
  await selected.waitFor();
  expect(await slip(1).innerText()).toMatch(/LOC → PER:\s*Omar works at Acme/);
  await slip(2).hover();
  await slip(2).getByRole('button', { name: 'This Is Right' }).click();
  await slip(2).waitFor({ state: 'hidden' });

  await workbench.openFile('running-text/harbour.tags');
  await slip(1).waitFor({ state: 'hidden' });
  await workbench.openFile(`${folder}/slips.tags`);
  await slip(1).waitFor();

  await workbench.palette('Marginalia: Find Likely Mistakes');
  await workbench.notifications.filter({ hasText: 'Finding' }).waitFor({ state: 'hidden' });
  await slip(1).click();
  await workbench.screenshot('mistakes');
  await workbench.press('Enter');
  await workbench.annotating();
  await workbench.press('Alt+m');
  await workbench.page.locator('.part.panel .monaco-list:focus').waitFor();
  await workbench.press('f');
  await slip(1).waitFor({ state: 'hidden' });
  expect(await slip(2).count()).toBe(0);
  await saveAll();
  expect(workbench.onDisk(`${folder}/slips.tags`)).toBe(reviewed([planted[0].replace('LOC', 'PER'), planted[1]]));
  await workbench.palette('View: Toggle Panel Visibility');
});

test('the keys of Likely Mistakes act on the focused row, however it got the focus', async () => {
  const planted = [1, 2, 3, 4, 5, 6].map((n) => `[Omar](LOC) works at [Acme](ORG) in room ${n}.`);
  const right = Array.from({ length: 40 }, (_, n) => `[Omar](PER) works at [Acme](ORG) in room ${n + 10}.`);
  const folder = await openProject({ 'slips.tags': reviewed(planted), 'gold.tags': reviewed(right) });
  const focused = workbench.mistakes.and(workbench.page.locator('.focused'));
  const selected = workbench.mistakes.and(workbench.page.locator('.selected'));
  const lineOf = async (row) => Number(/slips\.tags:(\d+)/.exec(await row.innerText())![1]);
  /** Returns the line of the finding that the keys led to. */
  const move = async (...keys: string[]) => {
    const before = await lineOf(focused);
    await workbench.press(...keys);
    await eventually(() => lineOf(focused)).not.toBe(before);
    return lineOf(focused);
  };
  const settle = async (key: string, left: number) => {
    await workbench.press(key);
    await eventually(() => workbench.mistakes.count()).toBe(left);
    await selected.and(focused).waitFor();
    // The list is drawn a moment before the extension takes keys again.
    await workbench.page.waitForTimeout(500);
  };
  await workbench.palette('Marginalia: Find Likely Mistakes');
  await selected.waitFor();
  await workbench.page.getByText('6 to check').waitFor();

  const fixed = await move('PageDown');
  await settle('f', 5);
  const confirmed = await move('Home');
  await settle('r', 4);
  const above = await lineOf(workbench.mistakes.nth(2));
  await move('End');
  expect(await move('ArrowUp')).toBe(above);
  await workbench.page.locator('.statusbar').getByText(`Ln ${above},`).waitFor();
  const labelled = await move('Home');
  await workbench.press('Enter');
  await workbench.annotating();
  expect(await workbench.currentLine()).toBe(labelled);

  await saveAll();
  const expected = planted.with(fixed - 1, planted[fixed - 1].replace('LOC', 'PER'));
  expect(workbench.onDisk(`${folder}/slips.tags`)).toBe(reviewed(expected));
  expect(await workbench.mistakes.filter({ hasText: `slips.tags:${confirmed}` }).count()).toBe(0);
  await workbench.palette('View: Toggle Panel Visibility');
});

test('the dashboard names its method, warns of duplicates, and leads from a confusion to its sentence', async () => {
  const training = Array.from({ length: 40 }, (_, n) => `Bob|B-PER saw|O Oslo|B-LOC ${n}|O times|O`);
  const tests = [training[0], ...training.slice(0, 20).map((line) => `${line} again|O`)];
  tests.push(`Bob|B-LOC saw|O ${HTML}|O times|O`);
  await openProject({ 'train.conll': columns(training), 'test.conll': columns(tests) });
  await workbench.palette('Marginalia: Show Dashboard');
  expect(await region('Score').innerText()).toMatch(/F1 \d+\.\d\s+95% interval[^]*21 sentences in the test files/);
  const { webview } = workbench;
  expect(await webview.locator('summary').innerText()).toContain('also hold 1 test sentence,');
  expect(await region('Is more labelling worth it?').locator('circle').count()).toBeGreaterThan(1);
  expect(await region('Transition weights').innerText()).toContain('START');
  expect(await region('Top features').innerText()).toMatch(/bob/i);
  const policy = await webview.locator('meta[http-equiv="Content-Security-Policy"]').getAttribute('content');
  expect(policy).toMatch(/^default-src 'none';.* script-src 'nonce-\w+'$/);

  await webview.getByRole('button', { name: 'LOC taken for PER: 1' }).click();
  const example = region('Confusion').getByRole('listitem');
  expect(await example.innerText()).toContain(`Bob saw ${HTML}`);
  expect(await webview.locator('img').count()).toBe(0);
  await example.click();
  await workbench.showing('test.conll');
  await eventually(async () => (await workbench.rows()).map((row) => row.text)).toContain(`${HTML} O`);
});

test('the dashboard says when there is too little to score, and refreshes', async () => {
  const folder = await openProject({ 'work.tags': file(['Nothing is labelled here.']), 'more.tags': '' });
  await workbench.palette('Marginalia: Show Dashboard');
  expect(await region('Score').innerText()).toContain('No score yet');
  workbench.write(`${folder}/more.tags`, reviewed(MANY));
  await eventually(() => workbench.listed('Files').allInnerTexts()).toContainEqual(expect.stringContaining('80 of 80'));
  await workbench.webview.getByRole('button', { name: 'Refresh' }).click();
  await eventually(() => region('Score').innerText()).toContain('cross-validation');
  expect(await region('Is more labelling worth it?').innerText()).toMatch(/twice the labels .* 4 times in 5/);
  await workbench.screenshot('dashboard-advice');
});

test('a search of too little says so, and Explain Sentence says which part of a sentence it shows', async () => {
  await openProject({ 'work.tags': file([`[Ada](PER) ${'went '.repeat(99)}`, '[Bob](PER) left.']) });
  await workbench.palette('Marginalia: Find Likely Mistakes');
  await workbench.notifications.filter({ hasText: 'Too little is labelled' }).waitFor();
  await workbench.palette('Marginalia: Explain Sentence');
  await workbench.webview.getByText('Of its 100 tokens, 1 to 80 are shown.').waitFor();
  await workbench.screenshot('explain-long');
  await workbench.palette('Notifications: Clear All Notifications');
});

test('a retrain that fails is not said to have finished', async () => {
  workbench.write('broken/marginalia.json', JSON.stringify({ train: '*.tags', vectors: 'vectors.txt' }));
  workbench.write('broken/vectors.txt', 'these are no vectors\n');
  await workbench.openFile('broken/work.tags', reviewed(ENGLISH));
  await workbench.status.filter({ hasText: 'Training failed' }).waitFor();
  await workbench.palette('Marginalia: Retrain');
  await workbench.notifications.filter({ hasText: 'Training failed' }).waitFor();
  await workbench.notifications.filter({ hasText: 'Retraining' }).waitFor({ state: 'hidden' });
  expect(await workbench.page.locator('.statusbar').innerText()).not.toContain('Retraining');
  await workbench.palette('Notifications: Clear All Notifications');
});

test('Explain Sentence copes with many states and a long sentence, and keeps HTML as text', async () => {
  const tagged = Array.from({ length: 48 }, (_, n) => `w${n}|T${n}`);
  const sentence = [HTML, ...tagged.slice(1, 40).map((cell) => cell.split('|')[0])];
  await openProject({
    'work.conll': columns([sentence.map((word) => `${word}|_`).join(' ')]),
    'gold.conll': columns(Array.from({ length: 30 }, (_, n) => tagged.slice(n % 5).join(' '))),
  });
  await workbench.palette('Marginalia: Explain Sentence');
  const { webview } = workbench;
  await eventually(() => webview.locator('.tokens button').allTextContents()).toEqual(sentence);
  expect(await webview.locator('img').count()).toBe(0);
  expect(await webview.locator('.cell.best').count()).toBe(sentence.length);
  expect(await webview.locator('.edge').count()).toBeGreaterThanOrEqual(sentence.length - 1);
  expect(await webview.getByRole('img').getAttribute('aria-label')).toContain('w20 T20, w21 T21');
  // Whether any state is unlikely enough to be hidden depends on the model.
  if (await webview.getByRole('checkbox').count()) await webview.getByRole('checkbox').check();
  expect(await webview.locator('.states .chip').count()).toBe(48);
});
