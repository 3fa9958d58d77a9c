import { timeCli } from '../tools';

export function throughCli({ disk, names }, record) {
  const files = names.map(disk.path);
  const [model, all, reviewed, exported] = ['cli.crf', 'all.conll', 'reviewed.conll', 'cli.jsonl'].map(disk.path);
  const one = disk.write('one.conll', 'Prices _\nrose _\n');
  const commands = {
    train: ['train', ...files, '-o', model],
    reopen: ['tag', '-m', model, one],
    tag: ['tag', '-m', model, all],
    score: ['eval', '-m', model, all],
    inspect: ['inspect', model],
    audit: ['audit', ...files],
    compare: ['compare', reviewed, files[0]],
    export: ['convert', reviewed, '--to', 'hf', '-o', exported],
    import: ['convert', exported, '--from', 'hf', '--to', 'tags', '-o', disk.path('imported.tags')],
  };
  for (const [feature, args] of Object.entries(commands)) {
    const { seconds, megabytes } = timeCli(args, 1);
    record(feature, 1000 * seconds, megabytes);
  }
}
