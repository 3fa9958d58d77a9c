// Finds the programs that the editor and the tests need, and installs them on first use.
import { execFileSync } from 'node:child_process';
import { existsSync, realpathSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

const CODE_SERVER_VERSION = '4.114.0';

export const ROOT = resolve(dirname(fileURLToPath(import.meta.url)), '../..');
export const VSIX = join(ROOT, 'marginalia.vsix');
export const CACHE = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'marginalia');

/** The first of these programs that is on the PATH. */
export function findProgram(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean);
  const suffixes = process.platform === 'win32' ? ['.exe', '.cmd'] : [''];
  return names
    .flatMap((name) => folders.flatMap((folder) => suffixes.map((suffix) => join(folder, name + suffix))))
    .find((path) => existsSync(path));
}

/** Desktop VS Code, if it is installed and has a screen. `cli` returns at once; `application` runs until it closes. */
export function findDesktop(): { cli: string; application?: string } | undefined {
  const cli = findProgram('code');
  const headless = process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY;
  if (!cli || headless) return undefined;
  const application = ['../code', '../Code.exe', '../../../MacOS/Code', '../../../MacOS/Electron']
    .map((path) => resolve(dirname(realpathSync(cli)), path))
    .find((path) => existsSync(path));
  return { cli, application };
}

export function findChromium(): string {
  const path = process.env.CHROMIUM_PATH || findProgram('chromium', 'chromium-browser', 'google-chrome');
  if (!path) throw new Error('The editor tests need Chromium. Put it on the PATH, or name it in CHROMIUM_PATH.');
  return path;
}

/** The package's own wrapper takes whichever Node is on the PATH, so its entry point is run directly. */
export function ensureCodeServer(): { node: string; entry: string } {
  if (process.platform === 'win32') throw new Error('code-server does not run on Windows. Use desktop VS Code or WSL.');
  const entry = 'share/code-server/out/node/entry.js';
  const prefix = condaEnvironment(`code-server-${CODE_SERVER_VERSION}`, [`code-server=${CODE_SERVER_VERSION}`], entry);
  return { node: join(prefix, 'bin/node'), entry: join(prefix, entry) };
}

/** The folder of a conda-forge environment. It is created if the file `proof` is not in it yet. */
export function condaEnvironment(name: string, packages: string[], proof: string): string {
  const prefix = join(CACHE, name);
  if (existsSync(join(prefix, proof))) return prefix;
  const installer = findProgram('micromamba', 'mamba', 'conda');
  if (!installer) {
    throw new Error(
      `${packages.join(', ')} must come from conda-forge. Install micromamba, mamba or conda, and try again.`,
    );
  }
  console.error(`Installing ${packages.join(', ')} in ${prefix}`);
  execFileSync(
    installer,
    ['create', '-y', '-q', '-p', prefix, '--override-channels', '-c', 'conda-forge', ...packages],
    {
      stdio: ['ignore', 2, 'inherit'],
    },
  );
  return prefix;
}

/** The folder of an environment with this version of Python, and these packages from PyPI. */
export function pipEnvironment(name: string, python: string, requirements: string[]): string {
  const prefix = condaEnvironment(name, [`python=${python}`, 'pip'], 'bin/pip');
  // An install that was interrupted leaves some of the packages' files, so none of those is proof.
  const proof = join(prefix, 'installed.txt');
  if (existsSync(proof)) return prefix;
  console.error(`Installing ${requirements.join(', ')} in ${prefix}`);
  execFileSync(join(prefix, 'bin/python'), ['-m', 'pip', 'install', '--quiet', '--no-compile', ...requirements], {
    stdio: ['ignore', 2, 'inherit'],
  });
  writeFileSync(proof, `${requirements.join('\n')}\n`);
  return prefix;
}
