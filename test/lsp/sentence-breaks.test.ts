import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { digestOf } from '../../server/src/corpus/running/source-tokens';
import { succeed } from '../support/cli';
import { columns } from '../support/files';
import { Client, cursor } from '../support/lsp-client';

let client;
let count = 0;
beforeAll(async () => (client = await Client.start()));
afterAll(() => client.stop());

/** ‸ is the cursor. It gives the file after the command, or why that was refused. */
async function run(command, extension, marked) {
  const above = marked.slice(0, marked.indexOf('‸')).split('\n');
  const text = marked.replace('‸', '');
  const file = client.open(`${count++}.${extension}`, text);
  const edits = client.edits.length;
  const isDone = await file.run(`marginalia.apply${command}`, cursor(above.length - 1, above.at(-1).length));
  await file.suggestions();
  await file.close();
  expect(client.edits.length - edits).toBe(isDone ? 1 : 0);
  return isDone ? file.text : JSON.stringify(client.messages.at(-1));
}

function convert(text, from, to) {
  const [source, target] = [client.disk.write(`${count++}.in`, text), `${count++}.out`];
  succeed(['convert', source, '--from', from, '--to', to, '-o', client.disk.path(target)]);
  return client.disk.read(target);
}

describe('.tags', () => {
  it.each([
    ['‸At Charing\n[Cross](LOC?) now.\n', 'At Charing\\n‸[Cross](LOC?) now.\n'],
    ['‸✓ [Lee](PER) et al. \\\n✓ agree. \\\nNext.', '✓ [Lee](PER) et al. ‸agree. \\\nNext.'],
    ['%% newline: crlf\n‸One\n\n  two\n', '%% newline: crlf\nOne\\r\\n\\r\\n  ‸two\n'],
    ['\ufeff‸a \\\n\\%% b\n', '\ufeffa ‸%% b\n'],
  ])('joins %j and splits it again', async (apart, joined) => {
    expect(await run('Join', 'tags', apart)).toBe(joined.replace('‸', ''));
    expect(await run('Split', 'tags', joined)).toBe(apart.replace('‸', ''));
  });

  it.each([
    ['Join', '‸✓ [Bob](PER) went home\nwith Ada\n', '[Bob](PER) [went home](O)\\nwith Ada\n'],
    ['Join', '‸a\n[ ](GAP)\nb\n', 'a\\n[ ](GAP)\\nb\n'],
    ['Join', '‸with Ada \\\n✓ went home\n', 'with Ada [went home](O)\n'],
    ['Join', '%% task: segment\n‸✓ 南京|市\\\n长江\n', '%% task: segment\n南+京|市|长江\n'],
    ['Join', '‸a\n%% note\n%% newline: crlf\nb\n', '%% note\n%% newline: crlf\na\\nb\n'],
    ['Split', '[went home.‸ She](O) left\n', '[went home. ](O)\\\n[She](O) left\n'],
    ['Split', '✓ [Ada](PER?) came. Bo‸b left.\n', '[Ada](PER?) came. \\\nBob left.\n'],
    ['Split', '%% task: segment\n✓ 南京|‸长江\n', '%% task: segment\n✓ 南京\\\n✓ 长江\n'],
  ])('%s keeps what is known in %j', async (command, before, after) => {
    expect(await run(command, 'tags', before)).toBe(after);
  });

  it.each([
    ['Split', '[Charing ‸Cross](LOC)\n', 'would cut'],
    ['Split', '%% task: segment\n南+‸京市\n', 'would cut'],
    ['Split', '✓ ‸Ada left\n', 'Put the cursor'],
    ['Join', '%% document: 1\n‸a\n%% document: 2\nb\n', 'another document'],
    ['Join', '‸a\n\n', 'last sentence'],
    ['Join', '‸a\n[b\n', 'needs fixing'],
  ])('%s refuses %j', async (command, text, why) => expect(await run(command, 'tags', text)).toContain(why));

  it('exports the same text and offsets', async () => {
    const record = { text: 'Ada left\r\n\r\nOslo. Bob [sic] came.', spans: [{ start: 18, end: 21, label: 'PER' }] };
    const tags = convert(`${JSON.stringify(record)}\n`, 'jsonl', 'tags');
    const joined = await run('Join', 'tags', tags.replace(/Ada left$/m, '‸$&'));
    const split = await run('Split', 'tags', joined.replace(' came', '‸$&'));
    expect(JSON.parse(convert(split, 'tags', 'jsonl'))).toMatchObject(record);
  });

  it('takes tokens from the line above, where version 0.1.0 put them', async () => {
    const data = (text, tokens) => JSON.stringify({ digest: digestOf(text), tokens });
    expect(await run('Split', 'tags', `%% sentence: ${data('a-b c', [0, 3, 4, 5])}\na-b ‸c\n`)).toBe(
      `a-b \\\n%% tokens: ${data('a-b', [0, 3])}\nc\n%% tokens: ${data('c', [0, 1])}\n`,
    );
  });

  it('keeps imported tokens and columns', async () => {
    const rows = 'New-York NNP B-LOC\nwon VBD O\n\nAda NNP B-PER\nleft VBD O\n\n';
    const joined = await run('Join', 'tags', convert(rows, 'conll', 'tags').replace('✓', '‸✓'));
    expect(convert(joined, 'tags', 'conll').trim()).toBe(rows.replace('\n\n', '\n').trim());
    const split = await run('Split', 'tags', joined.replace('[Ada]', '‸[Ada]'));
    expect(convert(split, 'tags', 'conll').trim()).toBe(rows.trim());
  });
});

