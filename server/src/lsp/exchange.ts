// What import and export share: the conversion's notes and errors, put in the editor's terms.
import { URI } from 'vscode-uri';
import { InputError } from '../corpus/input-error';
import { PROJECT_FILE } from '../corpus/project-files';
import { Notes } from '../exchange/codec';
import { convert, type Conversion } from '../host/conversion';
import type { ConversionResult } from '../protocol/exchange';

const MOST_EXAMPLES = 10_000;

/** Each option of the command line, and what takes its place. Any other is said to belong to the command line. */
const OPTIONS: [RegExp, string][] = [
  [/ \(see --assume-reviewed\)/, ''],
  [/--label-column (\d+)/, `"labelColumn": $1 in ${PROJECT_FILE}`],
  [/--label-column/, `"labelColumn" in ${PROJECT_FILE}`],
  [/--encoding/, `"encoding" in ${PROJECT_FILE}`],
  [/(?<=[ (])--[a-z][a-z-]+(?: (?:spans|tags|segment|utf-16|code-points))?/g, '"marginalia convert $&"'],
];

export function createNotes(): Notes {
  return new Notes(MOST_EXAMPLES);
}

export async function runConversion(conversion: Conversion): Promise<ConversionResult> {
  const { files, summary } = await convert(conversion);
  // The indented lines are examples, which quote the corpus.
  const notes = conversion.reading.notes.lines.map((line) => (line.startsWith(' ') ? line : reword(line)));
  return { files: files.map((path) => URI.file(path).toString()), summary, notes };
}

export function rethrowForEditor(error: unknown): never {
  throw error instanceof InputError ? new InputError(reword(error.reason), error.file, error.line) : error;
}

function reword(message: string): string {
  return OPTIONS.reduce((text, [option, replacement]) => text.replace(option, replacement), message);
}
