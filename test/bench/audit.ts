// Plants mistakes in a gold corpus, and counts how many of them lead the output of `marginalia audit`.
import { formatOfPath } from '../../server/src/corpus/detectors';
import { FileContent } from '../../server/src/corpus/file-content';
import { applyEdits } from '../../server/src/corpus/format';
import { lengthOf, withOutside, without } from '../../server/src/corpus/sentence';
import { Random } from '../../server/src/crf/random';
import { readCorpus } from '../support/files';
import { disk, report, timeCli } from './tools';

const CORPORA = { EWT: 'ud-english-ewt/en_ewt-ud-train.conllu', Resume: 'resume-ner-zh/train.char.bmes' };
const SEEDS = [1, 2, 3];

export function audit() {
  for (const [name, path] of Object.entries(CORPORA)) {
    const runs = SEEDS.map((seed) => {
      const { text, planted, count } = corrupt(path, seed);
      const file = disk.write(path, text);
      const { seconds } = timeCli(['audit', file, '--json'], 1);
      const top = JSON.parse(disk.read('stdout')).slice(0, 100);
      const training = timeCli(['train', file, '-o', disk.path('audit.crf')], 1).seconds;
      return { count, hits: new Set(top.flatMap(({ line }) => planted.get(line - 1) ?? [])).size, seconds, training };
    });
    const mean = (key) => runs.reduce((sum, run) => sum + run[key], 0) / runs.length;
    report(`${name}, ${runs[0].count} planted: in the top 100, by seed`, runs.map(({ hits }) => hits).join(', '), '80');
    report(
      'time, in trainings',
      `${(mean('seconds') / mean('training')).toFixed(1)} (${mean('seconds').toFixed(1)} s)`,
      '5',
    );
  }
}

/** Corrupts 1% of the spans. `planted` maps each line that a mistake touches to that mistake's number. */
function corrupt(path, seed) {
  const source = { formatName: formatOfPath(path), options: {}, text: readCorpus(path) };
  const { sentences, format, lines } = new FileContent(source);
  const random = new Random(seed);
  const all = sentences.flatMap((sentence) =>
    sentence.spans.filter(({ label }) => label !== 'O').map((span) => ({ sentence, span })),
  );
  const labels = [...new Set(all.map(({ span }) => span.label))];
  const count = Math.round(all.length / 100);
  const planted = new Map();
  const changed = new Map();
  for (let number = 0, next = 0, order = random.shuffle(all); number < count;) {
    const { sentence, span } = order[next++];
    const spans = changed.get(sentence) ?? sentence.spans;
    const others = labels.filter((label) => label !== span.label);
    const kind = format.spelling.task === 'tags' ? 0 : number % 3;
    const wrong = [
      () => ({ ...span, label: others[random.below(others.length)] }),
      () => moveEdge(sentence, spans, span, random),
      () => ({ ...span, label: 'O' }),
    ][kind]();
    if (!wrong) continue;
    const extent = { start: Math.min(span.start, wrong.start), end: Math.max(span.end, wrong.end) };
    const kept = [...without(spans, extent), wrong].sort((a, b) => a.start - b.start);
    changed.set(sentence, withOutside(kept, extent));
    for (const { line } of format.locate(lines, sentence).slice(extent.start, extent.end)) planted.set(line, number);
    number++;
  }
  for (const [sentence, spans] of changed)
    applyEdits(lines, format.write(lines, sentence, { ...sentence, spans }, { start: 0, end: 0 }));
  return { text: lines.join('\n'), planted, count };
}

/** One edge, by one token, without running into another span. */
function moveEdge(sentence, spans, span, random) {
  const moves = [-1, 1].flatMap((step) => [
    { ...span, start: span.start + step },
    { ...span, end: span.end + step },
  ]);
  return random
    .shuffle(moves)
    .find(
      ({ start, end }) =>
        start >= 0 &&
        start < end &&
        end <= lengthOf(sentence) &&
        spans.every((other) => other === span || other.label === 'O' || other.end <= start || other.start >= end),
    );
}
