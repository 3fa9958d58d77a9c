// Naming and showing a place in one of the project's files.
import { Uri, window, workspace, type TextDocumentShowOptions } from 'vscode';
import type { Location } from 'vscode-languageclient';
import { toRange } from '../connection/documents';

export function describeFile(uri: string): string {
  return workspace.asRelativePath(Uri.parse(uri));
}

export function describePlace({ uri, range }: Location): string {
  return `${describeFile(uri)}:${range.start.line + 1}`;
}

export async function showPlace({ uri, range }: Location, options?: TextDocumentShowOptions): Promise<void> {
  await window.showTextDocument(Uri.parse(uri), { ...options, selection: toRange(range) });
}
