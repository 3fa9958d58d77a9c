import { hasError, type PlacedSentence } from '../corpus/format';
import { InputError } from '../corpus/input-error';
import type { Mistake } from '../protocol/review';
import { textKey } from '../tagger/folds';
import type { Finding } from './audit';
import type { Plan } from './bulk-edits';
import { fingerprint, type Confirmations } from './confirmations';
import { describeCorrection } from './corrections';
import { excerptOf } from './excerpts';
import { write } from './intents';
import { setLabel } from './labelling';
import type { Member } from './project';

export interface Located {
  member: Member;
  sentence: PlacedSentence;
}

interface Entry extends Located {
  id: string;
  finding: Finding;
  text: string;
  fingerprint: string;
  isConfirmed: boolean;
}

const MOST_MISTAKES = 1000;

/** The result of one search. A mistake follows its sentence through edits, and stands while its labels do. */
export class MistakeList {
  private readonly entries: Entry[];

  /** `audited` holds the sentences as they were when the search began. */
  constructor(
    findings: Finding[],
    audited: Located[],
    private readonly confirmations: Confirmations,
  ) {
    this.entries = findings
      .filter((finding) => !confirmations.has(audited[finding.index].sentence, finding))
      .slice(0, MOST_MISTAKES)
      .map((finding) => {
        const { member, sentence } = audited[finding.index];
        const print = fingerprint(sentence, finding);
        const id = `${print}-${finding.index}`;
        return { id, member, sentence, finding, text: textKey(sentence), fingerprint: print, isConfirmed: false };
      });
    for (const member of new Set(this.entries.map((entry) => entry.member)))
      this.follow(member, member.document.sentences);
  }

  /** All that stand, or those in one file. */
  list(only?: Member): Mistake[] {
    return this.entries.filter((entry) => (!only || entry.member === only) && stands(entry)).map(toMistake);
  }

  on(sentence: PlacedSentence): Mistake[] {
    return this.entries.filter((entry) => entry.sentence === sentence && stands(entry)).map(toMistake);
  }

  /** Gives each mistake whose sentence is gone to a new one with the same text and the same labels there. */
  follow(member: Member, added: readonly PlacedSentence[]): void {
    const orphans = new Map<string, Entry[]>();
    for (const entry of this.entries) {
      if (entry.member !== member || member.document.holds(entry.sentence)) continue;
      if (!orphans.get(entry.text)?.push(entry)) orphans.set(entry.text, [entry]);
    }
    for (const sentence of orphans.size > 0 ? added : []) {
      for (const entry of orphans.get(textKey(sentence)) ?? []) {
        const isTaken = this.entries.some(
          (other) => other.sentence === sentence && other.fingerprint === entry.fingerprint,
        );
        if (
          !isTaken &&
          !member.document.holds(entry.sentence) &&
          fingerprint(sentence, entry.finding) === entry.fingerprint
        )
          entry.sentence = sentence;
      }
    }
  }

  memberOf(id: string): Member {
    return this.find(id).member;
  }

  fix(id: string): Plan {
    const { member, sentence, finding } = this.find(id);
    const { task } = member.document.format.spelling;
    const next = finding.replacement.reduce(
      (done, span) => ({ ...done, ...setLabel(done, span, span.label, task) }),
      sentence,
    );
    // The replacement covers every token that it uncovers, so a reviewed sentence is still whole.
    const edits = write(member.document, { ...finding, sentence }, { ...next, reviewed: sentence.reviewed });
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
  }

  private find(id: string): Entry {
    const entry = this.entries.find((each) => each.id === id);
    if (!entry || !stands(entry))
      throw new InputError('This label has changed since the search, so it was left as it is.');
    return entry;
  }
}

function stands({ member, sentence, isConfirmed }: Entry): boolean {
  const isPresent = member.project.members.get(member.key) === member && member.document.holds(sentence);
  return isPresent && !isConfirmed && !hasError(sentence);
}

function toMistake({ id, member, sentence, finding }: Entry): Mistake {
  const { extent, ...words } = describeCorrection(sentence, finding);
  const excerpt = excerptOf(member.uri ?? member.key, member.document, sentence, extent);
  return { id, ...excerpt, ...words, score: finding.score, kind: finding.kind };
}
