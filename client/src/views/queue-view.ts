// The Review Queue view, and the commands that enter and leave the queue.
import { commands, Disposable, ThemeIcon, type TreeItem } from 'vscode';
import type { QueueItem } from '../../../server/src/protocol';
import { register, registerKey } from '../commands/register';
import type { Server } from '../connection/server';
import { ItemList, Refresher } from './item-list';
import { describePlace } from './places';
import type { ReviewQueue } from './queue';
import type { SideBar } from './side-bar';

const LENGTH = 20;
const OPEN = 'marginalia.openQueued';

export function registerQueueView(server: Server, sideBar: SideBar, queue: ReviewQueue): Disposable {
  const list = new ItemList('marginalia.queue');
  const refresher = new Refresher(server, [list.view], async () => {
    const subject = await sideBar.findSubject();
    if (!subject) return list.set([]);
    const { items, remaining } = await queue.list(subject.toString(), LENGTH);
    list.set(items.map(treeItem), `${remaining.toLocaleString()} left`);
  });
  return Disposable.from(
    list,
    refresher,
    queue.onDidMove(() => refresher.schedule()),
    register(OPEN, (item: QueueItem) => queue.open(item)),
    registerKey('marginalia.leaveQueue', async () => {
      queue.leave();
      // A click on the status bar or the view takes the keys away from the editor.
      await commands.executeCommand('workbench.action.focusActiveEditorGroup');
    }),
    registerKey('marginalia.followQueue', async () => {
      const project = await sideBar.requireSubject();
      if (project) await queue.start(project);
    }),
  );
}

function treeItem(item: QueueItem): TreeItem {
  const { text, reason, expectedFixes } = item;
  const fixes = expectedFixes === undefined ? '' : ` It expects ${expectedFixes.toFixed(1)} fixes.`;
  const why =
    reason === 'random' ? 'Picked at random, to keep the data representative.' : `The model is unsure.${fixes}`;
  return {
    id: `${item.uri} ${item.range.start.line}`,
    label: text,
    description: describePlace(item),
    tooltip: `${text}\n\n${why}\n${describePlace(item)}`,
    iconPath: new ThemeIcon(reason === 'random' ? 'arrow-swap' : 'question'),
    command: { title: 'Annotate', command: OPEN, arguments: [item] },
  };
}
