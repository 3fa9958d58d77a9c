// Each feature through each interface, on a small project and a large one. It reads /proc, so it needs Linux.
import { throughCli } from './cli';
import { throughEditor } from './editor';
import { throughLibrary } from './library';
import { throughLsp } from './lsp';
import { createProject } from './project';

const FILE_COUNTS = [10, 1000];
const INTERFACES = { Editor: throughEditor, LSP: throughLsp, CLI: throughCli, Library: throughLibrary };
const FEATURES = {
  open: 'Open, to the first suggestions',
  reopen: 'The same with a cached model; load a model',
  train: 'Train from scratch',
  key: 'Key to new suggestions; update (p95)',
  slowestKey: 'The slowest of those',
  newLabel: 'Apply a new label',
  hover: 'Hover; marginals (p95)',
  queue: 'Rank the review queue',
  occurrences: 'Find all occurrences',
  rename: 'Rename a label',
  tag: 'Pre-annotate; tag',
  audit: 'Find likely mistakes',
  score: 'Dashboard; eval',
  compare: 'Compare with baselines',
  inspect: 'Explain a sentence; inspect',
  save: 'Save the model',
  export: 'Export to Hugging Face',
  import: 'Import that again',
  idle: 'Processor time in 10 idle seconds',
};

export async function features() {
  const cells = new Map();
  for (const count of FILE_COUNTS) {
    for (const [name, run] of Object.entries(INTERFACES)) {
      const project = createProject(count);
      const record = (feature, ms, megabytes) => {
        const cell = `${formatTime(ms)}, ${megabytes.toFixed(0)} MB`;
        console.error(`${count} files, ${name}, ${feature}: ${cell}`);
        cells.set(`${feature} ${name} ${count}`, cell);
      };
      await Promise.resolve(run(project, record)).finally(project.disk.remove);
    }
  }
  const names = Object.keys(INTERFACES);
  const row = (...items) => console.log(`| ${items.join(' | ')} |`);
  row('Feature', 'Interface', ...FILE_COUNTS.map((count) => `${count} files`));
  for (const [feature, title] of Object.entries(FEATURES)) {
    names
      .filter((name) => cells.has(`${feature} ${name} ${FILE_COUNTS[0]}`))
      .forEach((name, index) =>
        row(index === 0 ? title : '', name, ...FILE_COUNTS.map((count) => cells.get(`${feature} ${name} ${count}`))),
      );
  }
}

function formatTime(ms) {
  return ms >= 1000 ? `${(ms / 1000).toFixed(1)} s` : `${ms.toFixed(ms < 10 ? 1 : 0)} ms`;
}
