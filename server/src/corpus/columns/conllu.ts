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
import { OUTSIDE } from '../task';
import { Cells } from './cells';
import { isColumnBoundary } from './columns';
import { ConlluWords } from './conllu-words';
import { GUESS, MISC, MiscCensus, USUAL_KEY, entriesOf, entryOf, keyOf, valueIn } from './misc';
import { isWord } from './numbering';
import { TableFormat, type Rows } from './table';

const FORM = 1;
export const UPOS = 3;
export const WIDTH = 10;
const PLAIN_TAGS = usualSpelling('tags');

// prettier-ignore
export const UNIVERSAL_TAGS = [
  'ADJ', 'ADP', 'ADV', 'AUX', 'CCONJ', 'DET', 'INTJ', 'NOUN', 'NUM', 'PART', 'PRON', 'PROPN', 'PUNCT', 'SCONJ', 'SYM',
  'VERB', 'X',
];

/** Where the labels are entries of MISC. */
export interface MiscLabels {
  key: string;
  /** No entry says `O`, so a word that has none may be outside every entity, or untouched. */
  omitsOutside?: boolean;
  /** The user has said that such a word is outside. */
  impliesOutside?: boolean;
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
    readonly misc: MiscLabels = { key: USUAL_KEY },
  ) {
    super();
    this.inputs = [FORM, ...featureColumns.filter((column) => column !== labelColumn && column !== FORM)];
    this.inputCount = this.inputs.length;
    if (labelColumn === UPOS && spelling.task === 'tags') this.standardLabels = UNIVERSAL_TAGS;
    this.signature = JSON.stringify([spelling, labelColumn, this.inputs, misc.key, misc.impliesOutside]);
  }

  protected isBoundary(line: string): boolean {
    return isColumnBoundary(line);
  }

  protected isToken(lines: Lines, line: number): boolean {
    return isWord(lines, line);
  }

  protected readRow(lines: Lines, line: number, { columns, tags, guesses }: Rows): string | undefined {
    const cells = splitRow(this.cells, lines, line);
    const isWhole = cells.count === WIDTH;
    for (let index = 0; index < columns.length; index++)
      columns[index].push(isWhole ? cells.at(this.inputs[index]) : '');
    const tag = isWhole ? this.tagIn(cells) : undefined;
    const guess = isWhole && !tag && lines[line].includes(GUESS) ? valueIn(cells.at(MISC), GUESS) : undefined;
    if (guess) guesses[tags.length] = guess;
    tags.push(tag ?? (this.misc.impliesOutside && !guess ? OUTSIDE : undefined));
    if (!isWhole) return `a CoNLL-U row has ${WIDTH} tab-separated columns, but this one has ${cells.count}`;
    const first = lines[line][cells.start(0)];
    if (!(first >= '0' && first <= '9')) return `a CoNLL-U row starts with a number, not "${cells.at(0)}"`;
    const isUsable = this.labelColumn > FORM && this.labelColumn <= MISC;
    return isUsable ? undefined : `the label column of a CoNLL-U file is one of 3 to 10, not ${this.labelColumn + 1}`;
  }

  protected placeRow(lines: Lines, line: number): TokenPlace {
    splitRow(this.cells, lines, line);
    return { ...this.placeCell(line, FORM), cell: this.placeCell(line, this.labelColumn) };
  }

  protected writeRow(lines: Lines, line: number, tag: string | undefined, guess: string | undefined): Edit[] {
    const key = this.labelColumn === MISC ? this.misc.key : undefined;
    const entries = entriesOf(splitRow(this.cells, lines, line).at(MISC)).filter((entry) => keyOf(entry) !== GUESS);
    if (key !== undefined) {
      const at = entries.findIndex((entry) => keyOf(entry) === key);
      entries.splice(at < 0 ? entries.length : at, 1, ...(tag === undefined ? [] : [entryOf(key, tag)]));
    }
    if (guess !== undefined) entries.push(entryOf(GUESS, guess));
    const misc = { ...this.placeCell(line, MISC), text: entries.join('|') || UNLABELLED };
    return key === undefined ? [{ ...this.placeCell(line, this.labelColumn), text: tag ?? UNLABELLED }, misc] : [misc];
  }

  private tagIn(cells: Cells): string | undefined {
    if (this.labelColumn > MISC) return undefined;
    const tag = this.labelColumn === MISC ? valueIn(cells.at(MISC), this.misc.key) : cells.labelAt(this.labelColumn);
    return tag === '' || tag === UNLABELLED ? undefined : tag;
  }

  private placeCell(line: number, column: number): TokenPlace {
    const index = Math.min(column, this.cells.count - 1);
    return { line, start: this.cells.start(index), end: this.cells.end(index) };
  }
}

