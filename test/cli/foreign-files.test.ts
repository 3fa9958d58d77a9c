import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';

const cwd = mkdtempSync(join(tmpdir(), 'foreign-'));
afterAll(() => rmSync(cwd, { recursive: true }));

const write = (name, content) => writeFileSync(join(cwd, name), content);
const run = (command, input = undefined) => succeed(command.split(' '), { cwd, input });
function convert(name, content, ...flags) {
  write(name, content);
  const { stdout, stderr } = marginalia(['convert', name, '--to', 'jsonl', ...flags], { cwd });
  const { text, spans = [] } = JSON.parse(stdout || '{}');
  return {
    text,
    spans: spans.map(({ start, end, label }) => `${[...text].slice(start, end).join('')}=${label}`),
    stderr,
  };
}

describe('encodings', () => {
  const row = (hex) => Buffer.concat([Buffer.from(hex, 'hex'), Buffer.from('\tB-X\n')]);

  it.each([
    ['windows-1252', '92809c', '’€œ'],
    ['euc-kr', '8c63', '똠'],
    ['big5', 'f9d68840', '碁㇀'],
  ])('decodes %s', (encoding, hex, text) =>
    expect(convert('a.conll', row(hex), '--encoding', encoding).text).toBe(text),
  );

  it('names the line of invalid bytes', () => {
    const { stderr } = convert('a.conll', Buffer.concat([row('41'), row('8c')]), '--encoding', 'euc-kr');
    expect(stderr).toContain('a.conll:2: this is not valid EUC-KR');
  });

  it.each(['\ufeff', ''])('says that a file is UTF-16', (mark) => {
    const bytes = Buffer.from(`${mark}Ada\tB-X\n`, 'utf16le');
    expect(convert('a.conll', bytes).stderr).toContain('this is UTF-16LE text');
    expect(convert('a.conll', bytes.swap16()).stderr).toContain('this is UTF-16BE text');
    expect(convert('a.conll', bytes, '--encoding', 'utf-16be').text).toBe('Ada');
  });

  it('refuses doubled line ends', () =>
    expect(convert('a.conll', 'a\tB-X\r\r\nb\tI-X\r\r\n').stderr).toContain('CR CR LF'));
});

describe('numbered rows', () => {
  it('train a model that tags files with and without numbers', () => {
    write('n.tsv', '#\tsource\n1\tAda\tB-PER\tO\n2\tleft\tO\tO\n\n1\tsee\tO\tO\n2\tAda\tB-PER\tO\n\n'.repeat(5));
    run('train n.tsv -o n.crf');
    expect(run('tag -m n.crf -', '1\tleft\n2\tAda\n')).toBe('1\tleft\tO\n2\tAda\tB-PER\n');
    expect(run('tag -m n.crf -', 'left\nAda\n')).toBe('left\tO\nAda\tB-PER\n');
    write('tagged.conll', '1\tAda\tB-PER\tB-PER\n2\tBo\tB-PER\tO\n3\tCy\tB-PER\tO\n');
    expect(run('eval tagged.conll')).toMatch(/100\.0.*33\.3/);
  });

  it('come back as they were by way of .tags', () => {
    const text = '# newdoc id = a\n1\tAda\tB-PER\t-\tann\n2\tleft\tO\t-\t-\n\n';
    write('u.iob2', text);
    run('convert u.iob2 --to tags -o u.tags');
    expect(run('convert u.tags --to conll')).toBe(text);
  });
});

it('marks documents as spaCy expects', () => {
  write('d.tags', '%% document: a\n✓ [Ada](PER) left.\n✓ Bo ran.\n');
  expect(run('convert d.tags --to conll')).toMatch(/^-DOCSTART- -X- O O\n\nAda\tB-PER\n/);
});

describe('WebAnno', () => {
  const file = [
    '#FORMAT=WebAnno TSV 3.3',
    '#T_SP=de.tudarmstadt.ukp.dkpro.core.api.lexmorph.type.pos.POS|PosValue',
    '#T_SP=de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity|identifier|value',
    '#T_RL=webanno.custom.Link|label|BT_de.tudarmstadt.ukp.dkpro.core.api.ner.type.NamedEntity',
    '',
    '#Sentence.id=s1',
    '#Text=😀 FC',
    '#Text=Ulm',
    '1-1\t0-2\t😀\tSYM\t_\t_\t_\t_\t',
    '1-2\t3-5\tFC\tNE\t*[1]\tORG[1]\t_\t_\t',
    '1-3\t6-9\tUlm\tNE\t*[1]|*[2]\tORG[1]|LOC[2]\tin\t1-2[1_2]\t',
    '',
    '#Text=ex-Bonn_',
    '2-1\t11-18\tex-Bonn\tNN\t_\t_\t_\t_\t',
    '2-1.1\t14-18\tBonn\t_\t*\tLOC\\_part\t_\t_\t',
    '2-2\t18-19\t\\_\tSYM\t_\t_\t_\t_\t',
  ].join('\n');

  it('gives the text and its entities, and counts the rest', () => {
    const { text, spans, stderr } = convert('w.tsv', file);
    expect([text, spans]).toEqual(['😀 FC\nUlm\n\nex-Bonn_', ['FC\nUlm=ORG', 'Bonn=LOC_part']]);
    for (const kind of [/nested.*: 1/, /relations.*: 1/, /layer POS.*: 5/]) expect(stderr).toMatch(kind);
    run('convert w.tsv --to tags -o w.tags');
    expect(JSON.parse(run('convert w.tags --to jsonl'))).toMatchObject({ id: 'w', text });
  });

  it('gives the layer that is named', () =>
    expect(convert('w.tsv', file, '--label-column', '4').spans).toContain('ex-Bonn=NN'));

  it('refuses offsets that do not fit', () =>
    expect(convert('w.tsv', file.replace('3-5', '2-4')).stderr).toContain('w.tsv:10: the token is "FC"'));
});

it('trains on a template with comments as on one without', () => {
  write('t.conll', 'Ada\tB-PER\nleft\tO\n');
  const [commented, plain] = ['U:%x[@1,0]/%x[0,0] # 5% better than %x[0,7]\nB', 'U:%x[@1,0]/%x[0,0]\nB'].map((text) => {
    write('template', text);
    run('train t.conll --template template -o t.crf');
    return run('tag -m t.crf t.conll --marginals');
  });
  expect(commented).toBe(plain);
});
