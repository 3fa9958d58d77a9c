import { isDeepStrictEqual } from 'node:util';
import { URI, Utils } from 'vscode-uri';
import { formatOfPath, type LineFormatName } from '../../corpus/detectors';
import { splitLines } from '../../corpus/format';
import { InputError, inFile } from '../../corpus/input-error';
import { CONFIRMED_FILE, PROJECT_FILE } from '../../corpus/project-files';
import type { Host } from '../host';
import { isProjectFile, isWithin, isWithinAny, keyOf } from './keys';
import { followMove } from './listed-files';
import { Project, type MemberFile } from './project';
import { parseProjectFile } from './project-file';
import { Root, type OpenProjectFile, type OpenProjectFiles } from './root';
import type { Setup } from './setup';

/** Projects that have no open file are kept for a while, since the user often comes back. */
const MOST_IDLE_PROJECTS = 3;
const NO_SETUP: Setup = { file: {} };

/** Decides which project each open file belongs to. */
export class Workspace {
  private readonly open: Map<string, MemberFile> = new Map();
  private readonly roots: Map<string, Root> = new Map();
  private readonly openProjectFiles: OpenProjectFiles = new Map();
  /** Open files that have gone from the disk. They are guests until they are saved again. */
  private readonly removed: Set<string> = new Set();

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

  /** The format in which the project around a file reads it, if that lists it. */
  listedFormat(uri: string): LineFormatName | undefined {
    const key = keyOf(uri);
    return this.rootOf(key)?.roleOf(key) && formatOfPath(key);
  }

  openFile(uri: string, given: LineFormatName, text: string, version: number): MemberFile {
    const key = keyOf(uri);
    this.closeFile(uri);
    const root = this.rootOf(key);
    const formatName = given === 'text' ? (this.listedFormat(key) ?? given) : given;
    const listedRole = root?.roleOf(key);
    const role = formatName === 'text' || (listedRole && this.removed.has(key)) ? 'guest' : listedRole;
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
    this.removed.delete(key);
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
  editProjectFile(uri: string, text: string, rewrite: OpenProjectFile['rewrite']): void {
    const key = keyOf(uri);
    const before = this.openProjectFiles.get(key);
    let file = before?.file;
    try {
      file = parseProjectFile(text);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
    this.openProjectFiles.set(key, { text, file, rewrite, isEdited: before?.isEdited || !this.isOnDisk(key, text) });
    this.recheckRoots([key]);
  }

  closeProjectFile(uri: string): void {
    this.openProjectFiles.delete(keyOf(uri));
    this.recheckRoots([keyOf(uri)]);
  }

  textOfProjectFile(key: string): string {
    const open = this.openProjectFiles.get(key);
    return open?.isEdited ? open.text : this.host.readText(key);
  }

  /** A file with unsaved edits is changed in the editor, since a write to the disk would conflict with them. */
  async changeProjectFile(key: string, change: (text: string) => string): Promise<void> {
    const open = this.openProjectFiles.get(key);
    const exists = this.host.exists(key);
    const text = exists ? this.textOfProjectFile(key) : '{}\n';
    const updated = inFile(PROJECT_FILE, () => change(text));
    if (updated === text) return;
    if (!exists) this.host.create(key, updated);
    else if (open?.isEdited) await open.rewrite(updated);
    else this.host.write(key, updated);
    await this.filesChanged([key]);
  }

  /** Files or folders were created, changed or deleted. */
  async filesChanged(uris: string[]): Promise<void> {
    const keys = uris.map(keyOf);
    for (const key of keys) {
      const open = this.openProjectFiles.get(key);
      if (open && this.isOnDisk(key, open.text)) open.isEdited = false;
    }
    this.recheckRoots(keys);
    this.followOpenFiles(new Set(keys));
    if (keys.some((key) => key.endsWith(`/${CONFIRMED_FILE}`))) this.readConfirmations();
    await Promise.all(this.projectFiles.map((root) => root.follow(keys)));
  }

  /** The editor has moved files or folders, so a project file that names them is brought up to date. */
  async filesMoved(moves: { oldUri: string; newUri: string }[]): Promise<void> {
    for (const root of new Set(moves.map(({ oldUri }) => this.rootOf(oldUri)))) {
      if (!root || root.error || !this.host.exists(root.key)) continue;
      const { key } = root;
      const own = moves.filter(({ oldUri }) => this.rootOf(oldUri)?.key === key);
      await this.changeProjectFile(key, (text) =>
        own.reduce((json, { oldUri, newUri }) => followMove(key, json, oldUri, newUri), text),
      );
    }
  }

  private isOnDisk(key: string, text: string): boolean {
    if (!this.host.exists(key)) return false;
    try {
      return isDeepStrictEqual(splitLines(this.host.readText(key)), splitLines(text));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      return false;
    }
  }

  /** An open file leaves its project when it goes from the disk, and joins it again when it is back. */
  private followOpenFiles(changed: ReadonlySet<string>): void {
    for (const member of this.openMembers) {
      const { key } = member;
      if (!isWithinAny(key, changed)) continue;
      const isGone = !this.host.exists(key);
      if (isGone === this.removed.has(key)) continue;
      if (isGone) this.removed.add(key);
      else this.removed.delete(key);
      if (this.listedFormat(key)) this.reopen(member);
    }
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
    for (const member of this.openMembers) {
      const [{ setup }, current] = [member.project, this.rootOf(member.key)?.setup];
      const stays = current ? current === setup : member.content.formatName === 'text' || setup === NO_SETUP;
      if (stays) member.project.announce();
      else this.reopen(member);
    }
  }

  private reopen({ key, uri, project, content }: MemberFile): void {
    this.open.delete(key);
    if (project.key === key) project.dispose();
    else project.remove(key);
    this.openFile(uri!, content.formatName, content.source.text, content.version);
  }

  private dropRoot(root: Root): void {
    root.dispose();
    this.roots.delete(root.key);
  }
}
