import type { Range } from '../../corpus/changes';
import { awaitsReview } from '../../corpus/file-content';
import type { PlacedSentence } from '../../corpus/format';
import { textKey, wholeOf } from '../../corpus/sentence';
import { rankForReview, type Ranked } from '../../tagger/decode/ranking';
import { excerptOf } from '../editing/excerpts';
import type { Follower, MemberFile, Project } from '../project/project';
import { Workspace } from '../project/workspace';
import { drive } from '../slices';

/** Unreviewed sentences, the most informative first. Test files are left out. */
export interface QueueResult {
  items: QueueItem[];
  /** How many unreviewed sentences the project has. */
  remaining: number;
}

export interface QueueItem {
  uri: string;
  /** From the first token to the last. */
  range: Range;
  text: string;
  /** A random one keeps the data representative. */
  reason: 'uncertain' | 'random';
  /** How many wrong suggestions the model expects here. */
  expectedFixes?: number;
}

/** A ranking scores about this many sentences, however large the project is. */
export const POOL_SIZE = 2000;
/** The order holds until this many sentences have been reviewed, added or learned. */
export const RERANK_AFTER = 10;
const MOST_ITEMS = 200;
const SPARE_ITEMS = 3 * RERANK_AFTER;

interface Entry extends Ranked<PlacedSentence> {
  member: MemberFile;
}

/** What a ranking was made from. */
interface Basis {
  remaining: number;
  learned: number;
  labels?: string;
}

const queues = new WeakMap<Project, ReviewQueue>();

export async function queue(workspace: Workspace, uri: string, count: number): Promise<QueueResult> {
  const project = workspace.projectOf(uri);
  if (!project) return { items: [], remaining: 0 };
  await project.loaded;
  const own = queues.get(project) ?? new ReviewQueue(project);
  queues.set(project, own);
  project.followers.set('queue', own);
  return own.take(count);
}

/** A project's unreviewed sentences, best first. Requests are answered from the last ranking while the next is made. */
class ReviewQueue implements Follower {
  private entries: Entry[] = [];
  private basis?: Basis;
  /** The last ranking ran out of sentences, so asking for more would not help. */
  private isExhausted: boolean = false;
  private ranking?: Promise<void>;
  private waiters: number = 0;
  private round: number = 0;

  constructor(private readonly project: Project) {}

  async take(wanted: number): Promise<QueueResult> {
    const count = Math.max(0, Math.min(MOST_ITEMS, wanted));
    if (this.ranking && this.isUnfit(count)) await this.waitFor(this.ranking);
    if (this.isUnfit(count)) await this.waitFor(this.rank(count));
    // A failure here is met again, and reported, by the request that next has to wait.
    else if (this.hasDrifted()) this.rank(count).catch(() => {});
    const items = this.standing()
      .slice(0, count)
      .map(({ member, sentence, reason, expectedFixes }) => {
        const whole = wholeOf(sentence);
        const { uri, range, text } = excerptOf(member.uri ?? member.key, member.content, sentence, whole);
        return { uri, range, text, reason, expectedFixes };
      });
    return { items, remaining: this.present().remaining };
  }

  /** A sentence keeps its place while it is being labelled, and gets it back if its review is undone. */
  follow(member: MemberFile, added: readonly PlacedSentence[]): void {
    const orphans = this.entries.filter((entry) => entry.member === member && !member.content.holds(entry.sentence));
    const byText = new Map(orphans.map((entry) => [textKey(entry.sentence), entry]));
    for (const sentence of orphans.length > 0 ? added : []) {
      const entry = byText.get(textKey(sentence));
      if (entry) entry.sentence = sentence;
    }
  }

  private standing(): Entry[] {
    return this.entries.filter(
      ({ member, sentence }) =>
        this.project.members.get(member.key) === member &&
        member.isLearned &&
        member.content.holds(sentence) &&
        awaitsReview(sentence),
    );
  }

  private present(): Basis {
    const { members, learner } = this.project;
    let remaining = 0;
    for (const { isLearned, content } of members.values()) if (isLearned) remaining += content.counts.open;
    return {
      remaining,
      learned: learner.tagger?.tally.sentences ?? 0,
      labels: learner.tagger?.labels.labels.join('\n'),
    };
  }

  /** Whether the last ranking is too short, or too old, to answer from. */
  private isUnfit(count: number): boolean {
    const [then, now, { length }] = [this.basis, this.present(), this.standing()];
    if (!then || (then.labels === undefined) !== (now.labels === undefined)) return true;
    const hasMore = !this.isExhausted || length === 0 || now.remaining - length > then.remaining - this.entries.length;
    return length < Math.min(count, now.remaining) && hasMore;
  }

  private hasDrifted(): boolean {
    const [then, now] = [this.basis!, this.present()];
    const drift = Math.max(Math.abs(now.remaining - then.remaining), Math.abs(now.learned - then.learned));
    return drift >= RERANK_AFTER || now.labels !== then.labels;
  }

  private async waitFor(ranking: Promise<void>): Promise<void> {
    this.waiters++;
    await ranking.finally(() => this.waiters--);
  }

  private rank(count: number): Promise<void> {
    return (this.ranking ??= drive(this.rankPool(count + SPARE_ITEMS), () => this.waiters > 0).finally(
      () => (this.ranking = undefined),
    ));
  }

  /** The pool is what the last ranking still holds, and an even sample that moves along with each round. */
  private *rankPool(count: number): Generator<void, void> {
    const basis = this.present();
    const pool = new Map(this.standing().map(({ sentence, member }) => [sentence, member]));
    const step = Math.ceil(basis.remaining / POOL_SIZE) || 1;
    let index = this.round++ % step;
    for (const member of [...this.project.members.values()].filter((each) => each.isLearned)) {
      const { content } = member;
      for (; index < content.sentences.length; index += step) {
        if (awaitsReview(content.sentences[index])) pool.set(content.sentences[index], member);
        yield;
      }
      index -= content.sentences.length;
    }
    const ranked = yield* rankForReview(this.project.learner.tagger, [...pool.keys()], count, (sentence) =>
      pool.get(sentence)!.adviser.advised(sentence),
    );
    this.entries = ranked.map((item) => {
      const member = pool.get(item.sentence)!;
      // The user may have started on the sentence in the meantime.
      const [now] = member.content.sentencesOn(item.sentence.line, item.sentence.line);
      return { ...item, member, sentence: now && textKey(now) === textKey(item.sentence) ? now : item.sentence };
    });
    this.isExhausted = ranked.length < count;
    this.basis = basis;
  }
}