export class ConlluDetector implements Detector {
  private readonly labelColumn: number;
  private readonly labels: TagCensus = new TagCensus();
  /** Kept where the labels may be in MISC. */
  private readonly misc?: MiscCensus;
  private readonly cells: Cells = new Cells();

  constructor(private readonly options: ReadOptions) {
    this.labelColumn = options.labelColumn ?? UPOS;
    if (options.labelColumn === MISC || (options.labelColumn === undefined && options.task === 'spans'))
      this.misc = new MiscCensus();
  }

  isBoundary(line: string): boolean {
    return isColumnBoundary(line);
  }

  count(lines: Lines, from: number, to: number, change: 1 | -1): void {
    if (this.holdsPlainTags() || this.options.task === 'segment') return;
    let previous: { cell: string; misc: string } | undefined;
    for (let line = from; line < to; line++) {
      if (isColumnBoundary(lines[line])) previous = undefined;
      else if (isWord(lines, line) && splitRow(this.cells, lines, line).count > this.labelColumn) {
        const cell = this.cells.labelAt(this.labelColumn) || UNLABELLED;
        const misc = this.misc && this.cells.count === WIDTH ? this.cells.at(MISC) : '';
        if (this.labelColumn !== MISC) this.labels.count(cell, previous?.cell, change);
        this.misc?.count(misc, previous?.misc, change);
        previous = { cell, misc };
      }
    }
  }

  hasLabels(): boolean {
    return (
      this.holdsPlainTags() || this.options.task === 'segment' || (this.entities()?.labels ?? this.labels).hasLabels()
    );
  }

  format(fallback?: Shape): Format {
    const { options } = this;
    if (options.task === 'segment') return new ConlluWords(new ConlluFormat(PLAIN_TAGS, UPOS, []));
    const entities = this.entities();
    if (entities) {
      const { key, labels } = entities;
      const spelling = labels.spelling({ task: options.task ?? 'spans', scheme: options.scheme }, fallback?.spelling);
      const omitsOutside = labels.hasLabels() && !labels.hasOutside();
      const misc = { key, omitsOutside, impliesOutside: omitsOutside && options.assumeReviewed };
      return new ConlluFormat(spelling, MISC, options.featureColumns ?? [], misc);
    }
    const spelling = this.holdsPlainTags()
      ? PLAIN_TAGS
      : this.labels.spelling(options, fallback?.spelling ?? (this.labels.hasLabels() ? undefined : PLAIN_TAGS));
    return new ConlluFormat(spelling, this.labelColumn, options.featureColumns ?? []);
  }

  /** Spans are in MISC, unless the file has put their tags in the place of UPOS. */
  private entities(): ReturnType<MiscCensus['entities']> | undefined {
    return this.labels.types().length > 0 || this.labels.hasOutside() ? undefined : this.misc?.entities();
  }

  /** UPOS does by definition. Only another column can turn out to hold spans. */
  private holdsPlainTags(): boolean {
    return this.labelColumn === UPOS && (this.options.task ?? 'tags') === 'tags';
  }
}
