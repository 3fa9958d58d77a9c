import type { Change } from '../../corpus/changes';
import { Clarity, shapeByName, type LineFormatName } from '../../corpus/detectors';
import { FileContent, type SentenceChanges } from '../../corpus/file-content';
import type { PlacedSentence, ReadOptions, Shape } from '../../corpus/format';
import { CutCensus, changedAffixes, type WordCuts } from '../../corpus/running/word-cuts';
import { OUTSIDE, type Task } from '../../corpus/task';
import { whyNotColumns } from '../../exchange/table-header';
import { Trust } from '../../tagger/decode/trust';
import { addToTally, emptyTally, type Tally } from '../../tagger/model/tally';
import type { Host } from '../host';
import { Adviser } from '../learning/adviser';
import { Learner } from '../learning/learner';
import { isTrainable } from '../learning/refit';
import { Palette } from './palette';
import { declaredLabels, type LabelInfo } from './project-file';
import { RefitJobs } from './refit-jobs';
import { hasHeadStart, type Setup } from './setup';
import { TrainingTexts } from './training-texts';

/** A guest only gets suggestions. */
export type Role = 'train' | 'test' | 'guest';

export interface MemberFile {
  /** The file's normalised URI. */
  readonly key: string;
  readonly project: Project;
  readonly role: Role;
  readonly content: FileContent;
  /** The model's opinions are kept from a test file, so that they cannot sway the labels that judge it. */
  readonly isBlind: boolean;
  readonly adviser: Adviser;
  /** The URI as the editor spells it, while the file is open there. */
  uri?: string;
  /** Whether its labels are part of the training set. */
  isLearned: boolean;
}

/** Keeps its own view of a project's sentences in step with them. */
export interface Follower {
  follow(member: MemberFile, added: readonly PlacedSentence[]): void;
  /** The file of confirmed labels has changed. */
  readConfirmations?(): void;
}

/** Files that train one model. */
export class Project {
  readonly members: Map<string, MemberFile> = new Map();
  readonly learner: Learner;
  /** One of each kind. */
  readonly followers: Map<string, Follower> = new Map();
  /** It is filled only where there are test files. */
  readonly trainingTexts: TrainingTexts = new TrainingTexts();
  /** What the training set holds now. The model may be a moment behind. */
  tally: Tally = emptyTally();
  /** Files that could not be read, with the reason. */
  readonly unreadable: Map<string, string> = new Map();
  /** The files that are open in the editor. */
  readonly open: Set<MemberFile> = new Set();
  /** The files that hold a merge conflict. */
  readonly conflicted: Set<MemberFile> = new Set();
  /** Resolves when every file has been read. */
  loaded: Promise<void> = Promise.resolve();
  isLoading: boolean = false;
  readonly palette: Palette;
  private readonly adviser: Adviser;
  private readonly trust: Trust = new Trust();
  private shape?: Shape;
  /** The member whose labels set the shape. */
  private lead?: MemberFile;
  private readonly jobs: RefitJobs;
  private isStarted: boolean = false;
  /** It is only begun once a label cuts a word. */
  private cutCensus?: CutCensus;
  private hasCutWords: boolean = false;
  private cuts?: WordCuts;

  /** `key` is the URI of the project file or, for a file that is a project of its own, of that file. */
  constructor(
    readonly key: string,
    readonly setup: Setup,
    { refit, labelOrders }: Host,
    private readonly onChange: (project: Project) => void,
  ) {
    this.cuts = setup.model?.design.cuts;
    this.jobs = new RefitJobs(key, setup);
    this.learner = new Learner(
      refit,
      (previous) => this.jobs.create(this.shape!, this.lead?.content, this.learnedMembers, previous),
      () => onChange(this),
    );
    this.adviser = new Adviser(this.learner, (label) => this.hasDropped(label), this.trust);
    this.palette = new Palette(labelOrders.read(key), (labels) => labelOrders.write(key, labels));
  }

  /** The training files, in an order that does not depend on when they were read. */
  get learnedMembers(): MemberFile[] {
    return [...this.members.values()].filter((member) => member.isLearned).sort((a, b) => (a.key < b.key ? -1 : 1));
  }

  get inputCount(): number | undefined {
    return this.shape?.inputCount;
  }

  get task(): Task {
    return this.shape?.spelling.task ?? this.setup.file.task ?? 'spans';
  }

