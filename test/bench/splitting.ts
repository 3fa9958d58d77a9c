// Sentence boundaries on the English Web Treebank's documents, in several layouts, beside spaCy's sentencizer.
import { join } from 'node:path';
import { sentenceEnds } from '../../server/src/corpus/running/sentence-ends';
import { readCorpus } from '../support/files';
import { wrap } from '../support/wrap';
import { disk, report, spacyScript } from './tools';

const prose = (layOut) => (paragraphs) => paragraphs.map((sentences) => layOut(sentences.join(' '))).join('\n\n');

export const LAYOUTS = {
  unwrapped: prose((text) => text),
  'wrapped at 40': prose((text) => wrap(text, 40)),
  'wrapped at 72': prose((text) => wrap(text, 72)),
  'wrapped at 120': prose((text) => wrap(text, 120)),
  'wrapped at 80, indented, CRLF': (paragraphs) =>
    prose((text) => wrap(text, 80, '    '))(paragraphs).replaceAll('\n', '\r\n'),
  'wrapped at 72, no blank lines': (paragraphs) => paragraphs.map((each) => wrap(each.join(' '), 72)).join('\n'),
  'a paragraph a line': (paragraphs) => paragraphs.map((sentences) => sentences.join(' ')).join('\n'),
  'a sentence a line': (paragraphs) => paragraphs.flat().join('\n'),
};

/** Each document is a list of paragraphs, and each paragraph a list of sentences. */
export function documentsOf(split) {
  const documents = [];
  for (const line of readCorpus(`ud-english-ewt/en_ewt-ud-${split}.conllu`).split('\n')) {
    if (line.startsWith('# newdoc')) documents.push([[]]);
    else if (line.startsWith('# newpar') && documents.at(-1).at(-1).length > 0) documents.at(-1).push([]);
    else if (line.startsWith('# text = ')) documents.at(-1).at(-1).push(line.slice('# text = '.length));
  }
  return documents;
}

/** White space is not counted, so either side of it is right. The end of a document is no boundary. */
function boundariesOf(sentences) {
  let at = 0;
  const boundaries = new Set(sentences.map((sentence) => (at += sentence.replace(/\s/g, '').length)));
  boundaries.delete(0);
  boundaries.delete(at);
  return boundaries;
}

export function score(documents, answers) {
  let [gold, found, correct] = [0, 0, 0];
  documents.forEach((paragraphs, k) => {
    const [wanted, given] = [boundariesOf(paragraphs.flat()), boundariesOf(answers[k])];
    gold += wanted.size;
    found += given.size;
    correct += [...given].filter((at) => wanted.has(at)).length;
  });
  const percent = (share) => (100 * share).toFixed(1);
  return `${percent((2 * correct) / (gold + found))} (P ${percent(correct / found)}, R ${percent(correct / gold)})`;
}

export function splitting() {
  const documents = documentsOf('test');
  const sentencize = (texts) =>
    spacyScript(join(__dirname, 'sentencizer.py'), [disk.write('texts.json', JSON.stringify(texts))]);
  const split = (text) => sentenceEnds(text).map((end, k, ends) => text.slice(ends[k - 1] ?? 0, end));
  const compare = (name, gold, texts) =>
    report(`EWT test boundary F1, ${name}`, score(gold, texts.map(split)), `spaCy ${score(gold, sentencize(texts))}`);
  for (const [name, layOut] of Object.entries(LAYOUTS)) compare(name, documents, documents.map(layOut));
  // The sentencizer takes no notice of blank lines, so this row leaves both with the punctuation alone.
  const paragraphs = documents.flat().map((paragraph) => [paragraph]);
  compare('inside paragraphs only', paragraphs, paragraphs.map(LAYOUTS.unwrapped));
}
