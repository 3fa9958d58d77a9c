import { languages, window, type Disposable } from 'vscode';
import { holdsLabels, PLAIN_TEXT } from '../connection/documents';
import { say } from '../views/text';
import { register } from './register';

/** Turns suggestions on and off in a file that stays as it is, by changing its language. */
export function registerPlainTextCommand(): Disposable {
  const formerLanguages = new Map<string, string>();
  return register('marginalia.toggleSuggestions', async () => {
    const document = window.activeTextEditor?.document;
    if (!document || holdsLabels(document)) return say('Open a plain text file first.');
    const uri = document.uri.toString();
    const isOn = document.languageId === PLAIN_TEXT;
    if (!isOn) formerLanguages.set(uri, document.languageId);
    await languages.setTextDocumentLanguage(document, isOn ? (formerLanguages.get(uri) ?? 'plaintext') : PLAIN_TEXT);
  });
}
