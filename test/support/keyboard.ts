import { at, lines } from './lsp-client';

const ACTIONS = {
  right: { kind: 'move', by: 'token', direction: 1 },
  left: { kind: 'move', by: 'token', direction: -1 },
  more: { kind: 'move', by: 'token', direction: 1, extend: true },
  down: { kind: 'move', by: 'sentence', direction: 1 },
  span: { kind: 'move', by: 'span', direction: 1 },
  tab: { kind: 'move', by: 'doubt', direction: 1 },
  grow: { kind: 'moveEdge', edge: 'end', direction: 1 },
  shrink: { kind: 'moveEdge', edge: 'end', direction: -1 },
  next: { kind: 'reading', direction: 1 },
  previous: { kind: 'reading', direction: -1 },
  0: { kind: 'label', label: 'O' },
  clear: { kind: 'label', label: null },
  space: { kind: 'toggle' },
  enter: { kind: 'accept' },
  skip: { kind: 'skip' },
  snap: { kind: 'snap' },
};

/** Annotation mode as a client runs it: keys queue up, and each carries what was painted when it was pressed. */
export class Keyboard {
  queue = Promise.resolve();
  messages = [];

  constructor(file, line = 0, apply = (edits) => file.applyEdits(edits)) {
    this.file = file;
    this.apply = apply;
    this.selection = { anchor: at(line), active: at(line) };
    this.press('snap');
  }

  async paint(margin = 30) {
    await this.queue;
    const focus = this.selection.active;
    const { version, suggestions, view } = await this.file.request('marginalia/suggestions', {
      range: lines(Math.max(0, focus.line - margin), focus.line + margin),
      view: true,
      focus,
    });
    this.shown = { version, range: view.range, suggestions };
    return view;
  }

  /** Presses the keys at once, before any is answered. */
  press(...keys) {
    const { file, shown } = this;
    for (const key of keys) {
      this.queue = this.queue.then(async () => {
        const params = {
          uri: file.uri,
          version: file.version,
          selection: this.selection,
          action: ACTIONS[key] ?? { kind: 'key', key },
          shown,
        };
        const { edits, selection, message } = await file.client.connection.sendRequest('marginalia/act', params);
        if (edits.length > 0) this.apply(edits);
        if (message) this.messages.push(message);
        this.selection = selection;
      });
    }
    return this.queue;
  }

  get selected() {
    return this.file.document.getText({ start: this.selection.anchor, end: this.selection.active });
  }
}
