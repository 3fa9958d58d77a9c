// How many fixes it takes to label a corpus through the real language server, as ../shared/peers/replay_peer.py counts.
import { FileContent } from '../../server/src/corpus/file-content';
import { overlaps } from '../../server/src/corpus/sentence';
import { corpus, readCorpus } from '../support/files';
import { Client, at } from '../support/lsp-client';
import { same } from './simulated-guesses';
import { peer, percentile, report, spacyPeer, timed } from './tools';

const CORPORA = [
  'ud-english-ewt/en_ewt-ud-train.conllu',
  'resume-ner-zh/train.char.bmes',
  'wikigold/wikigold.conll.txt',
  'wnut17/wnut17train.conll',
];
/** spaCy's recogniser finds spans, and its vectors are English. */
const ENGLISH_SPANS = CORPORA.slice(2);
const SENTENCES = 1000;

/** The missing spans, and the suggestions that overlap no gold span, from left to right. */
export function mistakes(gold, suggested) {
  const spurious = suggested
    .filter((span) => !gold.some((other) => overlaps(span, other)))
    .map((span) => ({ ...span, label: 'O' }));
  return [...gold.filter((span) => !suggested.some((other) => same(span, other))), ...spurious].sort(
    (a, b) => a.start - b.start,
  );
}

export function readGold(path) {
  return new FileContent({
    formatName: path.endsWith('.conllu') ? 'conllu' : 'conll',
    options: {},
    text: readCorpus(path),
  });
}

/** The project holds the text of `visible` sentences with no labels. The user works through the first thousand. */
async function replay(path, visible) {
  const { sentences, format } = readGold(path);
  const { task } = format.spelling;
  const text = sentences
    .slice(0, visible)
    .map(({ columns }) => columns[0].map((token) => `${token}\t_\n`).join(''))
    .join('\n');
  const client = await Client.start({
    'marginalia.json': JSON.stringify({ task, unlabelled: 'work.conll' }),
    'work.conll': text,
  });
  const file = client.open('work.conll');
  file.isWriteOnly = true;
  const result = { fixes: 0, withoutRedecoding: 0, waits: [] };
  let first = 0;
  for (const {
    columns: [tokens],
    spans,
  } of sentences.slice(0, SENTENCES)) {
    const rangeOf = ({ start, end }) => ({
      start: at(first + start),
      end: at(first + end - 1, tokens[end - 1].length),
    });
    const range = rangeOf({ start: 0, end: tokens.length });
    let gold = spans.filter(({ label }) => task === 'tags' || label !== 'O');
    for (let look = 0; ; look++) {
      let answer;
      const wait = await timed(async () => (answer = await file.suggestions(range)));
      const { version, suggestions } = answer;
      const wrong = mistakes(
        gold,
        suggestions.map(({ range: { start, end }, label }) => ({
          start: start.line - first,
          end: end.line - first + 1,
          label,
        })),
      );
      if (look === 0) result.withoutRedecoding += wrong.length;
      if (look === 0 && first > 0) result.waits.push(wait);
      const done =
        wrong.length === 0
          ? file.accept(range, 'sentence', { shown: { version, range, suggestions } })
          : file.label(rangeOf(wrong[0]), wrong[0].label);
      if (!(await done)) throw new Error(client.messages.at(-1));
      if (wrong.length === 0) break;
      result.fixes++;
      gold = gold.filter((span) => span !== wrong[0]);
    }
    first += tokens.length + 1;
  }
  await client.stop();
  return result;
}

export async function fixes() {
  const ratios = [[], [], []];
  for (const path of CORPORA) {
    const { lexicon, crfsuite } = peer('replay_peer.py', [corpus(path)]);
    const peers = { lexicon, CRFsuite: crfsuite };
    if (ENGLISH_SPANS.includes(path)) peers.spaCy = spacyPeer([corpus(path)]).spacy;
    const [whole, alone] = [await replay(path, Infinity), await replay(path, SENTENCES)];
    const best = Math.min(...Object.values(peers));
    const shown = [whole.fixes, whole.withoutRedecoding, alone.fixes].map(
      (count, k) => `${count} (${ratios[k][ratios[k].push(count / best) - 1].toFixed(2)})`,
    );
    const counts = Object.entries(peers).map(([name, count]) => `${name} ${count}`);
    report(
      `${path.split('/')[0]}: fixes; without re-decoding; with no further text. Best peer: ${best} (${counts.join(', ')})`,
      shown.join('; '),
    );
    report(
      'accept to suggestions for the next sentence, 95th percentile',
      `${percentile(whole.waits, 0.95).toFixed(1)} ms`,
      '50 ms',
    );
  }
  const mean = (list) => (list.reduce((product, ratio) => product * ratio) ** (1 / list.length)).toFixed(3);
  report('geometric mean of the ratios', ratios.map(mean).join('; '), '0.50');
}
