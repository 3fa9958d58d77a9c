import { existsSync } from 'node:fs';
import { extname } from 'node:path';
import type { FormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import type { Scheme } from '../corpus/schemes';
import { Notes } from '../exchange/codec';
import { resolveFormat } from '../exchange/detection';
import type { OffsetUnit } from '../exchange/offsets';
import { convert, type ConversionInput } from '../host/conversion';
import { fileSource } from '../host/source';
import { STDIN } from '../host/text';
import { OPTION_ADVICE } from './advice';
import { contextOf, type InputOptions } from './input';
import { onInterrupt, print, say } from './terminal';

export interface ConvertArguments extends InputOptions {
  to: FormatName;
  output?: string;
  scheme?: Scheme;
  toOffsets?: OffsetUnit;
  includeUnreviewed?: boolean;
  split?: number[];
  seed?: number;
  listAll?: boolean;
  minConfidence?: number;
}

export async function runConvert(paths: string[], options: ConvertArguments): Promise<void> {
  const { from, output = STDIN } = options;
  if (from === 'crfsuite') throw new InputError('CRFsuite data has features but no text, so it cannot be converted');
  if (options.toOffsets && options.to !== 'doccano')
    throw new InputError(`--to-offsets is for doccano; ${options.to} has its own unit`);
  if (isFirstOfWildcard(output, paths[0], process.argv)) {
    const reason = 'this looks like an input, as in -o *.conll; to replace it, name the inputs before -o';
    throw new InputError(reason, output);
  }
  const notes = new Notes(options.listAll ? Infinity : undefined, OPTION_ADVICE);
  // An orderly exit takes the scratch files away.
  if (output !== STDIN) {
    onInterrupt(() => {
      say('Interrupted; nothing was written.');
      process.exit(1);
    });
  }
  const reading = { ...contextOf(options, notes), minConfidence: options.minConfidence };
  const inputs: ConversionInput[] = [];
  for (const path of paths)
    inputs.push({ path, from: await resolveFormat(fileSource(path, options.encoding), from, reading) });
  const { summary, leftOut } = await convert({
    ...options,
    inputs,
    reading,
    output: output === STDIN ? print : output,
  });
  notes.lines.forEach(say);
  say(leftOut > 0 && !options.includeUnreviewed ? `${summary} To keep those too, use --include-unreviewed.` : summary);
}

/** With the output's name forgotten, the shell hands -o the first of a run of like files, in the order of their names. */
function isFirstOfWildcard(output: string, input: string, args: string[]): boolean {
  const isRun = args.some((arg, k) => arg === output && args[k + 1] === input);
  const areAlike = extname(output) !== '' && extname(output) === extname(input);
  const areInOrder = output < input || output.localeCompare(input) < 0;
  return isRun && areAlike && areInOrder && existsSync(output);
}
