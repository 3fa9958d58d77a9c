import { describe, expect, it } from 'vitest';
import { FileContent } from '../../server/src/corpus/file-content';
import { f1Of } from '../../server/src/evaluation/entities';
import { designFor } from '../../server/src/tagger/model/design';
import { suggest } from '../../server/src/tagger/decode/reading';
import { decodeModel, encodeModel } from '../../server/src/tagger/model/model-file';
import { QuickUpdater } from '../../server/src/tagger/train/quick-update';
import { train } from '../../server/src/tagger/train/training';
import { NEEDS_CORPORA, columns, hasCorpora, readCorpus, visits } from '../support/files';

const WIKIGOLD = 'wikigold/wikigold.conll.txt';
const YEAR = /^(19|20)\d\d$/;

function read(text) {
  const { sentences, format } = new FileContent({ formatName: 'conll', options: {}, text });
  return { sentences, design: designFor(format) };
}
const parse = (...lines) => read(columns(...lines, 'A/B-X b/I-X')).sentences.slice(0, -1);
const bare = (sentence) => ({ ...sentence, spans: [], reviewed: false });
const reloaded = (tagger) => decodeModel(encodeModel(tagger));
const opinions = (tagger, sentences) => sentences.map((sentence) => suggest(tagger, bare(sentence)));
const found = (tagger, sentences) =>
  tagger.tag(sentences).flatMap((spans, index) =>
    spans.map(({ start, end, label }) => ({
      key: [index, start, end, label].join(),
      text: sentences[index].columns[0].slice(start, end).join(' '),
      label,
    })),
  );
const named = (tagger, line) => found(tagger, parse(line)).map(({ text, label }) => `${text}:${label}`);

/** The sentences that have such a token outside any span, with the first one as their only label. */
const usesOf = (pattern, sentences) =>
  sentences.flatMap((sentence) => {
    const isOutside = (k) => sentence.spans.some(({ start, end, label }) => label === 'O' && start <= k && k < end);
    const start = sentence.columns[0].findIndex((token, k) => pattern.test(token) && isOutside(k));
    return start < 0 ? [] : { ...bare(sentence), spans: [{ start, end: start + 1, label: 'NEW' }] };
  });

describe('forgetting, with no refit', () => {
  const { sentences, design } = read(columns(...visits()));
  const probes = parse('Zed went to Rome today .', 'Oslo met Ada', 'Bob went to Paris');
  const wrong = parse('Oslo/B-PER went/O to/O Zed/B-PER', 'Ada/B-LOC met/O Rome/B-PER', 'Bob/O went/B-LOC');
  const confidences = (tagger, digits) =>
    opinions(tagger, probes)
      .flat()
      .map(({ label, confidence }) => [label, expect.closeTo(confidence, digits)]);

  it.each([
    ['the latest update', 1, [0], 3],
    ['an update that is made and undone 30 times', 30, [0], 3],
    // Only the last update is kept whole, so these confidences come back to within 0.1.
    ['several updates, oldest first', 1, [0, 1, 2], 0.7],
  ])('restores the model after %s', (_, rounds, chosen, digits) => {
    const { tagger } = train(sentences, design);
    const [before, tally] = [confidences(tagger, digits), structuredClone(tagger.tally)];
    const now = () =>
      opinions(tagger, probes)
        .flat()
        .map(({ label, confidence }) => [label, confidence]);
    const updater = new QuickUpdater(tagger);
    for (let round = 0; round < rounds; round++) {
      for (const index of chosen) updater.learn(wrong[index], sentences);
      expect(now()).not.toEqual(before);
      for (const index of chosen) updater.forget(wrong[index]);
    }
    expect(now()).toEqual(before);
    expect(tagger.tally).toEqual(tally);
    expect(tagger.memory.holds(wrong[0])).toBe(false);
  });

  it('drops the words and the label that only a trained sentence had', () => {
    const [only] = parse('Acme/B-ORG hired/O Ada/B-PER');
    const updater = new QuickUpdater(train([...sentences, only], design).tagger);
    const hasWord = () => reloaded(updater.tagger).extractor.find('word=acme', false) >= 0;
    expect([hasWord(), named(updater.tagger, 'Acme hired Ada')]).toEqual([true, ['Acme:ORG', 'Ada:PER']]);
    updater.forget(only);
    while (!updater.relabel());
    expect([hasWord(), updater.tagger.labels.labels]).toEqual([false, ['LOC', 'PER']]);
  });
});

