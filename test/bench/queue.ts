// The review queue against random order: a simulated user reviews a gold corpus, and models are scored on its dev set.
import { formatOfPath } from '../../server/src/corpus/detectors';
import { FileContent } from '../../server/src/corpus/file-content';
import { lengthOf } from '../../server/src/corpus/sentence';
import { Random } from '../../server/src/crf/random';
import { Scorer } from '../../server/src/evaluation/scoring';
import { designFor } from '../../server/src/tagger/model/design';
import { rankForReview } from '../../server/src/tagger/decode/ranking';
import { train } from '../../server/src/tagger/train/training';
import { POOL_SIZE, RERANK_AFTER } from '../../server/src/workspace/review/review-queue';
import { readCorpus } from '../support/files';
import { Client, lines } from '../support/lsp-client';
import { percentile, report, timed } from './tools';

const CORPORA = {
  EWT: ['ud-english-ewt/en_ewt-ud-train.conllu', 'ud-english-ewt/en_ewt-ud-dev.conllu'],
  Resume: ['resume-ner-zh/train.char.bmes', 'resume-ner-zh/dev.char.bmes'],
  WNUT: ['wnut17/wnut17train.conll', 'wnut17/emerging.dev.conll'],
};
const TOKENS = 8000;
const SEEDS = [1, 2, 3];
/** To save time, the model is retrained only after this much growth. The server learns from every sentence. */
const GROWTH = 0.35;

const read = (path) => new FileContent({ formatName: formatOfPath(path), options: {}, text: readCorpus(path) });
const blank = (sentence) => ({ ...sentence, spans: [], reviewed: false });
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

export function queue() {
  for (const [name, paths] of Object.entries(CORPORA)) {
    const simulate = simulator(paths);
    const [random, ranked] = [false, true].map((isRanked) => SEEDS.map((seed) => simulate(isRanked, seed)));
    const at = (curves, key, value) => mean(curves.map((curve) => interpolate(curve, key, value, 'f1')));
    const pair = (key, value) => `${at(ranked, key, value).toFixed(1)} against ${at(random, key, value).toFixed(1)}`;
    const target = at(random, 'tokens', TOKENS);
    const fixes = Math.round(Math.min(...[...random, ...ranked].map((curve) => curve.at(-1).fixes)));
    const averaged = Array.from({ length: 100 }, (_, k) => ((k + 1) * TOKENS) / 100);
    const needed = averaged.find((tokens) => at(ranked, 'tokens', tokens) >= target);
    report(`${name}: F1 at ${TOKENS / 2} tokens, queue against random`, pair('tokens', TOKENS / 2));
    report(`F1 at ${TOKENS} tokens`, pair('tokens', TOKENS));
    report(`F1 at ${fixes} fixes`, pair('fixes', fixes));
    report(
      `share of the tokens to match random order at ${TOKENS}`,
      needed ? (needed / TOKENS).toFixed(2) : 'over 1',
      '0.5',
    );
  }
}

/** Returns a function that gives one run's learning curve. A fix is a span to add, change or remove. */
function simulator(paths) {
  const [{ sentences, format }, dev] = paths.map(read);
  const shape = designFor(format);
  // As in a project, what is learned from the text alone comes from all of it.
  const { design } = train([sentences[0], ...sentences.slice(1).map(blank)], shape).tagger;
  return (isRanked, seed) => {
    const random = new Random(seed);
    const gold = new Map(sentences.map((sentence) => [blank(sentence), sentence]));
    const [reviewed, curve] = [[], [{ tokens: 0, fixes: 0, f1: 0 }]];
    let [tagger, tokens, fixes] = [undefined, 0, 0];
    while (tokens < TOKENS) {
      const pool = random.shuffle([...gold.keys()]).slice(0, POOL_SIZE);
      const count = Math.max(RERANK_AFTER, Math.round(GROWTH * reviewed.length));
      const picks =
        isRanked && tagger
          ? finish(rankForReview(tagger, pool, count)).map(({ sentence }) => sentence)
          : pool.slice(0, count);
      for (const pick of picks) {
        const sentence = gold.get(pick);
        gold.delete(pick);
        reviewed.push(sentence);
        tokens += lengthOf(sentence);
        fixes += fixesFor(sentence, tagger?.tag([pick])[0] ?? []);
      }
      ({ tagger } = train(reviewed, design));
      const scorer = new Scorer(shape.spelling.task);
      tagger.tag(dev.sentences).forEach((spans, index) => scorer.addSpans(dev.sentences[index].spans, spans));
      curve.push({ tokens, fixes, f1: scorer.report().f1 });
    }
    return curve;
  };
}

function fixesFor(sentence, suggested) {
  const spans = sentence.spans.filter(({ label }) => label !== 'O');
  const missed = spans.filter(
    (a) => !suggested.some((b) => a.start === b.start && a.end === b.end && a.label === b.label),
  );
  return missed.length + suggested.filter((a) => !spans.some((b) => a.start < b.end && b.start < a.end)).length;
}

function finish(steps) {
  for (;;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}

function interpolate(curve, key, value, wanted) {
  const index = curve.findIndex((point) => point[key] >= value);
  const [a, b] = [curve[index - 1], curve[index]];
  return a[wanted] + ((b[wanted] - a[wanted]) * (value - a[key])) / (b[key] - a[key]);
}

/** The real server on 100,000 sentences, while the user reviews the head of the queue again and again. */
export async function queueLatency() {
  const { sentences } = read('conll2000/train.txt');
  const text = (sentence) => sentence.columns[0].join(' ').replace(/[^\w ,.]/g, '');
  const rows = Array.from(
    { length: 100_000 },
    (_, index) => `Line ${index} ${text(sentences[index % sentences.length])}`,
  );
  const labelled = (row) => `✓ ${row.replace(/(?<= )[A-Z][a-z]+(?= )/g, '[$&](NAME)')}`;
  const client = await Client.start();
  const file = client.open('large.tags', rows.map((row, line) => (line < 500 ? labelled(row) : row)).join('\n'));
  await file.suggestions(lines(600, 600));
  let items;
  const ask = async () =>
    ({ items } = await client.connection.sendRequest('marginalia/queue', { uri: file.uri, count: 50 }));
  report('Queue, 100,000 sentences: first answer', `${(await timed(ask)).toFixed(0)} ms`);
  const [edits, asks] = [[], []];
  for (let step = 0; step < 100; step++) {
    const { line } = items[0].range.start;
    file.send({ range: lines(line, line), text: labelled(rows[line]) });
    edits.push(await timed(() => file.suggestions(lines(line, line), { settled: false })));
    asks.push(await timed(ask));
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  const spread = (times) => `${[0.5, 0.95].map((share) => percentile(times, share).toFixed(1)).join(', ')} ms`;
  report('reviewing a sentence: median, 95th percentile', spread(edits));
  report('asking again after it', spread(asks));
  await client.stop();
}
