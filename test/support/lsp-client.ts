// A small editor that talks to the built server over standard input and output.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { StreamMessageReader, StreamMessageWriter, createMessageConnection } from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { URI } from 'vscode-uri';
import { nodeWithin } from './cli';
import { CLI, scratch } from './files';

export const at = (line, character = 0) => ({ line, character });
export const cursor = (line, character = 0) => ({ start: at(line, character), end: at(line, character) });
export const lines = (first, last) => ({ start: at(first), end: at(last, 1_000_000) });

const LANGUAGES = { conllu: 'conllu', tags: 'marginalia-tags', txt: 'plaintext' };

export async function until(probe, timeout = 20_000) {
  for (const deadline = Date.now() + timeout; ; await new Promise((resolve) => setTimeout(resolve, 10))) {
    const value = await probe();
    if (value) return value;
    if (Date.now() > deadline) throw new Error(`Timed out waiting for ${probe}`);
  }
}

export class Client {
  files = new Map();
  diagnostics = new Map();
  statuses = new Map();
  messages = [];
  progress = [];
  /** Each workspace edit that was applied, which is one undo step. */
  edits = [];
  /** Chooses a button of a question. */
  answer = () => null;
  /** Runs between the server's request for an edit and the editor's check of it. */
  beforeEdit = () => {};

  static async start(files = {}, options = {}) {
    const client = new Client(scratch(files));
    await client.initialize(options);
    return client;
  }

  constructor(disk) {
    this.disk = disk;
  }

  /** With `probed`, the server runs with probe.cjs inside it. `addressSpaceGb` limits it as `ulimit -v` does. */
  async initialize({ probed = false, addressSpaceGb = undefined, ...options } = {}) {
    const flags = probed ? ['--expose-gc', '--require', join(__dirname, 'probe.cjs')] : [];
    const [program, ...args] = nodeWithin(addressSpaceGb, [...flags, CLI, 'lsp', '--stdio']);
    this.process = spawn(program, args, {
      stdio: ['pipe', 'pipe', 'inherit', probed ? 'ipc' : 'ignore'],
      env: { ...process.env, FAULTS: this.disk.path('.faults') },
    });
    // A server that has been killed no longer reads.
    this.process.stdin.on('error', () => {});
    const connection = createMessageConnection(
      new StreamMessageReader(this.process.stdout),
      new StreamMessageWriter(this.process.stdin),
    );
    this.connection = connection;
    connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, diagnostics }) => void this.diagnostics.set(uri, diagnostics),
    );
    connection.onNotification('marginalia/status', (status) =>
      status.uris.forEach((uri) => this.statuses.set(uri, status)),
    );
    connection.onNotification('window/showMessage', ({ message }) => void this.messages.push(message));
    connection.onUnhandledProgress((progress) => this.progress.push(progress));
    connection.onRequest('window/showMessageRequest', (question) => this.answer(question));
    connection.onRequest('window/workDoneProgress/create', () => null);
    connection.onRequest('workspace/applyEdit', ({ edit }) => this.applyEdit(edit));
    this.process.once('exit', () => connection.dispose());
    connection.listen();
    this.server = await connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: this.uri(''),
      capabilities: {
        workspace: { applyEdit: true, workspaceEdit: { documentChanges: true } },
        window: { workDoneProgress: true },
      },
      initializationOptions: { cacheDirectory: this.disk.path('.cache'), commandLinks: true, ...options },
    });
    await connection.sendNotification('initialized', {});
  }

  async stop({ keepFiles = false } = {}) {
    const exited = new Promise((resolve) => this.process.once('exit', resolve));
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    await exited;
    if (!keepFiles) this.disk.remove();
  }

  /** What the probe has seen. */
  async probe() {
    this.process.send('report');
    return (await once(this.process, 'message'))[0];
  }

  /** Has the probe strike at this moment, this many times. */
  injectFault(moment, times = 1) {
    this.disk.write('.faults', JSON.stringify({ moment, times }));
  }

  /** Once the server has died, starts another and opens the same texts, as an editor does. */
  async restart(options) {
    if (this.process.exitCode === null && this.process.signalCode === null) await once(this.process, 'exit');
    await this.initialize(options);
    for (const file of this.files.values()) file.announce();
  }

  uri(name) {
    return name.startsWith('untitled:') ? name : URI.file(this.disk.path(name)).toString();
  }

  open(name, text = this.disk.read(name), languageId = LANGUAGES[name.split('.').pop()] ?? 'conll') {
    const file = new OpenFile(this, TextDocument.create(this.uri(name), languageId, 1, text));
    this.files.set(file.uri, file);
    file.announce();
    return file;
  }

  touch(...names) {
    return this.connection.sendNotification('workspace/didChangeWatchedFiles', {
      changes: names.map((name) => ({ uri: this.uri(name), type: 2 })),
    });
  }

  configure(marginalia) {
    return this.connection.sendNotification('workspace/didChangeConfiguration', { settings: { marginalia } });
  }

  execute({ command, arguments: args }, ...rest) {
    return this.connection.sendRequest('workspace/executeCommand', { command, arguments: args }, ...rest);
  }

  applyEdit({ documentChanges }) {
    this.beforeEdit();
    const isStale = ({ textDocument: { uri, version } }) => version !== null && this.files.get(uri).version !== version;
    if (documentChanges.some(isStale)) return { applied: false };
    for (const { textDocument, edits } of documentChanges) {
      const file =
        this.files.get(textDocument.uri) ??
        this.open(decodeURIComponent(textDocument.uri.slice(this.uri('').length + 1)));
      file.applyEdits(edits);
    }
    this.edits.push(documentChanges);
    return { applied: true };
  }
}

