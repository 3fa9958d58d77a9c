// `npm run bench` runs every benchmark; `npm run bench -- NAME...` runs some. Nothing else should run beside it.
import { cpus } from 'node:os';
import { hasCorpora } from '../support/files';
import { chunking } from './chunking';
import { keys } from './keys';
import { keysAtServer, latency } from './latency';
import { disk } from './tools';

const BENCHMARKS = { chunking, latency, keysAtServer, keys };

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
