// What users get: the npm package, installed outside the checkout in both ways, and the .vsix.
import { execFileSync, execSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createVSIX, listFiles, PackageManager } from '@vscode/vsce';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createMessageConnection } from 'vscode-languageserver/node';
import { lines } from '../support/lsp-client';
import { ROOT, columns, scratch, visits } from '../support/files';

const manifest = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
const COMMAND = join('node_modules', '.bin', 'marginalia');
const disk = scratch();
afterAll(disk.remove, 60_000);

/** npm and the commands that it installs are batch files on Windows, which only a shell can run. */
const shell = (command, cwd, input = undefined) => execSync(command, { cwd, input, encoding: 'utf8', stdio: 'pipe' });

/** The files of the working tree that git does not ignore, so that uncommitted work is tested too. */
function copySources(name) {
  const files = shell('git ls-files -z --cached --others --exclude-standard', ROOT).split('\0');
  for (const file of files.filter((file) => file && existsSync(join(ROOT, file))))
    cpSync(join(ROOT, file), disk.path(join(name, file)));
  return disk.path(name);
}

/** Packing would build again, under the other tests' feet, so it is done on a built copy that has no scripts. */
let built;
beforeAll(() => {
  built = copySources('built');
  cpSync(join(ROOT, 'dist'), join(built, 'dist'), { recursive: true });
  disk.write('built/package.json', JSON.stringify({ ...manifest, scripts: {} }));
}, 60_000);

const SOURCES = {
  'the packed tarball': () => join(built, shell('npm pack --silent', built).trim()),
  'a git URL'() {
    const repository = copySources('repository');
    shell('git init && git add --all', repository);
    shell('git -c user.name=Test -c user.email=test@example.com commit --no-gpg-sign --no-verify -m Test', repository);
    return `git+${pathToFileURL(repository)}`;
  },
};

describe.each(Object.keys(SOURCES))('npm install of %s', (source) => {
  const project = scratch({ 'package.json': '{ "private": true }', 'train.conll': columns(...visits()) });
  const installed = project.path('node_modules/marginalia');
  const marginalia = (args, input = undefined) => shell(`${COMMAND} ${args}`, project.folder, input);
  const node = (...args) => execFileSync(process.execPath, args, { cwd: project.folder, encoding: 'utf8' });
  beforeAll(() => {
    shell(`npm install --prefer-offline --no-audit --no-fund "${SOURCES[source]()}"`, project.folder);
  }, 600_000);
  afterAll(project.remove);

  it('brings the bundles, types and licences, and no other package', () => {
    expect(readdirSync(project.path('node_modules')).filter((name) => name[0] !== '.')).toEqual(['marginalia']);
    expect(readdirSync(installed).sort()).toEqual(['CHANGELOG.md', 'LICENSE', 'README.md', 'dist', 'package.json']);
    expect(readdirSync(join(installed, 'dist')).sort()).toEqual([
      'THIRD-PARTY-NOTICES.txt',
      'cli.js',
      'library.d.ts',
      'library.js',
      'marginalia.schema.json',
      'markdown-parser.js',
      'multi-byte.encodings.json',
      'pattern-engine.js',
      'server.js',
      'tag-thread.js',
      'teammate.js',
      'worker.js',
    ]);
    expect(readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8')).toMatch(
      /^commander [\d.]+ \(MIT\)\n=+\s+.*\s+Copyright/m,
    );
  });

  it('gives a command that trains and tags, with threads', () => {
    marginalia('train train.conll -o model.crf --algorithm lbfgs --threads 2');
    expect(marginalia('tag -m model.crf - --threads 2', 'Bob\nwent\nto\nLima\n')).toBe(
      'Bob\tB-PER\nwent\tO\nto\tO\nLima\tB-LOC\n',
    );
  });

  it('serves LSP', async () => {
    const server = spawn(`${COMMAND} lsp --stdio`, { cwd: project.folder, shell: true });
    const client = createMessageConnection(server.stdout, server.stdin);
    server.once('close', () => client.dispose());
    client.listen();
    const uri = pathToFileURL(project.path('open.conll')).href;
    const text = columns('Bob went to Lima today .', ...visits());
    const initializationOptions = { cacheDirectory: project.path('cache') };
    await client.sendRequest('initialize', { processId: process.pid, capabilities: {}, initializationOptions });
    await client.sendNotification('textDocument/didOpen', {
      textDocument: { uri, languageId: 'conll', version: 1, text },
    });
    // Only a refit shows that the worker's bundle is there and starts.
    const isRefitted = await client.sendRequest('workspace/executeCommand', {
      command: 'marginalia.refit',
      arguments: [{ uri }],
    });
    const { suggestions } = await client.sendRequest('marginalia/suggestions', {
      textDocument: { uri },
      range: lines(0, 5),
      settled: true,
    });
    await client.sendRequest('shutdown');
    await client.sendNotification('exit');
    expect(await once(server, 'close')).toEqual([0, null]);
    expect([isRefitted, suggestions.map(({ label }) => label)]).toEqual([true, ['PER', 'LOC']]);
  });

  it('gives a typed library, by import and by require', () => {
    const use = (train) => `
      const model = ${train}([{ tokens: ['Ada', 'sang'], tags: ['B-PER', 'O'] }]);
      const tags: string[] = model.tag(['Ada', 'sang']);
      console.log(tags.join());
      // @ts-expect-error Were the types missing, this would pass.
      model.nothing;`;
    project.write('imports.mts', `import { train } from 'marginalia';${use('train')}`);
    project.write('requires.cts', `import marginalia = require('marginalia');${use('marginalia.train')}`);
    const compiler = join(ROOT, 'node_modules/typescript/bin/tsc');
    node(compiler, '--strict', '--module', 'nodenext', '--skipDefaultLibCheck', 'imports.mts', 'requires.cts');
    expect([node('imports.mjs'), node('requires.cjs')]).toEqual(['B-PER,O\n', 'B-PER,O\n']);
  });
});

describe('the .vsix', () => {
  it('is under 3 MB', async () => {
    const packagePath = disk.path('marginalia.vsix');
    await createVSIX({
      cwd: built,
      packagePath,
      dependencies: false,
      allowMissingRepository: true,
      rewriteRelativeLinks: false,
    });
    expect(statSync(packagePath).size).toBeLessThan(3e6);
  });

  it('holds an icon of at least 128 pixels, the changelog, the licences and the screenshots of its page', async () => {
    const screenshots = readFileSync(join(ROOT, 'README.md'), 'utf8').match(/docs\/images\/[\w-]+\.png/g);
    expect(await listFiles({ cwd: built, packageManager: PackageManager.None })).toEqual(
      expect.arrayContaining([
        manifest.icon,
        'CHANGELOG.md',
        'LICENSE',
        'dist/THIRD-PARTY-NOTICES.txt',
        ...screenshots,
      ]),
    );
    const icon = readFileSync(join(ROOT, manifest.icon));
    expect(icon.toString('latin1', 1, 4)).toBe('PNG');
    expect(Math.min(icon.readUInt32BE(16), icon.readUInt32BE(20))).toBeGreaterThanOrEqual(128);
  });

  it('describes every setting', () => {
    const settings = [manifest.contributes.configuration]
      .flat()
      .flatMap(({ properties }) => Object.entries(properties));
    expect(settings.length).toBeGreaterThan(0);
    expect(settings.filter(([, setting]) => !(setting.description ?? setting.markdownDescription))).toEqual([]);
  });
});
