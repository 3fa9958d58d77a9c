// The Labels and Files views, which follow the project of the last corpus that was active.
import { posix } from 'node:path';
import {
  Disposable,
  EventEmitter,
  ThemeColor,
  ThemeIcon,
  TreeItem,
  Uri,
  window,
  workspace,
  type TreeView,
} from 'vscode';
import { PROJECT_FILE, type LabelInfo, type Task } from '../../server/src/protocol/messages';
import type { Overview } from '../../server/src/protocol/projects';
import { isCorpus } from './documents';
import type { Server } from './server';
import { swatch } from './styles';

/** Every key press changes the counts, and the lists must not compete with the editor for time. */
const REFRESH_MS = 400;
const UNITS: Record<Task, string> = { spans: 'span', tags: 'token', segment: 'word' };

export interface LabelItem extends TreeItem {
  name: string;
}

export class SideBar implements Disposable {
  /** A file of the project that is shown. */
  subject: Uri | undefined;

  private overview: Overview | null = null;
  private timer: NodeJS.Timeout | undefined;
  private readonly changed = new EventEmitter<void>();
  private readonly labels = this.createView('marginalia.labels', ({ labels, task }) =>
    labels.map((label) => labelItem(label, task)),
  );
  private readonly files = this.createView('marginalia.files', (overview) =>
    overview.files.map((file) => fileItem(file, overview)),
  );
  private readonly subscriptions: Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = Disposable.from(
      this.changed,
      this.labels,
      this.files,
      this.labels.onDidChangeVisibility(() => this.schedule(0)),
      this.files.onDidChangeVisibility(() => this.schedule(0)),
      window.onDidChangeActiveTextEditor(() => this.schedule(0)),
      server.onDidChangeState(() => this.schedule(0)),
      server.onStatus(() => this.schedule(REFRESH_MS)),
    );
    this.schedule(0);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.subscriptions.dispose();
  }

  private createView(id: string, items: (overview: Overview) => TreeItem[]): TreeView<TreeItem> {
    return window.createTreeView<TreeItem>(id, {
      treeDataProvider: {
        onDidChangeTreeData: this.changed.event,
        getChildren: (parent) => (this.overview && !parent ? items(this.overview) : []),
        getTreeItem: (item) => item,
      },
    });
  }

  private schedule(delay: number): void {
    const document = window.activeTextEditor?.document;
    if (document && isCorpus(document)) this.subject = document.uri;
    this.timer ??= setTimeout(() => {
      this.timer = undefined;
      this.refresh().catch((error: unknown) => this.server.logError('Could not list the project.', error));
    }, delay);
  }

  private async refresh(): Promise<void> {
    if (this.server.state !== 'running' || !(this.labels.visible || this.files.visible)) return;
    if (!this.subject) {
      const [found] = await workspace.findFiles(`**/${PROJECT_FILE}`, '**/node_modules/**', 1);
      this.subject ??= found;
    }
    const overview = this.subject ? await this.server.overview({ uri: this.subject.toString() }) : null;
    if (JSON.stringify(overview) === JSON.stringify(this.overview)) return;
    this.overview = overview;
    const total = (count: 'reviewed' | 'sentences'): number =>
      overview?.files.reduce((sum, file) => sum + file[count], 0) ?? 0;
    this.files.description = overview ? `${fraction(total('reviewed'), total('sentences'))} reviewed` : undefined;
    this.changed.fire();
  }
}

function labelItem({ name, key, color, count }: LabelInfo, task: Task): LabelItem {
  const notes = [`${count.toLocaleString()} ${UNITS[task]}${count === 1 ? '' : 's'}`];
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
