// How marks look. The three kinds differ in shape as well as colour: a label is filled, a written guess has a dotted
// frame, and a suggestion is only tinted, with a caption in a dashed frame. Underlines are left to the diagnostics.
import {
  DecorationRangeBehavior,
  window,
  type Disposable,
  type TextEditorDecorationType,
  type ThemableDecorationRenderOptions,
} from 'vscode';
import type { Mark } from '../../server/src/protocol/messages';

export type Style = Mark['kind'] | 'caption';

/** `ink` is the label's colour, made readable on the theme's background. */
const STYLES: Record<Style, (color: string, ink: string) => ThemableDecorationRenderOptions> = {
  label: (color, ink) => ({ backgroundColor: `${color}38`, color: ink, fontWeight: 'bold', borderRadius: '3px' }),
  guess: (_, ink) => ({ border: `1px dotted ${ink}`, borderRadius: '3px', color: ink, fontStyle: 'italic' }),
  suggestion: (_, ink) => ({ color: ink }),
  caption: (color, ink) => ({
    after: {
      border: `1px dashed ${color}90`,
      color: ink,
      fontStyle: 'italic',
      fontWeight: 'normal',
      margin: '0 0 0 1ch',
    },
  }),
};

/** One decoration type for each style and colour, since making a type is far slower than using one. */
export class DecorationTypes implements Disposable {
  private readonly types = new Map<string, TextEditorDecorationType>();

  get(style: Style, color: string): TextEditorDecorationType {
    const key = `${style} ${color}`;
    let type = this.types.get(key);
    if (!type) {
      type = window.createTextEditorDecorationType({
        rangeBehavior: DecorationRangeBehavior.ClosedClosed,
        // The high-contrast themes use these two as well.
        light: STYLES[style](color, withLightness(color, 0.48)),
        dark: STYLES[style](color, withLightness(color, 0.82)),
      });
      this.types.set(key, type);
    }
    return type;
  }

  dispose(): void {
    this.types.forEach((type) => type.dispose());
  }
}

/** Fixing the perceived lightness keeps the hue and gives any colour enough contrast. */
function withLightness(color: string, lightness: number): string {
  return `oklch(from ${color} ${lightness} min(c, 0.14) h)`;
}
