import type { Edit, Format, Lines, PlacedSentence, TokenPlace } from '../format';
import { InputError } from '../input-error';
import { tokenize } from '../running/tokenizer';
import { usualSpelling, type Spelling } from '../schemes';
import type { Extent } from '../sentence';
import { WORD } from '../task';
import { TableFormat } from './table';

/** A CoNLL-U file read as a segmentation: its characters are the tokens, and its forms are the words. */
export class ConlluWords implements Format {
  readonly spelling: Spelling = usualSpelling('segment');
  readonly inputCount: number = 1;
  readonly signature: string = 'words';

  constructor(private readonly rows: TableFormat) {}

  parse(lines: Lines, from: number, to: number): PlacedSentence[] {
    return this.rows.parse(lines, from, to).map((sentence) => {
      const tokens: string[] = [];
      const spans = sentence.columns[0].map((form) => {
        const start = tokens.length;
        for (const character of charactersOf(form)) tokens.push(form.slice(character.start, character.end));
        return { start, end: tokens.length, label: WORD };
      });
      return { ...sentence, columns: [tokens], spans, guesses: [], reviewed: true };
    });
  }

  locate(lines: Lines, sentence: PlacedSentence): TokenPlace[] {
    return this.rows.locate(lines, sentence).flatMap(({ line, start, end }) =>
      charactersOf(lines[line].slice(start, end)).map((character) => ({
        line,
        start: start + character.start,
        end: start + character.end,
      })),
    );
  }

  write(): Edit[] {
    throw new InputError('The words of a CoNLL-U file can be learned from, but not changed here.');
  }
}

function charactersOf(form: string): Extent[] {
  const characters = tokenize(form, 'characters');
  return characters.length > 0 ? characters : [{ start: 0, end: form.length }];
}
