import { setTimeout as sleep } from 'node:timers/promises';
import { DiagnosticSeverity, type Diagnostic, type Range } from 'vscode-languageserver';
import type { PlacedSentence } from '../corpus/format';
import { lengthOf } from '../corpus/sentence';
import { doubtsAmong, type Proposal } from '../workspace/adviser';
import { DoubtIndex } from '../workspace/doubt-index';
import type { Member } from '../workspace/project';
import { rangeOf, rangeOfPlace } from '../workspace/selection';
import { restUntilQuiet } from '../workspace/slices';
import type { Session } from './session';
import { mistakeDiagnostics } from './mistakes';
import { SOURCE, asSentence, nameOf, percent, printable, quote } from './wording';
import { caseWarnings, staleWarnings } from './warnings';

export const LOW_CONFIDENCE = 'low-confidence';
const DELAY_MS = 100;
/** Doubts out of view are looked at again only after a pause this long. */
const PAUSE_MS = 700;
// Editors draw only the first 500, and fewer are more useful.
const MOST_PROBLEMS = 200;
const MOST_DUPLICATES = 50;
const MOST_DOUBTS_IN_VIEW = 100;
const MOST_DOUBTS_ELSEWHERE = 30;
const MOST_SENTENCES_IN_VIEW = 200;
const MOST_ATTENDED = 2;
/** A file this short can be walked after every edit. */
const FEW_SENTENCES = 2000;

interface Watch {
  index: DoubtIndex;
  view?: Range;
  timer?: NodeJS.Timeout;
  pauseTimer?: NodeJS.Timeout;
  /** The last proposals for the worst sentences out of view. */
  elsewhere: Map<PlacedSentence, Proposal[]>;
  /** The worst sentences, and those with problems. Finding them walks the file, so it waits for a pause. */
  notable?: { worst: PlacedSentence[]; faulty: PlacedSentence[] };
  isScanning?: boolean;
  published?: string;
}

/** Publishes each open file's problems, the doubts in view, and the worst doubts elsewhere. */
export class Diagnostics {
  private readonly watches: WeakMap<Member, Watch> = new WeakMap();
  /** The files that were last opened, edited or looked at, the latest last. */
  private readonly attended: Set<Member> = new Set();
  /** Other open files whose diagnostics are out of date. They take turns, while no key is being pressed. */
  private readonly waiting: Set<Member> = new Set();
  private turns?: Promise<void>;

  constructor(private readonly session: Session) {}

  /** The client is showing this range. */
  setView(member: Member, view: Range): void {
    const watch = this.watchOf(member);
    this.attend(member);
    if (JSON.stringify(view) === JSON.stringify(watch.view)) return;
    watch.view = view;
    this.schedule(member);
  }

  /** The user is at work in this file, so its diagnostics are kept up at once. */
  attend(member: Member): void {
    const { attended } = this;
    attended.delete(member);
    attended.add(member);
    if (this.waiting.has(member)) this.schedule(member);
    if (attended.size <= MOST_ATTENDED) return;
    const [oldest] = attended;
    attended.delete(oldest);
    if (this.cancelTimers(oldest)) this.schedule(oldest);
  }

  schedule(member: Member): void {
    if (!this.attended.has(member)) return this.wait(member);
    this.waiting.delete(member);
    const watch = this.watchOf(member);
    watch.timer ??= setTimeout(() => {
      watch.timer = undefined;
      if (watch.isScanning) this.publish(member, watch);
      else void this.scan(member, watch);
    }, DELAY_MS);
    clearTimeout(watch.pauseTimer);
    watch.pauseTimer = setTimeout(() => {
      watch.pauseTimer = undefined;
      forgetElsewhere(watch);
      this.publish(member, watch);
    }, PAUSE_MS);
  }

  clear(member: Member): void {
    this.cancelTimers(member);
    for (const members of [this.watches, this.attended, this.waiting]) members.delete(member);
    void this.session.connection.sendDiagnostics({ uri: member.uri!, diagnostics: [] });
  }

  /** Says whether any was running. */
  private cancelTimers(member: Member): boolean {
    const watch = this.watchOf(member);
    const wasDue = watch.pauseTimer !== undefined;
    clearTimeout(watch.timer);
    clearTimeout(watch.pauseTimer);
    watch.timer = watch.pauseTimer = undefined;
    return wasDue;
  }

  private wait(member: Member): void {
    this.waiting.add(member);
    this.turns ??= this.takeTurns().finally(() => (this.turns = undefined));
  }

  private async takeTurns(): Promise<void> {
    await sleep(PAUSE_MS);
    for (const member of this.waiting) {
      await restUntilQuiet();
      const watch = this.watchOf(member);
      if (!this.waiting.delete(member) || watch.isScanning) continue;
      forgetElsewhere(watch);
      await this.scan(member, watch);
    }
  }

  /** A client that draws suggestions says what it shows. It also opens files only to edit them, and those get no doubts. */
  private isUnseen(watch: Watch): boolean {
    return !!this.session.options.decorations && !watch.view;
  }

