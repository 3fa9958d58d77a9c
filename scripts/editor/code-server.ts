// The one launcher for code-server, shared by `npm start`, the tests and the benchmarks.
import { execFileSync, spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { prepareProfile } from './profile';
import { ensureCodeServer } from './programs';

export interface CodeServerOptions {
  profile: string;
  vsix?: string;
  /** `none` is for short-lived tests only. */
  auth: 'password' | 'none';
  /** Folders open in Restricted Mode, until they are trusted. */
  isRestricted?: boolean;
}

export interface CodeServer {
  password: string | undefined;
  /** The address that opens a folder. `paths` are start-up options of the workbench, such as `openFile`. */
  url(folder: string, paths?: Record<string, string>): string;
  stop(): Promise<void>;
}

const FLAGS = [
  '--bind-addr=127.0.0.1:0',
  '--disable-getting-started-override',
  '--disable-proxy',
  '--disable-telemetry',
  '--disable-update-check',
  '--ignore-last-opened',
];

export async function startCodeServer({ profile, vsix, auth, isRestricted }: CodeServerOptions): Promise<CodeServer> {
  const { node, entry } = ensureCodeServer();
  const config = join(profile, 'config.yaml');
  const args = [entry, `--config=${config}`, ...prepareProfile(profile)];
  const env = isolatedEnvironment(profile);
  if (vsix) execFileSync(node, [...args, '--install-extension', vsix, '--force'], { env, stdio: 'pipe' });

  // In a process group of its own, so that its extension hosts and language servers end with it.
  const trust = isRestricted ? [] : ['--disable-workspace-trust'];
  const child = spawn(node, [...args, ...FLAGS, ...trust, `--auth=${auth}`], { env, detached: true });
  const exited = once(child, 'exit');
  const kill = (): void => {
    if (child.pid && child.exitCode === null && child.signalCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  const interrupt = (): void => process.exit(130);
  const signals = ['SIGINT', 'SIGTERM', 'SIGHUP'];
  process.once('exit', kill);
  signals.forEach((signal) => process.once(signal, interrupt));

  const host = await listeningHost(child);
  return {
    password: auth === 'password' ? /^password: (.+)$/m.exec(readFileSync(config, 'utf8'))?.[1] : undefined,
    url(folder, paths = {}) {
      const payload = Object.entries(paths).map(([name, path]) => [
        name,
        `vscode-remote://${host}${pathToFileURL(path).pathname}`,
      ]);
      return `http://${host}/?${new URLSearchParams({ folder, payload: JSON.stringify(payload) })}`;
    },
    async stop() {
      process.off('exit', kill);
      signals.forEach((signal) => process.off(signal, interrupt));
      kill();
      await exited;
    },
  };
}

/** Keeps code-server inside its profile, and away from any editor whose terminal started it. */
function isolatedEnvironment(profile: string): NodeJS.ProcessEnv {
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(VSCODE_|CODE_SERVER_|XDG_|(PORT|(HASHED_)?PASSWORD|NODE_OPTIONS)$)/.test(name),
  );
  return { ...Object.fromEntries(inherited), HOME: profile, EXTENSIONS_GALLERY: '{}' };
}

function listeningHost(child: ChildProcessWithoutNullStreams): Promise<string> {
  return new Promise((resolve, reject) => {
    let log = '';
    const read = (chunk: Buffer): void => {
      log = (log + chunk.toString()).slice(-10_000);
      const host = /listening on http:\/\/([\d.]+:\d+)\//.exec(log)?.[1];
      if (host) resolve(host);
    };
    child.stdout.on('data', read);
    child.stderr.on('data', read);
    child.once('error', reject);
    child.once('exit', () => reject(new Error(`code-server did not start:\n${log}`)));
  });
}
