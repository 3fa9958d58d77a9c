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
