import { isDeepStrictEqual } from 'node:util';
import { URI, Utils } from 'vscode-uri';
import { formatOfPath, type LineFormatName } from '../corpus/formats';
import { InputError } from '../corpus/input-error';
import { PROJECT_FILE } from '../protocol/messages';
import { CONFIRMED_FILE } from '../protocol/review';
import type { Host } from './host';
import { followMove, listedFiles, type ListedFile } from './listed-files';
import { Project, type Member, type Role } from './project';
import { roleMatcher } from './project-file';
import { readSetup, type Setup } from './setup';

/** A marginalia.json. While it is broken, its last good set-up stays in use. */
interface Root {
  key: string;
  setup: Setup;
  roleOf(key: string): Role | undefined;
  /** The other files that the set-up was read from. */
  inputs: string[];
  listed: ListedFile[];
  /** Those of the listed files that are not there. */
  missing: ListedFile[];
  error?: InputError;
  project?: Project;
}

/** Projects that have no open file are kept for a while, since the user often comes back. */
const MOST_IDLE_PROJECTS = 3;
/** A large project gets a rough model from this much text, while the rest is read. */
const EARLY_START_TOKENS = 30_000;

/** Decides which project each open file belongs to, and keeps projects in step with the disk. */
export class Workspace {
  private readonly open: Map<string, Member> = new Map();
  private readonly roots: Map<string, Root> = new Map();

  constructor(
    private readonly host: Host,
    private readonly onChange: (project: Project) => void,
  ) {}

  get openMembers(): Member[] {
    return [...this.open.values()];
  }

  /** The project files in use, each with what is wrong with it. */
  get projectFiles(): Pick<Root, 'key' | 'error' | 'missing'>[] {
    return [...this.roots.values()];
  }

  member(uri: string): Member | undefined {
    return this.open.get(keyOf(uri));
  }

  /** The project of an open file, or the one around any other file or folder. */
  projectOf(uri: string): Project | undefined {
    const root = this.member(uri) ? undefined : this.rootOf(Utils.joinPath(URI.parse(uri), PROJECT_FILE).toString());
    return this.member(uri)?.project ?? (root && this.projectAt(root));
  }

  /** Work on a whole project must not go ahead on part of it, as it would under a broken project file. */
  requireSoundProjectFile(uri: string): void {
    const error = this.rootOf(Utils.joinPath(URI.parse(uri), PROJECT_FILE).toString())?.error;
    if (error) throw error;
  }

  /** The file itself, or the project's files below a folder. */
  membersAt(project: Project, uri: string): Member[] {
    const key = keyOf(uri);
    return [...project.members.values()].filter(
      (member) => member.key === key || (member.role !== 'guest' && isWithin(member.key, key)),
    );
  }

  /** Reads closed files again, and says whether any had changed. */
  refresh(members: Member[]): boolean {
    return (
      members.filter(({ uri, key, project, document }) => {
        const root = uri === undefined && this.roots.get(project.key);
        const before = root ? [...document.lines] : undefined;
        if (root) this.readMember(root, key);
        return before && (!project.members.has(key) || !isDeepStrictEqual(before, document.lines));
      }).length > 0
    );
  }

  /** The nearest marginalia.json above a file. */
  rootOf(key: string): Root | undefined {
    let folder = URI.parse(key);
    if (folder.scheme !== 'file') return undefined;
    for (
      let parent = Utils.dirname(folder);
      parent.path !== folder.path;
      folder = parent, parent = Utils.dirname(parent)
    ) {
      const candidate = Utils.joinPath(parent, PROJECT_FILE).toString();
      if (!this.roots.has(candidate) && this.host.exists(candidate))
        this.roots.set(candidate, this.readRoot(candidate));
      if (this.roots.has(candidate)) return this.roots.get(candidate);
    }
    return undefined;
  }

