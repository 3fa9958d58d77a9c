import { isDeepStrictEqual } from 'node:util';
import { formatOfPath } from '../../corpus/detectors';
import { InputError, inFile } from '../../corpus/input-error';
import { PROJECT_FILE, SETTING_ADVICE } from '../../corpus/project-files';
import type { Host } from '../host';
import { folderOf, isWithinAny } from './keys';
import { fileNamedBy, listedFiles, type ListedFile } from './listed-files';
import { Project, type Role } from './project';
import { parseProjectFile, salvageLabels, withLabelsOf, type ProjectFile } from './project-file';
import { roleMatcher, searchPatterns } from './roles';
import { readSetup, type Setup } from './setup';

/** A large project gets a rough model from this much text, while the rest is read. */
const EARLY_START_TOKENS = 30_000;

/** Each marginalia.json that is open in the editor, by key. */
export type OpenProjectFiles = Map<string, OpenProjectFile>;

export interface OpenProjectFile {
  text: string;
  /** The last version of the text that parsed. */
  file?: ProjectFile;
  /** Whether it has been edited since it was last saved. */
  isEdited: boolean;
  /** Has the editor put other text in the place of this. */
  rewrite(text: string): Promise<void>;
}

/** A marginalia.json, which keeps its project in step with the disk. While it is broken, its last good set-up stays. */
export class Root {
  readonly setup: Setup;
  readonly roleOf: (key: string) => Role | undefined;
  error?: InputError;
  /** The files that it lists by name, and that are not there. */
  missing: ListedFile[] = [];
  /** It is loaded when first asked for. */
  project?: Project;
  /** The other files that the set-up was read from. */
  private inputs: string[] = [];
  private listed: ListedFile[] = [];
  private text: string = '';

  constructor(
    readonly key: string,
    private readonly host: Host,
    private readonly onChange: (project: Project) => void,
    private readonly openFiles: OpenProjectFiles,
  ) {
    this.setup = this.read() ?? { file: { labels: salvageLabels(this.text) } };
    this.roleOf = roleMatcher(key, this.setup.file);
  }

  /** Whether the file is one of the project's corpora, or something that its set-up is read from. */
  uses(key: string): boolean {
    return this.roleOf(key) !== undefined || this.inputs.includes(key);
  }

  dependsOnAny(keys: ReadonlySet<string>): boolean {
    return [this.key, ...this.inputs].some((input) => isWithinAny(input, keys));
  }

  /** Reads the project file again, and says whether this root can go on as it is. */
  recheck(): boolean {
    if (!this.host.exists(this.key)) return false;
    const setup = this.read() ?? this.setup;
    // The model does not depend on the declared labels, so they change in place.
    this.setup.file.labels = setup.file.labels;
    return isDeepStrictEqual(setup, this.setup);
  }

  load(): Project {
    if (this.project) return this.project;
    const project = (this.project = new Project(this.key, this.setup, this.host, this.onChange));
    project.isLoading = true;
    project.loaded = this.listMembers().then(async (keys) => {
      await this.readMembers(project, keys);
      project.isLoading = false;
      if (this.project !== project) return;
      project.start();
      project.announce();
    });
    return project;
  }

  dispose(): void {
    this.project?.dispose();
    this.project = undefined;
  }

  /** These files or folders were created, changed or deleted. */
  async follow(keys: string[]): Promise<void> {
    const { project, host } = this;
    if (!project) return;
    const touched = new Set(keys.filter(this.roleOf));
    // A folder that is moved or deleted is reported without its files.
    const folders = new Set(keys.filter((key) => !touched.has(key) && !host.exists(key)));
    const arrivals = [...folders].some(host.isFolder) ? await this.listMembers() : [];
    const files = folders.size > 0 ? [...project.members.keys(), ...project.unreadable.keys(), ...arrivals] : [];
    for (const file of files) if (isWithinAny(file, folders)) touched.add(file);
    if (touched.size === 0) return;
    this.findMissing();
    await this.readMembers(project, [...touched]);
    project.announce();
  }

  /** An open file is left alone: its text is the editor's. */
  readMember(key: string): void {
    const { project, host } = this;
    const member = project?.members.get(key);
    if (!project || member?.uri !== undefined) return;
    if (!host.exists(key)) return project.remove(key);
    try {
      const text = host.readText(key, this.setup.file.encoding);
      if (member) project.replace(member, text, 0);
      else project.add(key, this.roleOf(key)!, formatOfPath(key), text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      project.remove(key);
      project.unreadable.set(key, error.withAdvice(SETTING_ADVICE).message);
      project.announce();
    }
  }

  private read(): Setup | undefined {
    const { host, key } = this;
    [this.inputs, this.listed, this.error] = [[], [], undefined];
    try {
      this.text = host.readText(key);
      const saved = inFile(PROJECT_FILE, () => parseProjectFile(this.text));
      const { setup, inputs, errors } = readSetup(
        host,
        key,
        withLabelsOf(this.openFiles.get(key)?.file ?? saved, saved),
      );
      [this.inputs, this.listed, this.error] = [inputs, listedFiles(key, this.text), errors[0]];
      return setup;
    } catch (error) {
      return this.fail(error);
    } finally {
      this.findMissing();
    }
  }

  private fail(error: unknown): undefined {
    if (!(error instanceof InputError)) throw error;
    this.error = error;
  }

  private findMissing(): void {
    this.missing = this.listed.filter(({ key }) => !this.host.exists(key) && !this.host.isFolder(key));
  }

  private async listMembers(): Promise<string[]> {
    const { train = [], unlabelled = [], test = [] } = this.setup.file;
    // A search tries each glob on each file, so files that are listed by name are not searched for.
    const [named, others]: string[][] = [[], []];
    for (const glob of [train, unlabelled, test].flat()) {
      const key = fileNamedBy(this.key, glob)?.key;
      if (key && this.host.exists(key)) named.push(key);
      else others.push(glob);
    }
    const globs = searchPatterns({ train: others });
    const keys = await this.host.list(folderOf(this.key), globs).catch((error: unknown) => this.fail(error));
    return [...new Set([...named, ...(keys ?? [])])].filter(this.roleOf).sort();
  }

  /** One file at a time, so that requests are answered in between. */
  private readMembers(project: Project, keys: string[]): Promise<void> {
    return project.learner.holdRefits(async () => {
      let tokens = 0;
      for (const [index, key] of keys.entries()) {
        await new Promise(setImmediate);
        if (this.project !== project) return;
        this.readMember(key);
        tokens += project.members.get(key)?.content.counts.tokens ?? 0;
        if (tokens > EARLY_START_TOKENS && index < keys.length / 2) project.start();
      }
    });
  }
}
