import { describe, expect, it } from 'vitest';
import { Dealer, unitKey } from '../../server/src/corpus/dealing';
import { textKey } from '../../server/src/corpus/sentence';
import { f1Interval } from '../../server/src/evaluation/bootstrap';
import { documentKeys, sampleOf, splitFolds } from '../../server/src/evaluation/folds';

const upTo = (count) => [...Array(count).keys()];
const sentence = (text) => ({ columns: [text.split(' ')] });
const documentsOf = (count, length = 6) => upTo(count).map((d) => upTo(length).map((s) => sentence(`d${d} s${s}`)));
const keysOf = (documents) => documentKeys(documents.map((sentences) => ({ sentences })));
const split = (documents) => splitFolds(documents.flat(), keysOf(documents), 5);
const foldOf = ({ folds }, text) => folds.findIndex(({ heldOut }) => heldOut.some((each) => textKey(each) === text));

describe('a dealer', () => {
  const keys = upTo(5000).map((number) => unitKey([`Text ${number}.`]));
  const partsOf = (dealer) => keys.map((key) => dealer.deal(key));

  it('comes near the shares, and deals anew for another seed', () => {
    const parts = partsOf(new Dealer([80, 0, 20], 1));
    expect(parts).not.toContain(1);
    expect(parts.filter((part) => part === 2).length / keys.length).toBeCloseTo(0.2, 1.5);
    expect(partsOf(new Dealer([8, 0, 2], 1))).toEqual(parts);
    expect(partsOf(new Dealer([80, 0, 20], 2))).not.toEqual(parts);
  });

  it('knows a copy that is wrapped or tokenized differently', () => {
    expect(unitKey(['Ada left.\r\nBob', ' came.'])).toBe(unitKey(['Ada left .', 'Bob came .']));
  });

  it('says why a share is empty, unless it was to be', () => {
    const dealer = new Dealer([999, 0, 1], 1);
    for (const key of keys.slice(0, 3)) dealer.deal(key);
    const check = () => dealer.requireFilled(['train', 'dev', 'test'], 'document');
    expect(check).toThrow('test would be empty: of 3 documents, none fell in its 0.1%');
    partsOf(dealer);
    expect(check).not.toThrow();
  });
});

describe('folds', () => {
  it.each([5, 6, 40])('hold each of %i documents whole, and none is empty', (count) => {
    const documents = documentsOf(count);
    const dealt = split(documents);
    expect([dealt.dealt, dealt.folds.filter(({ heldOut }) => heldOut.length > 0).length]).toEqual(['documents', 5]);
    for (const document of documents)
      expect(new Set(document.map((each) => foldOf(dealt, textKey(each)))).size).toBe(1);
  });

  it('keep a document in place as the corpus grows, is reordered or is labelled further', () => {
    const homes = (dealt) => upTo(40).map((d) => foldOf(dealt, `d${d} s3`));
    const documents = documentsOf(40);
    const partly = splitFolds(
      documents.map((each) => each[3]),
      keysOf(documents),
      5,
    );
    expect(homes(split(documentsOf(90).reverse()))).toEqual(homes(split(documents)));
    expect(homes(partly)).toEqual(homes(split(documents)));
  });

  it('never train on a copy of a held-out sentence, and hold each sentence out once', () => {
    const documents = [...documentsOf(20), ...documentsOf(5)].map((each) => [...each, sentence('Best wishes')]);
    const { folds, keys } = split(documents);
    expect(new Set(keys.values()).size).toBe(20);
    expect(folds.flatMap(({ heldOut }) => heldOut).length).toBe(25 * 7);
    for (const { training, heldOut } of folds)
      expect(training.filter((each) => heldOut.map(textKey).includes(textKey(each)))).toEqual([]);
  });

  it('hold runs where there are no documents, which stay in place as the text grows', () => {
    const sentences = documentsOf(1, 3000)[0];
    const [before, after] = [2000, 3000].map((count) => splitFolds(sentences.slice(0, count), new Map(), 5));
    expect(before.dealt).toBe('runs');
    expect(new Set(before.keys.values()).size).toBeLessThan(100);
    before.folds.forEach(({ heldOut }, fold) =>
      expect(after.folds[fold].heldOut.slice(0, heldOut.length)).toEqual(heldOut),
    );
  });

  it('hold runs, and say so, where documents are too few or one has most of the text', () => {
    expect(split(documentsOf(3, 50)).dealt).toBe('runs within documents');
    expect(split([...documentsOf(8, 1), ...documentsOf(1, 200)]).dealt).toBe('runs within documents');
  });

  it('are none for one sentence and its copy', () => {
    expect(splitFolds([sentence('a b'), sentence('a b')], new Map(), 5).folds).toEqual([]);
  });
});

it('samples whole documents for the learning curve', () => {
  const documents = documentsOf(40);
  const sample = sampleOf(documents.flat(), keysOf(documents), 30);
  expect([sample.length, new Set(sample.map(({ columns }) => columns[0][0])).size]).toEqual([30, 5]);
});

it("gives a few documents as wide an interval as Student's t does", () => {
  // The mean is 70, and its standard error 7.07.
  const [low, high] = f1Interval([50, 60, 70, 80, 90].map((correct) => ({ gold: 100, found: 100, correct })));
  expect((high - low) / 2).toBeCloseTo(2.776 * 7.07, -0.5);
  expect(f1Interval([{ gold: 100, found: 100, correct: 70 }])).toEqual([0, 100]);
});
