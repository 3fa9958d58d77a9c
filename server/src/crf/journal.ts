import { EMPTY, type Region } from './arena';
import { SPARE_BITS, type Crf } from './crf';

/** What some steps did to a model. kernels/changes.ts gives the layout of the records. */
interface Change {
  rows: Int32Array;
  /** This many rows, at the start, matter most. */
  mainRows: number;
  records: Float32Array;
  transitions: Float32Array;
  transitionSquares: Float32Array;
}

const MOST_CHANGES = 50;
/** Past this, older changes keep only their main rows. */
const MOST_BYTES = 4 * 2 ** 20;

/** Keeps the latest changes to a model, so that each can be taken back. In reverse order, that restores the model. */
export class Journal<Key> {
  private readonly changes: Map<Key, Change> = new Map();
  private scratch: Region = EMPTY;
  private isListed: Uint8Array = new Uint8Array(0);

  constructor(private readonly crf: Crf) {}

  /** Runs `work`, which may move the transitions and the rows of the `main` attributes and the `others`. */
  record(key: Key, main: Int32Array, others: Int32Array, work: () => void): void {
    const { crf } = this;
    const rows = this.distinct([main, others]);
    const { at, length } = this.place(rows);
    const [transitions, squares] = [crf.transitions.slice(), crf.transitionSquares.slice()];
    crf.machine.floats(at, length).fill(0);
    crf.kernels.subtractRecords(this.scratch.at, rows.length, at);
    work();
    crf.kernels.subtractRecords(this.scratch.at, rows.length, at);
    this.changes.set(key, {
      rows,
      mainRows: this.distinct([main]).length,
      records: crf.machine.floats(at, length).slice(),
      transitions: crf.transitions.map((now, index) => now - transitions[index]),
      transitionSquares: crf.transitionSquares.map((now, index) => now - squares[index]),
    });
    this.trim();
  }

  /** Does nothing if the change is no longer kept. */
  revert(key: Key): void {
    const change = this.changes.get(key);
    if (!change) return;
    this.changes.delete(key);
    const { crf } = this;
    const { at, length } = this.place(change.rows);
    crf.machine.floats(at, length).set(change.records);
    crf.kernels.revertRecords(this.scratch.at, change.rows.length, at, SPARE_BITS);
    const { transitions, transitionSquares } = crf;
    for (let index = 0; index < transitions.length; index++) {
      transitions[index] -= change.transitions[index];
      transitionSquares[index] = Math.max(0, transitionSquares[index] - change.transitionSquares[index]);
    }
    crf.kernels.prepareTransitions();
  }

  /** Puts the list of rows where the kernels can read it, and returns the room for their records after it. */
  private place(rows: Int32Array): { at: number; length: number } {
    const { machine, stride } = this.crf;
    const length = rows.length * (stride + 4);
    this.scratch = machine.reserve(this.scratch, 4 * (rows.length + length));
    machine.ints(this.scratch.at, rows.length).set(rows);
    return { at: this.scratch.at + 4 * rows.length, length };
  }

  private distinct(lists: Int32Array[]): Int32Array {
    const { attributeCount } = this.crf;
    if (this.isListed.length < attributeCount) this.isListed = new Uint8Array(2 * attributeCount);
    const { isListed } = this;
    const rows = new Int32Array(lists.reduce((sum, list) => sum + list.length, 0));
    let count = 0;
    for (const list of lists) {
      for (let j = 0; j < list.length; j++) {
        if (isListed[list[j]]) continue;
        isListed[list[j]] = 1;
        rows[count++] = list[j];
      }
    }
    for (let j = 0; j < count; j++) isListed[rows[j]] = 0;
    return rows.slice(0, count);
  }

  private trim(): void {
    if (this.changes.size > MOST_CHANGES) this.changes.delete(this.changes.keys().next().value!);
    let newerBytes = 0;
    for (const change of [...this.changes.values()].reverse()) {
      if (newerBytes > MOST_BYTES && change.rows.length > change.mainRows) {
        change.rows = change.rows.slice(0, change.mainRows);
        change.records = change.records.slice(0, change.mainRows * (this.crf.stride + 4));
      }
      newerBytes += change.records.byteLength;
    }
  }
}
