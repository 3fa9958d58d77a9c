import { isDeepStrictEqual } from 'node:util';
import { follow, replaceItems, resolve, type Change, type Range, type Shift } from './changes';
import { isConflictMarker } from './conflicts';
import { clarityOf, createDetector, type Clarity, type LineFormatName } from './detectors';
import { documentsIn, type FileDocument } from './documents';
import {
  hasError,
  splitLines,
  type Detector,
  type Format,
  type PlacedSentence,
  type ReadOptions,
  type Shape,
  type TokenPlace,
} from './format';
import { RunningFormat } from './running/running';
import { changedAffixes, type WordCuts } from './running/word-cuts';
import { isLabelled, lengthOf } from './sentence';

/** Enough to read a file again in another thread. */
export interface FileSource {
  formatName: LineFormatName;
  options: ReadOptions;
  fallback?: Shape;
  text: string;
}

export interface SentenceChanges {
  removed: PlacedSentence[];
  added: PlacedSentence[];
}

/** A run of lines that a batch of changes has touched, with the sentences that stood there and their text. */
interface Window {
  from: number;
  to: number;
  old: Map<string, PlacedSentence[]>;
}

/** A sentence can have a line of tokens below it, and a line of guesses below that. */
const MOST_DATA_LINES = 2;
const MOST_REMEMBERED_SHIFTS = 1000;
const MOST_REMEMBERED_PLACES = 500;

export function awaitsReview(sentence: PlacedSentence): boolean {
  return !sentence.reviewed && !hasError(sentence);
}

/** The text without its spaces, which stays the same when a label cuts a token in two. */
export function lettersOf(sentence: PlacedSentence): string {
  return sentence.columns[0].join('');
}

/** A file's lines and sentences, kept in step. An edit costs only the sentences that it touches. */
export class FileContent {
  readonly formatName: LineFormatName;
  readonly options: ReadOptions;
  readonly lines: string[];
  format: Format;
  sentences: PlacedSentence[];
  /** Its sentences that are reviewed, that are open to review and that have any label, and its tokens. */
  readonly counts: Record<'reviewed' | 'open' | 'labelled' | 'tokens', number> = {
    reviewed: 0,
    open: 0,
    labelled: 0,
    tokens: 0,
  };
  /** The first line that is a merge conflict marker. */
  conflictLine?: number;
  /** `setFallback` changes it. */
  fallback?: Shape;
  private readonly detector: Detector;
  /** The changes since `oldestVersion`, each with the version that it led to. */
  private history: { version: number; shift: Shift }[] = [];
  private oldestVersion: number;
  /** For a sentence that was typed, the version in which its words last changed. Labels do not count. */
  private rewordings: WeakMap<PlacedSentence, number> = new WeakMap();
  /** Each repaint locates the same sentences again. An entry holds while its sentence stays on its line. */
  private readonly places: Map<PlacedSentence, { line: number; tokens: TokenPlace[] }> = new Map();

  constructor(
    source: FileSource,
    public version: number = 0,
  ) {
    ({ formatName: this.formatName, options: this.options, fallback: this.fallback } = source);
    this.oldestVersion = version;
    this.lines = splitLines(source.text);
    this.detector = createDetector(this.formatName, this.options);
    this.detector.count(this.lines, 0, this.lines.length, 1);
    this.format = this.detector.format(this.fallback);
    this.sentences = this.format.parse(this.lines, 0, this.lines.length);
    this.count({ removed: [], added: this.sentences });
    this.findConflict();
  }

  get source(): FileSource {
    return { formatName: this.formatName, options: this.options, fallback: this.fallback, text: this.lines.join('\n') };
  }

  /** It is worked out afresh from every line, so keep the result while `version` holds. */
  get documents(): FileDocument[] {
    return documentsIn(this.formatName, this.lines, this.sentences);
  }

  get clarity(): Clarity {
    return clarityOf(this.detector);
  }

  hasLabels(): boolean {
    return this.detector.hasLabels();
  }

  /** The format that the file's own lines show, with no fallback. */
  ownFormat(): Format {
    return this.detector.format();
  }

  setFallback(fallback: Shape | undefined): SentenceChanges {
    this.fallback = fallback;
    return this.count(this.reformat() ?? { removed: [], added: [] });
  }

