import { expect, it } from 'vitest';
import { AttributeTable } from '../../server/src/features/attribute-table';
import { Extractor } from '../../server/src/features/extractor';
import { parseTemplate, withoutComments } from '../../server/src/features/template';

it('reads fixed rows from both ends of a sentence', () => {
  const { rules } = parseTemplate('U:%x[@1,0]\nU:%X[@-1,0]/%x[0,0]\nU:%x[@3,0]\nU:%x[@-3,0]', 1);
  const extractor = new Extractor(rules, new AttributeTable());
  const sentence = [['Ada', 'Left']];
  const { attributes } = extractor.extract([[['x']], sentence], true);
  const described = extractor.describe(sentence, 1);
  expect(described.map(({ text }) => text)).toEqual(['U:Ada', 'U:left/Left', 'U:_B+1', 'U:_B-1']);
  expect([...attributes.slice(-4)]).toEqual(described.map(({ attribute }) => attribute));
});

it.each([
  ['U:%x[0,0] # not %x[1,0], 5% worse\r\nB\t# pairs', 'U:%x[0,0] \r\nB\t'],
  ['U:%x[0,0]# word', 'U:%x[0,0]'],
  ['U:%t[0,0," #"] # hash', 'U:%t[0,0," #"] '],
  ['U#1:%x[0,0]#%x[1,0]', 'U#1:%x[0,0]#%x[1,0]'],
])('drops the comments of %j', (text, expected) => expect(withoutComments(text)).toBe(expected));
