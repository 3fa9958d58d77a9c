import { hasError, type PlacedSentence } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { setLabel } from '../../corpus/labelling';
import { annotated, textKey } from '../../corpus/sentence';
import type { Finding } from '../../evaluation/audit';
import { describeCorrection, type CorrectionWords } from '../../evaluation/corrections';
import type { Example } from '../../evaluation/report';
import type { EditPlan } from '../editing/bulk-edits';
import { excerptOf } from '../editing/excerpts';
import { write } from '../editing/intents';
import type { Follower, MemberFile } from '../project/project';
import { fingerprint, type Confirmations } from './confirmations';

export interface Mistake extends Example, CorrectionWords, Pick<Finding, 'score' | 'kind'> {
  id: string;
  /** How many stand in the project, including those that the list has no room for. */
  total: number;
}

export interface Located {
  member: MemberFile;
  sentence: PlacedSentence;
}

export type PlacedMistake = Omit<Mistake, 'total'>;

interface Entry extends Located {
  finding: Finding;
  /** It is worked out when first needed, since most findings of a large search are never shown. */
  fingerprint?: string;
  isConfirmed: boolean;
}

const MOST_LISTED = 1000;

/** The result of one search. A mistake follows its sentence through edits, and stands while its labels do. */
export class MistakeList implements Follower {
  private readonly entries: Entry[];
  /** Each file's entries, by rank and by their sentence's text, so that an edit never walks all of them. */
  private readonly files: Map<MemberFile, { ranked: Entry[]; byText: Map<string, Entry[]> }> = new Map();

  /** `audited` holds the sentences as they were when the search began. */
  constructor(
    findings: Finding[],
    audited: Located[],
    private readonly confirmations: Confirmations,
    private readonly onChange: () => void,
  ) {
    this.entries = findings
      .filter((finding) => !confirmations.has(audited[finding.index].sentence, finding))
      .map((finding) => {
        const { member, sentence } = audited[finding.index];
        return { member, sentence, finding, isConfirmed: false };
      });
    for (const entry of this.entries) this.index(entry);
    for (const [member, { ranked }] of this.files)
      if (!ranked.every(stands)) this.follow(member, member.content.sentences);
  }

  /** The likeliest of those that stand. */
  list(): Mistake[] {
    const standing = this.entries.filter(stands);
    return standing.slice(0, MOST_LISTED).map((entry) => ({ ...toMistake(entry), total: standing.length }));
  }

  inFile(member: MemberFile, most: number): PlacedMistake[] {
    const mistakes: PlacedMistake[] = [];
    for (const entry of this.files.get(member)?.ranked ?? []) {
      if (mistakes.length === most) break;
      if (stands(entry)) mistakes.push(toMistake(entry));
    }
    return mistakes;
  }

  on(member: MemberFile, sentence: PlacedSentence): PlacedMistake[] {
    return this.withTextOf(member, sentence)
      .filter((entry) => entry.sentence === sentence && stands(entry))
      .map(toMistake);
  }

  /** Gives each mistake whose sentence is gone to a new one with the same text and the same labels there. */
  follow(member: MemberFile, added: readonly PlacedSentence[]): void {
    for (const sentence of added) {
      const candidates = this.withTextOf(member, sentence);
      for (const entry of candidates) {
        if (member.content.holds(entry.sentence)) continue;
        const print = fingerprintOf(entry);
        const isTaken = candidates.some((other) => other.sentence === sentence && fingerprintOf(other) === print);
        if (!isTaken && fingerprint(sentence, entry.finding) === print) entry.sentence = sentence;
      }
    }
  }

  memberOf(id: string): MemberFile {
    return this.find(id).member;
  }

  fix(id: string): EditPlan {
    const { member, sentence, finding } = this.find(id);
    const { task } = member.content.format.spelling;
    const next = finding.replacement.reduce(
      (done, span) => annotated(done, setLabel(done, span, span.label, task)),
      sentence,
    );
    // The replacement covers every token that it uncovers, so a reviewed sentence is still whole.
    const edits = write(member.content, { ...finding, sentence }, { ...next, reviewed: sentence.reviewed });
    return { edits: new Map([[member, edits]]), count: 1 };
  }

  confirm(id: string): void {
    const { sentence, finding } = this.find(id);
    this.confirmations.add(sentence, finding);
    this.readConfirmations();
  }

  /** The file may have changed on disk, as by a merge. */
  readConfirmations(): void {
    this.confirmations.read();
    for (const entry of this.entries) entry.isConfirmed = this.confirmations.has(entry.sentence, entry.finding);
    this.onChange();
  }

  private index(entry: Entry): void {
    const file = this.files.get(entry.member) ?? { ranked: [] as Entry[], byText: new Map<string, Entry[]>() };
    this.files.set(entry.member, file);
    file.ranked.push(entry);
    const text = textKey(entry.sentence);
    const others = file.byText.get(text);
    if (others) others.push(entry);
    else file.byText.set(text, [entry]);
  }

  private withTextOf(member: MemberFile, sentence: PlacedSentence): Entry[] {
    return this.files.get(member)?.byText.get(textKey(sentence)) ?? [];
  }

  private find(id: string): Entry {
    const entry = this.entries.find((each) => each.fingerprint !== undefined && idOf(each) === id);
    if (!entry || !stands(entry))
      throw new InputError('This label has changed since the search, so it was left as it is.');
    return entry;
  }
}

function stands({ member, sentence, isConfirmed }: Entry): boolean {
  const isPresent = member.project.members.get(member.key) === member && member.content.holds(sentence);
  return isPresent && !isConfirmed && !hasError(sentence);
}

function fingerprintOf(entry: Entry): string {
  entry.fingerprint ??= fingerprint(entry.sentence, entry.finding);
  return entry.fingerprint;
}

function idOf(entry: Entry): string {
  return `${fingerprintOf(entry)}-${entry.finding.index}`;
}

function toMistake(entry: Entry): PlacedMistake {
  const { member, sentence, finding } = entry;
  const { extent, ...words } = describeCorrection(sentence, finding);
  const excerpt = excerptOf(member.uri ?? member.key, member.content, sentence, extent);
  return { id: idOf(entry), ...excerpt, ...words, score: finding.score, kind: finding.kind };
}