  get labels(): LabelInfo[] {
    const counts = new Map([...this.broughtLabels.map((name) => [name, 0] as const), ...this.tally.labels]);
    return this.palette.describe(
      declaredLabels(this.setup.file, this.task),
      this.lead?.content.format.standardLabels ?? [],
      counts,
    );
  }

  /** Word lists, patterns and a starting model bring labels that no file has yet. */
  private get broughtLabels(): readonly string[] {
    return hasHeadStart(this.setup) ? (this.learner.tagger?.labels.labels ?? []) : [];
  }

  /** Whether a label that was suggested has since left the project, as by a rename. */
  hasDropped(label: string): boolean {
    if (label === OUTSIDE || this.task === 'segment' || this.isLoading) return false;
    return !this.tally.labels.has(label) && !this.broughtLabels.includes(label);
  }

  /** Why a file lacks suggestions that it should have, if it does. With nothing to learn from, none are due. */
  whyUnanswered(member: MemberFile): string | undefined {
    const { learner, setup } = this;
    const misfit = this.misfit(member);
    if (misfit || member.isBlind || learner.tagger) return misfit;
    const isDue = this.isLoading || this.tally.labels.size > 0 || (hasHeadStart(setup) && learner.isTraining);
    if (!isDue) return undefined;
    return `${learner.failure ? 'Training failed' : 'The model is not ready yet'}, so there is nothing to accept.`;
  }

  /** Starts learning, once the first files are in. */
  start(): void {
    if (this.isStarted) return;
    this.isStarted = true;
    this.reshape();
    this.recut();
  }

  dispose(): void {
    this.isStarted = false;
    this.learner.dispose();
  }

  /** Has the editor show the project afresh. */
  announce(): void {
    this.onChange(this);
  }

  async settled(): Promise<void> {
    await this.loaded;
    await this.learner.settled();
  }

  add(key: string, role: Role, formatName: LineFormatName, text: string, version: number = 0): MemberFile {
    const { task, scheme, tokenizer, tokenColumn, labelColumn, featureColumns } = this.setup.file;
    const options: ReadOptions = {
      // A .tags file must declare its own task, or other tools would misread its markup.
      task: formatName === 'tags' ? undefined : task,
      scheme,
      tokenizer,
      cuts: this.cuts,
      tokenColumn: tokenColumn && tokenColumn - 1,
      labelColumn: labelColumn && labelColumn - 1,
      featureColumns: featureColumns?.map((column) => column - 1),
    };
    const content = new FileContent({ formatName, options, fallback: this.shape ?? shapeByName(key), text }, version);
    const isBlind = role === 'test' && !this.setup.file.suggestInTestFiles;
    const adviser = isBlind ? new Adviser() : this.adviser;
    const member: MemberFile = { key, project: this, role, content, isBlind, adviser, isLearned: false };
    this.remove(key);
    this.members.set(key, member);
    this.absorb(member, { removed: [], added: [] });
    return member;
  }

  remove(key: string): void {
    this.unreadable.delete(key);
    const member = this.members.get(key);
    if (!member) return;
    this.members.delete(key);
    this.open.delete(member);
    this.conflicted.delete(member);
    if (member.isLearned) this.teach(member.content.sentences, []);
    this.reshape();
    this.recut();
    this.onChange(this);
  }

  edit(member: MemberFile, changes: readonly Change[], version: number): SentenceChanges {
    const sentences = member.content.apply(changes, version);
    this.absorb(member, sentences);
    return sentences;
  }

  replace(member: MemberFile, text: string, version: number): void {
    this.absorb(member, member.content.restart(text, version));
  }

  /** Why the model cannot serve this file, if it cannot. */
  misfit({ content }: MemberFile): string | undefined {
    const [{ shape }, { format, conflictLine }] = [this, content];
    if (conflictLine !== undefined) return describeConflict(conflictLine);
    const notColumns = whyNotColumns(content);
    if (notColumns) return notColumns;
    if (shape && format.spelling.task !== shape.spelling.task) {
      return `This file's labels are for the task "${format.spelling.task}", but the project's are for "${shape.spelling.task}".`;
    }
    if (shape && format.inputCount !== shape.inputCount) {
      return `This file has ${format.inputCount} columns before its label, but the project's other files have ${shape.inputCount}.`;
    }
    return undefined;
  }

  private absorb(member: MemberFile, changes: SentenceChanges): void {
    if (member.content.conflictLine === undefined) this.conflicted.delete(member);
    else this.conflicted.add(member);
    this.route(member, changes);
    // A file with no labels cannot take the lead from another.
    if (
      !this.lead ||
      this.lead === member ||
      (this.lead.content.clarity < Clarity.Clear && member.content.clarity > Clarity.None)
    )
      this.reshape();
    this.recut();
    this.onChange(this);
  }

