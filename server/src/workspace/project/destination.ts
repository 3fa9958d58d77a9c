// Where Import and Start Annotating put their working files, and how those come to be in a project.
import { posix } from 'node:path';
import { applyEdits, modify } from 'jsonc-parser';
import { URI, Utils } from 'vscode-uri';
import { inFile } from '../../corpus/input-error';
import { PROJECT_FILE } from '../../corpus/project-files';
import type { Task } from '../../corpus/task';
import { isHeldOutName, isInHeldOutFolder } from './held-out';
import { folderOf, isWithin } from './keys';
import { globFor } from './listed-files';
import { JSON_STYLE, declaredLabels, parseProjectFile, type ProjectFile } from './project-file';
import { Unanswered } from './questions';
import { roleMatcher } from './roles';
import type { Root } from './root';
import type { Workspace } from './workspace';

export type ListedRole = 'train' | 'test';

export class Destination {
  private readonly roleOf: (uri: string) => ListedRole | undefined;

  private constructor(
    private readonly workspace: Workspace,
    private readonly task: Task,
    /** The folder of the sources. */
    private readonly origin: URI,
    /** The folder of the working files. */
    private readonly folder: URI,
    /** The project that they join, if there is one yet. */
    private readonly joined?: Candidate,
  ) {
    this.roleOf = roleMatcher(this.projectFile, this.settings);
  }

  /**
   * Work joins the project at or above its sources. A project has one task and one encoding, and working files are
   * UTF-8, so work that does not fit gets a project in a subfolder that takes no file away from the first.
   */
  static async find(workspace: Workspace, origin: URI, task: Task): Promise<Destination> {
    const above = workspace.rootOf(origin.toString());
    if (!above) return new Destination(workspace, task, origin, origin);
    const around = await examine(workspace, above);
    if (fits(around, task)) return new Destination(workspace, task, origin, origin, around);
    for (let copy = 1; ; copy++) {
      const folder = Utils.joinPath(origin, numbered(task, copy));
      const root = workspace.rootOf(folder.toString())!;
      if (root.key !== above.key) {
        const own = await examine(workspace, root);
        if (fits(own, task)) return new Destination(workspace, task, origin, folder, own);
      } else if (!workspace.host.exists(folder.toString()) && !around.files.some((key) => isWithin(key, `${folder}`))) {
        return new Destination(workspace, task, origin, folder);
      }
    }
  }

  get settings(): ProjectFile {
    return this.joined?.settings ?? {};
  }

  private get projectFile(): string {
    return this.joined?.key ?? Utils.joinPath(this.folder, PROJECT_FILE).toString();
  }

  /** The folder of the project around the sources or, with none, their own. */
  private get home(): string {
    const root = this.workspace.rootOf(this.origin.toString());
    return root ? folderOf(root.key) : this.origin.toString();
  }

  /** A working file is named after its source. */
  workingFile(source: string, extension: string, suffix: string = ''): string {
    const stem = posix.relative(this.origin.path, URI.parse(source).path).replace(/(?<=[^/])\.[^./]*$/, '');
    return Utils.joinPath(this.folder, `${stem}${suffix}.${extension}`).toString();
  }

  /** The same, with a number if the name is taken. An open file keeps its name though it is not on disk. */
  newWorkingFile(source: string, extension: string, suffix: string = ''): string {
    for (let copy = 1; ; copy++) {
      const uri = this.workingFile(source, extension, numbered(suffix, copy));
      if (!this.workspace.host.exists(uri) && !this.workspace.member(uri)) return uri;
    }
  }

  isListed(uri: string): boolean {
    return this.roleOf(uri) !== undefined;
  }

  /** Asks before the same data comes in a second time. */
  async confirmNew(sources: string[]): Promise<void> {
    if (!this.joined?.files.length) return;
    const earlier = await this.workspace.host.sources.find(this.home, sources);
    if (earlier)
      throw new Unanswered('again', `A working file was made from ${earlier} before. Add its sentences again?`);
  }

  /** `parts` are the files in a source that is a folder. */
  looksHeldOut(source: string, parts: string[] = []): boolean {
    const above = Utils.dirname(URI.parse(this.home)).path;
    const paths = [source, ...parts].map((uri) => posix.relative(above, URI.parse(uri).path));
    return isHeldOutName(posix.basename(paths[0])) || paths.some(isInHeldOutFolder);
  }