  /** Reads again the sentences whose words these cuts change. */
  setCuts(cuts: WordCuts | undefined): SentenceChanges {
    const affixes = changedAffixes(this.options.cuts, cuts);
    const changes: SentenceChanges = { removed: [], added: [] };
    this.options.cuts = cuts;
    this.format = this.detector.format(this.fallback);
    if (!(this.format instanceof RunningFormat)) return changes;
    this.sentences.forEach((old, index) => {
      const text = old.columns[0].join('');
      if (!affixes.some((affix) => text.includes(affix))) return;
      const [sentence] = this.format.parse(this.lines, old.line, old.line + 1);
      if (isDeepStrictEqual(sentence.columns, old.columns)) return;
      this.sentences[index] = sentence;
      changes.removed.push(old);
      changes.added.push(sentence);
    });
    return this.count(changes);
  }

  /** Versions start again when an editor opens a file, so earlier ones can no longer be followed. */
  restart(text: string, version: number): SentenceChanges {
    const changes = this.apply([{ text }], version);
    [this.history, this.oldestVersion] = [[], version];
    this.rewordings = new WeakMap();
    return changes;
  }

  /** A sentence whose text did not change stays the same object. */
  apply(changes: readonly Change[], version: number): SentenceChanges {
    const [removed, added] = [new Set<PlacedSentence>(), new Set<PlacedSentence>()];
    let window: Window | undefined;
    let mayConflict = this.conflictLine !== undefined;
    for (const change of changes) {
      const { replacement, ...shift } = resolve(this.lines, change);
      const [from, to] = this.reachOf(shift, replacement);
      // Many changes to one sentence, as when it is accepted, share one parse.
      if (window && (from < window.from || to > window.to)) {
        this.close(window, removed, added);
        window = undefined;
      }
      window ??= this.open(from, to);
      replaceItems(this.lines, shift.start.line, shift.oldEnd.line + 1, replacement);
      mayConflict ||= replacement.some(isConflictMarker);
      const growth = shift.newEnd.line - shift.oldEnd.line;
      if (growth !== 0) {
        for (let index = this.indexAfter(window.to); index < this.sentences.length; index++)
          this.sentences[index].line += growth;
      }
      window.to += growth;
      this.history.push({ version, shift });
    }
    if (window) this.close(window, removed, added);
    this.version = version;
    if (this.history.length > 2 * MOST_REMEMBERED_SHIFTS) {
      this.oldestVersion = this.history.splice(0, this.history.length - MOST_REMEMBERED_SHIFTS).at(-1)!.version;
    }
    if (mayConflict) this.findConflict();
    const whole = this.reformat();
    const replaced = whole?.removed.filter((sentence) => !added.has(sentence)) ?? [];
    const sentences = { removed: [...removed, ...replaced], added: whole?.added ?? [...added] };
    this.noteRewordings(sentences);
    return this.count(sentences);
  }

  isRewordedSince(sentence: PlacedSentence, version: number): boolean {
    return (this.rewordings.get(sentence) ?? 0) > version;
  }

  /** Where a range of an earlier version lies now, or undefined if its text is gone. */
  follow(range: Range, version: number): Range | undefined {
    if (version < this.oldestVersion || version > this.version) return undefined;
    let current: Range | undefined = range;
    const first = this.history.findLastIndex((entry) => entry.version <= version) + 1;
    for (let index = first; current && index < this.history.length; index++)
      current = follow(current, this.history[index].shift);
    return current;
  }

  /** The sentences that have a line from `first` to `last`, both included. */
  sentencesOn(first: number, last: number): PlacedSentence[] {
    return this.sentences.slice(this.indexAfter(first), this.indexAfter(last, true));
  }

  /** Whether the sentence is still in the file, unchanged. */
  holds(sentence: PlacedSentence): boolean {
    return this.sentences[this.indexAfter(sentence.line)] === sentence;
  }

  locate(sentence: PlacedSentence): TokenPlace[] {
    const known = this.places.get(sentence);
    if (known?.line === sentence.line) return known.tokens;
    if (this.places.size > MOST_REMEMBERED_PLACES) this.places.clear();
    const tokens = this.format.locate(this.lines, sentence);
    this.places.set(sentence, { line: sentence.line, tokens });
    return tokens;
  }

