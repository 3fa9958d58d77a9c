import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratch } from '../support/files';
import { eventually } from './expecting';
import { Workbench } from './workbench';

const APART = ['✓ [Ada](PER) works at Charing', '✓ Cross in [London](LOC).', 'Bob left.'];

let workbench: Workbench;
beforeAll(async () => {
  const disk = scratch({ 'a.tags': `${APART.join('\n')}\n` });
  workbench = await Workbench.open(disk.folder, 'a.tags').finally(disk.remove);
});
afterAll(() => workbench?.close());

test('joins and splits sentences from the palette, each in one undo step', async () => {
  const joined = '✓ [Ada](PER) works at Charing\\nCross in [London](LOC).';
  await eventually(() => workbench.status.textContent()).toContain('2 sentences');
  await workbench.goTo(1);
  await workbench.palette('Marginalia: Join with Next Sentence');
  await eventually(() => workbench.read(1, 2)).toEqual([joined, APART[2]]);
  await workbench.goTo(1, joined.indexOf('works') + 1);
  await workbench.palette('Marginalia: Split Sentence Here');
  await eventually(() => workbench.read(1, 2)).toEqual([
    '✓ [Ada](PER) \\',
    '✓ works at Charing\\nCross in [London](LOC).',
  ]);
  await workbench.screenshot('sentence-breaks');
  await workbench.press('Control+z');
  await eventually(() => workbench.read(1)).toEqual([joined]);
  await workbench.press('Control+z');
  await eventually(() => workbench.read(1, 3)).toEqual(APART);
  expect(await workbench.save('a.tags')).toBe(`${APART.join('\n')}\n`);
});
