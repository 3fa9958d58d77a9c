import { readCorpus } from '../support/files';
import { Client, lines, until } from '../support/lsp-client';
import { percentile, report, timed } from './tools';
import { Keyboard } from '../support/keyboard';
import { tagsLine } from './features/project';
import { Document } from '../../server/src/workspace/document';

const SAMPLES = 300;
const VIEW = 60;

/** The language server on CoNLL-2000's training file, with the second half's labels blanked. */
export async function latency() {
  const gold = readCorpus('conll2000/train.txt').split('\n');
  const half = gold.indexOf('', gold.length >> 1);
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
  for (let sample = 0; sample < SAMPLES; sample++) {
    const line = gold.findIndex((row, index) => index > half + VIEW + sample * 331 && / B-/.test(row));
    hovers.push(await timed(async () => void (await file.hover(line)).length));
    edits.push(
      await timed(async () => {
        file.send({ range: lines(line, line), text: gold[line] });
        if (!(await hasSuggestions(line, true))) throw new Error(`No suggestions near line ${line}.`);
      }),
    );
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
  isMeasuring = false;
  await retraining;
  report('hover during a retrain, 95th percentile', summary(hovers), '20 ms');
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
  return new Document({ formatName: 'conll', options: {}, text: readCorpus(path) }).sentences.map(
    ({ columns: [tokens], spans }) => ({ marked: tagsLine(tokens, spans), plain: tagsLine(tokens) }),
  );
}

function summary(times) {
  return `${percentile(times, 0.95).toFixed(1)} ms (median ${percentile(times, 0.5).toFixed(1)}, worst ${percentile(times, 1).toFixed(0)} ms)`;
}
