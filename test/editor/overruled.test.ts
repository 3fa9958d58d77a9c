// A guess from elsewhere that the model overrules, in the packaged extension.
import { afterAll, beforeAll, test } from 'vitest';
import { opinionLines } from '../../server/src/corpus/running/opinions';
import { eventually } from './expecting';
import { EXAMPLES, Workbench } from './workbench';

let workbench: Workbench;
beforeAll(async () => {
  workbench = await Workbench.open(EXAMPLES, 'running-text/marginalia.json');
});
afterAll(() => workbench?.close());

/** The source is right about people, and takes Monday for a place. */
function opinionOf(name: string): string[] {
  const spans = [
    { start: 0, end: 3, label: 'PER' },
    { start: 12, end: 18, label: 'LOC' },
  ];
  return opinionLines({ text: `${name} left on Monday.`, opinions: [{ source: 'llm', spans }] });
}

test('an overruled guess is struck out, and Enter leaves it out', async () => {
  const reviewed = ['Ann', 'Bob', 'Dee', 'Eve', 'Flo', 'Gus', 'Hal', 'Ivy'].flatMap((name) => [
    `✓ [${name}](PER) left on Monday.`,
    ...opinionOf(name),
  ]);
  const lines = ['[Zed](PER?) left on [Monday](LOC?).', ...opinionOf('Zed'), ...reviewed];
  workbench.write('trust/marginalia.json', '{"train": "work.tags"}');
  await workbench.openFile('trust/work.tags', `${lines.join('\n')}\n`);
  await workbench.mode.waitFor();
  await workbench.press('Alt+a');
  await workbench.annotating();
  const struckOut = () =>
    workbench.page
      .locator('.view-line span span')
      .evaluateAll((spans) =>
        spans
          .filter((span) => getComputedStyle(span).textDecorationLine === 'line-through')
          .map((span) => span.textContent),
      );
  await eventually(struckOut).toEqual(['Monday']);
  await workbench.screenshot('overruled');
  await workbench.press('Enter');
  await eventually(async () => (await workbench.rows())[0].text).toBe('✓ [Zed](PER) left on Monday.');
});