  /** The index of the first sentence that ends after the line starts or, if `wholly`, that starts after it. */
  indexAfter(line: number, wholly: boolean = false): number {
    let [low, high] = [0, this.sentences.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      const sentence = this.sentences[middle];
      if (sentence.line + (wholly ? 0 : sentence.lineCount - 1) >= line + Number(wholly)) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  private count(changes: SentenceChanges): SentenceChanges {
    const add = (sentence: PlacedSentence, change: number): void => {
      if (sentence.reviewed) this.counts.reviewed += change;
      if (awaitsReview(sentence)) this.counts.open += change;
      if (isLabelled(sentence)) this.counts.labelled += change;
      this.counts.tokens += change * lengthOf(sentence);
    };
    for (const sentence of changes.removed) add(sentence, -1);
    for (const sentence of changes.added) add(sentence, 1);
    return changes;
  }

  private noteRewordings({ removed, added }: SentenceChanges): void {
    const known = new Map(removed.map((sentence) => [lettersOf(sentence), this.rewordings.get(sentence) ?? 0]));
    for (const sentence of added) {
      const version = known.get(lettersOf(sentence)) ?? this.version;
      if (version > 0) this.rewordings.set(sentence, version);
    }
  }

  private findConflict(): void {
    const line = this.formatName === 'text' ? -1 : this.lines.findIndex(isConflictMarker);
    this.conflictLine = line < 0 ? undefined : line;
  }

  /** The lines that a change makes due for reading again. */
  private reachOf({ start, oldEnd }: Shift, replacement: string[]): [from: number, to: number] {
    const { lines, detector } = this;
    const bears = (line: string): boolean => detector.bearsOnNeighbours?.(line) ?? false;
    const edges = [lines[start.line], lines[oldEnd.line], replacement[0], replacement.at(-1)!];
    const margin = edges.some(bears) ? MOST_DATA_LINES : 0;
    return [Math.max(0, start.line - margin), Math.min(lines.length, oldEnd.line + 1 + margin)];
  }

  /** Widens the lines to whole sentences, and takes those out of the index and the census. */
  private open(from: number, to: number): Window {
    const { lines, detector } = this;
    while (from > 0 && !detector.isBoundary(lines[from - 1])) from--;
    while (to < lines.length && !detector.isBoundary(lines[to])) to++;
    detector.count(lines, from, to, -1);
    const old = new Map<string, PlacedSentence[]>();
    const first = this.indexAfter(from);
    for (const sentence of this.sentences.splice(first, this.indexAfter(to) - first)) {
      const text = this.textOf(sentence);
      if (!old.get(text)?.push(sentence)) old.set(text, [sentence]);
    }
    return { from, to, old };
  }

  private close({ from, to, old }: Window, removed: Set<PlacedSentence>, added: Set<PlacedSentence>): void {
    this.detector.count(this.lines, from, to, 1);
    const sentences = this.format.parse(this.lines, from, to).map((sentence) => {
      const same = old.size > 0 ? old.get(this.textOf(sentence))?.pop() : undefined;
      if (!same) added.add(sentence);
      return same ? Object.assign(same, { line: sentence.line }) : sentence;
    });
    const at = this.indexAfter(from);
    replaceItems(this.sentences, at, at, sentences);
    for (const gone of old.values()) for (const sentence of gone) if (!added.delete(sentence)) removed.add(sentence);
  }

  /** The first line is read differently from the rest, since it may be a header. */
  private textOf(sentence: PlacedSentence): string {
    const { line, lineCount } = sentence;
    const context = this.format.contextOf?.(this.lines, sentence);
    const own = (line === 0 ? '\n' : '') + this.lines.slice(line, line + lineCount).join('\n');
    return context ? `${own}\n${context}` : own;
  }

  private reformat(): SentenceChanges | undefined {
    const previous = this.format;
    this.format = this.detector.format(this.fallback);
    if (this.format.signature === previous.signature) return undefined;
    const removed = this.sentences;
    this.sentences = this.format.parse(this.lines, 0, this.lines.length);
    return { removed, added: [...this.sentences] };
  }
}
