import type { TableFormat } from '../corpus/columns/table';
import { InputError, inFile } from '../corpus/input-error';
import { asWritten, readTags, type Scheme, type Spelling, type TagProblem } from '../corpus/schemes';
import { lengthOf, type Span } from '../corpus/sentence';
import { UNLABELLED, guessIn } from '../corpus/tag-census';
import { OUTSIDE } from '../corpus/task';
import { asEntities, entitySpelling } from '../evaluation/entities';
import { Scorer, type Report, type Score } from '../evaluation/scoring';
import { spellingOf } from '../exchange/token-rows';
import { loadModel } from '../host/files';
import type { Tagger } from '../tagger/model/tagger';
import { Input, type InputOptions } from './input';
import { plain, print, printJson, say } from './terminal';

export interface EvalArguments extends InputOptions {
  model?: string;
  json?: boolean;
  strict?: boolean;
  scheme?: Scheme;
}

export async function runEval(path: string, options: EvalArguments): Promise<void> {
  const tagger = options.model === undefined ? undefined : loadModel(options.model);
  const input = await Input.open(path, options, tagger?.design);
  const report = tagger ? await scoreModel(tagger, input, options) : await scoreColumns(input, options);
  if (report.tokens === 0) throw new InputError('there are no gold labels to score against', input.name, 0);
  if (tagger) input.showWarnings();
  if (report.duplicates)
    say(
      `${input.name}: warning: ${report.duplicates} sentences were also in the training data, which flatters the scores`,
    );
  if (report.unlabelled > 0) say(`${report.unlabelled} tokens have no gold label and were not scored.`);
  await (options.json ? printJson(report) : print(formatReport(report)));
}

async function scoreModel(tagger: Tagger, input: Input, { task }: EvalArguments): Promise<Report> {
  const { spelling } = tagger.design;
  let scorer: Scorer | undefined;
  let entities: Spelling | undefined;
  const read = (spans: Span[], length: number): Span[] => asEntities(spans, length, entities);
  let duplicates = 0;
  for await (const { format, sentences } of input.read()) {
    if (!scorer && !task) entities = entitySpelling(spelling, tagger.tally, sentences);
    scorer ??= new Scorer((entities ?? spelling).task);
    for (const [index, spans] of inFile(input.name, () => tagger.tag(sentences)).entries()) {
      const sentence = sentences[index];
      if (sentence.spans.length > 0 && tagger.memory.holds(sentence)) duplicates++;
      const gold = entities ? { ...sentence, spans: read(sentence.spans, lengthOf(sentence)) } : sentence;
      scorer.addSentence(gold, read(asWritten(spans, spelling), lengthOf(sentence)), entities ?? format.spelling);
    }
  }
  const report = { ...scorer!.report(), duplicates };
  const known = tagger.labels.labels.map((label) => read([{ start: 0, end: 1, label }], 1)[0]?.label);
  const gold = Object.keys(report.labels).filter((label) => report.labels[label].gold > 0);
  if (gold.length > 1 && !gold.some((label) => known.includes(label))) {
    const reason = `the model has none of this file's labels, such as ${gold[0]}; is --label-column right?`;
    throw new InputError(reason, input.name);
  }
  return report;
}

/** Gold and guess are the last two columns. Tags are compared as they are written, as conlleval does. */
async function scoreColumns(input: Input, { strict, scheme }: EvalArguments): Promise<Report> {
  input.options.endsInLabel = true;
  const { format, lines, sentences } = await input.readWhole();
  if (sentences.length > 0 && (input.formatName !== 'conll' || format.inputCount < 2)) {
    throw new InputError(
      'without a model (-m), each row needs a token, a gold label and a guess',
      input.name,
      sentences[0].line,
    );
  }
  const rows = sentences.map(({ columns }) => ({ cells: columns.at(-1)! }));
  const spelling = spellingOf(rows, { task: input.options.task, scheme });
  const spansOf = (tags: (string | undefined)[]): Span[] => {
    const problems: TagProblem[] = [];
    // Strict scoring does not count a span whose tags break the scheme.
    const isValid = (span: Span): boolean => !problems.some((problem) => problem.span === span);
    return readTags(tags, spelling, strict ? problems : undefined).map((span) =>
      isValid(span) ? span : { ...span, label: OUTSIDE },
    );
  };
  const scorer = new Scorer(spelling.task);
  for (const sentence of sentences) {
    const gold = sentence.columns.at(-1)!.map((cell) => (cell === UNLABELLED || guessIn(cell) ? undefined : cell));
    const guessed = (format as TableFormat).locate(lines, sentence).map(({ line, cell }) => {
      const text = lines[line].slice(cell!.start, cell!.end);
      if (text === '') throw new InputError('this row lacks its gold label or its guess', input.name, line);
      return text === UNLABELLED ? undefined : (guessIn(text) ?? text).replace(/\/[01]\.\d+$/, '');
    });
    scorer.addSpans(spansOf(gold), spansOf(guessed));
    scorer.addTags(gold, guessed);
  }
  return scorer.report();
}

/** The layout of conlleval, which many scripts already read. */
function formatReport(report: Report): string {
  const figure = (value: number): string => value.toFixed(2).padStart(6);
  const scores = ({ precision, recall, f1 }: Score): string =>
    `precision: ${figure(precision)}%; recall: ${figure(recall)}%; FB1: ${figure(f1)}`;
  return [
    `processed ${report.tokens} tokens with ${report.gold} phrases; found: ${report.found} phrases; correct: ${report.correct}.`,
    `accuracy: ${figure(report.accuracy)}%; ${scores(report)}`,
    ...Object.entries(report.labels).map(
      ([label, score]) => `${plain(label).padStart(17)}: ${scores(score)}  ${score.found}`,
    ),
    '',
  ].join('\n');
}
