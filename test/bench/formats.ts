// Every reader and writer, on the words and chunks of CoNLL-2000's training set and on ten copies of them.
import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { FORMATS } from '../../server/src/corpus/formats';
import { readCorpus } from '../support/files';
import { disk, report } from './tools';

const TOKENS = 211_727;

export function formats() {
  const program = disk.path('format-process.cjs');
  buildSync({ entryPoints: [join(__dirname, 'format-process.ts')], outfile: program, bundle: true, platform: 'node' });
  const run = (...args) => JSON.parse(execFileSync(process.execPath, [program, ...args], { encoding: 'utf8' }));
  // A document every 25 sentences, since some formats have a file or a record for each.
  const sentences = readCorpus('conll2000/train.txt').replace(/ \S+ /g, ' ').trim().split('\n\n');
  const text = sentences.map((rows, k) => `${k % 25 === 0 ? '-DOCSTART- O\n\n' : ''}${rows}\n\n`).join('');
  const sources = [1, 10].map((copies) => ({ copies, path: disk.write(`${copies}.conll`, text.repeat(copies)) }));
  for (const format of process.env.FORMATS?.split(',') ?? FORMATS) {
    const cells = sources.map(({ copies, path }) => {
      const output = disk.path('written');
      const [written, read] = [run('write', format, output, path), run('read', format, output)];
      rmSync(output, { recursive: true });
      const figures = ({ seconds, megabytes }) =>
        `${((TOKENS * copies) / seconds / 1e6).toFixed(2)} M/s, ${megabytes} MB`;
      return `${copies}×: read ${figures(read)}; write ${figures(written)}`;
    });
    report(`Tokens, ${format}`, cells.join('. '), '1 M/s if line-based');
  }
}
