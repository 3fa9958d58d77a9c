import { InputError, inFile } from '../corpus/input-error';
import { loadModel } from '../host/files';
import { ConfidenceFilter } from './confidence-filter';
import { Input } from './input';
import { tagChunk, type TagArguments } from './tag-chunk';
import { print, say } from './terminal';

export async function runTag(path: string, given: TagArguments): Promise<void> {
  const { to, threads = 1, minConfidence } = given;
  if (given.nbest && given.marginals) throw new InputError('use either --nbest or --marginals');
  const tagger = loadModel(given.model);
  const filter = minConfidence === undefined ? undefined : new ConfidenceFilter(tagger, minConfidence);
  const options = { ...given, filter };
  const input = await Input.open(path, options, tagger.design);
  const { formatName } = input;
  if (formatName === 'crfsuite' && to)
    throw new InputError('CRFsuite data has no text to write in another format', input.name);
  const isTable =
    (formatName === 'conll' || (formatName === 'conllu' && tagger.labels.task !== 'segment')) &&
    (to ?? formatName) === formatName;
  if (isTable && threads > 1) await (await import('./tag-threads')).tagInThreads(path, input, tagger, options);
  else if (isTable || formatName === 'crfsuite') {
    for await (const chunk of input.read()) await print(inFile(input.name, () => tagChunk(tagger, chunk, options)));
  } else await (await import('./tag-documents')).tagDocuments(path, input, tagger, options);
  if (filter) say(`Guesses left out, since their score is below ${filter.least}: ${filter.dropped}`);
  if (options.keepLabels) input.showWarnings();
  else input.options.notes.skipped.forEach(say);
}
