// The Labels and Files views, which follow the project of the last corpus that was active.
import { posix } from 'node:path';
import { Disposable, ThemeColor, ThemeIcon, TreeItem, Uri, window, workspace } from 'vscode';
import {
  OVERVIEW,
  PROJECT_FILE,
  counted,
  type LabelInfo,
  type Overview,
  type Task,
} from '../../../server/src/protocol';
import { isCorpus, onDidChangeActiveDocument, requireCorpusEditor } from '../connection/documents';
import type { Server } from '../connection/server';
import { swatch } from '../decorations/styles';
import { ItemList, Refresher } from './item-list';

const UNITS: Record<Task, string> = { spans: 'span', tags: 'token', segment: 'word' };

export interface LabelItem extends TreeItem {
  name: string;
}

export class SideBar implements Disposable {
  /** A file of the project that is shown. */
  subject: Uri | undefined;

  private readonly labels = new ItemList('marginalia.labels');
  private readonly files = new ItemList('marginalia.files');
  private readonly subscriptions: Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = Disposable.from(
      this.labels,
      this.files,
      onDidChangeActiveDocument(() => this.followEditor()),
      new Refresher(server, [this.labels.view, this.files.view], () => this.refresh()),
    );
    this.followEditor();
  }

  /** Before any corpus has been opened, the subject is a project file of the workspace. */
  async findSubject(): Promise<Uri | undefined> {
    if (!this.subject) {
      const [found] = await workspace.findFiles(`**/${PROJECT_FILE}`, '**/node_modules/**', 1);
      this.subject ??= found;
    }
    return this.subject;
  }

  /** Where there is none, the user is told. */
  async requireSubject(): Promise<Uri | undefined> {
    return (await this.findSubject()) ?? requireCorpusEditor()?.document.uri;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private followEditor(): void {
    const document = window.activeTextEditor?.document;
    if (document && isCorpus(document)) this.subject = document.uri;
  }

  private async refresh(): Promise<void> {
    const subject = await this.findSubject();
    const overview = subject && (await this.server.request(OVERVIEW, { uri: subject.toString() }));
    if (!overview) return [this.labels, this.files].forEach((list) => list.set([]));
    const { labels, files, task } = overview;
    const total = (count: 'reviewed' | 'sentences'): number => files.reduce((sum, file) => sum + file[count], 0);
    this.labels.set(labels.map((label) => labelItem(label, task)));
    this.files.set(
      files.map((file) => fileItem(file, overview)),
      `${fraction(total('reviewed'), total('sentences'))} reviewed`,
    );
  }
}

function labelItem({ name, key, color, count }: LabelInfo, task: Task): LabelItem {
  const notes = [counted(count, UNITS[task])];
  if (key && task !== 'segment') notes.unshift(`key ${key}`);
  return {
    name,
    id: name,
    label: name,
    description: notes.join(' · '),
    iconPath: swatch(color),
    contextValue: task === 'segment' ? undefined : 'label',
  };
}

function fileItem({ uri, role, sentences, reviewed }: Overview['files'][number], { projectFile }: Overview): TreeItem {
  const file = Uri.parse(uri);
  const root = posix.dirname((projectFile ? Uri.parse(projectFile) : file).path);
  const item = new TreeItem(posix.relative(root, file.path));
  item.id = uri;
  item.description = fraction(reviewed, sentences) + (role === 'test' ? ' · test' : '');
  item.tooltip = `${fraction(reviewed, sentences)} sentences reviewed`;
  item.iconPath =
    sentences > 0 && reviewed === sentences
      ? new ThemeIcon('pass-filled', new ThemeColor('testing.iconPassed'))
      : new ThemeIcon(reviewed > 0 ? 'pie-chart' : 'circle-large-outline');
  item.command = { title: 'Annotate', command: 'marginalia.enterAnnotationMode', arguments: [file] };
  return item;
}

function fraction(part: number, whole: number): string {
  return `${part.toLocaleString()} of ${whole.toLocaleString()}`;
}
