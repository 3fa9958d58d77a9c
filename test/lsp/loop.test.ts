import { rmSync } from 'node:fs';
import { CancellationTokenSource } from 'vscode-languageserver/node';
import { afterEach, describe, expect, it } from 'vitest';
import { NEEDS_CORPORA, columns, hasCorpora, readCorpus, visits } from '../support/files';
import { Client, at, cursor, lines, until } from '../support/lsp-client';

let client;
afterEach(() => client.stop());

async function openWith(...sentences) {
  client = await Client.start();
  const file = client.open('a.conll', columns(...visits(), ...sentences));
  await file.suggestions();
  return file;
}

describe('suggestions', () => {
  it('cover the unlabelled spans, from the first token to the last', async () => {
    const file = await openWith('Ada went to New York today .');
    const { version, suggestions } = await file.suggestions();
    expect(version).toBe(1);
    expect(await file.suggested()).toEqual(['Ada:PER', 'New York:LOC']);
    expect(suggestions[1].range).toEqual({ start: at(file.lineOf('New')), end: at(file.lineOf('York'), 4) });
    expect(suggestions[1].confidence).toBeGreaterThan(0.8);
    expect(await file.suggested(cursor(file.lineOf('York'), 1))).toEqual(['New York:LOC']);
  });

  it('are offered as inlay hints too', async () => {
    const file = await openWith('Ada went to New York today .');
    const hints = await file.request('textDocument/inlayHint', { range: lines(0, 999) });
    expect(hints.map(({ label, position }) => [label, file.line(position.line)])).toEqual([
      ['B-PER', 'Ada _'],
      ['B-LOC', 'New _'],
      ['I-LOC', 'York _'],
    ]);
  });

  it('are re-decoded around a typed label', async () => {
    const file = await openWith('Ada went to New York today .');
    file.setLine(file.lineOf('New'), 'New O');
    expect(await file.suggested()).not.toContain('New York:LOC');
  });

  it('follow a fix in later sentences, with a label that is new, and lose it when it is undone', async () => {
    const file = await openWith('Bob/B-PER joined/O Acme ./O', 'Ada joined Acme .');
    const line = file.lineOf('joined') - 4;
    expect(file.line(line)).toBe('Acme _');
    file.setLine(line, 'Acme B-ORG');
    expect(await file.suggested()).toEqual(['Ada:PER', 'Acme:ORG']);
    file.setLine(line, 'Acme _');
    expect((await file.suggested()).join()).not.toContain('ORG');
    expect(
      (await file.request('marginalia/choices', { range: cursor(line) })).choices.map((choice) => choice.label).sort(),
    ).toEqual(['LOC', 'O', 'PER']);
  });

  it('start with the first label, and the status says why there are none before', async () => {
    client = await Client.start();
    const file = client.open('a.conll', 'Ada\nsang\n\nAda\nsang\n');
    expect(await file.suggested()).toEqual([]);
    await until(() => file.status?.state === 'empty');
    expect(file.status.detail).toContain('nothing is labelled yet');
    await file.label(cursor(0), 'PER');
    expect(file.text).toBe('Ada\tB-PER\nsang\n\nAda\nsang\n');
    expect(await file.suggested()).toEqual(['Ada:PER']);
  });

  it('treat written guesses as unknown', async () => {
    const file = await openWith(...Array(30).fill('Ada/?B-ORG went to Paris/?O today .'));
    expect(await file.suggested(lines(file.lineOf('Ada'), 9999))).toEqual(['Ada:PER', 'Paris:LOC']);
    await file.accept(cursor(file.lineOf('Ada')), 'sentence');
    expect(file.text.endsWith(columns('Ada/B-ORG went/O to/O Paris/O today/O ./O'))).toBe(true);
  });
});

