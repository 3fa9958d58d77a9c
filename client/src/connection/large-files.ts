import { extname } from 'node:path';
import { TabInputText, window, workspace, type Disposable, type Extension } from 'vscode';

/** VS Code does not send larger documents to extensions. */
const SYNC_LIMIT = 50 * 1024 * 1024;
const MESSAGE =
  'This file is over 50 MB, so VS Code keeps it from extensions and Marginalia cannot suggest labels in it. ' +
  'Split it, or use the command line: "marginalia train" and "marginalia tag".';

/** Such a file has a tab but no document, so it is known only by its name and its size on disk. */
export function watchLargeFiles(extension: Extension<unknown>): Disposable {
  const languages: { extensions?: string[] }[] = extension.packageJSON.contributes.languages;
  const suffixes = languages.flatMap((language) => language.extensions ?? []);
  const warned = new Set<string>();

  async function checkActiveTab(): Promise<void> {
    const input = window.tabGroups.activeTabGroup.activeTab?.input;
    if (!(input instanceof TabInputText) || !suffixes.includes(extname(input.uri.path).toLowerCase())) return;
    const size = await workspace.fs.stat(input.uri).then(
      (stat) => stat.size,
      () => 0,
    );
    const uri = input.uri.toString();
    if (size <= SYNC_LIMIT || warned.has(uri)) return;
    if (workspace.textDocuments.some((document) => document.uri.toString() === uri)) return;
    warned.add(uri);
    void window.showWarningMessage(MESSAGE);
  }

  void checkActiveTab();
  return window.tabGroups.onDidChangeTabs(checkActiveTab);
}
