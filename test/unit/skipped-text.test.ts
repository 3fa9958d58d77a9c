// Text that is not offered for labelling keeps its place through labels, joins and splits.
import { expect, it } from 'vitest';
import { applyEdits } from '../../server/src/corpus/format';
import { TagsFormat } from '../../server/src/corpus/running/tags';
import { parseLine, renderLine } from '../../server/src/corpus/running/tags-markup';
import { joinTagsLines, splitTagsLine } from '../../server/src/workspace/editing/line-breaks';

const format = new TagsFormat('spans', 'auto');
const parse = (lines) => format.parse(lines, 0, lines.length);

it('has no tokens, and alone is no sentence', () => {
  expect(parse(['\\{a: b\\}', 'See \\{*\\}Ada\\{*\\}.']).map(({ columns }) => columns[0])).toEqual([
    ['See', 'Ada', '.'],
  ]);
});

it('stays outside a label that touches it', () => {
  const lines = ['\\{*\\}New\\{*\\} York\\{*\\}'];
  const span = { start: 0, end: 2, label: 'LOC' };
  applyEdits(lines, format.write(lines, parse(lines)[0], { spans: [span], guesses: [], reviewed: false }, span));
  expect(lines).toEqual(['\\{*\\}[New\\{*\\} York](LOC)\\{*\\}']);
  expect(renderLine(parseLine(lines[0], 0, false), false)).toBe(lines[0]);
});

it.each(['a \\{b', 'a\\} b', '\\{a \\{b\\}'])('is an error in %s', (line) => {
  expect(parse([line])[0].problems).toMatchObject([{ severity: 'error' }]);
});

it('survives a join and a split', () => {
  const joined = 'One\\{*\\}\\n\\{---\\}\\n\\{*\\}Two';
  expect(joinTagsLines(format, ['One\\{*\\}', '\\{---\\}', '\\{*\\}Two'], 0, 2).text).toBe(joined);
  expect(splitTagsLine(format, [joined], 0, 1).text).toBe('One\\{*\\}\\n\\{---\\}\n\\{*\\}Two');
});
