// What goes into an export, and the proof that it arrived.
import { createHash, type Hash } from 'node:crypto';
import type { FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { caseTwins } from '../corpus/schemes';
import { OUTSIDE, type Task } from '../corpus/task';
import type { Notes } from './codec';
import { CODECS } from './codecs';
import { isBlank, marksOf, unitsOf, type CorpusDocument, type Passage } from './document';
import { withoutSpaces } from './token-rows';

/** Passes on what belongs in the output, and notes the rest. */
export class Selector {
  sentences: number = 0;
  leftOut: number = 0;
  private task?: Task;
  private readonly labels: Set<string> = new Set();

  constructor(
    private readonly to: FormatName,
    private readonly includeUnreviewed: boolean,
    private readonly notes: Notes,
  ) {}

  select(document: CorpusDocument, file: string): CorpusDocument | undefined {
    const codec = CODECS[this.to];
    const count = document.passages.filter((passage) => !isBlank(passage)).length;
    if (count > 0 && (this.task ??= document.task) !== document.task) {
      throw new InputError(
        `its labels are for the task "${document.task}", but the earlier ones are for "${this.task}"`,
        file,
      );
    }
    const isWanted = this.includeUnreviewed || codec.keepsAll;
    const reviewedOnly = document.id !== undefined || document.fields ? reviewedInPlace : reviewedTogether;
    const passages =
      isWanted && !codec.readsAsReviewed?.(document) ? document.passages : reviewedOnly(document.passages);
    const kept = passages.filter((passage) => !isBlank(passage));
    this.sentences += kept.length;
    this.leftOut += count - kept.length;
    if (isWanted)
      this.notes.add(
        `Unreviewed sentences left out, since ${this.to} would show them as reviewed`,
        undefined,
        count - kept.length,
      );
    for (const { marks } of kept) for (const { label } of marks) this.labels.add(label);
    if (codec.holdsLabels?.(document) === false && this.to !== 'spacy') {
      this.notes.add(
        `Labels left out, since ${this.to} cannot hold them`,
        undefined,
        kept.reduce((sum, passage) => sum + passage.marks.length + passage.gaps.length, 0),
      );
    }
    if (kept.length === 0 && count > 0) return undefined;

    const { origin } = document;
    // A writer of offsets says for itself what became of its own format's extras.
    const isOwn = this.to === origin?.format;
    for (const { kind, detail, remedy } of isOwn && origin.digest !== undefined ? [] : (origin?.extras ?? [])) {
      const fate = this.to === 'tags' || isOwn ? 'Kept only as metadata' : 'Left out';
      this.notes.add(
        { reason: `${fate}, since a chain of labels cannot hold them: ${kind}`, remedy },
        `${file}:${(passages[0]?.line ?? 0) + 1}: ${detail}`,
      );
    }
    return { ...document, passages };
  }

  end(): void {
    for (const twins of caseTwins(this.labels)) this.notes.add('Labels that differ only in case', twins.join(' and '));
  }
}

/** For a document that can be traced to its source. Each sentence that stays knows what went before it. */
function reviewedInPlace(passages: Passage[]): Passage[] {
  const kept: Passage[] = [];
  let leftOut: Passage[] = [];
  for (const passage of passages) {
    if (isBlank(passage) ? leftOut.length > 0 : !passage.reviewed) leftOut.push(passage);
    else if (leftOut.length === 0) kept.push(passage);
    else {
      kept.push({ ...passage, leftOut });
      leftOut = [];
    }
  }
  return kept;
}

/** A sentence that goes takes its blank lines with it, and leaves its line break to the sentence before. */
function reviewedTogether(passages: Passage[]): Passage[] {
  const kept: Passage[] = [];
  let isKeeping = true;
  for (const passage of passages) {
    if (!isBlank(passage)) isKeeping = passage.reviewed;
    if (isKeeping) kept.push(passage);
    else if (kept.at(-1)?.ending === '') kept.push({ ...kept.pop()!, ending: passage.ending });
  }
  return kept;
}

/** A digest of the characters and of where each label starts and ends among them. White space does not count. */
export class Fingerprint {
  private readonly hash: Hash = createHash('sha1');

  add(document: CorpusDocument, withLabels: boolean): void {
    let content = '';
    for (const passage of document.passages) {
      let done = 0;
      for (const { start, end, label, isGuess } of withLabels ? marksOf(passage, document) : []) {
        const text = passage.text.slice(start, end);
        if (isGuess || (label === OUTSIDE && document.task === 'spans') || text.trim() === '') continue;
        content += `${passage.text.slice(done, start)}\0${text}\0${withoutSpaces(label)}\0`;
        done = end;
      }
      content += passage.text.slice(done);
    }
    this.hash.update(content.replace(/\s+/g, ''));
  }

  get value(): string {
    return this.hash.copy().digest('hex');
  }
}

/** For a folder, whose documents are read back in the order of their names. */
export class UnorderedFingerprint {
  private sum: bigint = 0n;

  add(document: CorpusDocument, withLabels: boolean): void {
    for (const unit of unitsOf(document)) {
      const own = new Fingerprint();
      own.add(unit, withLabels);
      this.sum += BigInt(`0x${own.value}`);
    }
  }

  get value(): string {
    return this.sum.toString(16);
  }
}