  openFile(uri: string, formatName: LineFormatName, text: string, version: number): Member {
    const key = keyOf(uri);
    this.closeFile(uri);
    const root = this.rootOf(key);
    // Plain text borrows the model of the project around it or, failing that, of the file that was opened last.
    const host =
      formatName !== 'text'
        ? undefined
        : root
          ? this.projectAt(root)
          : this.openMembers.findLast((member) => member.role !== 'guest')?.project;
    const role = formatName === 'text' ? 'guest' : root?.roleOf(key);
    const project = host ?? (root && role ? this.projectAt(root) : this.create(key, root?.setup ?? { file: {} }));
    let member = project.members.get(key);
    if (member?.document.formatName === formatName) project.replace(member, text, version);
    else member = project.add(key, role ?? 'train', formatName, text, version);
    member.uri = uri;
    this.open.set(key, member);
    project.open.add(member);
    if (project.key === key) project.start();
    this.onChange(project);
    return member;
  }

  closeFile(uri: string): void {
    const member = this.member(uri);
    if (!member) return;
    this.open.delete(member.key);
    member.uri = undefined;
    const { project, key } = member;
    project.open.delete(member);
    const home = this.roots.get(project.key);
    if (member.role === 'guest') project.remove(key);
    // Edits that were not saved are gone.
    if (home?.roleOf(key)) this.readMember(home, key);
    if (!home && project.open.size === 0) project.dispose();
    const idle = [...this.roots.values()].filter(
      (root) => root.project?.open.size === 0 && root.project !== member.project,
    );
    for (const root of idle.slice(0, Math.max(0, idle.length + 1 - MOST_IDLE_PROJECTS))) this.dropRoot(root);
  }

  /** Files or folders were created, changed or deleted. */
  async filesChanged(uris: string[]): Promise<void> {
    const keys = uris.map(keyOf);
    const isAffected = (root: Root): boolean =>
      [root.key, ...root.inputs].some((input) => keys.some((key) => isWithin(input, key)));
    const stale = [...this.roots.values()].filter(isAffected);
    if (stale.length > 0 || keys.some((key) => key.endsWith(`/${PROJECT_FILE}`))) this.reassign(stale);
    if (keys.some((key) => key.endsWith(`/${CONFIRMED_FILE}`))) this.readConfirmations();
    for (const root of this.roots.values()) {
      const { project } = root;
      if (!project) continue;
      const touched = new Set(keys.filter((key) => root.roleOf(key)));
      // A folder that is moved or deleted is reported without its files.
      const others = keys.filter((key) => !touched.has(key) && !this.host.exists(key));
      const arrivals = others.some((key) => this.host.isFolder(key)) ? await this.listMembers(root) : [];
      const gone = new Set(others);
      if (gone.size > 0)
        for (const file of [...project.members.keys(), ...project.unreadable.keys(), ...arrivals])
          if (isInAny(file, gone)) touched.add(file);
      if (touched.size === 0) continue;
      root.missing = this.missingAmong(root.listed);
      await this.readMembers(root, project, [...touched]);
      project.announce();
    }
  }

  /** The editor has moved a file or a folder, so a project file that names it is brought up to date. */
  async fileMoved(oldUri: string, newUri: string): Promise<void> {
    const root = this.rootOf(keyOf(oldUri));
    if (!root || root.error || !this.host.exists(root.key)) return;
    const text = this.host.readText(root.key);
    const updated = followMove(root.key, text, oldUri, newUri);
    if (updated === text) return;
    this.host.write(root.key, updated);
    await this.filesChanged([root.key]);
  }

  private missingAmong(listed: ListedFile[]): ListedFile[] {
    return listed.filter(({ key }) => !this.host.exists(key));
  }

  private readConfirmations(): void {
    for (const { project } of [...this.roots.values(), ...this.open.values()]) {
      try {
        project?.mistakes?.readConfirmations();
        project?.announce();
      } catch (error) {
        // The last good answers stay in use, and the next search reports the problem.
        if (!(error instanceof InputError)) throw error;
      }
    }
  }

