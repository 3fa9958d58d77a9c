// The whole loop, by keys and mouse, from the packaged extension. The tests share one editor.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest';
import { ROOT } from '../../scripts/editor/programs';
import { eventually } from './expecting';
import { EXAMPLE, THEMES, Workbench } from './workbench';

const CORPORA = join(ROOT, '../shared/corpora');
const NO_CORPORA = 'the public corpora in ../shared are absent';

let workbench: Workbench;

const see = (line: number, ...lines: unknown[]) =>
  eventually(() => workbench.read(line, line + lines.length - 1)).toEqual(lines);
const doubts = async () => (await workbench.rows()).filter((row) => row.squiggle).map((row) => row.line);
const captions = async () => (await workbench.rows()).flatMap((row) => row.captions);

async function pick(line: number, typed: string) {
  await workbench.goTo(line);
  await workbench.press('Alt+l');
  await workbench.picker.getByPlaceholder('Pick a label').waitFor();
  await workbench.type(typed);
  await workbench.press('Enter');
}

beforeAll(async () => {
  workbench = await Workbench.open(EXAMPLE, 'news.conll');
  // High enough that a name which the model has never seen is a doubt, whatever the features.
  workbench.setSetting('marginalia.confidenceThreshold', 0.95);
});
afterAll(() => workbench?.close());
afterEach(async ({ task }) => {
  if (task.result?.state === 'fail') await workbench.screenshot(`failed-${task.name.replace(/\W+/g, '-')}`);
  await workbench.press('Escape');
});

describe('the example', () => {
  beforeEach(() => see(8, 'Ravi _ ‹B-PER›', 'Okafor _ ‹I-PER›'));
  afterEach(async () => {
    await workbench.palette('File: Revert File');
  });

  test('shows each suggestion once, the doubts, and the state', async () => {
    await see(1, 'Mei B-PER', 'Tanaka I-PER', 'joined O');
    await see(10, 'flew _', 'to _', 'Lagos _ ‹B-LOC›');
    await eventually(doubts).toContain(15);
    expect(await doubts()).not.toContain(1);
    await eventually(() => workbench.status.innerText()).toMatch(/Marginalia: \d+ sentences/);
  });

  test('shows marginals in a hover, whose link fixes a label and teaches later sentences', async () => {
    await see(29, expect.stringContaining('Tamarind'));
    const label = (await workbench.read(29))[0].includes('ORG') ? 'PER' : 'ORG';
    const hover = await workbench.hover(15);
    await eventually(() => hover.innerText()).toMatch(/PER[^]*\d%/);
    await workbench.screenshot('hover');
    await hover.locator('a[data-href^="command:marginalia"]', { hasText: label }).first().click();
    await see(15, `Tamarind B-${label}`);
    await see(29, `Tamarind _ ‹B-${label}›`);
  });

  test('offers the alternatives to a doubt as quick fixes', async () => {
    await eventually(doubts).toContain(15);
    await workbench.goTo(15, 2);
    await workbench.press('ControlOrMeta+.');
    const fix = workbench.page.locator('.action-widget .monaco-list-row', { hasText: 'ORG' });
    await fix.waitFor();
    await workbench.screenshot('quick-fix');
    // The menu ignores the mouse until it has moved.
    await fix.hover({ force: true });
    await fix.click();
    await see(15, 'Tamarind B-ORG');
  });

  test('picks a label for the span under the cursor, and clears it', async () => {
    await workbench.goTo(9);
    await workbench.press('Alt+l');
    await eventually(() => workbench.picker.innerText()).toMatch(/Ravi Okafor[^]*PER\s*\d+%/);
    await workbench.screenshot('picker');
    await workbench.press('Enter');
    await see(8, 'Ravi B-PER', 'Okafor I-PER');
    await workbench.press('Alt+Backspace');
    await see(8, 'Ravi _ ‹B-PER›', 'Okafor _ ‹I-PER›');
  });

  test('adds a new label from the picker, and prefers a known one', async () => {
    await pick(15, 'BRAND');
    await see(15, 'Tamarind B-BRAND');
    await pick(15, 'or');
    await see(15, 'Tamarind B-ORG');
    await pick(15, 'O');
    await see(15, 'Tamarind O');
    await pick(15, '_');
    await see(15, expect.stringMatching(/^Tamarind _/));
  });

  test('reads a typed label, and decodes its neighbour again', async () => {
    await see(21, 'Granite _ ‹B-ORG›', 'Bank _ ‹I-ORG›');
    await workbench.goTo(21);
    await workbench.press('End', 'Backspace');
    await workbench.type('O');
    await see(21, 'Granite O', expect.stringMatching(/^Bank _( ‹B-\w+›)?$/));
  });

  test('completes a label', async () => {
    await workbench.goTo(17);
    await workbench.press('End', 'Backspace');
    await workbench.type('B-L');
    await workbench.page.locator('.suggest-widget.visible .monaco-list-row.focused', { hasText: 'B-LOC' }).waitFor();
    await workbench.screenshot('completion');
    await workbench.press('Tab');
    await see(17, 'Hana B-LOC', expect.not.stringContaining('I-PER'));
  });

  test('accepts a sentence as one undo step that changes only its label cells', async () => {
    const before = readFileSync(join(EXAMPLE, 'news.conll'), 'utf8');
    await workbench.goTo(10);
    await workbench.press('ControlOrMeta+Enter');
    await see(12, 'Lagos B-LOC');
    expect(await workbench.save('news.conll')).toBe(
      before.replace(/Ravi[^]*?\n\n/, 'Ravi\tB-PER\nOkafor\tI-PER\nflew\tO\nto\tO\nLagos\tB-LOC\n.\tO\n\n'),
    );
    await workbench.press('ControlOrMeta+z');
    await see(12, 'Lagos _ ‹B-LOC›');
    expect(await workbench.save('news.conll')).toBe(before);
  });

  test('accepts spans by keys pressed faster than the server answers', async () => {
    await workbench.goTo(8);
    await workbench.press('Alt+Enter', ...Array(4).fill('ArrowDown'), 'Alt+Enter');
    await see(8, 'Ravi B-PER', 'Okafor I-PER', 'flew _', 'to _', 'Lagos B-LOC');
  });

  test('retrains from the palette', async () => {
    await workbench.palette('Marginalia: Retrain');
    await workbench.page.locator('.statusbar').getByText('Retraining finished.').waitFor();
    await see(12, 'Lagos _ ‹B-LOC›');
  });

  test('draws labels, guesses and suggestions apart, and readably, in every theme', async () => {
    await workbench.goTo(12);
    await workbench.press('End', 'Backspace');
    await workbench.type('?B-LOC');
    await workbench.goTo(14);
    await see(12, 'Lagos ?B-LOC');
    for (const theme of Object.keys(THEMES) as (keyof typeof THEMES)[]) {
      await workbench.setTheme(theme);
      const looks = () => Promise.all(['Mei', 'Lagos', 'Ravi'].map((token) => workbench.look(token)));
      await eventually(async () => (await looks()).map(({ font }) => font)).toEqual([
        'normal 700',
        'italic 400',
        'normal 400',
      ]);
      await eventually(async () => Math.min(...(await looks()).map(({ contrast }) => contrast))).toBeGreaterThan(5);
      await workbench.screenshot(theme);
    }
    await workbench.setTheme('light');
  });

  test('paints what scrolls into view', async () => {
    await workbench.press('ControlOrMeta+End');
    await eventually(() => workbench.read(1, Infinity)).toContain('Nairobi _ ‹B-LOC›');
    await workbench.press('ControlOrMeta+Home');
  });

  test('picks up a training file that appears on disk', async () => {
    writeFileSync(join(workbench.folder, 'more.conll'), 'Tamarind\tB-ORG\nsaid\tO\nso\tO\n\n'.repeat(5));
    await see(29, 'Tamarind _ ‹B-ORG›');
  });
});

