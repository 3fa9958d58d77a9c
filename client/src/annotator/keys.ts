// The commands behind annotation mode's keys. package.json binds them.
import { Disposable, Uri, commands } from 'vscode';
import { OUTSIDE, type Action } from '../../../server/src/protocol';
import { registerKey } from '../commands/register';
import type { Painter } from '../decorations/painter';
import { say } from '../views/text';
import { showCheatSheet } from './cheat-sheet';
import type { AnnotationMode } from './mode';

const ACTIONS: Record<string, Action> = {
  nextToken: { kind: 'move', by: 'token', direction: 1 },
  previousToken: { kind: 'move', by: 'token', direction: -1 },
  extendForward: { kind: 'move', by: 'token', direction: 1, extend: true },
  extendBack: { kind: 'move', by: 'token', direction: -1, extend: true },
  nextSpan: { kind: 'move', by: 'span', direction: 1 },
  previousSpan: { kind: 'move', by: 'span', direction: -1 },
  nextSentence: { kind: 'move', by: 'sentence', direction: 1 },
  previousSentence: { kind: 'move', by: 'sentence', direction: -1 },
  nextDoubt: { kind: 'move', by: 'doubt', direction: 1 },
  previousDoubt: { kind: 'move', by: 'doubt', direction: -1 },
  moveStartBack: { kind: 'moveEdge', edge: 'start', direction: -1 },
  moveStartForward: { kind: 'moveEdge', edge: 'start', direction: 1 },
  moveEndBack: { kind: 'moveEdge', edge: 'end', direction: -1 },
  moveEndForward: { kind: 'moveEdge', edge: 'end', direction: 1 },
  nextReading: { kind: 'reading', direction: 1 },
  previousReading: { kind: 'reading', direction: -1 },
  outside: { kind: 'label', label: OUTSIDE },
  clear: { kind: 'label', label: null },
  toggle: { kind: 'toggle' },
  accept: { kind: 'accept' },
  skip: { kind: 'skip' },
};

export function registerAnnotationKeys(mode: AnnotationMode, painter: Painter): Disposable {
  const withText = (name: string, action: (text: string) => Action): Disposable =>
    registerKey(`marginalia.annotate.${name}`, (text) => {
      if (typeof text !== 'string')
        throw new Error(`The key binding for marginalia.annotate.${name} needs a string as its "args".`);
      return mode.session?.press(action(text));
    });

  return Disposable.from(
    registerKey('marginalia.enterAnnotationMode', (target) => mode.enter(target instanceof Uri ? target : undefined)),
    registerKey('marginalia.leaveAnnotationMode', () => mode.leave()),
    registerKey('marginalia.showKeys', () => mode.session && showCheatSheet(mode.session.editor.document, painter)),
    ...Object.entries(ACTIONS).map(([name, action]) =>
      registerKey(`marginalia.annotate.${name}`, () => mode.session?.press(action)),
    ),
    withText('key', (key) => ({ kind: 'key', key })),
    withText('label', (label) => ({ kind: 'label', label })),
    registerKey('marginalia.annotate.undo', () => mode.session?.travel('undo')),
    registerKey('marginalia.annotate.redo', () => mode.session?.travel('redo')),
    registerKey('marginalia.annotate.save', () =>
      mode.session?.run(() => commands.executeCommand('workbench.action.files.save')),
    ),
    registerKey('marginalia.annotate.ignore', () =>
      say('That key does nothing here. Press ? for the keys, or Escape to edit the text.'),
    ),
  );
}
