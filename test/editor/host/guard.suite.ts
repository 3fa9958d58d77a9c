// Which changes annotation mode takes back.
import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { suite, teardown, test } from 'mocha';
import { commands, Position, Range, window, workspace, WorkspaceEdit, type TextDocument } from 'vscode';
import { eventually, inWorkspace } from './support';

let files = 0;

const press = (key: string, ...args: string[]) => commands.executeCommand(`marginalia.annotate.${key}`, ...args);

async function annotate(text: string): Promise<TextDocument> {
  const uri = inWorkspace(`guarded-${++files}.tags`);
  writeFileSync(uri.fsPath, text);
  await window.showTextDocument(uri);
  await commands.executeCommand('marginalia.enterAnnotationMode');
  await press('previousToken');
  return window.activeTextEditor!.document;
}

/** A key waits for whatever is being taken back, so after one the text is final. */
async function checkStands(document: TextDocument, text: string): Promise<void> {
  await eventually(() => assert.equal(document.getText(), text));
  await press('previousSentence');
  assert.equal(document.getText(), text);
}

suite('Annotation mode', () => {
  teardown(() => commands.executeCommand('workbench.action.revertAndCloseActiveEditor'));

  test('takes back typed text, and keeps the label before it', async () => {
    const document = await annotate('Ada ran.\n');
    await press('label', 'PER');
    const { version } = document;
    await commands.executeCommand('type', { text: 'é' });
    await checkStands(document, '[Ada](PER) ran.\n');
    assert.ok(document.version > version);
  });

  test('keeps another extension’s edit, also when typed text is taken back after it', async () => {
    const document = await annotate('Ada ran.\nBob sang.\n');
    const edit = new WorkspaceEdit();
    edit.replace(document.uri, new Range(new Position(1, 0), new Position(1, 3)), 'Eva');
    await workspace.applyEdit(edit);
    await checkStands(document, 'Ada ran.\nEva sang.\n');
    await commands.executeCommand('type', { text: 'é' });
    await checkStands(document, 'Ada ran.\nEva sang.\n');
  });

  test('keeps undo and redo from the menu, and a revert', async () => {
    const document = await annotate('Ada ran.');
    await press('label', 'PER');
    await commands.executeCommand('undo');
    await checkStands(document, 'Ada ran.');
    await commands.executeCommand('redo');
    await checkStands(document, '[Ada](PER) ran.');
    await commands.executeCommand('workbench.action.files.revert');
    await checkStands(document, 'Ada ran.');
  });

  test('keeps a change on disk, even one that looks like typing', async () => {
    const document = await annotate('Ada');
    writeFileSync(document.uri.fsPath, 'Bobby');
    await checkStands(document, 'Bobby');
    assert.equal(document.isDirty, false);
  });
});
