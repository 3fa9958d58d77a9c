// Annotation mode and the project commands, from the packaged extension. The tests share one editor.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { eventually } from './expecting';
import { CHINESE, ENGLISH, keysForEntities, keysForWords, withoutMarkup } from './sentences';
import { EXAMPLES, Workbench } from './workbench';

let workbench: Workbench;
let projects = 0;

const text = async (line: number) => (await workbench.rows()).find((row) => row.line === line)?.text;
const see = (line: number, expected: unknown) => eventually(() => text(line)).toEqual(expected);
const told = (message: RegExp) =>
  eventually(() => workbench.notifications.allInnerTexts()).toContainEqual(expect.stringMatching(message));
const dialog = () => workbench.page.locator('.monaco-dialog-box');
const file = (...lines: string[]) => lines.map((line) => `${line}\n`).join('');
const checked = (lines: string[]) => lines.map((line) => `✓ ${line}`);
const LEARNED = { 'gold.tags': file(...checked(ENGLISH)) };

/** Opens a file in a new project, in annotation mode, and returns its path. */
async function annotate(content: string, name = 'work.tags', others = {}) {
  const folder = `project-${++projects}`;
  const labels = ['PER', 'ORG', { name: 'LOC', key: 'l' }];
  const files = { 'marginalia.json': JSON.stringify({ train: ['*.tags', '*.conll'], labels }), ...others };
  for (const [other, otherContent] of Object.entries(files)) workbench.write(`${folder}/${other}`, otherContent);
  await workbench.openFile(`${folder}/${name}`, content);
  await workbench.mode.waitFor();
  await workbench.press('Alt+a');
  await workbench.annotating();
  return `${folder}/${name}`;
}

async function start(...answers: [prompt: string, typed?: string][]) {
  await workbench.press('F1');
  await workbench.type('Marginalia: Start Annotating');
  await workbench.picker.locator('.monaco-list-row.focused', { hasText: 'Start Annotating' }).waitFor();
  await workbench.press('Enter');
  for (const [prompt, typed] of answers) await workbench.answer(prompt, typed);
  await workbench.annotating();
}

/** Saves with the key, which waits for the keys before it. */
async function expectSaved(name: string, expected: string) {
  await workbench.press('ControlOrMeta+s');
  await eventually(() => workbench.onDisk(name)).toBe(expected);
}

