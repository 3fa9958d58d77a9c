import { Disposable, type TextEditor } from 'vscode';
import { APPLY_JOIN, APPLY_LABEL, APPLY_SPLIT, CHOICES, type AcceptIntent } from '../../../server/src/protocol';
import type { AnnotationMode } from '../annotator/mode';
import { anchorAtSelection, requireCorpusEditor } from '../connection/documents';
import type { Server } from '../connection/server';
import type { Painter } from '../decorations/painter';
import { pickLabel } from './label-picker';
import { labelOccurrences } from './occurrences';
import { registerKey } from './register';

/** Each command only says what the user meant and where. The server works out the edit and applies it. */
export function registerLabelCommands(server: Server, painter: Painter, mode: AnnotationMode): Disposable {
  const register = (command: string, run: (editor: TextEditor) => unknown): Disposable =>
    registerKey(command, () => {
      const editor = requireCorpusEditor();
      return editor && run(editor);
    });

  /** In annotation mode, the selection is known only when the keys before this one have been applied. */
  const inTurn = (command: string, run: (editor: TextEditor) => Promise<unknown>): Disposable =>
    register(command, (editor) => (mode.session ? mode.session.run(() => run(editor)) : run(editor)));

  const accept = (editor: TextEditor, scope: AcceptIntent['scope']): Promise<void> =>
    server.accept({ ...anchorAtSelection(editor), scope });

  const pick = async (editor: TextEditor): Promise<void> => {
    if (mode.session) return mode.session.pickLabel();
    const { uri, range } = anchorAtSelection(editor);
    const intent = await pickLabel(
      server.insist(CHOICES, { textDocument: { uri }, range }),
      painter.labels(editor.document),
    );
    if (intent) await server.execute(APPLY_LABEL, intent);
  };

  return Disposable.from(
    register('marginalia.pickLabel', pick),
    inTurn('marginalia.clearLabel', (editor) =>
      server.execute(APPLY_LABEL, { ...anchorAtSelection(editor), label: null }),
    ),
    inTurn('marginalia.acceptSpan', (editor) => accept(editor, 'span')),
    inTurn('marginalia.acceptSentence', (editor) => accept(editor, 'sentence')),
    inTurn('marginalia.acceptSelection', (editor) => accept(editor, 'selection')),
    inTurn('marginalia.joinSentences', (editor) => server.execute(APPLY_JOIN, anchorAtSelection(editor))),
    inTurn('marginalia.splitSentence', (editor) => server.execute(APPLY_SPLIT, anchorAtSelection(editor))),
    inTurn('marginalia.labelOccurrences', (editor) =>
      labelOccurrences(server, anchorAtSelection(editor), painter.labels(editor.document)),
    ),
  );
}
