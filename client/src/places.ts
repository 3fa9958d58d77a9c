// Naming and showing a place in one of the project's files.
import { Uri, window, workspace, type ViewColumn } from 'vscode';
import type { Location } from 'vscode-languageclient';
import { toRange } from './documents';

export function describePlace({ uri, range }: Location): string {
  return `${workspace.asRelativePath(Uri.parse(uri))}:${range.start.line + 1}`;
}

export async function showPlace({ uri, range }: Location, viewColumn?: ViewColumn): Promise<void> {
  await window.showTextDocument(Uri.parse(uri), { selection: toRange(range), viewColumn });
}
