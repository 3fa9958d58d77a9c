// "Find Likely Mistakes", and the view that ranks what it found.
import { commands, Disposable, ThemeIcon, type TreeItem } from 'vscode';
import { CONFIRM_LABEL, FIX_MISTAKE, type Mistake } from '../../../server/src/protocol/review';
import { register } from '../commands';
import { ItemList, Refresher } from '../item-list';
import { describePlace, showPlace } from '../places';
import { withProgress } from '../progress';
import type { Server } from '../server';
import type { SideBar } from '../side-bar';
import { inContext, say } from '../text';

const VIEW = 'marginalia.mistakes';
const OPEN = 'marginalia.openMistake';
const REFRESH_MS = 400;

interface MistakeItem extends TreeItem {
  mistake: Mistake;
}

export function registerMistakeFinder(server: Server, sideBar: SideBar): Disposable {
  const list = new ItemList(VIEW);
  const show = async (mistakes: Mistake[] | null): Promise<void> => {
    list.set(mistakes?.map(treeItem) ?? [], mistakes?.length.toLocaleString());
    await commands.executeCommand('setContext', 'marginalia.searchedMistakes', mistakes !== null);
  };
  const refresher = new Refresher(server, [list], REFRESH_MS, async () => {
    const subject = await sideBar.findSubject();
    await show(subject ? await server.mistakes(subject.toString()) : null);
  });

  async function find(): Promise<void> {
    const project = await sideBar.requireSubject();
    if (!project) return;
    const mistakes = await withProgress('Finding likely mistakes', (job) =>
      server.findMistakes(project.toString(), job),
    );
    if (!mistakes) return say('The search for mistakes was cancelled.');
    await show(mistakes);
    // The user may have gone to another project meanwhile.
    refresher.schedule();
    await commands.executeCommand(`${VIEW}.focus`);
  }

  async function settle(command: typeof FIX_MISTAKE | typeof CONFIRM_LABEL, { uri, id }: Mistake): Promise<void> {
    await server.execute(command, { uri, id });
    refresher.schedule();
  }

  return Disposable.from(
    list,
    refresher,
    register('marginalia.findMistakes', find),
    register(OPEN, (mistake: Mistake) => showPlace(mistake)),
    register('marginalia.fixMistake', async ({ mistake }: MistakeItem) => {
      // The edit is made where the user can see it and undo it.
      await showPlace(mistake);
      await settle(FIX_MISTAKE, mistake);
    }),
    register('marginalia.dismissMistake', ({ mistake }: MistakeItem) => settle(CONFIRM_LABEL, mistake)),
  );
}

function treeItem(mistake: Mistake): MistakeItem {
  const { text, before, after, label, suggested, suggestedText, kind } = mistake;
  const change = `${label} → ${suggested}${suggestedText === undefined ? '' : ` “${suggestedText}”`}`;
  const why =
    kind === 'inconsistent'
      ? `Elsewhere this text is mostly ${suggested}.`
      : 'A model that was not trained on this sentence disagrees.';
  return {
    mistake,
    label: text,
    description: `${change} · ${describePlace(mistake)}`,
    tooltip: `${inContext(before, text, after)}\n\n${change}\n${why}\n${describePlace(mistake)}`,
    iconPath: new ThemeIcon(kind === 'inconsistent' ? 'git-compare' : 'warning'),
    contextValue: 'mistake',
    command: { title: 'Show', command: OPEN, arguments: [mistake] },
  };
}
