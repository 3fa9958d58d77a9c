// A file's key is its URI in one spelling, since editors differ in what they escape.
import { URI, Utils } from 'vscode-uri';
import { PROJECT_FILE } from '../../corpus/project-files';

export function keyOf(uri: string): string {
  return URI.parse(uri).toString();
}

export function folderOf(key: string): string {
  return Utils.dirname(URI.parse(key)).toString();
}

export function isProjectFile(key: string): boolean {
  return key.endsWith(`/${PROJECT_FILE}`);
}

export function isWithin(key: string, folder: string): boolean {
  return key === folder || key.startsWith(folder.endsWith('/') ? folder : `${folder}/`);
}

export function isWithinAny(key: string, folders: ReadonlySet<string>): boolean {
  for (let end = key.length; end > 0; end = key.lastIndexOf('/', end - 1))
    if (folders.has(key.slice(0, end))) return true;
  return false;
}
