import { once } from 'node:events';
import { fstatSync, writeFileSync } from 'node:fs';
import { attempt } from '../host/text';

/** Makes control characters visible, so that text from a file cannot drive the terminal. */
export function plain(text: string): string {
  return text.replace(
    /[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function say(message: string): void {
  process.stderr.write(`${plain(message)}\n`);
}

/** Writes results. Files and pipes get the exact text. */
export async function print(text: string): Promise<void> {
  const { stdout } = process;
  // Node's stream for a file does not notice when a full disk takes only part of the text.
  if (fstatSync(stdout.fd).isFile()) attempt('<stdout>', () => writeFileSync(stdout.fd, text));
  else if (!stdout.write(stdout.isTTY ? text.replace(/[^\t\n]+/g, plain) : text)) await once(stdout, 'drain');
}

export function printJson(value: unknown): Promise<void> {
  return print(`${JSON.stringify(value)}\n`);
}

/** Runs `work` under a progress bar, if there is a terminal to show it on. */
export async function withProgress<T>(
  title: string,
  work: (report: (done: number) => void) => T | Promise<T>,
): Promise<T> {
  if (!process.stderr.isTTY) return work(() => {});
  const { SingleBar } = await import('cli-progress');
  const bar = new SingleBar({
    format: `${title} {bar} {percentage}%`,
    clearOnComplete: true,
    linewrap: true,
    barsize: 30,
  });
  bar.start(1, 0);
  try {
    return await work((done) => bar.update(done));
  } finally {
    bar.stop();
  }
}

/** Runs `handle` in place of being killed, once the work in hand pauses. */
export function onInterrupt(handle: () => void): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.once(signal, handle);
}