  private watchOf(member: Member): Watch {
    if (!this.watches.has(member)) this.watches.set(member, { index: new DoubtIndex(member), elsewhere: new Map() });
    return this.watches.get(member)!;
  }

  /** A long document is published at once with what is known, and again when all of it has been scored. */
  private async scan(member: Member, watch: Watch): Promise<void> {
    const isDone = (): boolean =>
      this.session.workspace.member(member.key) !== member ||
      !!member.project.misfit(member) ||
      this.isUnseen(watch) ||
      watch.index.scanSome();
    watch.isScanning = true;
    const { document } = member;
    let hadWork = false;
    for (let slice = 0; !isDone(); slice++) {
      hadWork = true;
      if (slice === 5) this.publish(member, watch);
      await restUntilQuiet();
    }
    watch.isScanning = false;
    if (document.sentences.length < FEW_SENTENCES || hadWork) watch.notable = undefined;
    this.publish(member, watch);
  }

  private publish(member: Member, watch: Watch): void {
    if (this.session.workspace.member(member.key) !== member) return;
    const { document } = member;
    const { start, end } = watch.view ?? { start: { line: 0 }, end: { line: 100 } };
    const inView = new Set(document.sentencesOn(start.line, end.line).slice(0, MOST_SENTENCES_IN_VIEW));
    const notable = (watch.notable ??= {
      worst: watch.index.worst(MOST_DOUBTS_ELSEWHERE),
      faulty: document.sentences.filter((sentence) => sentence.problems.length > 0).slice(0, MOST_PROBLEMS),
    });
    const stands = (sentence: PlacedSentence): boolean => document.holds(sentence);
    const faulty = new Set([...inView, ...notable.faulty.filter(stands)]);
    const diagnostics = [...faulty].flatMap(problemsOf).slice(0, MOST_PROBLEMS);
    diagnostics.push(...caseWarnings(member, [...inView]), ...staleWarnings(member, start.line, end.line));
    const misfit = member.project.misfit(member);
    if (misfit) {
      const { conflictLine: line = 0 } = document;
      diagnostics.unshift({
        range: rangeOfPlace({ line, start: 0, end: document.lines[line].length }),
        message: `${misfit} The file gets no suggestions and is not learned from.`,
        severity: document.conflictLine === undefined ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error,
        source: SOURCE,
      });
    } else if (!this.isUnseen(watch)) {
      const { adviser } = member;
      const worst = notable.worst.filter((sentence) => stands(sentence) && !inView.has(sentence));
      watch.elsewhere = new Map(
        worst.map((sentence) => [sentence, watch.elsewhere.get(sentence) ?? adviser.proposals(sentence)]),
      );
      diagnostics.push(
        ...mistakeDiagnostics(member),
        ...duplicatesIn(member),
        ...this.doubts(
          member,
          [...inView].map((sentence) => [sentence, adviser.proposals(sentence)]),
          MOST_DOUBTS_IN_VIEW,
        ),
        ...this.doubts(member, [...watch.elsewhere], MOST_DOUBTS_ELSEWHERE),
      );
    }
    for (const diagnostic of diagnostics) diagnostic.message = printable(diagnostic.message as string);
    const message = { uri: member.uri!, version: document.version, diagnostics };
    const text = JSON.stringify(message);
    if (text !== watch.published) void this.session.connection.sendDiagnostics(message);
    watch.published = text;
  }

  private doubts({ document }: Member, sentences: [PlacedSentence, Proposal[]][], most: number): Diagnostic[] {
    return sentences
      .flatMap(([sentence, proposals]) =>
        doubtsAmong(proposals, this.session.settings.confidenceThreshold).map((span) => ({ sentence, span })),
      )
      .sort((a, b) => a.span.confidence - b.span.confidence)
      .slice(0, most)
      .map(({ sentence, span }) => ({
        range: rangeOf(document.locate(sentence), span),
        message: `Low confidence: ${quote(sentence, span)} as ${nameOf(span, document.format.spelling.task)} is only ${percent(span.confidence)} likely.`,
        severity: DiagnosticSeverity.Information,
        source: SOURCE,
        code: LOW_CONFIDENCE,
      }));
  }
}

function forgetElsewhere(watch: Watch): void {
  watch.elsewhere.clear();
  watch.notable = undefined;
}

function duplicatesIn({ role, document, project }: Member): Diagnostic[] {
  if (role !== 'test') return [];
  return document.sentences
    .filter((sentence) => project.trainingTexts.has(sentence))
    .slice(0, MOST_DUPLICATES)
    .map((sentence) => ({
      range: rangeOf(document.locate(sentence), { start: 0, end: lengthOf(sentence) }),
      message: 'This sentence is also labelled in a training file, so it is left out of the scores.',
      severity: DiagnosticSeverity.Warning,
      source: SOURCE,
      code: 'duplicate',
    }));
}

function problemsOf(sentence: PlacedSentence): Diagnostic[] {
  return sentence.problems.map((problem) => ({
    range: rangeOfPlace({ ...problem, line: sentence.line + problem.line }),
    message: asSentence(problem.message),
    severity: problem.severity === 'error' ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    source: SOURCE,
  }));
}
