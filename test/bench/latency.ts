import { FileContent } from '../../server/src/corpus/file-content';
import { namedOf } from '../../server/src/corpus/sentence';
import { readCorpus } from '../support/files';
import { Keyboard } from '../support/keyboard';
import { Client, lines, until } from '../support/lsp-client';
import { tagsLine } from './features/project';
import { percentile, report, timed } from './tools';

const SAMPLES = 300;
const VIEW = 60;

/**
 * The language server on a file as long as CoNLL-2000's training set. Its second half is unlabelled, and holds each
 * sentence twice. An edit fixes a mistake in one copy, and has been learned when the other copy's suggestions follow.
 */
export async function latency() {
  const blocks = readCorpus('conll2000/train.txt').trimEnd().split('\n\n');
  const labelled = blocks.slice(0, blocks.length >> 1);
  const twice = blocks.slice(labelled.length, labelled.length * 1.5).flatMap((block) => [block, block]);
  const { lines: gold, sentences } = readColumns([...labelled, ...twice].join('\n\n'));
  const half = sentences[labelled.length].line - 1;
  const client = await Client.start();
  let file;
  const view = (line) => lines(line - VIEW / 2, line + VIEW / 2);
  const hasSuggestions = async (line, settled) =>
    (await file.suggestions(view(line), { settled })).suggestions.length > 0;
  const text = gold.map((row, line) => (line > half ? row.replace(/\S+$/, '_') : row)).join('\n');
  const first = await timed(
    () => ((file = client.open('train.conll', text)), until(() => hasSuggestions(half + VIEW, false))),
  );
  report('LSP, 220,000 lines: first suggestions, no cache', `${first.toFixed(0)} ms`, '2,000 ms');
  report('the full model in use', `${(first + (await timed(() => hasSuggestions(half + VIEW, true)))).toFixed(0)} ms`);

  let isMeasuring = true;
  const retraining = (async () => {
    while (isMeasuring)
      await client.execute({ command: 'marginalia.refit', arguments: [{ uri: file.uri, fromScratch: true }] });
  })();
  const [hovers, edits] = [[], []];
  let unlearned = 0;
  for (let index = labelled.length; index < sentences.length && hovers.length < SAMPLES; index += 2) {
    const [sentence, copy] = sentences.slice(index, index + 2);
    const suggestedInCopy = async () => {
      const range = lines(sentence.line - VIEW / 2, Math.max(sentence.line + VIEW / 2, copy.line + copy.lineCount));
      const { suggestions } = await file.suggestions(range, { settled: true });
      return suggestions.map(({ range: { start, end }, label }) => `${label} ${start.line} ${end.line}`);
    };
    const nameInCopy = ({ start, end, label }) => `${label} ${copy.line + start} ${copy.line + end - 1}`;
    const before = await suggestedInCopy();
    const missed = namedOf(sentence.spans).find((span) => !before.includes(nameInCopy(span)));
    if (!missed) continue;
    const [from, to] = [sentence.line + missed.start, sentence.line + missed.end];
    hovers.push(await timed(async () => void (await file.hover(from)).length));
    let after;
    const wait = await timed(async () => {
      file.send({ range: lines(from, to - 1), text: gold.slice(from, to).join('\n') });
      after = await suggestedInCopy();
    });
    if (after.includes(nameInCopy(missed))) edits.push(wait);
    else unlearned++;
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  isMeasuring = false;
  await retraining;
  report('hover during a retrain, 95th percentile', summary(hovers), '20 ms');
  report('edits that the next suggestions had not learned', `${unlearned} of ${hovers.length}`, '0');
  report('edit to suggestions that have learned it, during a retrain, 95th percentile', summary(edits), '20 ms');
  await client.stop();
}

/** Annotation mode at the server, in a .tags file of 50,000 sentences of which 3,000 are reviewed. */
export async function keysAtServer() {
  const gold = bothWays('wnut17/wnut17train.conll');
  const text = Array.from({ length: 50_000 }, (_, line) =>
    line < 3000 ? gold[line].marked : gold[line % gold.length].plain,
  ).join('\n');
  const client = await Client.start({ 'marginalia.json': '{"unlabelled": "*.tags"}', 'a.tags': text });
  const file = client.open('a.tags');
  await file.suggestions(lines(0, 0));
  const keys = new Keyboard(file, 25_000, (edits) =>
    file.send(...edits.toReversed().map(({ range, newText }) => ({ range, text: newText }))),
  );
  await keys.paint();
  const times = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    times.push(await timed(() => (keys.press(['1', 'right', '0', 'enter'][sample % 4]), keys.paint())));
    await new Promise((resolve) => setTimeout(resolve, 50));
  }
  report('key to suggestions at the server, 50,000 sentences, 95th percentile', summary(times), '20 ms');
  await client.stop();
}

/** Each sentence of a column corpus as a reviewed .tags line and as a bare one. */
function bothWays(path) {
  return readColumns(readCorpus(path)).sentences.map(({ columns: [tokens], spans }) => ({
    marked: tagsLine(tokens, spans),
    plain: tagsLine(tokens),
  }));
}

function readColumns(text) {
  return new FileContent({ formatName: 'conll', options: {}, text });
}

function summary(times) {
  return `${percentile(times, 0.95).toFixed(1)} ms (median ${percentile(times, 0.5).toFixed(1)}, worst ${percentile(times, 1).toFixed(0)} ms)`;
}