export class OpenFile {
  /** Set by benchmarks, since this client's own copy of a long text is slow to edit. */
  isWriteOnly = false;

  constructor(client, document) {
    this.client = client;
    this.document = document;
    this.uri = document.uri;
    this.version = document.version;
  }

  get text() {
    return this.document.getText();
  }

  get diagnostics() {
    return this.client.diagnostics.get(this.uri) ?? [];
  }

  get status() {
    return this.client.statuses.get(this.uri);
  }

  announce() {
    const { uri, version, text, document } = this;
    const textDocument = { uri, languageId: document.languageId, version, text };
    void this.client.connection.sendNotification('textDocument/didOpen', { textDocument });
  }

  line(line) {
    return this.document.getText({ start: at(line), end: at(line + 1) }).replace(/\r?\n$/, '');
  }

  /** The line of the last row that starts with this token. */
  lineOf(token) {
    return this.text.split('\n').findLastIndex((line) => line.split(/[ \t]/)[0] === token);
  }

  change(...contentChanges) {
    if (!this.isWriteOnly) TextDocument.update(this.document, contentChanges, this.version + 1);
    this.send(...contentChanges);
  }

  /** Tells only the server. Benchmarks use it, since this client's own copy of a long text is slow to edit. */
  send(...contentChanges) {
    const textDocument = { uri: this.uri, version: ++this.version };
    void this.client.connection.sendNotification('textDocument/didChange', { textDocument, contentChanges });
  }

  applyEdits(edits) {
    const last = ({ range: a }, { range: b }) => b.start.line - a.start.line || b.start.character - a.start.character;
    this.change(
      ...edits
        .toReversed()
        .sort(last)
        .map(({ range, newText }) => ({ range, text: newText })),
    );
  }

  setLine(line, text) {
    this.change({ range: { start: at(line), end: at(line, this.line(line).length) }, text });
  }

  close() {
    this.client.files.delete(this.uri);
    return this.client.connection.sendNotification('textDocument/didClose', { textDocument: { uri: this.uri } });
  }

  request(method, params = {}) {
    return this.client.connection.sendRequest(method, { textDocument: { uri: this.uri }, ...params });
  }

  suggestions(range = lines(0, 1_000_000), params = {}) {
    return this.request('marginalia/suggestions', { range, settled: true, ...params });
  }

  /** The suggestions as text, such as `New York:LOC`. */
  async suggested(range = undefined) {
    const words = (text) =>
      this.document.languageId === 'conll'
        ? text
            .split('\n')
            .map((row) => row.split(/[ \t]/)[0])
            .join(' ')
        : text;
    return (await this.suggestions(range)).suggestions.map(
      ({ range, label }) => `${words(this.document.getText(range))}:${label}`,
    );
  }

  async hover(line, character = 0) {
    return (await this.request('textDocument/hover', { position: at(line, character) }))?.contents.value;
  }

  actions(range) {
    return this.request('textDocument/codeAction', { range, context: { diagnostics: [] } });
  }

  run(command, range, intent) {
    return this.client.execute({ command, arguments: [{ uri: this.uri, version: this.version, range, ...intent }] });
  }

  label(range, label) {
    return this.run('marginalia.applyLabel', range, { label });
  }

  accept(range, scope, intent = {}) {
    return this.run('marginalia.applySuggestions', range, { scope, ...intent });
  }
}
