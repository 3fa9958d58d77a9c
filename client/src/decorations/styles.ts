// How marks look. The three kinds differ in shape as well as colour: a label is filled, a written guess has a dotted
// frame, and a suggestion is only tinted, with a caption. Underlines are left to the diagnostics.
import {
  DecorationRangeBehavior,
  Uri,
  window,
  type Disposable,
  type TextEditorDecorationType,
  type ThemableDecorationRenderOptions,
} from 'vscode';
import { withoutControls } from '../views/text';

/** `ink` is the label's colour, made readable on the theme's background. */
type Look = (color: string, ink: string, contentText?: string) => ThemableDecorationRenderOptions;

const STYLES = {
  label: (color, ink) => ({ backgroundColor: `${color}38`, color: ink, fontWeight: 'bold', borderRadius: '3px' }),
  guess: (_, ink) => ({ border: `1px dotted ${ink}`, borderRadius: '3px', color: ink, fontStyle: 'italic' }),
  overruled: () => ({ opacity: '0.7', textDecoration: 'line-through' }),
  suggestion: (_, ink) => ({ color: ink }),
  caption: (color, ink, contentText) => ({
    after: {
      contentText,
      border: `1px dashed ${color}90`,
      color: ink,
      fontStyle: 'italic',
      fontWeight: 'normal',
      margin: '0 0 0 1ch',
    },
  }),

  // Word wrap ignores the width of what is drawn, so in running text nothing takes any: captions stand above the words,
  // and boundaries between them. The lines are tall to make room, so fills and frames follow the letters instead.
  textLabel: (color, ink) => ({ color: ink, fontWeight: 'bold', textDecoration: css(`background: ${color}38`) }),
  textGuess: (_, ink) => ({ color: ink, fontStyle: 'italic', textDecoration: css(`outline: 1px dotted ${ink}`) }),
  textSuggestion: (color, ink) => ({ color: ink, textDecoration: css(`box-shadow: 0 -1px ${color}90`) }),
  textCaption: (_, ink, contentText) => ({
    before: {
      contentText,
      color: ink,
      fontStyle: 'normal',
      fontWeight: '600',
      textDecoration: css(
        'position: absolute; top: calc(50% - 1.85em); font-size: 0.7em; line-height: 1; pointer-events: none',
      ),
    },
  }),
  // The bar fades where it passes between the characters, which have no space to spare.
  boundary: (color) => ({
    before: {
      contentText: '',
      textDecoration: css(
        `position: absolute; top: calc(50% - 0.9em); height: 1.8em; width: 2px; margin-left: -1px; ` +
          `background: linear-gradient(${color} 18%, ${color}40 26% 76%, ${color} 84%)`,
      ),
    },
  }),
  markup: () => ({ opacity: '0.55', fontWeight: 'normal' }),
} satisfies Record<string, Look>;

export type Style = keyof typeof STYLES;

/**
 * One lasting decoration type for each style, colour and caption. Text given with a single decoration would make a
 * style rule that comes and goes, and each time the whole window is styled again.
 */
export class DecorationTypes implements Disposable {
  private readonly types = new Map<string, TextEditorDecorationType>();

  get(style: Style, color: string, caption?: string): TextEditorDecorationType {
    const key = `${style} ${color} ${caption}`;
    let type = this.types.get(key);
    if (!type) {
      const look: Look = STYLES[style];
      const text = caption && withoutControls(caption);
      type = window.createTextEditorDecorationType({
        rangeBehavior: DecorationRangeBehavior.ClosedClosed,
        // The high-contrast themes use these two as well.
        light: look(color, withLightness(color, 0.48), text),
        dark: look(color, withLightness(color, 0.82), text),
      });
      this.types.set(key, type);
    }
    return type;
  }

  dispose(): void {
    this.types.forEach((type) => type.dispose());
  }
}

/** Decorations have no option for most of CSS, but `textDecoration` is copied into the style sheet as it is. */
export function css(declarations: string): string {
  return `none; ${declarations}`;
}

/** A dot of this colour, for lists. */
export function swatch(color: string): Uri {
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><circle cx="8" cy="8" r="6" fill="${color}"/></svg>`;
  return Uri.from({ scheme: 'data', path: `image/svg+xml;base64,${Buffer.from(svg).toString('base64')}` });
}

/** Fixing the perceived lightness keeps the hue and gives any colour enough contrast. */
function withLightness(color: string, lightness: number): string {
  return `oklch(from ${color} ${lightness} min(c, 0.14) h)`;
}