  /** Reads the project files again, and moves each open file whose project has changed. */
  private reassign(stale: Root[]): void {
    const before = new Map(this.openMembers.map((member) => [member, member.project.setup]));
    for (const old of stale) {
      const root = this.host.exists(old.key) ? this.readRoot(old.key, old) : undefined;
      if (root && isDeepStrictEqual(root.setup, old.setup))
        Object.assign(old, { error: root.error, listed: root.listed, missing: root.missing });
      else this.dropRoot(old);
      if (root && !this.roots.has(old.key)) this.roots.set(old.key, root);
    }
    for (const [member, setup] of before) {
      const current = this.rootOf(member.key)?.setup;
      if (current ? current === setup : member.role === 'guest' || Object.keys(setup.file).length === 0) {
        this.onChange(member.project);
        continue;
      }
      const { formatName, text } = member.document.source;
      this.open.delete(member.key);
      if (member.project.key === member.key) member.project.dispose();
      else member.project.remove(member.key);
      this.openFile(member.uri!, formatName, text, member.document.version);
    }
  }

  private readRoot(key: string, previous?: Root): Root {
    const inputs: string[] = [];
    let setup = previous?.setup ?? { file: {} };
    let listed: ListedFile[] = [];
    let error: InputError | undefined;
    try {
      const text = this.host.readText(key);
      setup = readSetup(this.host, key, text, inputs);
      listed = listedFiles(key, text);
    } catch (thrown) {
      if (!(thrown instanceof InputError)) throw thrown;
      error = thrown;
    }
    if (previous) previous.inputs = inputs;
    return {
      key,
      setup,
      inputs,
      listed,
      missing: this.missingAmong(listed),
      error,
      roleOf: roleMatcher(key, setup.file),
    };
  }

  private dropRoot(root: Root): void {
    root.project?.dispose();
    root.project = undefined;
    this.roots.delete(root.key);
  }

  private create(key: string, setup: Setup): Project {
    return new Project(key, setup, this.host, this.onChange);
  }

  private projectAt(root: Root): Project {
    return (root.project ??= this.load(root));
  }

  private load(root: Root): Project {
    const project = this.create(root.key, root.setup);
    project.loaded = this.listMembers(root).then(async (keys) => {
      await this.readMembers(root, project, keys);
      if (root.project === project) project.start();
    });
    return project;
  }

  private async listMembers(root: Root): Promise<string[]> {
    const { train = [], unlabelled = [], test = [] } = root.setup.file;
    const globs = [train, unlabelled, test].flat().filter((glob) => !glob.startsWith('!'));
    try {
      return (await this.host.list(folderOf(root.key), globs)).filter((key) => root.roleOf(key)).sort();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      root.error = error;
      return [];
    }
  }

  /** One file at a time, so that requests are answered in between. */
  private readMembers(root: Root, project: Project, keys: string[]): Promise<void> {
    return project.learner.whileReading(async () => {
      let tokens = 0;
      for (const [index, key] of keys.entries()) {
        await new Promise(setImmediate);
        if (root.project !== project) return;
        this.readMember(root, key);
        tokens += project.members.get(key)?.document.counts.tokens ?? 0;
        if (tokens > EARLY_START_TOKENS && index < keys.length / 2) project.start();
      }
    });
  }

  /** An open file is left alone: its text is the editor's. */
  private readMember({ project, setup, roleOf }: Root, key: string): void {
    const member = project?.members.get(key);
    if (!project || member?.uri !== undefined) return;
    if (!this.host.exists(key)) return project.remove(key);
    try {
      const text = this.host.readText(key, setup.file.encoding);
      if (member) project.replace(member, text, 0);
      else project.add(key, roleOf(key)!, formatOfPath(key), text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      project.remove(key);
      project.unreadable.set(key, error.message);
      this.onChange(project);
    }
  }
}

function keyOf(uri: string): string {
  return URI.parse(uri).toString();
}

function folderOf(key: string): string {
  return Utils.dirname(URI.parse(key)).toString();
}

function isInAny(key: string, folders: Set<string>): boolean {
  for (let end = key.length; end > 0; end = key.lastIndexOf('/', end - 1))
    if (folders.has(key.slice(0, end))) return true;
  return false;
}

export function isWithin(key: string, folder: string): boolean {
  return key === folder || key.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}
