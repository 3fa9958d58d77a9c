// Every command on every format.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { beforeAll, describe, expect, it } from 'vitest';
import { marginalia, succeed } from '../support/cli';
import { SPAN_FORMATS, convertText, disk, file, labelsOf, lines, readSentences, records } from '../support/conversion';
import { CLI, columns, visits } from '../support/files';

const corpus = columns(...visits());
const model = disk.path('visits.crf');
beforeAll(() => void succeed(['train', file(corpus), '-o', model]));

describe('the command line', () => {
  it.each(SPAN_FORMATS.filter((format) => !format.startsWith('conll')))(
    'trains, scores, tags and audits %s',
    async (format) => {
      const input = [(await convertText(corpus, 'conll', format)).path, '--from', format];
      const own = disk.path(`${format}.crf`);
      expect(JSON.parse(succeed(['train', ...input, '-o', own, '--json'])).sentences).toBe(20);
      expect(JSON.parse(succeed(['eval', ...input, '-m', own, '--json']))).toMatchObject({ gold: 40, f1: 100 });
      const tagged = await readSentences(
        file(succeed(['tag', ...input, '-m', own, '--ignore-labels'])),
        format === 'brat' ? 'jsonl' : format,
      );
      // Label Studio holds the guesses beside the labels, which are what is read.
      const isRead = format === 'word-tag' || format === 'label-studio';
      const found = tagged.map((sentence) => (isRead ? sentence : { ...sentence, spans: sentence.guesses }));
      expect(labelsOf(found)).toEqual(labelsOf(await readSentences(file(corpus), 'conll')));
      expect(JSON.parse(succeed(['audit', ...input, '--json']))).toEqual([]);
    },
  );

  it('scores a label that only the test set has', () => {
    const report = JSON.parse(
      succeed(['eval', file(columns('Ada/B-PER went/O to/O IBM/B-ORG')), '-m', model, '--json']),
    );
    expect(report.labels.ORG).toMatchObject({ gold: 1, recall: 0 });
  });

  it('answers each JSONL record on stdin before the next arrives, and keeps its id', async () => {
    const child = spawn(process.execPath, [CLI, 'tag', '-m', model, '--from', 'jsonl', '-']);
    const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    try {
      for (const id of ['a', 7]) {
        child.stdin.write(lines({ id, text: 'Ada went to Oslo today .' }));
        const spans = [
          { start: 0, end: 3, label: 'PER' },
          { start: 12, end: 16, label: 'LOC' },
        ];
        expect(JSON.parse((await answers.next()).value)).toMatchObject({ id, spans });
      }
    } finally {
      child.stdin.end();
    }
    expect(await once(child, 'exit')).toEqual([0, null]);
  });

  it('refuses to mark guesses in a format that cannot', () => {
    expect(marginalia(['tag', '-m', model, file(corpus), '--to', 'text', '--mark-guesses'])).toMatchObject({
      status: 1,
      stdout: '',
      stderr: expect.stringContaining('cannot mark'),
    });
  });

  it('says how to keep what it left out', () => {
    expect(marginalia(['convert', '-', '--to', 'hf'], { input: 'a B-X\n\nb _\n' }).stderr).toBe(
      'Wrote 1 sentence, and left out 1 sentence as unreviewed. To keep those too, use --include-unreviewed.\n',
    );
  });

  it('applies --offsets to the input alone', () => {
    const input = lines({ text: '😀 Bob', label: [[3, 6, 'X']] });
    const [{ spans }] = records(
      succeed(['convert', '-', '--from', 'doccano', '--offsets', 'utf-16', '--to', 'jsonl'], { input }),
    );
    expect(spans).toEqual([{ start: 2, end: 5, label: 'X' }]);
  });
});
