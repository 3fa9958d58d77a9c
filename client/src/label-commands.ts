import { commands, Disposable, type TextEditor } from 'vscode';
import type { AcceptIntent } from '../../server/src/protocol/messages';
import { anchorAtSelection, requireCorpusEditor } from './documents';
import { pickLabel } from './label-picker';
import type { Painter } from './painter';
import type { Server } from './server';

/** Each command only says what the user meant and where. The server works out the edit and applies it. */
export function registerLabelCommands(server: Server, painter: Painter): Disposable {
  const accept = (editor: TextEditor, scope: AcceptIntent['scope']): Promise<void> =>
    server.accept({ ...anchorAtSelection(editor), scope });

  const pick = async (editor: TextEditor): Promise<void> => {
    const { uri, range } = anchorAtSelection(editor);
    const intent = await pickLabel(server.choices({ textDocument: { uri }, range }), painter.labels(editor.document));
    if (intent) await server.applyLabel(intent);
  };

  return Disposable.from(
    register('marginalia.pickLabel', pick),
    register('marginalia.clearLabel', (editor) => server.applyLabel({ ...anchorAtSelection(editor), label: null })),
    register('marginalia.acceptSpan', (editor) => accept(editor, 'span')),
    register('marginalia.acceptSentence', (editor) => accept(editor, 'sentence')),
    register('marginalia.acceptSelection', (editor) => accept(editor, 'selection')),
  );
}

/**
 * VS Code holds back a command's first run for an activation round trip, during which later keys can move the cursor
 * to another token. An empty run now makes every real one immediate.
 */
function register(command: string, run: (editor: TextEditor) => Promise<void>): Disposable {
  const warmUp = {};
  const registration = commands.registerCommand(command, async (argument: unknown) => {
    const editor = argument !== warmUp && requireCorpusEditor();
    if (editor) await run(editor);
  });
  void commands.executeCommand(command, warmUp);
  return registration;
}
