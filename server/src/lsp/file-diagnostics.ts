import { DiagnosticSeverity, type Diagnostic, type Range } from 'vscode-languageserver';
import type { PlacedSentence } from '../corpus/format';
import { wholeOf } from '../corpus/sentence';
import {
  DoubtIndex,
  doubtsAmong,
  rangeOf,
  rangeOfPlace,
  restUntilQuiet,
  type MemberFile,
  type Proposal,
} from '../workspace';
import { mistakeDiagnostics } from './mistakes';
import type { ServerContext } from './server-context';
import { caseWarnings, staleWarnings } from './warnings';
import { SOURCE, asSentence, nameOf, percent, printable, quote } from './wording';

export const LOW_CONFIDENCE = 'low-confidence';
// Editors draw only the first 500, and fewer are more useful.
const MOST_PROBLEMS = 200;
const MOST_DUPLICATES = 50;
const MOST_DOUBTS_IN_VIEW = 100;
const MOST_DOUBTS_ELSEWHERE = 30;
const MOST_SENTENCES_IN_VIEW = 200;
/** A file this short can be walked after every edit. */
const FEW_SENTENCES = 2000;

/** One open file's problems, the doubts in view, and the worst doubts elsewhere. */
export class FileDiagnostics {
  view?: Range;
  private readonly index: DoubtIndex;
  /** The last proposals for the worst sentences out of view. */
  private elsewhere: Map<PlacedSentence, Proposal[]> = new Map();
  /** The worst sentences, and those with problems. Finding them walks the file, so it waits for a pause. */
  private notable?: { worst: PlacedSentence[]; faulty: PlacedSentence[] };
  private isScanning: boolean = false;
  private published?: string;

  constructor(
    private readonly server: ServerContext,
    private readonly member: MemberFile,
  ) {
    this.index = new DoubtIndex(member);
  }

  /** A long file is published at once with what is known, and again when all of it has been scored. */
  async update(): Promise<void> {
    if (this.isScanning) return this.publish();
    this.isScanning = true;
    let slices = 0;
    while (this.isOpen && this.wantsDoubts && !this.index.scanSome()) {
      if (slices++ === 5) this.publish();
      await restUntilQuiet();
    }
    this.isScanning = false;
    if (this.member.content.sentences.length < FEW_SENTENCES || slices > 0) this.notable = undefined;
    this.publish();
  }

  /** The next publication looks afresh at what is out of view. */
  forgetElsewhere(): void {
    this.elsewhere.clear();
    this.notable = undefined;
  }

  publish(): void {
    if (!this.isOpen) return;
    const { member } = this;
    const { content } = member;
    const { start, end } = this.view ?? { start: { line: 0 }, end: { line: 100 } };
    const inView = content.sentencesOn(start.line, end.line).slice(0, MOST_SENTENCES_IN_VIEW);
    const { worst, faulty } = (this.notable ??= {
      worst: this.index.worst(MOST_DOUBTS_ELSEWHERE),
      faulty: content.sentences.filter((sentence) => sentence.problems.length > 0).slice(0, MOST_PROBLEMS),
    });
    const isElsewhere = (sentence: PlacedSentence): boolean => content.holds(sentence) && !inView.includes(sentence);
    const diagnostics = [
      ...misfitOf(member),
      ...[...inView, ...faulty.filter(isElsewhere)].flatMap(problemsOf).slice(0, MOST_PROBLEMS),
      ...caseWarnings(member, inView),
      ...staleWarnings(member, start.line, end.line),
      ...(this.wantsDoubts ? this.opinions(inView, worst.filter(isElsewhere)) : []),
    ].map((diagnostic) => ({ ...diagnostic, message: printable(diagnostic.message as string) }));
    const message = { uri: member.uri!, version: content.version, diagnostics };
    const text = JSON.stringify(message);
    if (text !== this.published) void this.server.connection.sendDiagnostics(message);
    this.published = text;
  }

  private get isOpen(): boolean {
    return this.server.workspace.member(this.member.key) === this.member;
  }

  /** A client that draws suggestions says what it shows. It also opens files only to edit them, and those get none. */
  private get wantsDoubts(): boolean {
    return !this.member.project.misfit(this.member) && (!this.server.options.decorations || !!this.view);
  }

  private opinions(inView: PlacedSentence[], worst: PlacedSentence[]): Diagnostic[] {
    const { member } = this;
    const { adviser } = member;
    const shown = new Map(inView.map((sentence) => [sentence, adviser.proposals(sentence)]));
    this.elsewhere = new Map(
      worst.map((sentence) => [sentence, this.elsewhere.get(sentence) ?? adviser.proposals(sentence)]),
    );
    return [
      ...mistakeDiagnostics(member),
      ...duplicatesIn(member),
      ...this.doubts(shown, MOST_DOUBTS_IN_VIEW),
      ...this.doubts(this.elsewhere, MOST_DOUBTS_ELSEWHERE),
    ];
  }

  private doubts(sentences: Map<PlacedSentence, Proposal[]>, most: number): Diagnostic[] {
    const { content } = this.member;
    return [...sentences]
      .flatMap(([sentence, proposals]) =>
        doubtsAmong(proposals, this.server.settings.confidenceThreshold).map((span) => ({ sentence, span })),
      )
      .sort((a, b) => a.span.confidence - b.span.confidence)
      .slice(0, most)
      .map(({ sentence, span }) => ({
        range: rangeOf(content.locate(sentence), span),
        message: `Low confidence: ${quote(sentence, span)} as ${nameOf(span, content.format.spelling.task)} is only ${percent(span.confidence)} likely.`,
        severity: DiagnosticSeverity.Information,
        source: SOURCE,
        code: LOW_CONFIDENCE,
      }));
  }
}

function misfitOf(member: MemberFile): Diagnostic[] {
  const misfit = member.project.misfit(member);
  if (!misfit) return [];
  const { conflictLine, lines } = member.content;
  const line = conflictLine ?? 0;
  return [
    {
      range: rangeOfPlace({ line, start: 0, end: lines[line].length }),
      message: `${misfit} The file gets no suggestions and is not learned from.`,
      severity: conflictLine === undefined ? DiagnosticSeverity.Warning : DiagnosticSeverity.Error,
      source: SOURCE,
    },
  ];
}

function duplicatesIn({ role, content, project }: MemberFile): Diagnostic[] {
  if (role !== 'test') return [];
  return content.sentences
    .filter((sentence) => project.trainingTexts.has(sentence))
    .slice(0, MOST_DUPLICATES)
    .map((sentence) => ({
      range: rangeOf(content.locate(sentence), wholeOf(sentence)),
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