describe('hover', () => {
  it('shows marginals, evidence and links that apply a label', async () => {
    const file = await openWith('Ada went to New York today .');
    const text = await file.hover(file.lineOf('York'));
    expect(text).toMatch(/suggests \*\*LOC\*\* for “New York”, with [\d.>]+% confidence/);
    expect(text).toMatch(/█+░*` \| &ensp;[\d.>]+%/);
    expect(text).toMatch(/\*\*For\*\* LOC: .*word.*\*\+0\.\d\d\*/);
    const [, command, query] = /\[LOC\]\(command:([\w.]+)\?([^)]+)\)/.exec(text);
    await client.execute({ command, arguments: JSON.parse(decodeURIComponent(query)) });
    expect(file.text).toContain('to _\nNew B-LOC\nYork I-LOC\ntoday _');
  });

  it('claims no second opinion on a label that the model has learned', async () => {
    const file = await openWith('Ada/B-PER went/O to/O Paris/B-PER today/O ./O');
    expect(await file.hover(file.lineOf('Paris'))).toMatch(
      /Labelled \*\*PER\*\*[^]*has been trained on this label, and now says/,
    );
  });
});

describe('diagnostics', () => {
  it('mark doubts below the threshold, O included, each with quick fixes', async () => {
    const file = await openWith('Quux zork blarg');
    await client.configure({ confidenceThreshold: 0.9999 });
    await until(() => file.diagnostics.some(({ message }) => message.includes('as O')));
    const actions = await file.actions(file.diagnostics[0].range);
    expect(actions.filter(({ title }) => /^(Accept|Label) “/.test(title)).length).toBeGreaterThan(1);
    await client.configure({ confidenceThreshold: 0 });
    await until(() => file.diagnostics.length === 0);
  });

  it('stay few in a long file, and cover the range in view', async () => {
    const file = await openWith(...Array.from({ length: 2000 }, (_, k) => `W${k} x${k} y${k} z${k}`));
    await client.configure({ confidenceThreshold: 1 });
    await file.suggestions(lines(7000, 7040));
    await until(() => file.diagnostics.some(({ range }) => Math.abs(range.start.line - 7020) < 20));
    expect(file.diagnostics.length).toBeLessThanOrEqual(150);
  });

  it('name ragged rows and invalid sequences, and training goes on', async () => {
    const file = await openWith('to/O Rome/I-LOC', 'a/b/c/O', 'Ada went to Rome today .');
    await until(() => file.diagnostics.length >= 2);
    const messages = file.diagnostics.map(({ message }) => message).join('\n');
    expect(messages).toContain('I-LOC cannot open a span in IOB2');
    expect(messages).toContain('Expected 2 columns, or 1 without the label, but found 4');
    expect(await file.suggested()).toEqual(['Ada:PER', 'Rome:LOC']);
  });
});

describe('commands', () => {
  it('accept a span, a selection and a sentence, each in one edit', async () => {
    const file = await openWith('Ada went to New York today .');
    const tail = () => file.text.split('\n\n').at(-1);
    await file.accept(cursor(file.lineOf('York')), 'span');
    expect(tail()).toBe(columns('Ada went to New/B-LOC York/I-LOC today .'));
    await file.accept(lines(file.lineOf('Ada'), file.lineOf('went')), 'selection');
    expect(tail()).toBe(columns('Ada/B-PER went/O to New/B-LOC York/I-LOC today .'));
    await file.accept(cursor(file.lineOf('to')), 'sentence');
    expect(tail()).toBe(columns('Ada/B-PER went/O to/O New/B-LOC York/I-LOC today/O ./O'));
    expect(client.edits).toHaveLength(3);
  });

  it('accept what was shown, not what the model says now', async () => {
    const file = await openWith('Ada went to Paris');
    const line = file.lineOf('Ada');
    const shown = {
      version: 1,
      range: lines(line, line + 3),
      suggestions: [{ range: { start: at(line + 1), end: at(line + 1, 4) }, label: 'LOC' }],
    };
    await file.accept(cursor(line), 'sentence', { shown });
    expect(file.text.endsWith(columns('Ada/O went/B-LOC to/O Paris/O'))).toBe(true);
  });

  it('follow their token when the document moves on, even while the edit is on its way', async () => {
    const file = await openWith('Ada went to Paris today .');
    const [{ command }] = await file.actions(cursor(file.lineOf('Paris')));
    file.change({ range: cursor(0), text: 'Hello O\n\n' });
    client.beforeEdit = () => {
      client.beforeEdit = () => {};
      file.change({ range: cursor(file.lineOf('Paris')), text: 'old _\n' });
    };
    expect(await client.execute(command)).toBe(true);
    expect(file.text).toContain('to _\nold _\nParis B-LOC\ntoday _');
  });

  it('refuse when their token is gone', async () => {
    const file = await openWith('Ada went to Paris Paris today .');
    const line = file.lineOf('Paris') - 1;
    const [{ command }] = await file.actions(cursor(line));
    file.change({ range: { start: at(line), end: at(line + 1) }, text: '' });
    const before = file.text;
    expect(await client.execute(command)).toBe(false);
    expect(file.text).toBe(before);
    expect(client.messages[0]).toContain('text changed');
  });

  it('complete a whole span in a label cell', async () => {
    const file = await openWith('Ada went to New York today .');
    const items = await file.request('textDocument/completion', { position: at(file.lineOf('New'), 4) });
    expect(items.map((item) => item.label).sort()).toEqual(['B-LOC', 'B-PER', 'I-LOC', 'I-PER', 'O']);
    file.applyEdits([items[0].textEdit, ...items[0].additionalTextEdits]);
    expect(file.text).toContain('to _\nNew B-LOC\nYork I-LOC\ntoday _');
  });

  it('ask once before overwriting a column that may be a feature', async () => {
    client = await Client.start();
    const [first, second] = ['a.conll', 'b.conll'].map((name) => client.open(name, 'Bob NNP\nran VBD\n'));
    const questions = [];
    client.answer = (question) => question.actions[questions.push(question) - 1];
    await first.label(cursor(0), 'NN');
    await first.label(cursor(1), 'VB');
    expect(first.text).toBe('Bob NN\nran VB\n');
    await second.label(cursor(0), 'PER');
    await second.label(cursor(0), 'PER');
    expect(second.text).toBe('Bob NNP B-PER\nran VBD _\n');
    expect(questions).toHaveLength(2);
  });

  it('edit only UPOS and the guess in CoNLL-U', async () => {
    client = await Client.start();
    const row = (upos, misc) => `# text = Go\n1\tGo\tgo\t${upos}\tVB\t_\t0\troot\t_\t${misc}\n\n`;
    const file = client.open('a.conllu', row('_', 'Guess=VERB|SpaceAfter=No'));
    await file.accept(cursor(1), 'span');
    expect(file.text).toBe(row('VERB', 'SpaceAfter=No'));
  });
});

describe('projects', () => {
  const projectFile = JSON.stringify({ train: 'data/*.conll', unlabelled: 'todo.conll', test: 'data/test.conll' });
  const acme = columns(...Array(20).fill('Ada/B-PER joined/O Acme/B-ORG'));

  it('learn from training files as they change on disk, and never from test files', async () => {
    client = await Client.start({
      'marginalia.json': projectFile,
      'data/a.conll': columns(...visits()),
      'data/test.conll': acme,
    });
    const file = client.open('todo.conll', 'Ada\njoined\nAcme\n');
    const hasOrg = async () => (await file.suggested()).includes('Acme:ORG');
    expect(await file.suggested()).toContain('Ada:PER');
    expect(await hasOrg()).toBe(false);
    client.disk.write('data/b.conll', acme);
    await client.touch('data/b.conll');
    await until(hasOrg);
    rmSync(client.disk.path('data'), { recursive: true });
    await client.touch('data');
    await until(async () => (await file.suggested()).length === 0);
  });

  it('stay apart, and a file with no project file stands alone', async () => {
    client = await Client.start({
      'one/marginalia.json': projectFile,
      'one/data/a.conll': acme,
      'two/marginalia.json': projectFile,
      'two/data/a.conll': columns('Ada/PROPN joined/VERB Acme/PROPN'),
      'three/train.conll': acme,
    });
    const [one, two, three] = ['one', 'two', 'three'].map((name) => client.open(`${name}/todo.conll`, 'Ada\njoined\n'));
    expect(await one.suggested()).toEqual(['Ada:PER']);
    expect(await two.suggested()).toEqual(['Ada:PROPN', 'joined:VERB']);
    expect(await three.suggested()).toEqual([]);
    await two.label(cursor(1), 'VERB');
    expect(two.text).toBe('Ada\njoined\tVERB\n');
  });

  it('report a broken project file, keep the last good one, and pick up a new one', async () => {
    client = await Client.start({ 'data/a.conll': acme });
    const file = client.open('todo.conll', 'Acme\n');
    expect(await file.suggested()).toEqual([]);
    client.disk.write('marginalia.json', projectFile);
    await client.touch('marginalia.json');
    await until(async () => (await file.suggested()).length === 1);
    client.disk.write('marginalia.json', '{\n  "trian": []\n}');
    await client.touch('marginalia.json');
    const problem = await until(() =>
      client.diagnostics.get(client.uri('marginalia.json'))?.find((d) => d.severity === 1),
    );
    expect([problem.range.start.line, problem.message]).toEqual([1, expect.stringContaining('trian')]);
    expect(await file.suggested()).toHaveLength(1);
  });

  it('use their template, and say what is wrong with it', async () => {
    client = await Client.start({
      'marginalia.json': '{"train": "*.conll", "template": "f.tpl"}',
      'f.tpl': 'U7:%x[0,0]\nB\n',
    });
    const file = client.open('a.conll', `${acme}\nAcme _\n`);
    await file.suggestions();
    expect(await file.hover(file.lineOf('Acme'))).toContain('U7:Acme');
    client.disk.write('f.tpl', 'U7:%x[0,5]\n');
    await client.touch('f.tpl');
    await until(() => file.status.state === 'error');
    expect(file.status.detail).toContain('column 5');
    const template = client.open('f.tpl', 'U7:%x[0,0]\nU8:%x[0,5]\nU9:%x[0\n', 'crf-template');
    await until(() => template.diagnostics.length === 2);
    template.setLine(2, 'B');
    await until(() => template.diagnostics.length === 1);
    expect(template.diagnostics[0]).toMatchObject({
      range: { start: { line: 1 } },
      message: expect.stringContaining('Column 5'),
    });
  });
});

describe.skipIf(!hasCorpora)(`retraining a real corpus${NEEDS_CORPORA}`, () => {
  it('reports progress, can be cancelled, and replays edits made meanwhile', async () => {
    client = await Client.start();
    const file = client.open('a.conll', `${readCorpus('wnut17/wnut17train.conll')}\nZorp\t_\n\nZorp\t_\n`);
    const end = lines(file.lineOf('Zorp'), file.lineOf('Zorp'));
    const { modelRevision } = await file.suggestions(end);
    const refit = (fromScratch, ...rest) =>
      client.execute({ command: 'marginalia.refit', arguments: [{ uri: file.uri, fromScratch }] }, ...rest);

    const source = new CancellationTokenSource();
    const cancelled = refit(true, source.token);
    await until(() => client.progress.length > 0);
    source.cancel();
    expect(await cancelled).toBe(false);
    expect((await file.suggestions(end)).modelRevision).toBe(modelRevision);

    client.progress.length = 0;
    const warm = refit(false);
    await until(() => client.progress.length > 0);
    file.setLine(end.start.line - 2, 'Zorp\tB-planet');
    expect(await warm).toBe(true);
    expect(client.progress.some(({ value }) => value.percentage > 50)).toBe(true);
    expect(await file.suggested(end)).toEqual(['Zorp:planet']);
  });
});
