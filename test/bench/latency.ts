import { readCorpus } from '../support/files';
import { Client, lines, until } from '../support/lsp-client';
import { percentile, report, timed } from './tools';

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
  const summary = (times) =>
    `${percentile(times, 0.95).toFixed(1)} ms (median ${percentile(times, 0.5).toFixed(1)}, worst ${percentile(times, 1).toFixed(0)} ms)`;
  report('hover during a retrain, 95th percentile', summary(hovers), '20 ms');
  report('edit to suggestions that have learned it, during a retrain, 95th percentile', summary(edits), '20 ms');
  await client.stop();
}
