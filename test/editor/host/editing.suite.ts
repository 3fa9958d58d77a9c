import assert from 'node:assert/strict';
import { suite, teardown, test } from 'mocha';
import * as vscode from 'vscode';
import { eventually, inWorkspace } from './support';

const { commands, languages, window, workspace, Position, Selection } = vscode;

async function hoverText(editor: vscode.TextEditor, line: number): Promise<vscode.MarkdownString> {
  const position = new Position(line, 1);
  const hovers = await commands.executeCommand<vscode.Hover[]>(
    'vscode.executeHoverProvider',
    editor.document.uri,
    position,
  );
  assert.equal(hovers.length, 1);
  return hovers[0].contents[0] as vscode.MarkdownString;
}

/** Opens the example once its model is ready. Line 7 starts "Ravi Okafor flew to Lagos ." */
async function openNews(): Promise<vscode.TextEditor> {
  const editor = await window.showTextDocument(inWorkspace('news.conll'));
  await eventually(async () => assert.match((await hoverText(editor, 11)).value, /LOC/));
  return editor;
}

/** Runs a command on a selection, and checks that it writes these labels from line 7 on, as one undo step. */
async function checkCommand(command: string, from: number, to: number, labels: string): Promise<void> {
  const editor = await openNews();
  const before = editor.document.getText();
  const expected = before.split('\n');
  labels.split(' ').forEach((label, i) => (expected[7 + i] = expected[7 + i].replace('_', label)));
  editor.selection = new Selection(from, 1, to, 1);
  await commands.executeCommand(command);
  await eventually(() => assert.equal(editor.document.getText(), expected.join('\n')));
  await commands.executeCommand('undo');
  await eventually(() => assert.equal(editor.document.getText(), before));
}

suite('Marginalia', () => {
  teardown(() => commands.executeCommand('workbench.action.revertAndCloseActiveEditor'));

  test('has every command that it declares', async () => {
    const extension = vscode.extensions.getExtension('marginalia.marginalia')!;

    await openNews();
    const registered = await commands.getCommands();
    for (const { command } of extension.packageJSON.contributes.commands)
      assert.ok(registered.includes(command), command);
  });

  test('knows corpora by their names, and keeps their white space', async () => {
    for (const suffix of ['conll', 'iob', 'bio', 'bmes', 'conllu']) {
      const uri = inWorkspace(`../empty.${suffix}`);
      await workspace.fs.writeFile(uri, new Uint8Array());
      const document = await workspace.openTextDocument(uri);
      assert.equal(document.languageId, suffix === 'conllu' ? 'conllu' : 'conll');
      assert.equal(workspace.getConfiguration('editor', document).get('insertSpaces'), false);
    }
  });

  test('accepts a span', () => checkCommand('marginalia.acceptSpan', 8, 8, 'B-PER I-PER _ _ _ _'));
  test('accepts a selection', () => checkCommand('marginalia.acceptSelection', 9, 11, '_ _ O O B-LOC _'));
  test('accepts a sentence', () => checkCommand('marginalia.acceptSentence', 9, 9, 'B-PER I-PER O O B-LOC O'));

  test('clears a whole span', async () => {
    const editor = await openNews();
    editor.selection = new Selection(1, 0, 1, 0);
    await commands.executeCommand('marginalia.clearLabel');
    await eventually(() => assert.match(editor.document.getText(), /^Mei\t_\nTanaka\t_\njoined\tO\n/));
  });

  test('lets a hover run only the label commands', async () => {
    const { isTrusted, supportHtml, supportThemeIcons } = await hoverText(await openNews(), 11);
    assert.deepEqual(isTrusted, { enabledCommands: ['marginalia.applyLabel', 'marginalia.applySuggestions'] });
    assert.ok(!supportHtml && !supportThemeIcons);
  });

  test('leaves suggestions to the decorations, with no inlay hints', async () => {
    const { document } = await openNews();
    const hints = await commands.executeCommand(
      'vscode.executeInlayHintProvider',
      document.uri,
      new vscode.Range(0, 0, 40, 0),
    );
    assert.deepEqual(hints, []);
  });

  test('follows the confidence threshold', async () => {
    const { document } = await openNews();
    const settings = workspace.getConfiguration('marginalia');
    await settings.update('confidenceThreshold', 1);
    await eventually(() => assert.notEqual(languages.getDiagnostics(document.uri).length, 0));
    await settings.update('confidenceThreshold', 0);
    await eventually(() => assert.equal(languages.getDiagnostics(document.uri).length, 0));
    await settings.update('confidenceThreshold', undefined);
  });

  test('learns in a document that was never saved', async () => {
    const content = 'Ada B-PER\nsang O\n\nBob B-PER\nran O\n\nAda _\nran _\n';
    const editor = await window.showTextDocument(await workspace.openTextDocument({ language: 'conll', content }));
    await eventually(async () => assert.match((await hoverText(editor, 6)).value, /PER/));
    await commands.executeCommand('marginalia.retrainFromScratch');
    editor.selection = new Selection(6, 0, 6, 0);
    await commands.executeCommand('marginalia.acceptSentence');
    await eventually(() => assert.match(editor.document.getText(), /\n\nAda B-PER\nran O\n$/));
  });
});