describe('columns', () => {
  it('joins and splits, with known and unknown labels', async () => {
    const [apart, joined] = [columns('Ada/B-PER left/O', 'Bob came/O'), columns('Ada/B-PER left/O Bob came/O')];
    expect(await run('Join', 'conll', `‸${apart}`)).toBe(joined);
    expect(await run('Split', 'conll', joined.replace('Bob', 'Bob‸'))).toBe(apart);
  });

  it('keeps two spans apart in IOB1', async () => {
    const others = ['Ada/I-PER Bob/B-PER left/O', 'Eva/I-PER saw/O Oslo/I-LOC', 'Mei/I-PER saw/O Lima/I-LOC'];
    expect(await run('Join', 'conll', `‸${columns('to/O Oslo/I-LOC', 'Lima/I-LOC won/O', ...others)}`)).toBe(
      columns('to/O Oslo/I-LOC Lima/B-LOC won/O', ...others),
    );
  });

  it('refuses to cut a span or to cross a document', async () => {
    expect(await run('Split', 'conll', columns('in/O New/B-LOC ‸York/I-LOC'))).toContain('would cut');
    expect(await run('Join', 'conll', columns('‸Ada/B-PER', '-DOCSTART-/O', 'left/O'))).toContain('another document');
  });
});

describe('CoNLL-U', () => {
  const row = (id, form, tag = '_', head = '_') => `${id}\t${form}\t_\t${tag}\t_\t_\t${head}\t_\t_\t_\n`;
  const second = (n) => row(`${n}-${n + 1}`, "don't") + row(n, 'do', 'AUX') + row(n + 1, "n't", 'PART');
  const apart = `# sent_id = a\n# text = Go\n${row(1, 'Go', 'VERB')}\n# sent_id = a-2\n# text = don't\n${second(1)}\n`;
  const joined = `# sent_id = a\n# text = Go don't\n${row(1, 'Go', 'VERB')}${second(2)}\n`;

  it('renumbers the rows, and keeps the text and ids right', async () => {
    expect(await run('Join', 'conllu', apart.replace('1\tGo', '‸$&'))).toBe(joined);
    expect(await run('Split', 'conllu', joined.replace('2\tdo\t', '‸$&'))).toBe(apart);
  });

  it('refuses to cut a multiword token or a tree, or to cross a document', async () => {
    expect(await run('Split', 'conllu', joined.replace("3\tn't", '‸$&'))).toContain('would cut');
    expect(await run('Join', 'conllu', `‸${row(1, 'Go')}\n# newdoc id = b\n${row(1, 'On')}`)).toContain(
      'another document',
    );
    const tree = `${row(1, 'Go', 'VERB', 0)}‸${row(2, 'on', 'ADP', 1)}`;
    expect(await run('Split', 'conllu', tree)).toContain('dependency tree');
  });
});
