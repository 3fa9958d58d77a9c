// The Neovim set-up in the manual, run as it is printed.
import { execFileSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { condaEnvironment } from '../../scripts/editor/programs';
import { CLI, ROOT, columns, scratch, visits } from '../support/files';

const NEOVIM_VERSION = '0.12.2';
const PROGRAM = process.platform === 'win32' ? 'Library/bin/nvim.exe' : 'bin/nvim';

const disk = scratch({
  'init.lua': /^```lua\n([^]*?)^```/m.exec(readFileSync(join(ROOT, 'docs/editors.md'), 'utf8'))[1],
  'bin/marginalia': `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n`,
  'bin/marginalia.cmd': `@"${process.execPath}" "${CLI}" %*\r\n`,
});
let neovim;
beforeAll(() => {
  chmodSync(disk.path('bin/marginalia'), 0o755);
  neovim = join(condaEnvironment(`nvim-${NEOVIM_VERSION}`, [`nvim=${NEOVIM_VERSION}`], PROGRAM), PROGRAM);
}, 600_000);
afterAll(disk.remove);

function use(name, text, brokenLine) {
  disk.write('marginalia.json', JSON.stringify({ train: [name] }));
  const folders = ['CONFIG', 'DATA', 'STATE', 'CACHE'].map((kind) => [`XDG_${kind}_HOME`, disk.path(kind)]);
  const output = execFileSync(
    neovim,
    ['--headless', '-n', '-u', 'init.lua', disk.write(name, text), '-S', join(__dirname, 'neovim.lua')],
    {
      cwd: disk.folder,
      encoding: 'utf8',
      timeout: 55_000,
      env: {
        ...process.env,
        ...Object.fromEntries(folders),
        PATH: disk.path('bin') + delimiter + process.env.PATH,
        BROKEN_LINE: brokenLine,
      },
    },
  );
  return { ...JSON.parse(output), saved: disk.read(name).split('\n')[0] };
}

it('labels columns in Neovim', () => {
  expect(use('my 语料.conll', columns('Bob went to Lima today .', ...visits()), 'Bob too many cells')).toEqual({
    filetype: 'conll',
    hint: expect.stringContaining('B-PER'),
    hover: expect.stringMatching(/PER.*\d%/),
    action: expect.stringMatching(/^Accept .Bob. as PER/),
    written: 'Bob B-PER',
    saved: 'Bob B-PER',
    diagnostic: expect.stringContaining('2 columns'),
    projectProblem: expect.stringContaining('train'),
  });
});

it('labels running text in Neovim', () => {
  const known = ['Ada', 'Bob', 'Mei'].map((name) => `✓ [${name}](PER) went 🙂 home.\n`).join('');
  expect(use('notes.tags', `Bob went 🙂 out.\n${known}`, '[Bob](PER) [went]() out.')).toMatchObject({
    filetype: 'marginalia-tags',
    hint: expect.stringContaining('PER'),
    saved: '[Bob](PER) went 🙂 out.',
  });
});
