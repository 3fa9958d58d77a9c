// "This is right", as a file of sorted JSON lines. It names no file or line, so labels can move and branches can merge.
import { createHash } from 'node:crypto';
import { URI, Utils } from 'vscode-uri';
import { splitLines } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { CONFIRMED_FILE } from '../../corpus/project-files';
import { coveredTokens, namedOf, type Extent, type Sentence } from '../../corpus/sentence';
import { describeCorrection, labelsWithin, type Correction } from '../../evaluation/corrections';
import type { Host } from '../host';

/** The confirmations in the folder of a project file, or of a file that stands alone. */
export class Confirmations {
  private lines: string[] = [];
  private ids: Set<string> = new Set();
  private readonly uri: URI;

  constructor(
    private readonly host: Pick<Host, 'exists' | 'readText' | 'write'>,
    neighbour: string,
  ) {
    this.uri = Utils.joinPath(Utils.dirname(URI.parse(neighbour)), CONFIRMED_FILE);
    this.read();
  }

  /** It goes by the file's labels, so that a different suggestion for the same ones stays dismissed. */
  has(sentence: Sentence, correction: Correction): boolean {
    return this.ids.size > 0 && this.ids.has(fingerprint(sentence, describeCorrection(sentence, correction).extent));
  }

  add(sentence: Sentence, correction: Correction): void {
    if (this.uri.scheme !== 'file')
      throw new InputError('Save the file first, so that the answer can be kept beside it.');
    const { extent, text, label } = describeCorrection(sentence, correction);
    const id = fingerprint(sentence, extent);
    this.read();
    if (this.ids.has(id)) return;
    const line = JSON.stringify({ id, label, text });
    const lines = this.lines.toSpliced(this.lines.findLastIndex((other) => other < line) + 1, 0, line);
    this.host.write(this.uri.toString(), `${lines.join('\n')}\n`);
    this.read();
  }

  /** Lines without an id, such as the markers of a merge conflict, are kept and ignored. */
  read(): void {
    const uri = this.uri.toString();
    const text = this.uri.scheme === 'file' && this.host.exists(uri) ? this.host.readText(uri) : '';
    this.lines = splitLines(text).filter((line) => line !== '');
    this.ids = new Set(this.lines.flatMap((line) => /"id":\s*"(\w+)"/.exec(line)?.[1] ?? []));
  }
}

/** Names some tokens by their sentence's text and their own labels. How the text was tokenized plays no part. */
export function fingerprint(sentence: Sentence, extent: Extent): string {
  const [tokens] = sentence.columns;
  const offset = (token: number): number => tokens.slice(0, token).join('').length;
  const spans = labelsWithin(sentence, extent);
  const named = namedOf(spans).map(({ start, end, label }) => [offset(start), offset(end), label]);
  const unknown = extent.end - extent.start - coveredTokens(spans);
  return createHash('sha256')
    .update(JSON.stringify([tokens.join(''), offset(extent.start), offset(extent.end), named, unknown]))
    .digest('hex')
    .slice(0, 16);
}
