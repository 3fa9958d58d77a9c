import { statSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { marginalia } from '../support/cli';
import { disk, lines } from '../support/conversion';

let count = 0;
const bare = (text) => text.replace(/^%% guesses.*\r?\n?/gm, '');
const record = (id, text, ...found) => ({
  id,
  text,
  spans: found.map(([quote, label]) => {
    const start = [...text.slice(0, text.indexOf(quote))].length;
    return { start, end: start + [...quote].length, label };
  }),
});

function prelabel(work, predictions, name = 'llm.jsonl', ...options) {
  const path = disk.write(`prelabel-${++count}/work.tags`, work);
  const { ino } = statSync(path);
  const result = marginalia(['prelabel', path, disk.write(`prelabel-${count}/${name}`, predictions), ...options]);
  return { ...result, text: disk.read(`prelabel-${count}/work.tags`), isReplaced: statSync(path).ino !== ino };
}

describe('prelabel', () => {
  it('leaves labels, reviewed sentences, comments and line endings alone, whatever the sentence breaks', () => {
    const work = '\ufeff%% document: 7\r\n%% check\r\n✓ Eve slept. \\\r\n😀 [Ada](ORG) met Dr. \\\nBob Li\r\nin Rome';
    const text = 'Eve slept. 😀 Ada met Dr. Bob Li\nin Rome';
    const found = ['Eve', 'Ada', 'Dr. Bob', 'Li', 'Rome'].map((quote) => [quote, 'X']);
    const result = prelabel(work, lines(record(7, text, ...found)));
    expect(bare(result.text)).toBe(`${work.replace('Li', '[Li](X?)').replace('Rome', '[Rome](X?)')}\r\n`);
    expect(result.text.match(/^%% guesses/gm)).toHaveLength(3);
    expect(result.text).toMatch(/\[\[3,6,"X"]]}]}\nBob[^]*}$/);
    expect(result.stderr).toContain('cross a sentence break: 1\n  7\nMatched 1 document. Added 2 guesses.');
  });

  it('names what differs, and counts what is unmatched', () => {
    const work = ['a', 'b', 'c', 'd'].map((id) => `%% document: ${id}\nAda ran\n`).join('');
    const ada = (id, text, label = 'PER') => record(id, text, ['Ada', label]);
    const predictions = [ada('a', ' Ada ran'), ada('b', 'Ada sat'), ada('c', 'Ada ran'), ada('c', 'Ada ran', 'ORG')];
    const { stderr, isReplaced } = prelabel(work, lines(...predictions, ada('x', 'Ada'), ada('y', 'Ada')));
    expect(isReplaced).toBe(false);
    expect(stderr).toContain('their text differs: 2\n  a\n  b\n');
    expect(stderr).toContain('more than once, and differently: 1\n  c\n');
    expect(stderr).toContain('Documents with no prediction: 1\nPredicted ids with no document: 2\n');
  });

  it("replaces its own source's earlier guesses, and nothing else", () => {
    const text = 'Ada met Bob in Rome today';
    const first = lines(record(1, text, ['Ada', 'PER'], ['Bob', 'ORG']));
    const once = prelabel('%% document: 1\nAda met Bob in Rome [today](DATE?)\n', first).text;
    expect(prelabel(once, first).isReplaced).toBe(false);
    expect(prelabel(once.replace('[Ada](PER?)', 'Ada'), first).isReplaced).toBe(false);
    const both = prelabel(once, lines(record(1, text, ['Rome', 'LOC'])), 'other.jsonl').text;
    const again = prelabel(both, lines(record(1, text, ['Bob', 'PER'])), 'v2.jsonl', '--source', 'llm.jsonl');
    expect(bare(again.text)).toBe('%% document: 1\nAda met [Bob](PER?) in [Rome](LOC?) [today](DATE?)\n');
  });

  it('counts a nested guess that it leaves out', () => {
    const nested = lines(record(1, 'Bank of Peru', ['Bank of Peru', 'ORG'], ['Peru', 'LOC']));
    expect(prelabel('%% document: 1\nBank of Peru\n', nested).stderr).toContain('spans: 1\n  1: LOC "Peru"');
  });

  it('never lets a ✓ count by taking a guess away', () => {
    const once = prelabel('%% document: 1\nAda ran\n', lines(record(1, 'Ada ran', ['Ada', 'PER']))).text;
    const { text } = prelabel(once.replace('[Ada]', '✓ [Ada]'), lines(record(1, 'Ada ran')));
    expect(bare(text)).toBe('%% document: 1\nAda ran\n');
  });

  it.each([
    ['%% document: 1\nHi, Ada!\n', 'Hi , Ada !', 'O O B-PER O', 'Hi, [Ada](PER?)!'],
    ['%% task: tags\n%% document: 1\n[Hi](X) Ada\n', 'Hi Ada', 'INTJ PROPN', '[Hi](X) [Ada](PROPN?)'],
    ['%% task: segment\n%% document: 1\n南京+市长江\n', '南 京 市 长 江', 'B E S B E', '南京+市|?长江'],
  ])('takes tokens and tags as guesses for %j', (work, tokens, tags, line) => {
    const { text } = prelabel(work, lines({ id: 1, tokens: tokens.split(' '), tags: tags.split(' ') }));
    expect(bare(text).trimEnd().split('\n').at(-1)).toBe(line);
  });

  it.each([
    ['a broken record', `${lines(record(1, 'Ada ran', ['Ada', 'PER']))}{"id":`, 'llm.jsonl:2'],
    ['no ids', lines(record(undefined, 'Ada ran', ['Ada', 'PER'])), 'no document here has an id'],
  ])('changes nothing after %s', (_, predictions, message) => {
    const result = prelabel('%% document: 1\nAda ran\n', predictions);
    expect(result).toMatchObject({ status: 1, isReplaced: false, stderr: expect.stringContaining(message) });
  });
});