describe('a word list', () => {
  const { sentences, design } = read(columns(...visits()));
  const drugs = ['aspirin', 'warfarin', 'folic acid', 'a', 'b', 'c', 'd', 'e'];
  const listed = designFor(design, { wordLists: [{ name: 'DRUG', suggests: true, entries: drugs }] });
  const line = 'Ada went to aspirin today warfarin . folic acid';
  const all = ['Ada:PER', 'aspirin:DRUG', 'warfarin:DRUG', 'folic acid:DRUG'];

  it('suggests each entry until a label speaks against that entry, and again when the label goes', () => {
    const updater = new QuickUpdater(train(sentences, listed).tagger);
    expect(named(updater.tagger, line)).toEqual(all);
    const [against] = parse('Bob/B-PER went/O to/O Lima/B-LOC warfarin/O ./O');
    updater.learn(against, sentences);
    for (const tagger of [updater.tagger, reloaded(updater.tagger), train([...sentences, against], listed).tagger])
      expect(named(tagger, line)).toEqual(all.toSpliced(2, 1));
    updater.forget(against);
    expect(named(updater.tagger, line)).toEqual(all);
  });

  it('stops suggesting once many of its entries have been turned down', () => {
    const drugsAfter = (against) => named(train([...sentences, ...parse(against)], listed).tagger, line).join();
    expect(drugsAfter('a/O a/O a/O a/O a/O b/O')).toContain('DRUG');
    expect(drugsAfter('a/O b/O c/O d/O e/O')).not.toContain('DRUG');
  });
});

describe.skipIf(!hasCorpora)(`learning from real text${NEEDS_CORPORA}`, () => {
  it.each([
    [WIKIGOLD, YEAR],
    [WIKIGOLD, /^(January|February|March|April|June|July|August|September|October|November|December)$/],
    ['wnut17/wnut17train.conll', /^http/],
    ['resume-ner-zh/train.char.bmes', /^[男女]$/],
  ])('gives a new label to similar tokens, and leaves the rest alone: %s %s', (path, pattern) => {
    const { sentences, design } = read(readCorpus(path));
    const [labelled, rest] = [sentences.slice(0, 200), sentences.slice(200, 600)];
    const text = rest.map(bare);
    const { tagger } = train([...labelled, ...text], design);
    const before = found(tagger, text);
    const changedShare = (after) =>
      (before.filter(({ key }) => !after.some((other) => other.key === key)).length +
        after.filter((span) => span.label === 'NEW' && !pattern.test(span.text)).length) /
      before.length;
    const [use] = usesOf(pattern, rest);
    new QuickUpdater(tagger).learn(use, labelled);
    const after = found(tagger, text);
    expect(changedShare(after)).toBeLessThanOrEqual(0.02);
    expect(after.filter((span) => span.label === 'NEW' && pattern.test(span.text)).length).toBeGreaterThan(3);
    expect(changedShare(found(train([...labelled, use], tagger.design).tagger, text))).toBeLessThan(0.06);
  });

  describe('a model that is trained further', () => {
    const setUp = () => {
      const { sentences, design } = read(readCorpus(WIKIGOLD));
      const test = sentences.slice(1200);
      const trained = train(sentences.slice(0, 900), design, { dev: (tagger) => f1Of(tagger, test) });
      return { design, more: sentences.slice(900, 1200), test, ...trained };
    };
    let made;
    const base = () => (made ??= setUp());
    const oldF1 = (tagger, test) => {
      const tag = (list) => tagger.tag(list).map((spans) => spans.filter(({ label }) => label !== 'NEW'));
      return f1Of({ labels: tagger.labels, tag }, test);
    };

    it.each([{}, { algorithm: 'lbfgs', iterations: 20 }, { c1: 0.1, iterations: 20 }])(
      'keeps what it knew under %o',
      (options) => {
        const { design, more, test, tagger, devF1 } = base();
        for (const added of [more.slice(0, 30), usesOf(YEAR, more).slice(0, 5)]) {
          const tuned = train(added, design, { ...options, init: reloaded(tagger) }).tagger;
          expect(oldF1(tuned, test)).toBeGreaterThan(devF1 - 2);
          expect(opinions(tuned, added)).not.toEqual(opinions(tagger, added));
        }
      },
    );

    it('is saved exactly as it was scored, after updates too', () => {
      const { more, test, tagger, devF1 } = base();
      expect(tagger.crf.weights.length).toBeGreaterThan(1e6);
      expect(f1Of(reloaded(tagger), test)).toBe(devF1);
      expect(opinions(reloaded(tagger), test)).toEqual(opinions(tagger, test));
      const updater = new QuickUpdater(reloaded(tagger));
      for (const sentence of [...usesOf(YEAR, more).slice(0, 5), ...more.slice(0, 5)]) updater.learn(sentence, []);
      updater.forget(more[2]);
      expect(oldF1(updater.tagger, test)).toBeGreaterThan(devF1 - 1);
      expect(opinions(reloaded(updater.tagger), test)).toEqual(opinions(updater.tagger, test));
    });
  });
});
