import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { cutMarkdown } from '../../server/src/corpus/running/markdown';
import { sentenceEnds, sentenceEndsByLine } from '../../server/src/corpus/running/sentence-ends';
import { wrap } from '../support/wrap';

const cut = (text, ends) => ends.map((end, k) => text.slice(ends[k - 1] ?? 0, end));
/** ‖ stands at each end but the last. */
const check = (marked, split = sentenceEnds) => {
  const text = marked.replaceAll('‖', '');
  expect(cut(text, split(text)).join('‖')).toBe(marked);
};
const messy = fc
  .array(
    fc.constantFrom(
      ...'Ab cd|Dr|.|. |!|。|"|\n|\r\n|\r| |- |# |> |*|`|```|[a](b)|<p>|1|😀|\t|\\'.split('|'),
      '|',
      '\n|-|-|\n',
    ),
    { maxLength: 40 },
  )
  .map((parts) => parts.join(''));
const expectWhole = (text, ends) => {
  expect(cut(text, ends).join('')).toBe(text);
  expect(cut(text, ends)).not.toContain('');
};

describe('stops', () => {
  it.each([
    'Lee et al. (2020) agree. ‖So do Kim et al. [3] and Wu et al. in part.',
    'Prof. J. A. Smith left the U.S. Army at 5 p.m. on Jan. 3. ‖He lives in the U.S. ‖The rest do not.',
    'See Fig. 2, pp. 10-12, e.g. Table 1. ‖She said no. ‖Nobody asked.',
    'It grew 3.5% in 2019. ‖2020 was worse.[4] ‖Why? ‖Ask Yahoo! or E. coli.',
    '"Stop!" she cried. ‖"Why?" ‖He waited... and left. :)',
    '1. Mix it. ‖2. Bake it.',
    'i went there. ‖i liked it. ‖it was good.',
    'Er kam am 3. Oktober, z.B. mit Dr. Weber. ‖« Vraiment ? » ‖Oui.',
    'Это ул. Ленина. ‖Τι κάνεις; ‖Καλά.',
    '他说：“你好。”‖我走了！‖真的?‖是。',
    '「行こう。」と彼は言った。‖値は３．５だ．‖次へ。',
    'यह घर है। ‖वह गया। ‖كيف حالك؟ ‖بخير. ‖간다. ‖온다.',
  ])('%s', (marked) => check(marked));
});

describe('line breaks', () => {
  const SENTENCES = [
    'He had been for two years a house surgeon of the Charing Cross Hospital, where Dr. Mortimer first met him.',
    'As Lee et al. (2020) point out, the Royal College of Surgeons kept no list of its members before 1884.',
    'Nobody in London, Paris or New York could say why.',
    'The stick that he left behind was a thick piece of wood with a silver band nearly an inch across.',
  ];

  it.each([
    ['', '\n'],
    ['    ', '\r\n'],
  ])('are only spaces in a paragraph of any width, with indent %j and ending %j', (indent, ending) => {
    for (let width = 40; width <= 120; width++) {
      const text = wrap(SENTENCES.join(' '), width, indent).replaceAll('\n', ending);
      expect(cut(text, sentenceEnds(text)).map((each) => each.trim().replace(/\s+/g, ' '))).toEqual(SENTENCES);
    }
  });

  it.each([
    'He was a house surgeon of the old Charing\nCross Hospital.',
    'Chapter One\n‖He had been for two years a house surgeon of the Charing\nCross Hospital.\n‖\n‖Next',
    'Bring these things with you when you come:\n‖- a warm coat, since the nights are long and\n  cold up there\n‖- a map of the hills around the old village\n‖- bread',
    'Two roads went winding through the autumn wood,\n‖And neither one had seen a cart that year,\n‖So long beside the broken gate I stood\n‖That evening fell and all the stars drew near.',
    'show me flights from boston to denver on monday\n‖what is the cheapest fare to dallas\n‖i need a flight from new york to san francisco tomorrow night\n‖list airlines that fly to miami',
    'Storm Closes Schools Across Northern Scotland\n‖Central Bank Holds Rates Steady Once Again\n‖Leeds Sign Young Striker From Danish Club',
    'Alice Smith\n‖Bob Jones\n‖Eva Novak',
    '南京市长江大桥是长江上第一座由中国自行设计\n和建造的双层式铁路、公路两用桥梁。‖它在中国\n桥梁史上具有重要意义。',
  ])('%j', (marked) => check(marked));

  it('all end a sentence where the format says so', () =>
    check('He was a house surgeon of the old Charing\r\n‖Cross Hospital. ‖He left.', sentenceEndsByLine));

  it('lose no text', () => {
    const property = fc.property(messy, (text) => {
      expectWhole(text, sentenceEnds(text));
      expectWhole(text, sentenceEndsByLine(text));
    });
    fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  it.each(['.', '. ', 'a.', ' ', '.)', 'word and\n', '!"'])('get through a long run of %j', (piece) => {
    expect(sentenceEnds(piece.repeat(100_000)).at(-1)).toBe(piece.length * 100_000);
  });
});

describe('Markdown', () => {
  /** ‹ and › enclose what is skipped. */
  it.each([
    '‹---›\n‖‹title: A. B›\n‖‹---›\n‖‹#› Ada in Oslo\n‖She left.',
    '\ufeff‹#› Title ‹#›\r\n‖\r\n‖One\r\nline. ‖Two.\r\n',
    'Ask ‹[›Ada‹](http://a.org "Hi. There")› or ‹![›Bob‹](b.png)›. ‖‹`a. B`› runs. ‖‹**›Stop.‹**› ‖‹*›Go‹*›.',
    '‹>› At the Charing\n‹>› Cross Hospital.\n‖‹>› Then home.',
    '‹-› one\n‖‹- [x]› two\n  more\n‖\n‖‹1.› three',
    '‹```js›\n‖‹a. B›\n‖‹```›\n‖\n‖    ‹code›\n‖\n‖‹<div>›\n‖‹x›\n‖‹</div>›',
    '‹|› Name ‹|› ‖Town ‹|›\n‖‹|---|---|›\n‖‹|› Ada ‹|› ‖Oslo ‹|›\n',
    'See ‹[›it‹][a]› [sic] ‹<b>›now‹</b>›.‹[^n]› ‖A ‹\\›* b.\n‖\n‖‹[a]: http://a.org›\n‖\n‖‹[^n]:› A note.',
    'Title\n‖‹=====›\n‖Text',
  ])('%j', async (marked) => {
    const text = marked.replace(/[‖‹›]/g, '');
    const { ends, skipped } = await cutMarkdown(text);
    const signs = new Array(text.length + 1).fill('');
    for (const { end } of skipped) signs[end] += '›';
    for (const end of ends.slice(0, -1)) signs[end] += '‖';
    for (const { start } of skipped) signs[start] += '‹';
    expect(signs.map((sign, at) => sign + (text[at] ?? '')).join('')).toBe(marked);
  });

  it('loses no text, and skips nothing across a sentence end', async () => {
    const property = fc.asyncProperty(messy, async (text) => {
      const { ends, skipped } = await cutMarkdown(text);
      expectWhole(text, ends);
      expect(skipped.filter(({ start, end }) => ends.some((at) => start < at && at < end))).toEqual([]);
    });
    await fc.assert(property, { seed: 1, numRuns: 500 });
  });
});
