// `tag --threads`. The main thread cuts the text at blank lines, and every thread parses and tags its own pieces.
import { join } from 'node:path';
import { Worker, type MessagePort } from 'node:worker_threads';
import { createDetector } from '../corpus/detectors';
import { splitLines } from '../corpus/format';
import { InputError, inFile } from '../corpus/input-error';
import { Notes, type ReadContext } from '../exchange/codec';
import { checkSentences, withSoundLineEnds } from '../exchange/line-chunks';
import { loadModel } from '../host/files';
import { fileSource } from '../host/source';
import type { Tagger } from '../tagger/model/tagger';
import type { Input } from './input';
import { tagChunk, type TagArguments } from './tag-chunk';
import { print } from './terminal';

export interface Assignment {
  options: TagArguments;
  name: string;
  formatName: 'conll' | 'conllu';
  context: Omit<ReadContext, 'notes'>;
  /** The start of the file, from which each thread tells the same format. */
  sample: string;
}

interface Piece {
  text: string;
  firstLine: number;
}

type Reply = { text: string } | { failure: string };

/** A thread that has this many pieces waiting gets no more, and the main thread takes the next. */
const MOST_WAITING = 2;
const LONGEST_PIECE = 20_000_000;

export async function tagInThreads(path: string, input: Input, tagger: Tagger, options: TagArguments): Promise<void> {
  const threads: { worker: Worker; waiting: ((reply: Reply) => void)[] }[] = [];
  const results: Promise<Reply>[] = [];
  const printNext = async (): Promise<void> => {
    const reply = await results.shift()!;
    if ('failure' in reply) throw new InputError(reply.failure);
    await print(reply.text);
  };
  let work: ((piece: Piece) => Reply) | undefined;
  try {
    for await (const piece of piecesOf(path, options.encoding)) {
      if (!work) {
        const context = { ...input.options, notes: undefined };
        const workerData: Assignment = {
          options,
          name: input.name,
          formatName: input.formatName as 'conll',
          context,
          sample: piece.text,
        };
        while (threads.length < options.threads! - 1) threads.push(startThread(workerData));
        work = workerFor(workerData, tagger);
      }
      const free = threads.find(({ waiting }) => waiting.length < MOST_WAITING);
      free?.worker.postMessage(piece);
      results.push(free ? new Promise((resolve) => free.waiting.push(resolve)) : Promise.resolve(work(piece)));
      if (results.length > 4 * options.threads! + 8) await printNext();
    }
    while (results.length > 0) await printNext();
  } finally {
    for (const { worker } of threads) void worker.terminate();
  }
}

export function serveTagging(port: MessagePort, assignment: Assignment): void {
  const work = workerFor(assignment, loadModel(assignment.options.model));
  port.on('message', (piece: Piece) => port.postMessage(work(piece)));
}

function startThread(workerData: Assignment): { worker: Worker; waiting: ((reply: Reply) => void)[] } {
  const waiting: ((reply: Reply) => void)[] = [];
  const worker = new Worker(join(__dirname, 'tag-thread.js'), { workerData });
  worker.on('message', (reply: Reply) => waiting.shift()!(reply));
  worker.on('error', ({ message }) => {
    for (const resolve of waiting) resolve({ failure: message });
    // It stays full, so that it is given nothing more.
    waiting.length = MOST_WAITING;
  });
  return { worker, waiting };
}

function workerFor(
  { options, name, formatName, context, sample }: Assignment,
  tagger: Tagger,
): (piece: Piece) => Reply {
  const detector = createDetector(formatName, context);
  const sampleLines = splitLines(sample);
  detector.count(sampleLines, 0, sampleLines.length, 1);
  const format = detector.format();
  return ({ text, firstLine }) => {
    const lines = splitLines(text);
    if (lines.at(-1) === '') lines.pop();
    try {
      const chunk = checkSentences(
        { format, lines, firstLine, sentences: format.parse(lines, 0, lines.length, true) },
        { name },
        { notes: new Notes() },
      );
      return { text: inFile(name, () => tagChunk(tagger, chunk, options)) };
    } catch (error) {
      return { failure: (error as Error).message };
    }
  };
}

/** Every piece but the first starts with a blank line. */
async function* piecesOf(path: string, encoding: string | undefined): AsyncGenerator<Piece> {
  let [rest, firstLine] = ['', 0];
  const source = fileSource(path, encoding);
  for await (const chunk of withSoundLineEnds(source.chunks(), source.name)) {
    const text = rest + chunk;
    const cut =
      text.length > LONGEST_PIECE
        ? text.length
        : 1 +
          Math.max(
            ...['\n\n', '\n\r\n', '\n\t\n', '\n \n'].map((blank) =>
              text.includes(blank) ? text.lastIndexOf(blank) : -1,
            ),
          );
    rest = text.slice(cut);
    if (cut > 0) yield { text: text.slice(0, cut), firstLine };
    for (let at = text.indexOf('\n'); at >= 0 && at < cut; at = text.indexOf('\n', at + 1)) firstLine++;
  }
  if (rest !== '') yield { text: rest, firstLine };
}
