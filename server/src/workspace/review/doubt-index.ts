import type { PlacedSentence } from '../../corpus/format';
import type { MemberFile } from '../project/project';
import { SLICE_MS } from '../slices';

/** Scores only pick out sentences to look at again, so they serve until the training set has changed by this much. */
const RESCAN_GROWTH = 1.25;

/** How unsure the model is of each sentence in one file. It is filled in between requests. */
export class DoubtIndex {
  private readonly lowest: WeakMap<PlacedSentence, { confidence: number; stage: number }> = new WeakMap();
  private next: number = 0;

  constructor(private readonly member: MemberFile) {}

  /** Scores sentences for one slice of time, and says whether the file is now covered. */
  scanSome(): boolean {
    const { project, content, adviser } = this.member;
    const { tagger } = project.learner;
    const stage = Math.floor(Math.log(tagger?.tally.tokens ?? 1) / Math.log(RESCAN_GROWTH));
    const deadline = performance.now() + SLICE_MS;
    for (; tagger && this.next < content.sentences.length; this.next++) {
      const sentence = content.sentences[this.next];
      if (sentence.reviewed || this.lowest.get(sentence)?.stage === stage) continue;
      if (performance.now() > deadline) return false;
      const confidence = adviser.proposals(sentence).reduce((least, span) => Math.min(least, span.confidence), 1);
      this.lowest.set(sentence, { confidence, stage });
    }
    this.next = 0;
    return true;
  }

  /** The least certain sentences that have been scored. */
  worst(count: number): PlacedSentence[] {
    let kept: { sentence: PlacedSentence; confidence: number }[] = [];
    let bar = Infinity;
    const trim = (): typeof kept => kept.sort((a, b) => a.confidence - b.confidence).slice(0, count);
    for (const sentence of this.member.content.sentences) {
      const confidence = sentence.reviewed ? undefined : this.lowest.get(sentence)?.confidence;
      if (confidence === undefined || confidence >= bar) continue;
      if (kept.push({ sentence, confidence }) > 2 * count) [kept, bar] = [trim(), kept[count - 1].confidence];
    }
    return trim().map(({ sentence }) => sentence);
  }
}
