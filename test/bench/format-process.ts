// One reader or writer in a process of its own, so that the peak memory is its own. It prints what it measured.
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FORMAT_INFO } from '../../server/src/corpus/formats';
import { Notes } from '../../server/src/exchange/codec';
import { CODECS } from '../../server/src/exchange/codecs';
import { fileSource } from '../../server/src/host/source';

const [action, format, path, source] = process.argv.slice(2);
const [codec, notes] = [CODECS[format], new Notes()];

async function read() {
  const started = performance.now();
  const context = { notes, labelColumn: format === 'conllu' ? 4 : undefined };
  for await (const document of codec.read(fileSource(path), context)) void document;
  return performance.now() - started;
}

/** The time to read the source is left out. */
async function write() {
  if (FORMAT_INFO[format].isFolder) mkdirSync(path);
  const writer = codec.writer({
    notes,
    emit: (text) => appendFileSync(path, text),
    emitFile: (name, text) => writeFileSync(FORMAT_INFO[format].isFolder ? join(path, name) : `${path}.${name}`, text),
  });
  let spent = 0;
  for await (const document of CODECS.conll.read(fileSource(source), { notes })) {
    const started = performance.now();
    // Without its source lines, a sentence has to be written from its text and labels.
    writer.write({
      ...document,
      origin: undefined,
      passages: document.passages.map((each) => ({ ...each, origin: undefined })),
    });
    spent += performance.now() - started;
  }
  writer.end?.();
  return spent;
}

void (action === 'read' ? read() : write()).then((milliseconds) =>
  console.log(
    JSON.stringify({ seconds: milliseconds / 1000, megabytes: Math.round(process.resourceUsage().maxRSS / 1024) }),
  ),
);
