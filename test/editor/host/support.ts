import { setTimeout } from 'node:timers/promises';
import { Uri, workspace } from 'vscode';

/** Retries until the assertions hold. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + 15_000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(50);
    }
  }
}

export function inWorkspace(name: string): Uri {
  return Uri.joinPath(workspace.workspaceFolders![0].uri, name);
}
