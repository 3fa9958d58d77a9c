import { Range, type Position, type TextEditorDecorationType } from 'vscode';
import type { Mark, View } from '../../../server/src/protocol';
import { toPosition, toRange } from '../connection/documents';
import type { DecorationTypes, Style } from './styles';

type Decorations = Map<TextEditorDecorationType, Range[]>;

const NEUTRAL = '#888888';
const BOUNDARY = '#3b8eea';
const TEXT_STYLES: Record<Mark['kind'], Style> = {
  label: 'textLabel',
  guess: 'textGuess',
  overruled: 'overruled',
  suggestion: 'textSuggestion',
};

/** Turns the server's view into what the editor draws. */
export function decorate(view: View, isRunningText: boolean, types: DecorationTypes): Decorations {
  const colors = new Map(view.labels.map(({ name, color }) => [name, color]));
  const decorations: Decorations = new Map();
  const add = (style: Style, color: string, range: Range, caption?: string): void => {
    const type = types.get(style, color, caption);
    if (!decorations.has(type)) decorations.set(type, []);
    decorations.get(type)!.push(range);
  };

  for (const { kind, label, ranges, captions } of view.marks) {
    const color = colors.get(label) ?? NEUTRAL;
    for (const range of ranges) add(isRunningText ? TEXT_STYLES[kind] : kind, color, toRange(range));
    for (const { position, text } of captions) {
      const place = toPosition(position);
      if (isRunningText) add('textCaption', color, toRange(ranges[0]), text);
      else add('caption', color, new Range(place, place), text);
    }
  }
  for (const range of view.markup) add('markup', NEUTRAL, toRange(range));
  for (const position of view.boundaries) add('boundary', BOUNDARY, characterAt(toPosition(position)));
  return decorations;
}

/** What is drawn before a character stays with it where the line wraps. */
function characterAt(position: Position): Range {
  return new Range(position, position.translate(0, 1));
}
