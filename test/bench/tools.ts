import { execFileSync, spawnSync } from 'node:child_process';
import { closeSync, openSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { CLI, SHARED, scratch } from '../support/files';
import { condaEnvironment } from '../../scripts/editor/programs';

export const disk = scratch({
  // Preloaded into the command line, so that it reports its own peak memory on any system.
  'peak.cjs': `process.on('exit', () => require('fs').writeFileSync(__dirname + '/peak', String(process.resourceUsage().maxRSS)));`,
});

export function report(name, value, goal = '') {
  console.log(`| ${name} | ${value} | ${goal} |`);
}

export function percentile(values, share) {
  return values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];
}

export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median time and the largest peak memory of the whole process. Its output goes to a file. */
export function timeCli(args, runs = 5) {
  const results = Array.from({ length: runs }, () => {
    const output = openSync(disk.path('stdout'), 'w');
    const started = performance.now();
    const { status, stderr } = spawnSync(process.execPath, ['-r', disk.path('peak.cjs'), CLI, ...args], {
      stdio: ['ignore', output, 'pipe'],
    });
    const seconds = (performance.now() - started) / 1000;
    closeSync(output);
    if (status !== 0) throw new Error(`marginalia ${args.join(' ')} failed: ${stderr}`);
    return { seconds, megabytes: Number(disk.read('peak')) / 1024 };
  });
  return {
    seconds: percentile(
      results.map((result) => result.seconds),
      0.5,
    ),
    megabytes: Math.round(Math.max(...results.map((result) => result.megabytes))),
  };
}

const PEER_PACKAGES = ['python=3.11', 'python-crfsuite', 'seqeval'];

/** Runs one of the peer scripts, or a script of our own, and returns the JSON that it prints. */
export function peer(script, args) {
  return runPython(condaEnvironment('peers', PEER_PACKAGES, 'bin/python'), script, args);
}

export function spacyPeer(args) {
  return spacyScript('spacy_peer.py', args);
}

/** spaCy and its vectors are large, so only the benchmarks that need them install them. */
export function spacyScript(script, args) {
  const packages = [...PEER_PACKAGES, 'spacy-model-en_core_web_md', 'click'];
  return runPython(condaEnvironment('peers-spacy', packages, 'bin/python'), script, args);
}

function runPython(environment, script, args) {
  const python = join(environment, 'bin/python');
  return JSON.parse(
    execFileSync(python, ['-B', resolve(SHARED, 'peers', script), ...args], { encoding: 'utf8', maxBuffer: 1 << 26 }),
  );
}
