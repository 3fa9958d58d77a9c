import { ColumnDetector } from './columns/column-detector';
import { ConlluDetector } from './columns/conllu';
import type { Detector, ReadOptions, Shape } from './format';
import { FORMAT_INFO, WORKING_FORMATS, hasExtension } from './formats';
import { TagsDetector } from './running/tags';
import { textDetector } from './running/text';

export type LineFormatName = 'conll' | 'conllu' | 'tags' | 'text' | 'segmented';

export function createDetector(name: LineFormatName, options: ReadOptions): Detector {
  if (name === 'conll') return new ColumnDetector(options);
  if (name === 'conllu') return new ConlluDetector(options);
  return name === 'tags' ? new TagsDetector(options) : textDetector(name === 'segmented', options);
}

/** A file with an unknown extension is read as columns. */
export function formatOfPath(path: string): LineFormatName {
  return WORKING_FORMATS.find((format) => hasExtension(path, format)) ?? 'conll';
}

export function formatOfLanguage(languageId: string, path: string): LineFormatName {
  if (languageId === 'plaintext' || languageId === FORMAT_INFO.text.language) return 'text';
  return WORKING_FORMATS.find((format) => FORMAT_INFO[format].language === languageId) ?? formatOfPath(path);
}

/** How surely a file has labels. Among files that are read together, the first of the clearest sets the shape. */
export enum Clarity {
  None,
  /** Its last column may be a feature, and is as varied as words are. */
  Doubtful,
  Likely,
  Clear,
}

export function clarityOf(detector: Detector): Clarity {
  if (!detector.hasLabels()) return Clarity.None;
  if (!detector.format().addLabelColumn) return Clarity.Clear;
  return detector.hasFewKinds?.() ? Clarity.Likely : Clarity.Doubtful;
}

export function shapeByName(path: string): Shape | undefined {
  return /\.bmes$/i.test(path)
    ? { spelling: { task: 'spans', scheme: 'BMES', bare: false }, inputCount: 1 }
    : undefined;
}
