// Adds another model's guesses to .tags files, matched by document id.
import { headerOf } from '../../corpus/documents';
import type { Lines } from '../../corpus/format';
import { guessKey, type TextGuess } from '../../corpus/running/opinions';
import { withOpinion } from '../../corpus/running/prelabelling';
import type { TagsFormat } from '../../corpus/running/tags';
import { renderLine } from '../../corpus/running/tags-markup';
import { counted } from '../../corpus/wording';
import { Notes } from '../../exchange/codec';
import { guessesByLine, hasSameText, type Predictions } from '../../exchange/predictions';
import { opinionEdits } from './opinion-edits';
import { replaceLines, type LinesEdit } from './selection';

export interface WorkingFile {
  format: TagsFormat;
  lines: Lines;
}

export interface Prelabelled {
  /** For each file, in order. */
  edits: LinesEdit[][];
  summary: string;
  notes: string[];
}

interface WorkingDocument {
  id?: string;
  lines: { line: number; read: NonNullable<ReturnType<TagsFormat['readLine']>> }[];
}

export function prelabel(files: readonly WorkingFile[], predictions: Predictions): Prelabelled {
  const run = new Prelabelling(predictions);
  const edits = files.map((file) => [...documentsOf(file)].flatMap((document) => run.editsFor(file, document)));
  return { edits, ...run.report() };
}

class Prelabelling {
  private readonly notes: Notes = new Notes(Infinity);
  private readonly seen: Set<string> = new Set();
  private readonly counts: Record<'matched' | 'skipped' | 'added' | 'removed', number> = {
    matched: 0,
    skipped: 0,
    added: 0,
    removed: 0,
  };

  constructor(private readonly predictions: Predictions) {}

  editsFor(file: WorkingFile, { id, lines }: WorkingDocument): LinesEdit[] {
    const { predictions, notes } = this;
    const texts = lines.map(({ read }) => read.marked);
    if (id === undefined) {
      notes.add('Sentences with no document id', undefined, texts.filter(({ text }) => text.trim() !== '').length);
      return [];
    }
    const namesakes = predictions.byId.get(id);
    if (!namesakes) {
      notes.add('Documents with no prediction');
      return [];
    }
    this.seen.add(id);
    const fitting = namesakes.filter((prediction) => hasSameText(texts, prediction, predictions));
    if (fitting.length === 0) return this.skip('their text differs', id);
    if (new Set(fitting.map(({ spans }) => JSON.stringify(spans))).size > 1)
      return this.skip('they are predicted more than once, and differently', id);
    if (lines.some(({ read }) => read.problem?.severity === 'error')) return this.skip('a line needs fixing', id);
    this.counts.matched++;
    const { byLine, crossing } = guessesByLine(texts, fitting[0], predictions);
    notes.add('Guesses left out, since they cross a sentence break', crossing > 0 ? id : undefined, crossing);
    return lines.flatMap((line, index) => this.lineEdits(file, line, byLine[index]));
  }

  report(): Omit<Prelabelled, 'edits'> {
    const { matched, skipped, added, removed } = this.counts;
    this.notes.add('Predicted ids with no document', undefined, this.predictions.byId.size - this.seen.size);
    const documents = `Matched ${counted(matched, 'document')}${skipped > 0 ? `, and skipped ${skipped}` : ''}.`;
    const guesses = `Added ${counted(added, 'guess', 'guesses')}${removed > 0 ? `, and removed ${removed}` : ''}.`;
    return { summary: `${documents} ${guesses}`, notes: this.notes.lines };
  }

  private skip(reason: string, id: string): LinesEdit[] {
    this.counts.skipped++;
    this.notes.add(`Documents skipped, since ${reason}`, id);
    return [];
  }

  private lineEdits(
    { format, lines }: WorkingFile,
    { line, read }: WorkingDocument['lines'][number],
    spans: TextGuess[],
  ): LinesEdit[] {
    const { reviewed, bounds } = format.tokenize(read);
    if (reviewed || bounds.length === 0) return [];
    const { marked } = read;
    const next = withOpinion(marked, { source: this.predictions.source, spans }, format.task);
    const [before, after] = [marked, next].map(
      ({ marks, gaps }) =>
        new Set([...marks.filter(({ isGuess }) => isGuess).map(guessKey), ...gaps.map(({ at }) => String(at))]),
    );
    const added = [...after].filter((key) => !before.has(key)).length;
    const removed = before.size + added - after.size;
    this.counts.added += added;
    this.counts.removed += removed;
    const below = opinionEdits(lines, line, next);
    if (added + removed === 0) return below;
    // Only a guess has kept a ✓ here from counting, and it must not start to count when that guess goes.
    const text = renderLine({ ...next, reviewed: false }, format.task === 'segment', marked.continues);
    return [replaceLines(lines, line, line, [text]), ...below];
  }
}

function* documentsOf({ format, lines }: WorkingFile): Generator<WorkingDocument> {
  let document: WorkingDocument = { lines: [] };
  for (let line = 0; line < lines.length; line++) {
    const read = format.readLine(lines, line);
    if (read) document.lines.push({ line, read });
    const header = read ? undefined : headerOf('tags', lines[line]);
    if (!header) continue;
    yield document;
    document = { id: header.id, lines: [] };
  }
  yield document;
}
