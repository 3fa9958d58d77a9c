// CRF++ feature templates: https://taku910.github.io/crfpp/#templ
import { asWritten, type Macro, type Rule } from './rules';

export interface Template {
  rules: Rule[];
  /** Whether there is a bare `B` line. Without one, labels do not score their neighbours. */
  transitions: boolean;
  /** Lines count from 0. */
  problems: { line: number; message: string }[];
}

const FURTHEST_ROW = 100;
const MACRO = /%x\[\s*([+-]?\d+)\s*,\s*(\d+)\s*\]/;

/** `columnCount` is the number of input columns; the label is not one of them. */
export function parseTemplate(text: string, columnCount: number): Template {
  const template: Template = { rules: [], transitions: false, problems: [] };
  text.split(/\r\n?|\n/).forEach((raw, line) => {
    const source = raw.trim();
    if (source === '' || source.startsWith('#')) return;
    const rule = parseRule(source);
    const message = findProblem(source, rule, columnCount);
    if (message) template.problems.push({ line, message });
    else if (/^b/i.test(source)) template.transitions = true;
    else template.rules.push(rule);
  });
  if (template.rules.length === 0 && template.problems.length === 0) {
    template.problems.push({ line: 0, message: 'the template has no U line, so it would ignore the text' });
  }
  return template;
}

function parseRule(source: string): Rule {
  const parts = source.split(MACRO);
  const macros: Macro[] = [];
  for (let at = 1; at < parts.length; at += 3) {
    macros.push({ offset: Number(parts[at]), column: Number(parts[at + 1]), view: asWritten });
  }
  return { texts: parts.filter((_, at) => at % 3 === 0), macros };
}

function findProblem(source: string, { texts, macros }: Rule, columnCount: number): string | undefined {
  if (!/^[ub]/i.test(source)) return 'a template line starts with U, B or #';
  if (texts.some((text) => text.includes('%'))) return 'a macro is written %x[row,column]';
  if (/^b/i.test(source) && macros.length > 0) return 'a B line cannot hold macros';
  if (macros.some(({ offset }) => Math.abs(offset) > FURTHEST_ROW))
    return `a macro reaches at most ${FURTHEST_ROW} rows`;
  const outside = macros.find(({ column }) => column >= columnCount);
  return (
    outside && `column ${outside.column} is not an input: the data has columns 0 to ${columnCount - 1} before its label`
  );
}
