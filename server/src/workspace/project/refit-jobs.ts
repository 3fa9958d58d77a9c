import type { FileContent } from '../../corpus/file-content';
import type { Shape } from '../../corpus/format';
import type { Task } from '../../corpus/task';
import { designFor, type Features, type ModelDesign } from '../../tagger/model/design';
import type { LabelPattern } from '../../tagger/model/patterns';
import { parseWordList } from '../../tagger/model/word-lists';
import type { RefitJob } from '../learning/refit';
import { declaredPatterns } from './project-file';
import type { Setup } from './setup';
import { TextWatch } from './text-watch';

export type JobContents = Omit<RefitJob, 'isFirst' | 'isPartial' | 'init'>;

/** Labelling does not change the text, so its profile serves until the text has grown by this share. */
const PROFILE_TOLERANCE = 0.05;

/** Works out what a refit of one project needs to be given. */
export class RefitJobs {
  private readonly text: TextWatch = new TextWatch();
  private outdated?: ModelDesign['profile'];
  private lists?: { task: Task; parsed: Features['wordLists'] };

  constructor(
    private readonly key: string,
    private readonly setup: Setup,
  ) {}

  /** `lead` is the file that set the shape, and `previous` the design of the model in use. */
  create(
    shape: Shape,
    lead: FileContent | undefined,
    members: { content: FileContent }[],
    previous?: ModelDesign,
  ): JobContents {
    const { model, template, wordFiles, file } = this.setup;
    const contents = members.map(({ content }) => content);
    const tokens = contents.reduce((sum, { counts }) => sum + counts.tokens, 0);
    const profile = this.usableProfile(previous?.profile, contents, tokens);
    const needsText = !profile && !model && template === undefined;
    const source = lead && {
      format: lead.formatName,
      tokenColumn: lead.options.tokenColumn,
      labelColumn: lead.format.labelColumn,
      inputCount: lead.format.inputCount,
      featureColumns: lead.options.featureColumns,
      tokenizer: lead.options.tokenizer,
    };
    return {
      cacheKey: this.key,
      sources: contents.flatMap((content) => (content.counts.labelled > 0 ? content.source : [])),
      unlabelled: contents.flatMap((content) => (needsText && content.counts.labelled === 0 ? content.source : [])),
      tokens,
      design: model
        ? this.withOwnLists(model.design)
        : { ...designFor(shape, { template, ...this.ownLists(shape.spelling.task) }), source, profile },
      previous: { vectors: previous?.features.vectors, clusters: previous?.features.clusters },
      base: model?.bytes,
      wordFiles,
      c2: file.c2,
    };
  }

  /** A profile spells out words, and goes into saved models. So it must not outlast any of its text. */
  private usableProfile(
    profile: ModelDesign['profile'],
    contents: FileContent[],
    tokens: number,
  ): ModelDesign['profile'] {
    const change = this.text.advance(contents.flatMap(({ sentences }) => sentences));
    if (!profile) return undefined;
    if (change === 'lost') this.outdated = profile;
    return profile !== this.outdated && Math.abs(tokens / profile.tokens - 1) < PROFILE_TOLERANCE ? profile : undefined;
  }

  /** The project's lists come first, so they win where an entry is in both. Its pattern for a label replaces the model's. */
  private withOwnLists(design: ModelDesign): ModelDesign {
    const own = this.ownLists(design.spelling.task);
    const features = { ...design.features };
    if (own.wordLists) features.wordLists = [...own.wordLists, ...(features.wordLists ?? [])];
    const isKept = ({ label }: LabelPattern): boolean => !own.patterns?.some((each) => each.label === label);
    if (own.patterns) features.patterns = [...own.patterns, ...(features.patterns?.filter(isKept) ?? [])];
    return { ...design, features };
  }

  private ownLists(task: Task): Pick<Features, 'wordLists' | 'patterns'> {
    const patterns = declaredPatterns(this.setup.file, task);
    return { wordLists: this.wordLists(task), patterns: patterns.length > 0 ? patterns : undefined };
  }

  private wordLists(task: Task): Features['wordLists'] {
    const { wordLists, file } = this.setup;
    if (this.lists?.task !== task) {
      const parsed = wordLists?.flatMap((list) => parseWordList(list.text, list, task, file.tokenizer ?? 'auto'));
      this.lists = { task, parsed };
    }
    return this.lists.parsed;
  }
}
