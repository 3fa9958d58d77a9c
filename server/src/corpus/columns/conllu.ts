// CoNLL-U: https://universaldependencies.org/format.html
import {
  textStart,
  type Detector,
  type Edit,
  type Format,
  type Lines,
  type ReadOptions,
  type Shape,
  type TokenPlace,
} from '../format';
import { usualSpelling, type Spelling } from '../schemes';
import { TagCensus, UNLABELLED } from '../tag-census';
import { Cells } from './cells';
import { ConlluWords } from './conllu-words';
import { TableFormat, isBlank, type Rows } from './table';

const FORM = 1;
export const UPOS = 3;
const MISC = 9;
const WIDTH = 10;
const GUESS = 'Guess=';
const PLAIN_TAGS = usualSpelling('tags');

// prettier-ignore
export const UNIVERSAL_TAGS = [
  'ADJ', 'ADP', 'ADV', 'AUX', 'CCONJ', 'DET', 'INTJ', 'NOUN', 'NUM', 'PART', 'PRON', 'PROPN', 'PUNCT', 'SCONJ', 'SYM',
  'VERB', 'X',
];

/** A guess as an entry of MISC. */
export function guessEntry(guess: string): string {
  return GUESS + guess.replaceAll('|', '\\p');
}

/** Comments, multiword tokens (`1-2`) and empty nodes (`1.1`) take no label. */
function isWord(lines: Lines, line: number): boolean {
  const text = lines[line];
  const start = textStart(lines, line);
  let at = start;
  while (text[at] >= '0' && text[at] <= '9') at++;
  return at > start ? text[at] !== '-' && text[at] !== '.' : text[at] !== '#';
}

function splitRow(cells: Cells, lines: Lines, line: number): Cells {
  cells.splitAtTabs(lines[line], textStart(lines, line)).dropEmptyTail(WIDTH);
  // Pasting from a web page or a paper turns tabs into spaces.
  return cells.count === 1 ? cells.splitAtSpaces(lines[line], textStart(lines, line)) : cells;
}

export class ConlluFormat extends TableFormat {
  readonly inputCount: number;
  readonly signature: string;
  readonly standardLabels?: readonly string[];
  private readonly inputs: number[];
  private readonly cells: Cells = new Cells();

  constructor(
    readonly spelling: Spelling,
    readonly labelColumn: number,
    featureColumns: number[],
  ) {
    super();
    this.inputs = [FORM, ...featureColumns.filter((column) => column !== labelColumn && column !== FORM)];
    this.inputCount = this.inputs.length;
    if (labelColumn === UPOS && spelling.task === 'tags') this.standardLabels = UNIVERSAL_TAGS;
    this.signature = JSON.stringify([spelling, labelColumn, this.inputs]);
  }

  protected isBoundary(line: string): boolean {
    return isBlank(line);
  }

  protected isToken(lines: Lines, line: number): boolean {
    return isWord(lines, line);
  }

  protected readRow(lines: Lines, line: number, { columns, tags, guesses }: Rows): string | undefined {
    const cells = splitRow(this.cells, lines, line);
    const isWhole = cells.count === WIDTH;
    for (let index = 0; index < columns.length; index++)
      columns[index].push(isWhole ? cells.at(this.inputs[index]) : '');
    const cell = isWhole && this.labelColumn < WIDTH ? cells.at(this.labelColumn) : '';
    const isLabelled = cell !== '' && cell !== UNLABELLED;
    if (isWhole && !isLabelled && lines[line].includes(GUESS)) {
      const entry = cells
        .at(MISC)
        .split('|')
        .find((each) => each.startsWith(GUESS));
      guesses[tags.length] = entry?.slice(GUESS.length).replaceAll('\\p', '|') || undefined;
    }
    tags.push(isLabelled ? cell : undefined);
    if (!isWhole) return `a CoNLL-U row has ${WIDTH} tab-separated columns, but this one has ${cells.count}`;
    const first = lines[line][cells.start(0)];
    if (!(first >= '0' && first <= '9')) return `a CoNLL-U row starts with a number, not "${cells.at(0)}"`;
    const isUsable = this.labelColumn > FORM && this.labelColumn < MISC;
    return isUsable ? undefined : `the label column of a CoNLL-U file is one of 3 to 9, not ${this.labelColumn + 1}`;
  }

  protected placeRow(lines: Lines, line: number): TokenPlace {
    splitRow(this.cells, lines, line);
    return { ...this.placeCell(line, FORM), cell: this.placeCell(line, this.labelColumn) };
  }

  protected writeRow(lines: Lines, line: number, tag: string | undefined, guess: string | undefined): Edit[] {
    const misc = splitRow(this.cells, lines, line).at(MISC).split('|');
    const kept = misc.filter((entry) => entry !== UNLABELLED && entry !== '' && !entry.startsWith(GUESS));
    if (guess !== undefined) kept.push(guessEntry(guess));
    return [
      { ...this.placeCell(line, this.labelColumn), text: tag ?? UNLABELLED },
      { ...this.placeCell(line, MISC), text: kept.join('|') || UNLABELLED },
    ];
  }

  private placeCell(line: number, column: number): TokenPlace {
    const index = Math.min(column, this.cells.count - 1);
    return { line, start: this.cells.start(index), end: this.cells.end(index) };
  }
}

export class ConlluDetector implements Detector {
  private readonly labelColumn: number;
  private readonly labels: TagCensus = new TagCensus();
  private readonly cells: Cells = new Cells();

  constructor(private readonly options: ReadOptions) {
    this.labelColumn = options.labelColumn ?? UPOS;
  }

  isBoundary(line: string): boolean {
    return isBlank(line);
  }

  count(lines: Lines, from: number, to: number, change: 1 | -1): void {
    if (this.holdsPlainTags() || this.options.task === 'segment') return;
    let previous: string | undefined;
    for (let line = from; line < to; line++) {
      if (isBlank(lines[line])) previous = undefined;
      else if (isWord(lines, line) && splitRow(this.cells, lines, line).count > this.labelColumn) {
        const cell = this.cells.at(this.labelColumn) || UNLABELLED;
        this.labels.count(cell, previous, change);
        previous = cell;
      }
    }
  }

  hasLabels(): boolean {
    return this.holdsPlainTags() || this.options.task === 'segment' || this.labels.hasLabels();
  }

  format(fallback?: Shape): Format {
    const { options } = this;
    if (options.task === 'segment') return new ConlluWords(new ConlluFormat(PLAIN_TAGS, UPOS, []));
    const spelling = this.holdsPlainTags()
      ? PLAIN_TAGS
      : this.labels.spelling(options, fallback?.spelling ?? (this.labels.hasLabels() ? undefined : PLAIN_TAGS));
    return new ConlluFormat(spelling, this.labelColumn, options.featureColumns ?? []);
  }

  /** UPOS does by definition. Only another column can turn out to hold spans. */
  private holdsPlainTags(): boolean {
    return this.labelColumn === UPOS && (this.options.task ?? 'tags') === 'tags';
  }
}