describe('a file that is a project of its own', () => {
  test('says why there are no suggestions, and treats a label as text', async () => {
    await workbench.openFile('new.iob', '北京\t_\n很\t_\n\n北京\t_\n很\t_\n');
    await eventually(() => workbench.status.innerText()).toMatch(/no labels/i);
    await pick(1, "$(bug)'地");
    await see(4, "北京 _ ‹B-$(bug)'地›");
  });

  test('suggests chunks in CoNLL-2000, and can cancel a retrain', async ({ skip }) => {
    skip(!existsSync(CORPORA), NO_CORPORA);
    const lines = readFileSync(join(CORPORA, 'conll2000/train.txt'), 'utf8').split('\n');
    const half = lines.indexOf('', lines.length >> 1) + 1;
    const blanked = lines.map((line, i) => (i < half ? line : line.replace(/\S+$/, '_')));
    await workbench.openFile('chunks.iob', blanked.join('\n'));
    await workbench.goTo(half + 20);
    const agreeing = async () =>
      (await workbench.rows()).filter(({ line, captions }) => captions[0] === lines[line - 1].split(' ')[2]).length;
    await eventually(agreeing).toBeGreaterThan(20);
    await workbench.screenshot('conll2000');

    await workbench.palette('Marginalia: Retrain from Scratch');
    // A click would wait for the notification to stop sliding, by which time the training may be over.
    await workbench.notifications.getByRole('button', { name: 'Cancel' }).dispatchEvent('click');
    await workbench.page.locator('.statusbar').getByText('Retraining cancelled.').waitFor();
    await eventually(agreeing).toBeGreaterThan(20);
  });

  test('fills in parts of speech in CoNLL-U', async ({ skip }) => {
    skip(!existsSync(CORPORA), NO_CORPORA);
    const gold = readFileSync(join(CORPORA, 'ud-english-ewt/en_ewt-ud-dev.conllu'), 'utf8');
    const lines = gold.split('\n');
    const first = lines.findIndex((line) => line.startsWith('1\t'));
    const blanked = lines.map((line, i) => (i < 100 ? line.replace(/^(\d+\t[^\t]+\t[^\t]+\t)\w+/, '$1_') : line));
    await workbench.openFile('treebank.conllu', blanked.join('\n'));
    await eventually(captions).toEqual(expect.arrayContaining(['ADP', 'DET', 'NOUN']));
    await workbench.screenshot('conllu');
    await workbench.goTo(first + 2);
    await workbench.press('Alt+Enter');
    await see(first + 2, expect.stringMatching(/^2 the the DET /));
    expect(await workbench.save('treebank.conllu')).toBe(blanked.with(first + 1, lines[first + 1]).join('\n'));
  });

  test('points to the command line for a file that VS Code keeps from extensions', async () => {
    await workbench.openFile('huge.iob', `${'word'.repeat(50)}\tO\n`.repeat(270_000));
    await eventually(() => workbench.notifications.allInnerTexts()).toContainEqual(
      expect.stringMatching(/over 50 MB.*marginalia tag/),
    );
  });
});
