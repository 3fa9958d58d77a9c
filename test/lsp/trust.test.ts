// A corpus and its project file may come from anyone.
import { symlinkSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { afterEach, describe, expect, it } from 'vitest';
import { scratch } from '../support/files';
import { Client, at, cursor, lines, until } from '../support/lsp-client';

const LABELLED = '✓ [Ada](SECRET) left.\n✓ [Bob](SECRET) left.\n';
let client: Client;

afterEach(() => client.stop());

describe('an untrusted workspace', () => {
  async function start(project, isTrusted = false) {
    const outside = { 'out/b.tags': LABELLED, 'out/list.txt': 'Ada\tSECRET\n', 'marginalia.json': '{"train": "**"}' };
    client = new Client(scratch({ ...outside, 'in/a.tags': 'Ada left.\n' }));
    if (project) client.disk.write('in/marginalia.json', JSON.stringify(project));
    symlinkSync(client.disk.path('out'), client.disk.path('in/link'), 'junction');
    await client.initialize({ untrustedFolders: isTrusted ? undefined : [client.uri('in')] });
    return client.open('in/a.tags');
  }

  const projects = [
    ['a project file above it', undefined],
    ['a glob that climbs out', { train: ['*.tags', '../out/*.tags'] }],
    ['a linked folder', { train: ['*.tags', 'link/*.tags'] }],
    ['a linked folder that a glob finds', { train: '**/*.tags' }],
    ['a word list outside it', { train: '*.tags', wordLists: ['../out/list.txt'] }],
    ['a word list behind a link', { train: '*.tags', wordLists: ['link/list.txt'] }],
  ] as const;

  it.each(projects)('does not read %s, which a trusted one does', async (_, project) => {
    expect(await (await start(project, true)).suggested()).toEqual(['Ada:SECRET']);
    await client.stop();
    expect(await (await start(project)).suggested()).toEqual([]);
  });

  it.each(['template', 'model', 'vectors', 'clusters'])('says why a %s outside it is not used', async (key) => {
    const file = await start({ train: '*.tags', [key]: '../out/list.txt' });
    await until(() => file.status?.detail.includes('outside the workspace, which is not trusted'));
  });

  it('says why files outside it are left out', async () => {
    const file = await start({ train: ['*.tags', '../out/*.tags'] });
    await until(() => file.status?.detail.includes('outside the workspace, which is not trusted'));
  });

  it('imports and writes nothing through a link', async () => {
    const file = await start({ train: '*.tags' });
    const imported = { uri: client.uri('in/link/b.tags'), from: 'tags' };
    await expect(client.connection.sendRequest('marginalia/import', imported)).rejects.toThrow('not trusted');
    await file.label(cursor(0), 'PER');
    expect(await file.run('marginalia.writeModel', undefined, { target: client.uri('in/link/a.crf') })).toBe(false);
    expect(client.messages.at(-1)).toContain('not trusted');
  });
});

it('keeps Markdown, HTML, links and terminal escapes inert in all that it sends to be shown', async () => {
  const [token, label] = ['[x](command:evil)<img>`**\x1b[31m', '<b>[y](command:evil)\x1b[2J*www.a.b'];
  const rows = [
    `${token}\t${label}\nruns\tVERB\n`,
    `${token}\tNOUN\nruns\tVERB\n`,
    `${token}\t_\nruns\t_\nand\tx\ty\n`,
  ];
  client = await Client.start({ 'a.conll': [...rows.slice(0, 2), `${token}\t_\nruns\t_\n`, rows[2]].join('\n') });
  await client.configure({ confidenceThreshold: 1 });
  const file = client.open('a.conll');
  await file.suggestions();
  const hovers = [await file.hover(0), await file.hover(6)];
  for (const hover of hovers) {
    const prose = hover.replace(/\(command:marginalia.*?\)/g, '').replace(/\\./g, '_');
    expect(prose).not.toMatch(/<|\]\(command:evil|www\./);
    expect(hover).toContain('\\<img\\>');
  }
  await file.run('marginalia.applyRename', undefined, { from: label, to: 'NOUN' });
  file.setLine(0, `${token}\t${label}`);
  await file.suggestions();
  const completions = await file.request('textDocument/completion', { position: at(6, token.length + 2) });
  const shown = [
    hovers,
    client.messages,
    (await file.actions(cursor(6))).map(({ title }) => title),
    (await file.request('textDocument/inlayHint', { range: lines(0, 20) })).map((hint) => hint.label),
    completions.map((item) => item.label),
    (await until(() => file.diagnostics.length > 1 && file.diagnostics)).map(({ message }) => message),
  ];
  for (const texts of shown) expect(texts.length).toBeGreaterThan(0);
  expect(shown.flat().join()).not.toContain('\x1b');
  expect(client.messages.join()).not.toContain('](');
});

it('sets no timer while the user is idle', async () => {
  client = await Client.start({ 'a.tags': `${LABELLED}Eva left.\n` }, { probed: true });
  const file = client.open('a.tags');
  await file.label(cursor(2), 'PER');
  // The refit and the diagnostics that follow an edit come first. Nothing may follow them.
  await until(async () => {
    const { timers } = await client.probe();
    await sleep(2000);
    return (await client.probe()).timers === timers;
  });
});
