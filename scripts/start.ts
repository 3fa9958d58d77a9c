// Opens the example corpus with the packaged extension, in a profile of its own.
import { execFileSync, spawn } from 'node:child_process';
import { join } from 'node:path';
import { startCodeServer } from './editor/code-server';
import { prepareProfile } from './editor/profile';
import { CACHE, findDesktop, findProgram, ROOT, VSIX } from './editor/programs';

const FOLDER = join(ROOT, 'examples/entities');
const FILE = join(FOLDER, 'news.conll');

function openOnDesktop(cli: string): void {
  const profile = prepareProfile(join(CACHE, 'desktop-profile'));
  // On Windows `code` is a batch file, which only a shell can run.
  const shell = process.platform === 'win32';
  const quote = (argument: string): string => (shell ? `"${argument}"` : argument);
  const code = (...args: string[]): void => {
    execFileSync(quote(cli), [...profile, ...args].map(quote), { stdio: 'inherit', shell });
  };
  code('--install-extension', VSIX, '--force');
  code('--disable-workspace-trust', FOLDER, FILE);
}

async function openInBrowser(): Promise<void> {
  console.log('Desktop VS Code was not found, so the example opens in code-server.');
  const server = await startCodeServer({ profile: join(CACHE, 'browser-profile'), vsix: VSIX, auth: 'password' });
  const url = server.url(FOLDER, { openFile: FILE });
  console.log(`\nOpen      ${url}\nPassword  ${server.password}\n\nPress Ctrl+C to stop.`);
  const hasScreen = process.platform === 'darwin' || process.env.DISPLAY || process.env.WAYLAND_DISPLAY;
  const opener = hasScreen && findProgram('xdg-open', 'open');
  if (opener) spawn(opener, [url], { stdio: 'ignore', detached: true }).unref();
}

async function start(): Promise<void> {
  const desktop = findDesktop();
  if (desktop) openOnDesktop(desktop.cli);
  else await openInBrowser();
}

start().catch((error: Error) => {
  console.error(error.message);
  process.exit(1);
});
