import { setTimeout as sleep } from 'node:timers/promises';
import { Keyboard } from '../../support/keyboard';
import { Client, cursor, lines, until } from '../../support/lsp-client';
import { takePeakMemory } from '../../support/processes';
import { measureIdle } from './idle';
import { percentile, timed } from '../tools';

const KEYS = ['1', 'right', '0', 'enter'];
const KEY_PAUSE_MS = 100;
/** The lines on each side of the cursor that the editor paints, in a small window. */
const MARGIN = 15;

export async function throughLsp({ disk, names }, record) {
  const client = new Client(disk);
  await client.initialize({ decorations: true });
  const { pid } = client.process;
  const measure = async (feature, work) => record(feature, await timed(work), takePeakMemory(pid));
  const uri = client.uri('project');
  const ask = (method, params = {}) => client.connection.sendRequest(`marginalia/${method}`, { uri, ...params });
  const run = async (command, intent = {}) => {
    if (!(await client.execute({ command: `marginalia.${command}`, arguments: [{ uri, ...intent }] })))
      throw new Error(client.messages.at(-1));
  };
  const firstOpenLine = (name) => disk.read(name).match(/✓/g).length;

  let file;
  const open = () => {
    file = client.open(names[0]);
    return until(async () => (await file.suggestions(lines(0, 100), { settled: false })).suggestions.length, 120_000);
  };
  await measure('open', open);
  await file.suggestions();
  await measure('train', () => run('refit', { fromScratch: true }));

  // As in a day's work: tabs pile up, the side bar is filled in each pause, and refits start when they are due.
  const [keyTimes, hoverTimes] = [[], []];
  let keys;
  for (const name of names.slice(1, 5)) {
    file = client.open(name);
    keys = new Keyboard(file, firstOpenLine(name));
    await Promise.all([keys.paint(MARGIN), ask('overview'), ask('queue', { count: 20 })]);
    for (let sample = 0; sample < 80; sample++) {
      keyTimes.push(await timed(() => (keys.press(KEYS[sample % KEYS.length]), keys.paint(MARGIN))));
      if (sample % 4 === 3) hoverTimes.push(await timed(() => file.hover(keys.selection.active.line, 1)));
      await sleep(KEY_PAUSE_MS);
    }
  }
  const peak = takePeakMemory(pid);
  record('key', percentile(keyTimes, 0.95), peak);
  record('slowestKey', percentile(keyTimes, 1), peak);
  record('hover', percentile(hoverTimes, 0.95), peak);
  const { line } = keys.selection.active;
  await measure('newLabel', async () => (await file.label(cursor(line), 'NEW'), keys.paint(MARGIN)));
  await until(async () => (await sleep(1500), file.status.state === 'ready'), 300_000);

  const anchor = { uri: file.uri, version: file.version, range: cursor(line + 1) };
  await measure('occurrences', () => ask('occurrences', anchor));
  await measure('audit', () => ask('findMistakes'));
  await measure('score', () => ask('report'));
  await measure('save', () => run('writeModel', { target: client.uri('lsp.crf') }));
  await measure('export', () => ask('export', { to: 'hf', target: client.uri('lsp.jsonl') }));
  disk.write('imported/corpus.jsonl', disk.read('lsp.jsonl'));
  await measure('import', () => ask('import', { uri: client.uri('imported/corpus.jsonl'), from: 'hf' }));

  // The time of these two is the server's, so the edits are taken but not made.
  client.applyEdit = () => (file.send(), { applied: true });
  await measure('tag', () => run('writeGuesses', { confidence: 0 }));
  await measure('rename', () => run('applyRename', { from: 'NP', to: 'NOUN' }));

  await measureIdle(pid, record);
  await client.stop({ keepFiles: true });

  // The queue is timed from cold, in a server that nobody has asked for it.
  const again = new Client(disk);
  await again.initialize({ decorations: true });
  const reopened = again.open(names[0]);
  const hasSuggestions = async () => (await reopened.suggestions(lines(0, 100), { settled: false })).suggestions.length;
  record('reopen', await timed(() => until(hasSuggestions, 120_000)), takePeakMemory(again.process.pid));
  const queue = () => again.connection.sendRequest('marginalia/queue', { uri, count: 20 });
  record('queue', await timed(queue), takePeakMemory(again.process.pid));
  await again.stop({ keepFiles: true });
}
