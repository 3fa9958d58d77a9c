// Jobs that train models of their own on a copy of the project's files, so that they can run in another thread.
import { FileContent, type FileSource } from '../../corpus/file-content';
import type { PlacedSentence } from '../../corpus/format';
import { audit, type Finding } from '../../evaluation/audit';
import { evaluate, type Excerpter } from '../../evaluation/evaluation';
import { documentKeys, type Recipe } from '../../evaluation/folds';
import type { Evaluation } from '../../evaluation/report';
import { excerptOf } from '../editing/excerpts';
import { isTrainable } from './refit';

export interface FileCopy {
  uri: string;
  source: FileSource;
}

export type AnalysisJob = Recipe & { training: FileCopy[] } & (
    { kind: 'audit' } | { kind: 'report'; test: FileCopy[] }
  );

export interface AnalysisResults {
  /** Their indexes count the trainable sentences of all the files, in order. */
  audit: Finding[];
  report: Evaluation | undefined;
}

export type AnalysisResult = AnalysisResults[keyof AnalysisResults];

/** Runs a job away from the caller's thread. It rejects when the signal aborts. */
export type Analyser = <Job extends AnalysisJob>(
  job: Job,
  onProgress: (done: number) => void,
  signal: AbortSignal,
) => Promise<AnalysisResults[Job['kind']]>;

export function runAnalysis(job: AnalysisJob, onProgress: (done: number) => void): AnalysisResult {
  const homes = new Map<PlacedSentence, { uri: string; content: FileContent }>();
  const read = (files: FileCopy[]): PlacedSentence[] =>
    files.flatMap(({ uri, source }) => {
      const home = { uri, content: new FileContent(source) };
      for (const sentence of home.content.sentences) homes.set(sentence, home);
      return home.content.sentences;
    });
  const training = read(job.training).filter(isTrainable);
  const test = job.kind === 'report' ? read(job.test) : [];
  const documents = documentKeys([...new Set(homes.values())].flatMap(({ content }) => content.documents));
  if (job.kind === 'audit') return audit(training, { ...job, documents }, onProgress);
  const excerpt: Excerpter = (sentence, extent) => {
    const { uri, content } = homes.get(sentence)!;
    return excerptOf(uri, content, sentence, extent);
  };
  return evaluate(training, test, documents, job, excerpt, onProgress);
}