beforeAll(async () => {
  workbench = await Workbench.open(EXAMPLES, 'running-text/marginalia.json');
});
afterAll(() => workbench?.close());
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await workbench.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`);
  await workbench.press('Escape');
  await workbench.palette('File: Save All Files');
  await eventually(() => workbench.page.locator('.tab.dirty').count()).toBe(0);
  await workbench.press('ControlOrMeta+k', 'w');
  await workbench.editor.waitFor({ state: 'hidden' });
});

describe('from raw text to 20 reviewed sentences, by keys alone', () => {
  /** Fixes each sentence where the screen is wrong, accepts it, and counts those that needed no fix. */
  async function review(sentences: string[], firstLine: number, fix: (gold: string, drawn: string) => string[]) {
    let right = 0;
    for (const [index, gold] of sentences.entries()) {
      const line = firstLine + index;
      await eventually(() => workbench.currentLine()).toBe(line);
      const keys = fix(gold, (await workbench.drawn(line))!);
      if (keys.length === 0) right++;
      await workbench.burst(...keys, 'Enter');
      await see(line, `✓ ${gold}`);
    }
    return right;
  }

  test('English entities', async () => {
    const news = (lines: string[]) => file('%% document: news.txt', ...lines, '');
    const source = file(...ENGLISH.map(withoutMarkup));
    await workbench.openFile('english/news.txt', source);
    await start(['What do you want to mark?'], ['Which labels?']);
    expect(await review(ENGLISH, 2, keysForEntities)).toBeGreaterThan(2);
    await expectSaved('english/news.tags', news(checked(ENGLISH)));
    expect(workbench.onDisk('english/news.txt')).toBe(source);

    await workbench.press('ControlOrMeta+z');
    await see(21, expect.not.stringContaining('✓'));
    await see(20, `✓ ${ENGLISH[18]}`);
    await workbench.press('ControlOrMeta+Shift+z');
    await see(21, `✓ ${ENGLISH[19]}`);
    const steps = 100;
    await workbench.burst(...Array(steps).fill('ControlOrMeta+z'));
    await expectSaved('english/news.tags', news(ENGLISH.map(withoutMarkup)));
    await workbench.burst(...Array(steps).fill('ControlOrMeta+y'));
    await expectSaved('english/news.tags', news(checked(ENGLISH)));

    await workbench.openFile('english/news.txt');
    await start(['What do you want to mark?'], ['Which labels?', 'This project’s labels: PER ORG LOC']);
    expect(workbench.onDisk('english/news.tags')).toBe(news(checked(ENGLISH)));
  });

  test('Chinese words', async () => {
    const header = '%% task: segment\n%% document: city.txt';
    await workbench.openFile('chinese/city.txt', file(...CHINESE.map(withoutMarkup)));
    await start(['What do you want to mark?', 'segmentation']);
    expect(await review(CHINESE, 3, keysForWords)).toBeGreaterThan(2);
    await expectSaved('chinese/city.tags', file(header, ...checked(CHINESE), ''));

    await workbench.press('ControlOrMeta+z');
    await see(22, expect.not.stringContaining('✓'));
    await see(21, `✓ ${CHINESE[18]}`);
    await workbench.press('ControlOrMeta+Shift+z');
    await see(22, `✓ ${CHINESE[19]}`);
    await expectSaved('chinese/city.tags', file(header, ...checked(CHINESE), ''));
  });
});

describe('keys', () => {
  const RAW = file('Ada met Bob Ray in Oslo.', 'Eva left Acme Corp today.', 'It rained.');

  test('that outrun the server apply in order, each as one undo step', async () => {
    const name = await annotate(RAW);
    const first = ['1', 'ArrowRight', '0', 'ArrowRight', 'Shift+ArrowRight', '1', 'ArrowRight', 'ArrowRight', 'l'];
    const second = ['ArrowDown', '2', '1', 'ArrowRight', 'ArrowRight', '2', 'Alt+ArrowRight', 'Alt+ArrowRight'];
    await workbench.burst(...first, ...second, 'ControlOrMeta+z', 'ControlOrMeta+s');
    await eventually(() => workbench.onDisk(name)).toBe(
      file(
        '[Ada](PER) [met](O) [Bob Ray](PER) in [Oslo](LOC).',
        '[Eva](PER) left [Acme Corp](ORG) today.',
        'It rained.',
      ),
    );
  });

  test('move down a column by token, and across it by sentence', async () => {
    const name = await annotate('Ada\t_\nLin\t_\nran\t_\n\nOslo\t_\nwon\t_\n', 'work.conll');
    await workbench.burst('Shift+ArrowDown', '1', 'ArrowDown', '0', 'ArrowRight', 'l', 'ArrowDown', '2', 'Backspace');
    await expectSaved(name, 'Ada\tB-PER\nLin\tI-PER\nran\tO\n\nOslo\tB-LOC\nwon\t_\n');
  });

  test('open the picker and the cheat sheet, skip, and leave', async () => {
    await annotate(RAW);
    await workbench.press('ArrowRight', 'ArrowRight', '/');
    await workbench.answer('Pick a label', 'DOG');
    await see(1, 'Ada met [Bob](DOG) Ray in Oslo.');
    await workbench.press('Shift+Slash');
    await eventually(() => workbench.picker.innerText()).toMatch(/1\s*PER[^]*l\s*LOC[^]*Not an entity/);
    await workbench.press('Escape');
    await workbench.picker.waitFor({ state: 'hidden' });
    await workbench.press('Shift+Enter');
    await eventually(() => workbench.currentLine()).toBe(2);
    await workbench.press('Escape');
    await eventually(() => workbench.currentLine()).toBeUndefined();
    await workbench.mode.getByText('Annotate', { exact: true }).waitFor();
    await workbench.type('n');
    await see(2, 'Evan left Acme Corp today.');
    await see(1, 'Ada met [Bob](DOG) Ray in Oslo.');
  });

  test('count straight after the picker is closed', async () => {
    const words = 'a b c d e f'.split(' ');
    await annotate(file(words.join(' ')));
    for (const [k, word] of words.entries()) {
      await workbench.press('/');
      await workbench.picker.getByText(`Label “${word}”`).waitFor();
      await workbench.burst('Escape', '1', 'ArrowRight');
      await see(1, words.map((each, at) => (at <= k ? `[${each}](PER)` : each)).join(' '));
    }
  });

  test('go by span and by doubt, accept one suggestion, and flash what a fix changed', async () => {
    workbench.setSetting('marginalia.confidenceThreshold', 1);
    onTestFinished(() => workbench.setSetting('marginalia.confidenceThreshold', undefined));
    await annotate(file('Granite Bank hired Eva Novak in Lima.'), 'work.tags', LEARNED);
    await eventually(() => workbench.drawn(1)).toBe('‹ORG Granite Bank› hired ‹PER Eva Novak› in ‹LOC Lima›.');
    await workbench.burst('ControlOrMeta+ArrowRight', 'ControlOrMeta+ArrowRight', 'Space');
    await see(1, 'Granite Bank hired [Eva Novak](PER) in Lima.');
    const flash = workbench.editor.evaluate(
      (editor) =>
        new Promise((resolve) => {
          const color = getComputedStyle(editor).getPropertyValue('--vscode-editor-findMatchHighlightBackground');
          setInterval(() => {
            const boxes = [...editor.querySelectorAll('.view-overlays .cdr')];
            if (boxes.some((box) => getComputedStyle(box).backgroundColor === color)) resolve(true);
          }, 20);
          setTimeout(resolve, 5000, false);
        }),
    );
    await workbench.burst('ArrowLeft', 'ArrowLeft', 'ArrowLeft', '0');
    await see(1, '[Granite](O) Bank hired [Eva Novak](PER) in Lima.');
    expect(await flash).toBe(true);
    await workbench.burst(...Array(4).fill('ArrowRight'), 'Tab', 'Space');
    await see(1, '[Granite](O) Bank hired [Eva Novak](PER) in [Lima](LOC).');
  });

  test('label what the mouse selected, in whole tokens', async () => {
    await annotate(RAW);
    const row = (await workbench.editor.locator('.view-line > span', { hasText: 'Acme' }).boundingBox())!;
    const at = (column: number) => [row.x + (row.width * column) / 25, row.y + row.height / 2] as const;
    await workbench.page.mouse.move(...at(11));
    await workbench.page.mouse.down();
    await workbench.page.mouse.move(...at(16), { steps: 3 });
    await workbench.page.mouse.up();
    await workbench.page.locator('.statusbar').getByText('(9 selected)').waitFor();
    await workbench.press('2');
    await see(2, 'Eva left [Acme Corp](ORG) today.');
  });
});

describe('the text', () => {
  test('is safe from stray keys, cut and paste', async () => {
    const before = file('✓ [Ada](PER) met Bob.', 'It rained.');
    const name = await annotate(before);
    await workbench.press('ControlOrMeta+c');
    await workbench.type('xQ,.;[]-!é😀');
    await workbench.press('ControlOrMeta+v', 'ControlOrMeta+x', 'Shift+Insert', 'ControlOrMeta+Shift+k');
    await workbench.press('ArrowDown', '2');
    await expectSaved(name, file('✓ [Ada](PER) met Bob.', '[It](ORG) rained.'));
  });

  test('is safe from an input method, with which the keys still work', async () => {
    const before = ['%% task: segment', '✓ 南京市|长江|大桥', '我们回家'];
    const name = await annotate(file(...before));
    const browser = await workbench.page.context().newCDPSession(workbench.page);
    for (const pause of [0, 150]) {
      for (const typed of ['n', 'ni', 'ni h', 'ni hao']) {
        await browser.send('Input.imeSetComposition', {
          text: typed,
          selectionStart: typed.length,
          selectionEnd: typed.length,
        });
        await workbench.page.waitForTimeout(pause);
      }
      await browser.send('Input.insertText', { text: '你好' });
      await workbench.page.locator('.statusbar').getByText('keeps the text as it is').waitFor();
      await see(2, before[1]);
    }
    // The composed text is not there to be redone either.
    await workbench.press('ControlOrMeta+Shift+z', 'ArrowRight', 'Space');
    await expectSaved(name, file(before[0], '✓ 南|京市|长江|大桥', before[2]));
    await workbench.press('ControlOrMeta+z', 'ControlOrMeta+z');
    await expectSaved(name, file(...before));
    expect(await workbench.notifications.count()).toBe(0);
  });

  test('stays text in captions, pickers, views, the status bar and notifications', async () => {
    const trap = '[x](command:a)$(bug)';
    const style = 'Z\f;color:red;x:';
    const name = await annotate(`${trap}\t_\nq\t_\n`, 'work.conll', {
      'marginalia.json': JSON.stringify({ train: '*.conll', labels: [trap] }),
      [`${trap.replace(':', '')}.conll`]: `${trap}\tB-${trap}\nq\tB-${style}\n\n`.repeat(3),
    });
    const { page, picker } = workbench;
    const shows = (part: Locator, text = trap) => eventually(() => part.innerText()).toContain(text);
    await eventually(() => workbench.read(1, 2)).toEqual([`${trap} _ ‹B-${trap}›`, 'q _ ‹B-Z\ufffd;color:red;x:›']);
    await shows(page.locator('.statusbar'), `1 ${trap}`);
    for (const [key, text] of [
      ['/', `Label “${trap}”`],
      ['/', `\n${trap}`],
      ['=', `«${trap}»`],
      ['Shift+Slash', trap],
    ]) {
      await workbench.press(key);
      await picker.waitFor();
      await shows(picker, text);
      await workbench.press('Escape');
      await picker.waitFor({ state: 'hidden' });
    }
    await workbench.palette('View: Show Marginalia');
    await shows(workbench.listed('Labels').first());
    await shows(workbench.listed('Review Queue').first());
    await shows(workbench.listed('Files').first(), '[x](commanda)$(bug).conll');
    await workbench.palette('View: Show Explorer');

    await workbench.openFile(name.replace('work.conll', 'notes.txt'), 'Ada ran.');
    await workbench.palette('Marginalia: Start Annotating');
    await workbench.answer('What do you want to mark?');
    await workbench.answer('Which labels?', 'own');
    await workbench.answer('with spaces or commas', `?${trap}`);
    await told(/\[x\]\u200b?\(command:a\)\$\(bug\)" cannot be a label/);
    expect(await workbench.notifications.locator('.notification-list-item-message a').count()).toBe(0);
    await workbench.palette('Notifications: Clear All Notifications');
  });

  test('follows a change on disk', async () => {
    const name = await annotate(file('Ada ran.'));
    workbench.write(name, file('Bob ran.', 'Eva sang.'));
    await see(2, 'Eva sang.');
    await workbench.press('ArrowUp', 'ArrowUp', '1');
    await expectSaved(name, file('[Bob](PER) ran.', 'Eva sang.'));
  });
});

describe('commands', () => {
  test('label all occurrences that are ticked, as one undo step', async () => {
    const before = file(
      '[Oslo](LOC) is cold.',
      'We left Oslo.',
      'The Oslo Accords held.',
      'Oslo won.',
      '✓ Oslo slept.',
    );
    const name = await annotate(before);
    await workbench.press('=');
    await workbench.picker.locator('.monaco-list-row', { hasText: 'Accords' }).click();
    await workbench.screenshot('occurrences');
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await see(2, 'We left [Oslo](LOC).');
    await expectSaved(name, before.replace('left Oslo', 'left [Oslo](LOC)').replace('Oslo won', '[Oslo](LOC) won'));
    await workbench.press('ControlOrMeta+z');
    await expectSaved(name, before);
  });

  test('rename a label across the project, which the side bar follows', async () => {
    const name = await annotate(file('✓ [Ada](PER) ran.', 'Bob sang.'), 'work.tags', {
      'more.tags': file('✓ [Eva](PER) won.'),
    });
    await workbench.palette('View: Show Marginalia');
    const sideBar = () => workbench.page.locator('.part.sidebar').innerText();
    await eventually(sideBar).toMatch(/PER\s*key 1 · 2 spans[^]*more\.tags\s*1 of 1[^]*work\.tags\s*1 of 2/);
    await workbench.palette('Marginalia: Rename or Merge Label…');
    await workbench.answer('The label to rename');
    await workbench.answer('The new name', 'PERSON');
    await see(1, '✓ [Ada](PERSON) ran.');
    await eventually(() => workbench.onDisk(name.replace('work', 'more'))).toBe(file('✓ [Eva](PERSON) won.'));
    await eventually(sideBar).toMatch(/PERSON\s*key 1 · 2 spans/);

    await workbench.editor.click();
    await workbench.press('ControlOrMeta+z');
    await see(1, '✓ [Ada](PER) ran.');
    await eventually(sideBar).toMatch(/PER\s*key 1 · 2 spans/);
    // The other two files get tabs a moment later, and only then can be saved.
    await eventually(() => workbench.page.locator('.tab.dirty').count()).toBe(3);
  });

  test('ask before a rename merges two labels', async () => {
    await annotate(file('✓ [Ada](PER) left [Oslo](LOC).'));
    const merge = async (answer: string) => {
      await workbench.palette('Marginalia: Rename or Merge Label…');
      await workbench.answer('The label to rename', 'PER');
      await workbench.answer('The new name', 'LOC');
      await dialog().getByText('Merge PER into LOC?').waitFor();
      await workbench.screenshot('merge');
      await dialog().getByRole('button', { name: answer }).click();
    };
    await merge('Cancel');
    await see(1, '✓ [Ada](PER) left [Oslo](LOC).');
    await merge('Merge');
    await see(1, '✓ [Ada](LOC) left [Oslo](LOC).');
  });

  test('ask about a last column in a dialog, which cannot fade', async () => {
    await annotate(file('Bob NNP', 'ran VBD'), 'work.conll');
    await workbench.press('1');
    await dialog().getByText('Is the last column of work.conll').waitFor();
    await workbench.screenshot('last-column');
    await dialog().getByRole('button', { name: 'It is the label' }).click();
    await see(1, 'Bob PER');
  });

  test('pre-annotate a file or a folder, and clear the guesses', async () => {
    const raw = withoutMarkup(ENGLISH[0]);
    const name = await annotate(file(raw), 'work.tags', LEARNED);
    const guessed = ENGLISH[0].replaceAll(')', '?)');
    await workbench.palette('Marginalia: Pre-annotate File…');
    await workbench.answer('at least this likely', '0');
    await see(1, guessed);
    await workbench.palette('Marginalia: Clear Guesses');
    await see(1, raw);
    await workbench.palette('Marginalia: Pre-annotate Folder…');
    await workbench.picker.getByText('..', { exact: true }).waitFor();
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await workbench.answer('at least this likely', '0');
    await see(1, guessed);
    await workbench.press('Enter');
    await expectSaved(name, file(`✓ ${ENGLISH[0]}`));
  });

  test('save the model, and suggest in plain text without changing it', async () => {
    const name = await annotate(file('It rained.'), 'work.tags', LEARNED);
    await workbench.palette('Marginalia: Save Model…');
    await eventually(() => workbench.picker.locator('input[type="text"]').inputValue()).toMatch(/model\.crf$/);
    await workbench.picker.getByRole('button', { name: 'OK' }).click();
    await told(/Saved a model/);
    expect(existsSync(join(workbench.folder, name, '../model.crf'))).toBe(true);

    await workbench.openFile(name.replace('work.tags', 'letter.txt'), withoutMarkup(ENGLISH[0]));
    await workbench.palette('Marginalia: Toggle Suggestions in Plain Text');
    await eventually(() => workbench.drawn(1)).toBe('‹PER Ada Lin› works at ‹ORG Acme›.');
    await workbench.palette('Marginalia: Toggle Suggestions in Plain Text');
    await eventually(() => workbench.drawn(1)).toBe('Ada Lin works at Acme.');
  });

  test('start on a selection that was never saved, with a tag for every token', async () => {
    await workbench.palette('File: New Untitled Text File');
    await workbench.editor.waitFor();
    await workbench.page.keyboard.insertText('Skip this.\nBob drank');
    await workbench.press('Shift+Home');
    await start(
      ['What do you want to mark?', 'every token'],
      ['Which labels?', 'own'],
      ['with spaces or commas', 'N, V'],
      ['Choose a folder'],
    );
    await workbench.press('1', 'ArrowRight', '2');
    await expectSaved('untitled.tags', file('%% task: tags', '%% document: untitled', '[Bob](N) [drank](V)'));
    await workbench.page.locator('.tab', { hasText: 'Skip this' }).click();
    await workbench.palette('View: Revert and Close Editor');
  });

  test('open a copy of an example from the walkthrough', async () => {
    await workbench.palette('Welcome: Open Walkthrough...');
    await workbench.answer('Select a walkthrough', 'Marginalia');
    await workbench.page.getByText('Tag every token').click();
    await workbench.page
      .locator('.getting-started-step.expanded', { hasText: 'Starbucks' })
      .getByText('Open the Example')
      .click();
    await workbench.annotating();
    await eventually(() => workbench.read(1, 2)).toEqual([expect.stringMatching(/^Bob _ ‹[A-Z]+›$/), 'drank _ ‹VERB›']);
    await workbench.press('3');
    await see(1, 'Bob PROPN');
    await workbench.palette('View: Close Editors in Other Groups');
  });
});
