// Joins two sentences, or splits one. Each is one edit, which keeps the text and every label.
import { headerOf } from '../../corpus/documents';
import type { FileContent } from '../../corpus/file-content';
import type { PlacedSentence } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { RunningFormat } from '../../corpus/running/running';
import { TagsFormat } from '../../corpus/running/tags';
import { namedOf } from '../../corpus/sentence';
import type { MemberFile } from '../project/project';
import { currentRange, requireEditable } from './intents';
import { joinTagsLines, splitTagsLine } from './line-breaks';
import { joinRows, splitRows } from './row-breaks';
import { textOf, type Anchor, type LinesEdit } from './selection';

export function joinEdits({ content }: MemberFile, anchor: Anchor): LinesEdit[] {
  const first = sentenceAt(content, currentRange(content, anchor).start.line);
  const second = content.sentences[content.indexAfter(first.line) + 1];
  if (!second) throw new InputError('This is the last sentence, so there is none to join it with.');
  requireEditable(content, second);
  const between = content.lines.slice(first.line + first.lineCount, content.locate(second)[0].line);
  if (between.some((line) => headerOf(content.formatName, line)))
    throw new InputError('The next sentence is in another document, so the two cannot be joined.');
  const { format, lines } = content;
  return [
    format instanceof TagsFormat
      ? joinTagsLines(format, lines, first.line, second.line)
      : joinRows(content, first, second),
  ];
}

/** The token at the cursor, or the first after it, opens the new sentence. */
export function splitEdits({ content }: MemberFile, anchor: Anchor): LinesEdit[] {
  const { line, character } = currentRange(content, anchor).start;
  const sentence = sentenceAt(content, line);
  const { format, lines } = content;
  const isRunning = format instanceof TagsFormat;
  const token = content.locate(sentence).findIndex((place) => (isRunning ? place.end > character : place.line >= line));
  if (token <= 0) throw new InputError('Put the cursor on the word that should start the new sentence.');
  const span = [...namedOf(sentence.spans), ...namedOf(sentence.guesses)].find(
    ({ start, end }) => start < token && token < end,
  );
  if (span) throw new InputError(`A split here would cut "${textOf(sentence, span)}" in two. Clear its label first.`);
  return [isRunning ? splitTagsLine(format, lines, line, token) : splitRows(content, sentence, token)];
}

function sentenceAt(content: FileContent, line: number): PlacedSentence {
  if (content.format instanceof RunningFormat && !(content.format instanceof TagsFormat))
    throw new InputError('Run "Marginalia: Start Annotating" to join and split sentences in a copy of this text.');
  const [sentence] = content.sentencesOn(line, line);
  if (!sentence) throw new InputError('There is no sentence here.');
  requireEditable(content, sentence);
  return sentence;
}
