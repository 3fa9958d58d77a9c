// "Show Dashboard" and "Explain Sentence".
import { posix } from 'node:path';
import { Disposable, Uri, ViewColumn, window } from 'vscode';
import { LATTICE, OVERVIEW, REPORT, type ProjectReport } from '../../../server/src/protocol';
import { register } from '../commands/register';
import { requireCorpusEditor, toPosition, toProtocolPosition } from '../connection/documents';
import { withProgress } from '../connection/progress';
import type { Server } from '../connection/server';
import type { SideBar } from '../views/side-bar';
import { examplesOf, type Explanation } from './messages';
import { Panel } from './panel';

const CANCELLED = 'Scoring was cancelled. Refresh to start again.';
const NO_LATTICE = 'There are no suggestions to explain here. Put the cursor in a sentence that has some, and refresh.';

export function registerPages(root: Uri, server: Server, sideBar: SideBar): Disposable {
  const dashboard = new Panel<ProjectReport>(root, {
    name: 'dashboard',
    title: 'Marginalia Dashboard',
    column: ViewColumn.Active,
  });
  const lattice = new Panel<Explanation>(root, {
    name: 'lattice',
    title: 'Explain Sentence',
    column: ViewColumn.Beside,
  });

  async function showDashboard(): Promise<void> {
    const uri = (await sideBar.requireSubject())?.toString();
    if (!uri) return;
    const { projectFile } = (await server.request(OVERVIEW, { uri })) ?? {};
    await dashboard.show({
      subject: posix.basename(projectFile ? posix.dirname(Uri.parse(projectFile).path) : Uri.parse(uri).path),
      load: async () =>
        (await withProgress('Scoring the project', (job) => server.requestWithProgress(REPORT, { uri }, job))) ??
        CANCELLED,
      places: examplesOf,
    });
  }

  async function explainSentence(): Promise<void> {
    const first = requireCorpusEditor();
    if (!first) return;
    const { document } = first;
    const uri = document.uri.toString();
    await lattice.show({
      subject: posix.basename(document.uri.path),
      load: async () => {
        // A file gets a new editor each time that its tab comes to the front.
        const visible = window.visibleTextEditors.filter((editor) => editor.document === document);
        const { selection } = visible.includes(first) ? first : (visible.at(0) ?? first);
        const found = await server.request(LATTICE, { uri, position: toProtocolPosition(selection.active) });
        if (!found) return NO_LATTICE;
        const cursor = found.tokens.findLastIndex(({ range }) =>
          toPosition(range.start).isBeforeOrEqual(selection.active),
        );
        return { ...found, cursor };
      },
      places: ({ tokens }) => tokens.map(({ range }) => ({ uri, range })),
    });
  }

  return Disposable.from(
    dashboard,
    lattice,
    register('marginalia.showDashboard', showDashboard),
    register('marginalia.explainSentence', explainSentence),
  );
}
