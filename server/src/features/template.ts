// Feature templates, as in CRF++ and with Wapiti's additions. docs/project-file.md describes them.
import { asWritten, type Macro, type Rule, type CellView } from './rules';
import { compilePattern } from './wapiti-pattern';

export interface Template {
  rules: Rule[];
  /** `B` lines with macros. Each of their attributes has a weight for every pair of labels. */
  stepRules: Rule[];
  /** Whether there is a `B` line without macros, which gives weights to pairs of labels whatever the input. */
  transitions: boolean;
  /** Lines count from 0. */
  problems: { line: number; message: string }[];
}

const FURTHEST_ROW = 100;
const MOST_LINES = 2000;
const MOST_MACROS = 20;
const MACRO = /%([xtmXTM])\[ *(@?[+-]?\d{1,9}) *, *(\d{1,9}) *(?:, *"((?:[^"\\]|\\.){0,400})" *)?\]/;
const MACRO_OR_COMMENT = new RegExp(`${MACRO.source}|(?<=[ \\t])#.*|(?<=\\])#(?!%).*`, 'g');

/**
 * Drops Wapiti's comments at the ends of lines. A `#` in a pattern is text, and so is one that CRF++ would have in a
 * name or between macros. A model keeps the text that its features were made from, so this is done before it is stored.
 */
export function withoutComments(text: string): string {
  return text.replace(MACRO_OR_COMMENT, (match) => (match[0] === '%' ? match : ''));
}

/** `columnCount` is the number of input columns; the label is not one of them. */
export function parseTemplate(text: string, columnCount: number): Template {
  const template: Template = { rules: [], stepRules: [], transitions: false, problems: [] };
  const views = new Map<string, CellView | string>([['x', asWritten]]);
  let count = 0;
  for (const [line, raw] of text.split(/\r\n?|\n/).entries()) {
    const source = raw.trim();
    if (source === '' || source.startsWith('#')) continue;
    const rule =
      ++count > MOST_LINES ? `a template has at most ${MOST_LINES} lines` : parseRule(source, columnCount, views);
    if (typeof rule === 'string') template.problems.push({ line, message: rule });
    else {
      if (!/^b/i.test(source)) template.rules.push(rule);
      if (!/^u/i.test(source) && rule.macros.length > 0) template.stepRules.push(rule);
      if (!/^u/i.test(source) && rule.macros.length === 0) template.transitions = true;
    }
    if (count > MOST_LINES) break;
  }
  if (template.rules.length + template.stepRules.length + template.problems.length === 0) {
    template.problems.push({ line: 0, message: 'the template has no U line, so it would ignore the text' });
  }
  return template;
}

/** Returns the rule, or what is wrong with it. Equal macros share one view, so that it is worked out once for a word. */
function parseRule(source: string, columnCount: number, views: Map<string, CellView | string>): Rule | string {
  if (!/^[ub*]/i.test(source)) return 'a template line starts with U, B, * or #';
  const parts = source.split(MACRO);
  const texts = parts.filter((_, at) => at % 5 === 0);
  if (texts.some((text) => text.includes('%')))
    return 'a macro is written %x[row,column], %t[row,column,"pattern"] or %m[row,column,"pattern"]';
  if (texts.length > MOST_MACROS + 1) return `a line has at most ${MOST_MACROS} macros`;
  const macros: Macro[] = [];
  for (let at = 1; at < parts.length; at += 5) {
    const [kind, place, column, pattern] = [
      parts[at],
      parts[at + 1],
      Number(parts[at + 2]),
      parts[at + 3] as string | undefined,
    ];
    const [offset, row] = place[0] === '@' ? [0, Number(place.slice(1))] : [Number(place)];
    if (Math.abs(row ?? offset) > FURTHEST_ROW) return `a macro reaches at most ${FURTHEST_ROW} rows`;
    if (column >= columnCount)
      return `column ${column} is not an input: the data has columns 0 to ${columnCount - 1} before its label`;
    if ((pattern === undefined) !== /x/i.test(kind))
      return pattern === undefined ? `%${kind} needs a pattern` : `%${kind} takes no pattern`;
    const key = kind + (pattern ?? '');
    const view = views.get(key) ?? views.set(key, viewOf(kind, pattern)).get(key)!;
    if (typeof view === 'string') return view;
    macros.push({ offset, row, column, view });
  }
  return { texts, macros };
}

function viewOf(kind: string, pattern: string | undefined): CellView | string {
  const find = pattern === undefined ? asWritten : compilePattern(pattern);
  if (typeof find === 'string') return find;
  if (/t/i.test(kind)) return (cell) => String(find(cell) !== undefined);
  return kind === 'm' ? (cell) => find(cell) ?? '' : (cell) => (find(cell) ?? '').toLowerCase();
}
