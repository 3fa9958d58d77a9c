import { expect, it } from 'vitest';
import { SPAN_FORMATS, convertFile, convertText, labelsOf, readSentences, readingFor } from '../support/conversion';

it.each(SPAN_FORMATS)('labels in %s that were read as guesses never come back as labels', async (format) => {
  const reading = readingFor(format);
  const gold = await convertText('%% document: a\n✓ [Ada](PER) ran\n%% document: b\n✓ No one\n', 'tags', format);
  const work = await convertFile(gold.path, format, 'tags', { reading: { ...reading, asGuesses: true } });
  expect(work.text).toContain('[Ada](PER?) ran');
  const back = await convertFile(work.path, 'tags', format, { includeUnreviewed: true });
  const sentences = await readSentences(back.path, format, reading);
  expect(labelsOf(sentences, true)).toEqual([]);
  expect(sentences.filter(({ reviewed }) => reviewed)).toEqual([]);
});
