import { Uri, window, workspace, type ExtensionContext } from 'vscode';
import type { AnnotationMode } from '../annotator/mode';

const EXAMPLES = [
  { folder: 'running-text', file: 'harbour.tags', label: 'Named entities', description: 'Spans in running text' },
  { folder: 'parts-of-speech', file: 'coffee.conll', label: 'Parts of speech', description: 'A tag for every token' },
  { folder: 'chinese-words', file: 'city.tags', label: 'Chinese words', description: 'Word segmentation' },
];

/** Opens a copy, since an extension's own folder may be read-only and is replaced by updates. Earlier work is kept. */
export async function openExample(context: ExtensionContext, mode: AnnotationMode, name: unknown): Promise<void> {
  const example =
    EXAMPLES.find(({ folder }) => folder === name) ??
    (await window.showQuickPick(EXAMPLES, { placeHolder: 'Choose an example' }));
  if (!example) return;
  const source = Uri.joinPath(context.extensionUri, 'examples', example.folder);
  const copy = Uri.joinPath(Uri.file(context.globalStorageUri.fsPath), 'examples', example.folder);
  await workspace.fs.createDirectory(copy);
  const present = new Set((await workspace.fs.readDirectory(copy)).map(([file]) => file));
  for (const [file] of await workspace.fs.readDirectory(source)) {
    // A plain copy would keep a read-only file's permissions.
    if (!present.has(file))
      await workspace.fs.writeFile(Uri.joinPath(copy, file), await workspace.fs.readFile(Uri.joinPath(source, file)));
  }
  await mode.enter(Uri.joinPath(copy, example.file));
}
