import { isDeepStrictEqual } from 'node:util';
import { URI, Utils } from 'vscode-uri';
import type { LineFormatName } from '../../corpus/detectors';
import { InputError } from '../../corpus/input-error';
import { CONFIRMED_FILE, PROJECT_FILE } from '../../corpus/project-files';
import type { Host } from '../host';
import { isProjectFile, isWithin, keyOf } from './keys';
import { followMove } from './listed-files';
import { Project, type MemberFile } from './project';
import { parseProjectFile } from './project-file';
import { Root, type OpenProjectFiles } from './root';
import type { Setup } from './setup';

/** Projects that have no open file are kept for a while, since the user often comes back. */
const MOST_IDLE_PROJECTS = 3;
const NO_SETUP: Setup = { file: {} };

/** Decides which project each open file belongs to. */
export class Workspace {
  private readonly open: Map<string, MemberFile> = new Map();
  private readonly roots: Map<string, Root> = new Map();
  private readonly openProjectFiles: OpenProjectFiles = new Map();

  constructor(
    readonly host: Host,
    private readonly onChange: (project: Project) => void,
  ) {}

  get openMembers(): MemberFile[] {
    return [...this.open.values()];
  }

  /** The project files in use. */
  get projectFiles(): Root[] {
    return [...this.roots.values()];
  }

  member(uri: string): MemberFile | undefined {
    return this.open.get(keyOf(uri));
  }

  /** The project of an open file, or the one around any other file or folder. */
  projectOf(uri: string): Project | undefined {
    return this.member(uri)?.project ?? this.rootOf(uri)?.load();
  }

  /** The project, once its files have been read. */
  async requireProject(uri: string): Promise<Project> {
    const project = this.projectOf(uri);
    await project?.loaded;
    if (!project?.members.size)
      throw new InputError('There is no project here. Open a corpus, or run "Marginalia: Start Annotating".');
    return project;
  }

  /** The project, once its model has learned every change. */
  async requireModel(uri: string): Promise<Project> {
    const project = await this.requireProject(uri);
    await project.settled();
    if (!project.learner.tagger) throw new InputError('There is no model yet. Label something first.');
    return project;
  }

  /** The nearest marginalia.json at or above a file or a folder. */
  rootOf(uri: string): Root | undefined {
    const { roots, host } = this;
    const place = URI.parse(uri);
    if (place.scheme !== 'file') return undefined;
    const key = Utils.joinPath(place, PROJECT_FILE).toString();
    if (!roots.has(key) && host.exists(key)) roots.set(key, new Root(key, host, this.onChange, this.openProjectFiles));
    const parent = Utils.dirname(place);
    return roots.get(key) ?? (parent.path === place.path ? undefined : this.rootOf(parent.toString()));
  }

  /** Work on a whole project must not go ahead on part of it, as it would under a broken project file. */
  requireSoundProjectFile(uri: string): void {
    const error = this.rootOf(uri)?.error;
    if (error) throw error;
  }

  /** The file itself, or the project's files below a folder. */
  membersAt(project: Project, uri: string): MemberFile[] {
    const key = keyOf(uri);
    return [...project.members.values()].filter(
      (member) => member.key === key || (member.role !== 'guest' && isWithin(member.key, key)),
    );
  }

  /** Reads closed files again, and says whether any had changed. */
  refresh(members: MemberFile[]): boolean {
    const changed = members.filter(({ uri, key, project, content }) => {
      if (uri !== undefined) return false;
      const before = [...content.lines];
      this.roots.get(project.key)?.readMember(key);
      return !project.members.has(key) || !isDeepStrictEqual(before, content.lines);
    });
    return changed.length > 0;
  }

