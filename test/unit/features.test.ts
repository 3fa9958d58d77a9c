import fc from 'fast-check';
import { expect, it } from 'vitest';
import { AttributeTable } from '../../server/src/features/attribute-table';
import { defaultRules } from '../../server/src/features/defaults';
import { Extractor } from '../../server/src/features/extractor';
import { expand } from '../../server/src/features/rules';
import { parseTemplate } from '../../server/src/features/template';

it('expands templates as CRF++ does', () => {
  const { rules, transitions } = parseTemplate('# note\nU01:%x[-2,0]/%x[0,1]\r\nU02:%x[2,0]\nB\n', 2);
  expect(
    rules.map((rule) =>
      expand(
        rule,
        [
          ['a', 'b'],
          ['X', 'Y'],
        ],
        0,
      ),
    ),
  ).toEqual(['U01:_B-2/X', 'U02:_B+1']);
  expect(transitions).toBe(true);
});

it.each([
  ['U:%x[0,2]', 'column 2 is not an input'],
  ['U:%x[0]', 'a macro is written'],
  ['X:%x[0,0]', 'starts with U, B, * or #'],
  ['B', 'no U line'],
  ['U:%t[0,0]', 'needs a pattern'],
  ['U:%m[0,0,"*a"]', 'must follow a character'],
])('rejects the template %s', (text, message) => {
  expect(parseTemplate(text, 2).problems[0].message).toContain(message);
});

it('gives two attributes the same number exactly when their text is the same', () => {
  const template = parseTemplate('U:%x[0,0]\nU:%x[1,0]\nU:%x[-1,0]/%x[0,1]\nU1', 2).rules;
  const word = fc.constantFrom('a', 'a/b', 'b', 'B', '', '_B+1', '南', 'Words', '😀', 'b/a');
  const sentence = fc
    .array(fc.tuple(word, word), { minLength: 1 })
    .map((rows) => [0, 1].map((column) => rows.map((row) => row[column])));
  const property = fc.property(fc.array(sentence), fc.constantFrom(template, defaultRules([1])), (sentences, rules) => {
    const extractor = new Extractor(rules, new AttributeTable());
    // Looking first without adding must not hide an attribute that is added later.
    expect(extractor.extract(sentences, false).attributes).toHaveLength(0);
    const texts = sentences.flatMap((columns) =>
      columns[0].flatMap((_, k) => rules.flatMap((rule) => expand(rule, columns, k) ?? [])),
    );
    const attributes = [...extractor.extract(sentences, true).attributes];
    const firstUses = (items) => items.map((item) => items.indexOf(item));
    expect(firstUses(attributes)).toEqual(firstUses(texts));
    expect([...extractor.extract(sentences, false).attributes]).toEqual(attributes);
  });
  fc.assert(property, { seed: 1, numRuns: 60 });
});

it('keeps its numbers while the table grows and the cache of words starts again', () => {
  const { rules } = parseTemplate('U0:%x[0,0]\nU1:%x[-1,0]/%x[0,0]', 1);
  const extractor = new Extractor(rules, new AttributeTable());
  const sentences = Array.from({ length: 210 }, (_, s) => [Array.from({ length: 1000 }, (_, k) => `w${s}.${k}`)]);
  const { attributes } = extractor.extract(sentences, true);
  expect([extractor.table.size, new Set(attributes).size]).toEqual([420_000, 420_000]);
  expect(extractor.extract(sentences, false).attributes.every((id, at) => id === attributes[at])).toBe(true);
  expect([...attributes.subarray(-2)]).toEqual(
    ['U0:w209.999', 'U1:w209.998/w209.999'].map((text) => extractor.find(text, false)),
  );
});

it.each([
  ['%X[0,0]', 'McKay', 'mckay'],
  ['%t[0,0,"^\\u"]', 'McKay', 'true'],
  ['%t[0,0,"\\d"]', 'McKay', 'false'],
  ['%m[0,0,".?.?.?$"]', 'McKay', 'Kay'],
  ['%M[0,0,"^.?.?"]', 'McKay', 'mc'],
  ['%m[0,0,"a.*b"]', 'xa1b2b', 'a1b'],
  ['%m[0,0,"\\L\\l*$"]', 'McKay', 'Kay'],
  ['%m[0,0,"\\.\\d"]', 'v1x2.5', '.5'],
  ['%m[0,0,"z"]', 'McKay', ''],
  [`%t[0,0,"${'a*'.repeat(90)}b"]`, 'a'.repeat(5000), 'false'],
])("expands Wapiti's macro %#", (macro, word, expected) => {
  const { rules, stepRules } = parseTemplate(`*:${macro}`, 1);
  expect([rules, stepRules].map(([rule]) => expand(rule, [[word]], 0))).toEqual([`*:${expected}`, `*:${expected}`]);
});
