import { spawnSync } from 'node:child_process';
import { CLI } from './files';

/** Runs the built command line. */
export function marginalia(args, { cwd = undefined, input = undefined } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], {
    cwd,
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 30,
  });
  return { status, stdout, stderr };
}

/** Runs it, and fails unless it succeeds. */
export function succeed(args, options = {}) {
  const { status, stdout, stderr } = marginalia(args, options);
  if (status !== 0) throw new Error(`marginalia ${args.join(' ')} failed: ${stderr}`);
  return stdout;
}

/** The command that runs Node with these arguments, and with this much address space if that is given. */
export function nodeWithin(gigabytes, args) {
  const limit = gigabytes ? ['sh', '-c', `ulimit -v ${gigabytes * 2 ** 20}; exec "$@"`, 'sh'] : [];
  return [...limit, process.execPath, ...args];
}