  openFile(uri: string, formatName: LineFormatName, text: string, version: number): MemberFile {
    const key = keyOf(uri);
    this.closeFile(uri);
    const root = this.rootOf(key);
    const role = formatName === 'text' ? 'guest' : root?.roleOf(key);
    // Plain text borrows the model of the project around it or, failing that, of the file that was opened last.
    const lender = role === 'guest' ? this.openMembers.findLast((member) => member.role !== 'guest') : undefined;
    const project =
      (role && root?.load()) ?? lender?.project ?? new Project(key, root?.setup ?? NO_SETUP, this.host, this.onChange);
    let member = project.members.get(key);
    if (member?.content.formatName === formatName) project.replace(member, text, version);
    else member = project.add(key, role ?? 'train', formatName, text, version);
    member.uri = uri;
    this.open.set(key, member);
    project.open.add(member);
    if (project.key === key) project.start();
    project.announce();
    return member;
  }

  closeFile(uri: string): void {
    const member = this.member(uri);
    if (!member) return;
    const { project, key } = member;
    this.open.delete(key);
    project.open.delete(member);
    member.uri = undefined;
    const home = this.roots.get(project.key);
    if (member.role === 'guest') project.remove(key);
    // Edits that were not saved are gone.
    if (home?.roleOf(key)) home.readMember(key);
    if (!home && project.open.size === 0) project.dispose();
    const idle = this.projectFiles.filter((root) => root.project?.open.size === 0 && root !== home);
    for (const root of idle.slice(0, Math.max(0, idle.length + 1 - MOST_IDLE_PROJECTS))) this.dropRoot(root);
  }

  /** An undo puts a label's old name back in the editor's marginalia.json, and nothing saves that. */
  editProjectFile(uri: string, text: string): void {
    const key = keyOf(uri);
    let file = this.openProjectFiles.get(key)?.file;
    try {
      file = parseProjectFile(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    this.openProjectFiles.set(key, { text, file });
    this.recheckRoots([key]);
  }

  closeProjectFile(uri: string): void {
    this.openProjectFiles.delete(keyOf(uri));
    this.recheckRoots([keyOf(uri)]);
  }

  textOfProjectFile(key: string): string {
    return this.openProjectFiles.get(key)?.text ?? this.host.readText(key);
  }

  /** Files or folders were created, changed or deleted. */
  async filesChanged(uris: string[]): Promise<void> {
    const keys = uris.map(keyOf);
    this.recheckRoots(keys);
    if (keys.some((key) => key.endsWith(`/${CONFIRMED_FILE}`))) this.readConfirmations();
    await Promise.all(this.projectFiles.map((root) => root.follow(keys)));
  }

  /** The editor has moved a file or a folder, so a project file that names it is brought up to date. */
  async fileMoved(oldUri: string, newUri: string): Promise<void> {
    const root = this.rootOf(oldUri);
    if (!root || root.error || !this.host.exists(root.key)) return;
    const text = this.host.readText(root.key);
    const updated = followMove(root.key, text, oldUri, newUri);
    if (updated === text) return;
    this.host.write(root.key, updated);
    await this.filesChanged([root.key]);
  }

  private recheckRoots(keys: string[]): void {
    const changed = new Set(keys);
    const stale = this.projectFiles.filter((root) => root.dependsOnAny(changed));
    for (const root of stale) if (!root.recheck()) this.dropRoot(root);
    if (stale.length > 0 || keys.some(isProjectFile)) this.reassign();
  }

  private readConfirmations(): void {
    for (const project of new Set([...this.roots.values(), ...this.open.values()].map((each) => each.project))) {
      try {
        for (const follower of project?.followers.values() ?? []) follower.readConfirmations?.();
      } catch (error) {
        // The last good answers stay in use, and the next search reports the problem.
        if (!(error instanceof InputError)) throw error;
      }
    }
  }

  /** Moves each open file whose project file has changed, come or gone. */
  private reassign(): void {
    for (const { key, uri, role, project, content } of this.openMembers) {
      const [{ setup }, current] = [project, this.rootOf(key)?.setup];
      if (current ? current === setup : role === 'guest' || setup === NO_SETUP) {
        project.announce();
        continue;
      }
      this.open.delete(key);
      if (project.key === key) project.dispose();
      else project.remove(key);
      this.openFile(uri!, content.formatName, content.source.text, content.version);
    }
  }

  private dropRoot(root: Root): void {
    root.dispose();
    this.roots.delete(root.key);
  }
}
