import { afterEach, expect, test } from 'vitest';
import { load } from '../../server/src/library';
import { renameInProjectFile } from '../../server/src/workspace/project/project-file';
import { succeed } from '../support/cli';
import { Client, lines, until } from '../support/lsp-client';

let client;
afterEach(async () => {
  await client?.stop();
  client = undefined;
});

const projectFile = (patterns) =>
  JSON.stringify(
    { train: 'a.tags', labels: Object.entries(patterns).map(([name, pattern]) => ({ name, pattern })) },
    null,
    2,
  );

async function open(patterns, text) {
  client = await Client.start({ 'marginalia.json': projectFile(patterns), 'a.tags': text });
  return client.open('a.tags');
}

test('patterns suggest with no label, across tokens but never inside one', async () => {
  const file = await open(
    { TRIAL: 'NCT\\d{8}', DOSE: '\\d+ mg', MONTH: '\\d{4}-\\d{2}' },
    'In NCT01234567 they gave 50 mg from 2021-03 on.\nNot NCT012345678, xNCT01234567 or 50 mgs.\n',
  );
  expect(await file.suggested()).toEqual(['NCT01234567:TRIAL', '50 mg:DOSE', '2021-03:MONTH']);
  await file.accept(lines(0, 0), 'sentence');
  expect(file.line(0)).toContain('[NCT01234567](TRIAL) they gave [50 mg](DOSE)');
});

test('running text is matched with its own spacing', async () => {
  const file = await open({ RANGE: '\\d+ ?- \\d+' }, 'From 1- 2 and 3 - 4, but not 5 -6.\n');
  expect(await file.suggested()).toEqual(['1- 2:RANGE', '3 - 4:RANGE']);
});

test('a pattern suggests after many labels, until they speak against it', async () => {
  const people = Array.from({ length: 200 }, (_, k) => `✓ [Ann](PER) saw thing${k} there.\n`).join('');
  const file = await open({ CODE: 'X\\d+' }, `Ann saw X99 there.\n${people}`);
  expect(await file.suggested()).toEqual(['Ann:PER', 'X99:CODE']);
  for (const k of [1, 2, 3, 4, 5]) file.setLine(k, `✓ [Ann](PER) saw X${k} there.`);
  expect(await file.suggested()).toEqual(['Ann:PER']);
});

test('a saved model takes its patterns to tag and the library', async () => {
  const file = await open({ DOSE: '\\d+ mg' }, '✓ [Ann](PER) took it.\n');
  await client.execute({
    command: 'marginalia.writeModel',
    arguments: [{ uri: file.uri, target: client.uri('m.crf') }],
  });
  const model = client.disk.path('m.crf');
  expect(load(model).tag(['took', '7', 'mg'])).toEqual(['O', 'B-DOSE', 'I-DOSE']);
  expect(succeed(['tag', '-m', model, '--from', 'text', '--to', 'tags', '-'], { input: 'took 7 mg\n' })).toContain(
    '[7 mg](DOSE',
  );
});

test('a changed pattern retrains, and one that would backtrack for ever is quick', async () => {
  const file = await open({ CODE: '(a+)+b' }, `See X1 and ${'a'.repeat(200)}.\n`);
  expect(await file.suggested()).toEqual([]);
  client.disk.write('marginalia.json', projectFile({ CODE: 'X\\d' }));
  await client.touch('marginalia.json');
  await until(async () => (await file.suggested()).join() === 'X1:CODE');
});

test.each([
  ['(\\d', 'missing closing )'],
  ['\\d(?=mg)', 'cannot look ahead'],
  ['(a)\\1', 'refer back'],
])('the pattern %s is reported at its line', async (pattern, message) => {
  await open({ CODE: pattern }, 'Text.\n');
  const problem = await until(() => client.diagnostics.get(client.uri('marginalia.json'))?.[0]);
  expect(problem.message).toContain(message);
  expect(problem.range.start.line).toBe(5);
});

test('renaming and merging keep patterns', () => {
  const renamed = (to) => JSON.parse(renameInProjectFile(projectFile({ A: 'a', B: 'b' }), 'spans', 'A', to)).labels;
  expect(renamed('C')[0]).toEqual({ name: 'C', pattern: 'a' });
  expect(renamed('B')).toEqual([{ name: 'B', pattern: '(?:a)|(?:b)' }]);
});
