// "Find Likely Mistakes", and the view in which its findings are settled one after another.
import { Disposable, ThemeIcon, Uri, commands, type TreeItem } from 'vscode';
import { CONFIRM_LABEL, FIND_MISTAKES, FIX_MISTAKE, MISTAKES, type Mistake } from '../../../server/src/protocol';
import type { AnnotationMode } from '../annotator/mode';
import { register, registerKey, setContext } from '../commands/register';
import { toPosition } from '../connection/documents';
import { withProgress } from '../connection/progress';
import type { Server } from '../connection/server';
import { ItemList, Refresher } from './item-list';
import { describePlace, showPlace } from './places';
import type { SideBar } from './side-bar';
import { say } from './text';

const VIEW = 'marginalia.mistakes';
const OPEN = 'marginalia.openMistake';
/** The list is sent again after each answer, so it is kept short. Later findings move up into it. */
const MOST_LISTED = 100;
const KEYS = '↑/↓ to move · F to fix · R if it is right · Enter to label it yourself';

interface MistakeItem extends TreeItem {
  mistake: Mistake;
}

export class MistakeFinder implements Disposable {
  private readonly list = new ItemList<MistakeItem>(VIEW);
  private readonly refresher: Refresher;
  private readonly subscriptions: Disposable;
  /** Keys pressed before the next finding is on screen are dropped, so that none is settled unseen. */
  private isSettling = false;

  constructor(
    private readonly server: Server,
    private readonly sideBar: SideBar,
    mode: AnnotationMode,
  ) {
    this.refresher = new Refresher(server, [this.list.view], () => this.fill());
    this.subscriptions = Disposable.from(
      this.list,
      this.refresher,
      register('marginalia.findMistakes', () => this.find()),
      register(OPEN, (id: string) => this.preview(id)),
      registerKey('marginalia.nextMistake', () => this.step('list.focusDown')),
      registerKey('marginalia.previousMistake', () => this.step('list.focusUp')),
      registerKey('marginalia.fixMistake', (item?: MistakeItem) => this.settle(FIX_MISTAKE, item)),
      registerKey('marginalia.dismissMistake', (item?: MistakeItem) => this.settle(CONFIRM_LABEL, item)),
      registerKey('marginalia.labelMistake', () =>
        this.actOn(undefined, ({ uri, range }) => mode.enter(Uri.parse(uri), toPosition(range.start))),
      ),
    );
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async find(): Promise<void> {
    const project = await this.sideBar.requireSubject();
    if (!project) return;
    const found = await withProgress('Finding likely mistakes', (job) =>
      this.server.requestWithProgress(FIND_MISTAKES, { uri: String(project) }, job),
    );
    if (!found) return say('The search for mistakes was cancelled.');
    await this.fill();
    await commands.executeCommand(`${VIEW}.focus`);
    await this.visit(0);
  }

  private async fill(): Promise<void> {
    const subject = await this.sideBar.findSubject();
    const mistakes = subject ? await this.server.request(MISTAKES, { uri: subject.toString() }) : null;
    this.list.set(mistakes?.slice(0, MOST_LISTED).map(treeItem) ?? []);
    this.list.view.message = mistakes?.length ? `${mistakes[0].total.toLocaleString()} to check · ${KEYS}` : undefined;
    await setContext('marginalia.searchedMistakes', mistakes !== null);
  }

  private async step(move: 'list.focusDown' | 'list.focusUp'): Promise<void> {
    if (this.isSettling) return;
    await commands.executeCommand(move);
    await commands.executeCommand('list.select');
  }

  /** Shows a row that was clicked or selected. The focus may have moved on since, and stays where it is. */
  private async preview(id: string): Promise<void> {
    const item = this.list.items[this.indexOf(id)];
    if (item && !this.isSettling) await showPlace(item.mistake, { preserveFocus: true });
  }

  /** Shows a finding in the editor, and leaves the keys with the list. */
  private async visit(index: number): Promise<void> {
    const item = this.list.items[index];
    if (!item) return;
    await Promise.all([showPlace(item.mistake, { preserveFocus: true }), this.list.focus(item)]);
  }

  private settle(command: typeof FIX_MISTAKE | typeof CONFIRM_LABEL, clicked?: MistakeItem): Promise<void> {
    return this.actOn(clicked, async (mistake) => {
      const index = this.indexOf(mistake.id);
      // The edit is made where the user can see it and undo it.
      if (command === FIX_MISTAKE) await showPlace(mistake, { preserveFocus: true });
      if (!(await this.server.execute(command, { uri: mistake.uri, id: mistake.id }))) return;
      await this.refresher.refresh();
      await this.visit(Math.min(index, this.list.items.length - 1));
    });
  }

  /** A button acts on its own row, and a key on the row that has the focus. */
  private async actOn(clicked: MistakeItem | undefined, act: (mistake: Mistake) => Promise<unknown>): Promise<void> {
    if (this.isSettling) return;
    this.isSettling = true;
    try {
      const item = clicked ?? (await this.focusedItem());
      if (item && this.indexOf(item.id) >= 0) await act(item.mistake);
    } finally {
      this.isSettling = false;
    }
  }

  /** PageDown, End and the like move the focus alone, and VS Code tells an extension only of the selection. */
  private async focusedItem(): Promise<MistakeItem | undefined> {
    await commands.executeCommand('list.select');
    return this.list.view.selection[0];
  }

  private indexOf(id: string | undefined): number {
    return this.list.items.findIndex((item) => item.id === id);
  }
}

function treeItem(mistake: Mistake): MistakeItem {
  const { id, text, before, after, label, suggested, suggestedText, kind } = mistake;
  const change = `${label} → ${suggested}${suggestedText === undefined ? '' : ` “${suggestedText}”`}`;
  const lead = `${change}:  ${before} `;
  const why =
    kind === 'inconsistent'
      ? `Elsewhere this text is mostly ${suggested}.`
      : 'A model that was not trained on this sentence disagrees.';
  return {
    id,
    mistake,
    label: { label: `${lead}${text} ${after}`, highlights: [[lead.length, lead.length + text.length]] },
    description: describePlace(mistake),
    tooltip: why,
    iconPath: new ThemeIcon(kind === 'inconsistent' ? 'git-compare' : 'warning'),
    contextValue: 'mistake',
    command: { title: 'Show', command: OPEN, arguments: [id] },
  };
}
