// Plain and space-segmented text.
import { Gap } from '../../corpus/gap';
import { sentenceEndsByLine } from '../../corpus/running/sentence-ends';
import { SegmentedFormat } from '../../corpus/running/text';
import { linesOf, type Codec } from '../codec';
import { lineBreaksIn, numbered, passagesOf, sentenceOf, textOf, type CorpusDocument, type Passage } from '../document';

export const text: Codec = {
  keepsAll: true,
  holdsLabels: () => false,
  async *read(source, { task = 'spans', tokenizer, cuts }) {
    let line = 0;
    for await (const chunk of source.chunks()) {
      const passages = passagesOf(
        { text: chunk, marks: [], reviewed: false, ends: sentenceEndsByLine(chunk) },
        task,
        0,
      );
      const last = numbered(passages, line).at(-1);
      if (last) line = last.line + lineBreaksIn(last);
      yield { task, tokenizer, cuts, passages, isRun: true };
    }
  },
  writer: ({ emit }) => ({
    write: ({ passages, isRun }) => emit(textOf(passages) + (isRun || passages.at(-1)?.ending ? '' : '\n')),
  }),
};

export const segmented: Codec = {
  holdsLabels: ({ task }) => task === 'segment',
  readsAsReviewed: ({ task }) => task === 'segment',
  async *read(source) {
    const format = new SegmentedFormat('segment', 'characters');
    for await (const { lines, firstLine } of linesOf(source)) {
      const passages = lines.map((_, line): Passage => {
        const { marked } = format.readLine(lines, line);
        return { ...marked, reviewed: marked.text !== '', ending: '\n', line: firstLine + line };
      });
      yield { task: 'segment', passages, isRun: true };
    }
  },
  writer: ({ emit }) => ({
    write(document) {
      const { passages, isRun } = document;
      const endsLine = (passage: Passage, index: number): boolean =>
        passage.ending !== '' || !isRun || index === passages.length - 1;
      emit(
        passages.map((passage, index) => wordsOf(passage, document) + (endsLine(passage, index) ? '\n' : ' ')).join(''),
      );
    },
  }),
};

/** In any other task, the words are the tokens. */
function wordsOf(passage: Passage, document: CorpusDocument): string {
  const { columns, gaps } = sentenceOf(passage, document);
  return columns[0]
    .map((token, k) => (k === 0 || gaps?.[k] === Gap.Join || gaps?.[k] === Gap.Unknown ? token : ` ${token}`))
    .join('');
}
