// Retraining a project's model, and saving it.
import { InputError } from '../../corpus/input-error';
import { topFeatures } from '../../tagger/decode/inspection';
import { encodeModel } from '../../tagger/model/model-file';
import type { Tagger } from '../../tagger/model/tagger';
import type { RefitRequest } from '../learning/learner';
import { isTrainable } from '../learning/refit';
import { failAs, type Progress } from '../progress';
import type { Project } from './project';
import { Workspace } from './workspace';

/** A model holds only the hashes of its features, so the top ones are found and named in this many sentences. */
const MOST_SENTENCES_NAMED = 2000;

/** Returns the number of sentences that it was trained on. */
export async function saveModel(
  workspace: Workspace,
  uri: string,
  target: string,
  progress: Progress,
): Promise<number> {
  const project = await workspace.requireModel(uri);
  if (!/\.crf$/i.test(target)) throw new InputError('The name of a model file ends in .crf.');
  // A fresh fit makes the file a function of the labels alone.
  await refit(project, { warm: false }, progress);
  const { tagger } = project.learner;
  if (!tagger) throw new InputError('There is no model to save.');
  tagger.topFeatures = topFeaturesOf(project, tagger);
  workspace.host.write(target, encodeModel(tagger));
  return tagger.tally.sentences;
}

export function topFeaturesOf(project: Project, tagger: Tagger): Tagger['topFeatures'] {
  const sentences = project.learnedMembers.flatMap(({ content }) => content.sentences.filter(isTrainable));
  const step = Math.ceil(sentences.length / MOST_SENTENCES_NAMED);
  const sample = sentences.filter((_, index) => index % step === 0);
  return topFeatures(tagger, sample);
}

export function refit(project: Project, { warm }: Pick<RefitRequest, 'warm'>, progress: Progress): Promise<void> {
  return progress('Retraining', (signal, onProgress) =>
    project.learner.refit({ warm, signal, onProgress }).catch(failAs('Training')),
  );
}
