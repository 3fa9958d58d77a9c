// `npm run bench` runs every benchmark; `npm run bench -- NAME...` runs some. Nothing else should run beside it.
import { cpus } from 'node:os';
import { hasCorpora } from '../support/files';
import { advice } from './advice';
import { audit } from './audit';
import { chunking } from './chunking';
import { keys } from './keys';
import { keysAtServer, latency } from './latency';
import { queue, queueLatency } from './queue';
import { disk } from './tools';
import { accuracy } from './accuracy';
import { fixes } from './fixes';
import { features } from './features';
import { formats } from './formats';
import { guesses } from './guesses';
import { splitting } from './splitting';
import { lbfgs, peerMarginals, scale, tagging, training } from './toolkit';

const BENCHMARKS = {
  features,
  fixes,
  guesses,
  accuracy,
  chunking,
  lbfgs,
  peerMarginals,
  training,
  tagging,
  scale,
  latency,
  keysAtServer,
  keys,
  queue,
  queueLatency,
  audit,
  advice,
  formats,
  splitting,
};

async function main() {
  if (!hasCorpora) throw new Error('The benchmarks need the corpora and peers in ../shared.');
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
  const unknown = names.find((name) => !Object.hasOwn(BENCHMARKS, name));
  if (unknown)
    throw new Error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(BENCHMARKS).join(', ')}.`);
  console.log(
    `${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}\n\n| Measure | Result | Goal |\n|---|---|---|`,
  );
  for (const name of names) await BENCHMARKS[name]();
}

void main().finally(disk.remove);
