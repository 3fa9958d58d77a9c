import { InputError } from '../corpus/input-error';
import type { Scheme } from '../corpus/schemes';
import { Notes, type OffsetUnit } from '../exchange/codec';
import { convert } from '../host/conversion';
import { STDIN } from '../host/text';
import type { FormatName } from '../protocol/exchange';
import { contextOf, type InputOptions } from './input';
import { print, say } from './terminal';

export interface ConvertArguments extends InputOptions {
  to: FormatName;
  output?: string;
  scheme?: Scheme;
  toOffsets?: OffsetUnit;
  includeUnreviewed?: boolean;
  split?: number[];
  seed?: number;
  listAll?: boolean;
}

export async function runConvert(paths: string[], options: ConvertArguments): Promise<void> {
  const { from, output = STDIN } = options;
  if (from === 'crfsuite') throw new InputError('CRFsuite data has features but no text, so it cannot be converted');
  const notes = new Notes(options.listAll ? Infinity : undefined);
  // An orderly exit takes the scratch files away.
  for (const signal of output === STDIN ? [] : ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.once(signal, () => {
      say('Interrupted; nothing was written.');
      process.exit(1);
    });
  }
  const { summary, leftOut } = await convert({
    ...options,
    inputs: paths.map((path) => ({ path, from })),
    reading: contextOf(options, notes),
    output: output === STDIN ? print : output,
  });
  notes.lines.forEach(say);
  say(leftOut > 0 && !options.includeUnreviewed ? `${summary} To keep those too, use --include-unreviewed.` : summary);
}