  /** The role of a working file whose source looks held out. It is not learned from unasked. */
  chooseRole(target: string, answer: ListedRole | undefined, source: string): ListedRole {
    const role = this.roleOf(target) === 'test' ? 'test' : answer;
    if (role) return role;
    const name = Utils.basename(URI.parse(source));
    throw new Unanswered('role', `${name} may hold test data. Should the model learn from it?`);
  }

  /** From now on no conversion writes over these files, and they are known if they come again. */
  recordSources(sources: string[]): void {
    if (sources.length > 0) this.workspace.host.sources.record(this.origin.toString(), sources);
  }

  /** Adds files and labels to the project file, which is created if need be. */
  async register(files: { uri: string; role: ListedRole }[], labels: string[] = []): Promise<void> {
    const { workspace, projectFile, task } = this;
    const uris = files.map(({ uri }) => uri);
    await this.keepFromProjectAround(uris);
    await workspace.changeProjectFile(projectFile, (text) => {
      const file = parseProjectFile(text);
      const roleOf = roleMatcher(projectFile, file);
      // Each file is listed by its name, since any wider glob would take in whatever is put beside it later.
      const unlisted = (role: ListedRole): string[] =>
        files
          .filter((each) => each.role === role && ![role, 'test'].includes(roleOf(each.uri)!))
          .map(({ uri }) => globFor(projectFile, uri));
      const declared = new Set(declaredLabels(file, task).map(({ name }) => name));
      return withSettings(text, {
        task: this.joined?.task ? undefined : task,
        labels: extended(
          file.labels,
          [...new Set(labels)].filter((name) => !declared.has(name)),
        ),
        unlabelled: extended(file.unlabelled, unlisted('train')),
        test: extended(file.test, unlisted('test')),
      });
    });
    await workspace.filesChanged(uris);
  }

  /** The globs of a project that the work does not fit may reach into the subfolder. */
  private async keepFromProjectAround(uris: string[]): Promise<void> {
    const root = this.workspace.rootOf(this.origin.toString());
    if (!root || root.key === this.projectFile || !uris.some(root.roleOf)) return;
    const exclusion = [`!${globFor(root.key, this.folder.toString())}`];
    const roles = new Set(uris.map(root.roleOf));
    await this.workspace.changeProjectFile(root.key, (text) => {
      const { unlabelled, test } = parseProjectFile(text);
      return withSettings(text, {
        unlabelled: extended(unlabelled, exclusion),
        test: roles.has('test') ? extended(test, exclusion) : undefined,
      });
    });
  }
}

interface Candidate {
  key: string;
  settings: ProjectFile;
  files: string[];
  /** Undefined while neither the project file nor the data settles it. */
  task?: Task;
}

async function examine(workspace: Workspace, root: Root): Promise<Candidate> {
  const { key } = root;
  const parse = (text: string): ProjectFile => inFile(PROJECT_FILE, () => parseProjectFile(text));
  // Under a broken file nothing is read, so the data could not show its task.
  parse(workspace.host.readText(key));
  const settings = parse(workspace.textOfProjectFile(key));
  const project = root.load();
  await project.loaded;
  const members = [...project.members.values()].filter(({ role }) => role !== 'guest');
  const isTold =
    root.setup.model || members.some(({ content }) => content.formatName !== 'conll' || content.hasLabels());
  const files = [...members.map((member) => member.key), ...project.unreadable.keys()];
  return { key, settings, files, task: settings.task ?? (isTold ? project.task : undefined) };
}

function fits({ settings, task: own }: Candidate, task: Task): boolean {
  return (own ?? task) === task && /^utf-?8$/i.test(settings.encoding ?? 'utf-8');
}

function numbered(name: string, copy: number): string {
  return copy === 1 ? name : `${name}-${copy}`;
}

/** Undefined if there is nothing to add. */
function extended<T>(list: T[] | string | undefined, added: string[]): (T | string)[] | undefined {
  if (added.length === 0) return undefined;
  return [...(typeof list === 'string' ? [list] : (list ?? [])), ...added];
}

function withSettings(text: string, changes: ProjectFile): string {
  return Object.entries(changes).reduce(
    (json, [key, value]) => (value ? applyEdits(json, modify(json, [key], value, JSON_STYLE)) : json),
    text,
  );
}