  /** Cuts the words of every file where the training labels now ask for it. */
  private recut(): void {
    if (!this.hasCutWords) return;
    if (!this.cutCensus) {
      this.cutCensus = new CutCensus();
      const sentences = this.learnedMembers.flatMap(({ content }) => content.sentences.filter(isTrainable));
      for (const sentence of sentences) this.cutCensus.count(sentence, 1);
    }
    const cuts = this.cutCensus.cuts(this.setup.model?.design.cuts);
    if (changedAffixes(this.cuts, cuts).length === 0) return;
    this.cuts = cuts;
    for (const member of this.members.values()) this.route(member, member.content.setCuts(cuts));
  }

  /** Passes a member's changes to the learner, or all of its sentences if it has joined or left the training set. */
  private route(member: MemberFile, { removed, added }: SentenceChanges): void {
    for (const follower of this.followers.values()) follower.follow(member, added);
    const wasLearned = member.isLearned;
    member.isLearned = this.shape !== undefined && member.role === 'train' && !this.misfit(member);
    if (wasLearned && member.isLearned) return this.teach(removed, added);
    if (member.isLearned) return this.teach([], member.content.sentences);
    if (!wasLearned) return;
    const isNew = new Set(added);
    this.teach([...removed, ...member.content.sentences.filter((sentence) => !isNew.has(sentence))], []);
  }

  private teach(allRemoved: readonly PlacedSentence[], allAdded: readonly PlacedSentence[]): void {
    const [removed, added] = [allRemoved.filter(isTrainable), allAdded.filter(isTrainable)];
    const { task } = this.shape!.spelling;
    for (const sentence of removed) addToTally(this.tally, sentence, task, -1);
    for (const sentence of added) addToTally(this.tally, sentence, task, 1);
    for (const sentence of removed) this.trust.count(sentence, task, -1);
    for (const sentence of added) this.trust.count(sentence, task, 1);
    this.hasCutWords ||= task === 'spans' && added.some((sentence) => sentence.pieces);
    for (const sentence of removed) this.cutCensus?.count(sentence, -1);
    for (const sentence of added) this.cutCensus?.count(sentence, 1);
    if (this.setup.file.test) {
      this.trainingTexts.count(removed, -1);
      this.trainingTexts.count(added, 1);
    }
    this.learner.update(removed, added);
  }

  /** The training file with the clearest labels sets the shape, and files without labels follow it. */
  private reshape(): void {
    if (!this.isStarted) return;
    if (!this.lead || this.members.get(this.lead.key) !== this.lead || this.lead.content.clarity < Clarity.Clear) {
      const members = [...this.members.values()];
      const training = members.filter((member) => member.role === 'train' && !whyNotColumns(member.content));
      const firstAt = (clarity: Clarity): MemberFile | undefined =>
        training.find(({ content }) => content.clarity === clarity);
      this.lead = firstAt(Clarity.Clear) ?? firstAt(Clarity.Likely) ?? firstAt(Clarity.Doubtful) ?? members[0];
    }
    if (!this.lead) return;
    const { format } = this.lead.content;
    const own = this.lead.content.ownFormat();
    // The format in use is preferred, since it remembers a scheme that the remaining labels no longer prove.
    const { spelling, inputCount } =
      own.inputCount === format.inputCount && own.spelling.task === format.spelling.task ? format : own;
    const fixed = this.setup.model?.design;
    const [old, shape] = [
      this.shape,
      { spelling: fixed?.spelling ?? spelling, inputCount: fixed?.inputCount ?? inputCount },
    ];
    if (JSON.stringify(shape) === JSON.stringify(old)) return;
    const needsNewModel = shape.spelling.task !== old?.spelling.task || shape.inputCount !== old.inputCount;
    if (needsNewModel) {
      this.learner.stop();
      for (const member of this.learnedMembers) {
        this.teach(member.content.sentences, []);
        member.isLearned = false;
      }
    }
    this.shape = shape;
    for (const member of this.members.values()) this.route(member, member.content.setFallback(shape));
    if (needsNewModel) this.learner.restart();
  }
}

export function nameOfFile({ key }: MemberFile): string {
  return decodeURIComponent(key.slice(key.lastIndexOf('/') + 1));
}

export function describeConflict(line: number): string {
  return `Line ${line + 1} is a merge conflict marker. Resolve the conflict first.`;
}
