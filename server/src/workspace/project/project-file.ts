// marginalia.json. Its JSON schema is built from the same definition.
import {
  applyEdits,
  findNodeAtLocation,
  modify,
  parse,
  parseTree,
  printParseErrorCode,
  type ParseError,
} from 'jsonc-parser';
import * as z from 'zod';
import { splitLines } from '../../corpus/format';
import { InputError } from '../../corpus/input-error';
import { TOKENIZERS } from '../../corpus/running/tokenizer';
import { SCHEMES, parseTag } from '../../corpus/schemes';
import { OUTSIDE, WORD, type Task } from '../../corpus/task';
import { patternProblem } from '../../tagger/model/text-pattern';
import type { LabelPattern } from '../../tagger/model/patterns';

export interface LabelInfo {
  name: string;
  /** `#rrggbb`. */
  color: string;
  key?: string;
  /** How often the project's files hold this label. */
  count: number;
}

const globs = z.union([z.string().min(1), z.array(z.string().min(1))]);
const labelName = z
  .string()
  .regex(/^[^\s?]\S*$/, 'a label is one word that does not start with ?')
  .refine((name) => !/\p{Cc}/u.test(name), 'a label cannot hold a control character');
const column = z.int().min(1).max(1000);
const declaredLabel = z.union([
  labelName,
  z.strictObject({
    name: labelName.describe('The label, without a prefix such as B-.'),
    key: z
      .string()
      .regex(/^[a-z1-9]$/, 'a key is one of a to z or 1 to 9')
      .describe('The key that applies it.')
      .optional(),
    color: z
      .string()
      .regex(/^#[0-9a-fA-F]{6}$/, 'a colour is written #rrggbb')
      .meta({ description: 'Its colour, as #rrggbb.', format: 'color-hex' })
      .optional(),
    pattern: z
      .string()
      .min(1)
      .superRefine((source, context) => {
        const message = patternProblem(source);
        if (message) context.addIssue({ code: 'custom', message });
      })
      .describe('A regular expression whose matches are suggested at once, and become a feature.')
      .optional(),
  }),
]);

export const projectFileSchema = z
  .strictObject({
    $schema: z.string(),
    train: globs.describe('Files to learn from, as globs relative to this file.'),
    unlabelled: globs.describe('Files still to be labelled. Labels added to them are learned too.'),
    test: globs.describe('Files that are never learned from, even if another glob matches them.'),
    suggestInTestFiles: z
      .boolean()
      .describe(
        'Show suggestions in test files. They are hidden by default, since labels that were accepted from the model flatter its scores.',
      ),
    task: z
      .enum(['spans', 'tags', 'segment'])
      .describe('What the labels mark: runs of tokens, every token, or words. By default it is told from the data.'),
    scheme: z.enum(SCHEMES).describe('How column files spell spans. By default it is told from each file.'),
    labels: z
      .array(declaredLabel)
      .describe('The labels to offer, in order. Labels found in the files are offered too.'),
    tokenColumn: column.describe('The column that holds the token, from 1. By default it is told from each file.'),
    labelColumn: column.describe(
      'The column that holds the label, from 1. By default it is the last, or UPOS in CoNLL-U.',
    ),
    featureColumns: z.array(column).describe('CoNLL-U columns, from 1, to use as features besides FORM.'),
    template: z.string().min(1).describe('A CRF++ feature template to use in place of the default features.'),
    tokenizer: z
      .enum(TOKENIZERS)
      .describe(
        'How running text is split into tokens. The default, auto, takes words from spaced scripts and characters from others.',
      ),
    wordLists: z
      .array(z.union([z.string().min(1), z.strictObject({ path: z.string().min(1), label: labelName.optional() })]))
      .describe(
        'Files with one entry a line. Entries with a label, given here or after a tab, are suggested at once. All become features.',
      ),
    vectors: z.string().min(1).describe('Word vectors in the text form of word2vec or GloVe, to use as features.'),
    clusters: z.string().min(1).describe('Brown clusters, to use as features.'),
    model: z.string().min(1).describe('A .crf file to start from. It fixes the task and the features.'),
    c2: z.number().min(0).max(1e9).describe('The L2 penalty.'),
    encoding: z.string().describe('The encoding of files that are not open in the editor. The default is utf-8.'),
  })
  .partial();

export type ProjectFile = z.infer<typeof projectFileSchema>;

export type DeclaredLabel = Pick<LabelInfo, 'name'> & Partial<Pick<LabelInfo, 'key' | 'color'>> & { pattern?: string };

/** Comments and trailing commas are allowed. */
export function parseProjectFile(text: string): ProjectFile {
  const lineAt = (offset: number): number => splitLines(text.slice(0, offset)).length - 1;
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  const value: unknown = parse(text, errors, options) ?? {};
  if (errors.length > 0) {
    const cause = printParseErrorCode(errors[0].error)
      .replace(/(?<=.)[A-Z]/g, ' $&')
      .toLowerCase();
    throw new InputError(`this is not valid JSON: ${cause}`, undefined, lineAt(errors[0].offset));
  }
  const result = projectFileSchema.safeParse(value);
  if (result.success) return result.data;
  const issue = causeOf(result.error.issues[0]);
  const path = [...issue.path, ...(issue.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : [])] as (
    string | number
  )[];
  const node = findNodeAtLocation(parseTree(text, [], options)!, path);
  throw new InputError(`${path.join('.') || 'the file'}: ${issue.message}`, undefined, lineAt(node?.offset ?? 0));
}

/** Where a value may have several forms, the one that it got furthest into says best what is wrong. */
function causeOf(issue: z.core.$ZodIssue): z.core.$ZodIssue {
  if (issue.code !== 'invalid_union') return issue;
  const [inner] = issue.errors.flat().sort((a, b) => b.path.length - a.path.length);
  return causeOf({ ...inner, path: [...issue.path, ...inner.path] });
}

export const JSON_STYLE = { formattingOptions: { insertSpaces: true, tabSize: 2 } };

/** Renames a declared label or, if the new name is declared too, drops the old one. Word lists follow. */
export function renameInProjectFile(text: string, task: Task, from: string, to: string): string {
  if (from === to) return text;
  const { labels = [], wordLists = [] } = parseProjectFile(text);
  const names = labels.map(nameOfLabel);
  const meant = typesIfTags(names, task) ?? names;
  const set = (json: string, path: (string | number)[], value: unknown): string =>
    applyEdits(json, modify(json, path, value, {}));
  const renamed = wordLists.reduce<string>(
    (json, list, index) =>
      typeof list !== 'string' && list.label === from ? set(json, ['wordLists', index, 'label'], to) : json,
    text,
  );
  if (meant.includes(from) && meant.includes(to)) {
    const patterns = labels.flatMap((label, k) => ([from, to].includes(meant[k]) && patternOf(label)) || []);
    const pattern = patterns.length > 1 ? patterns.map((each) => `(?:${each})`).join('|') : patterns[0];
    const kept = labels
      .map((label, k) => (pattern && k === meant.indexOf(to) ? { ...inFull(label), pattern } : label))
      .filter((_, k) => meant[k] !== from);
    return applyEdits(renamed, modify(renamed, ['labels'], kept, JSON_STYLE));
  }
  return names.reduce((json, name, k) => {
    const path = typeof labels[k] === 'string' ? ['labels', k] : ['labels', k, 'name'];
    return meant[k] === from ? set(json, path, name.slice(0, -from.length) + to) : json;
  }, renamed);
}

/**
 * The labels that it declares, each once. A list of tags, such as `O`, `B-PER` and `I-PER`, declares their types.
 * A key belongs to the first label that asks for it.
 */
export function declaredLabels({ labels = [] }: ProjectFile, task: Task): DeclaredLabel[] {
  const written = labels.map(nameOfLabel);
  const types = typesIfTags(written, task);
  const names = types ?? written;
  const given = labels
    .map((label, k): DeclaredLabel => ({ ...inFull(label), name: names[k] }))
    .filter(({ name }, k) => names.indexOf(name) === k && !(types && name === OUTSIDE));
  return given.map((label) =>
    given.find(({ key }) => key === label.key) === label ? label : { ...label, key: undefined },
  );
}

/** The patterns of the labels that it declares. In a segmentation, each finds words. */
export function declaredPatterns(file: ProjectFile, task: Task): LabelPattern[] {
  return declaredLabels(file, task).flatMap(({ name, pattern }) =>
    pattern === undefined || (task === 'spans' && name === OUTSIDE)
      ? []
      : { label: task === 'segment' ? WORD : name, pattern },
  );
}

/** What can still be read of the labels in a broken file, so that their keys do not come to mean others. */
export function salvageLabels(text: string): ProjectFile['labels'] {
  const damaged = z.object({ name: labelName });
  const list = z.object({ labels: z.array(z.unknown()) }).safeParse(parse(text)).data?.labels;
  return list?.flatMap((label) => declaredLabel.or(damaged).safeParse(label).data ?? []);
}

/** The saved file with the names of labels from its unsaved text. The other settings retrain, so they wait for a save. */
export function withLabelsOf(unsaved: ProjectFile, saved: ProjectFile): ProjectFile {
  const pathsOf = ({ wordLists }: ProjectFile): string | undefined =>
    wordLists?.map((list) => (typeof list === 'string' ? list : list.path)).join('\n');
  const { wordLists } = pathsOf(unsaved) === pathsOf(saved) ? unsaved : saved;
  const patternsOf = ({ labels = [] }: ProjectFile): string =>
    labels.flatMap((each) => patternOf(each) ?? []).join('\n');
  const withSavedPattern = (label: string | DeclaredLabel): DeclaredLabel => ({
    ...inFull(label),
    pattern: saved.labels?.map(inFull).find(({ name }) => name === nameOfLabel(label))?.pattern,
  });
  const labels = patternsOf(unsaved) === patternsOf(saved) ? unsaved.labels : unsaved.labels?.map(withSavedPattern);
  return { ...saved, labels, wordLists };
}

function nameOfLabel(label: string | DeclaredLabel): string {
  return inFull(label).name;
}

function patternOf(label: string | DeclaredLabel): string | undefined {
  return inFull(label).pattern;
}

function inFull(label: string | DeclaredLabel): DeclaredLabel {
  return typeof label === 'string' ? { name: label } : label;
}

/** Names are tags if two share a type. One name such as E-MAIL makes no list of tags. */
function typesIfTags(names: string[], task: Task): string[] | undefined {
  const types = names.map((name) => (task === 'spans' && parseTag(name)?.type) || undefined);
  const isTagList = types.some((type, k) => type && types.indexOf(type) < k);
  return isTagList ? names.map((name, k) => types[k] ?? name) : undefined;
}
