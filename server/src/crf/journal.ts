import { EMPTY, type Region } from './arena';
import { SPARE_BITS, type Crf } from './crf';

/** What some steps did to a model. kernels/changes.ts gives the layout of the records. */
interface Change {
  rows: Int32Array;
  records: Float32Array;
  transitions: Float32Array;
  transitionSquares: Float32Array;
}

/** Where the kernels find a list of rows, and their records. */
type Place = [list: number, count: number, records: number];

const MOST_CHANGES = 50;

/**
 * Keeps the latest changes to a model, so that each can be taken back from the transitions and its main rows. Taking
 * back the very last one restores its other rows too, and so the whole model.
 */
export class Journal<Key> {
  private readonly changes: Map<Key, Change> = new Map();
  private scratch: Region = EMPTY;
  /** The last change, while the scratch holds its other rows as they were before it. */
  private last?: { key: Key; others: Place };
  private listed: Int32Array = new Int32Array(0);
  private isListed: Uint8Array = new Uint8Array(0);

  constructor(private readonly crf: Crf) {}

  /** Runs `work`, which may move the transitions and the rows of the `main` attributes and the `others`. */
  record(key: Key, main: Int32Array, others: Int32Array, work: () => void): void {
    const { crf } = this;
    const { rows, mainCount } = this.distinct(main, others);
    const [list, count, records] = this.place(rows);
    const [transitions, squares] = [crf.transitions.slice(), crf.transitionSquares.slice()];
    crf.machine.floats(records, count * this.recordLength).fill(0);
    crf.kernels.subtractRecords(list, count, records);
    work();
    crf.kernels.subtractRecords(list, mainCount, records);
    this.last = { key, others: [list + 4 * mainCount, count - mainCount, records + 4 * mainCount * this.recordLength] };
    this.changes.set(key, {
      rows: rows.slice(0, mainCount),
      records: crf.machine.floats(records, mainCount * this.recordLength).slice(),
      transitions: changeSince(transitions, crf.transitions),
      transitionSquares: changeSince(squares, crf.transitionSquares),
    });
    if (this.changes.size > MOST_CHANGES) this.changes.delete(this.changes.keys().next().value!);
  }

  /** Does nothing if the change is no longer kept. */
  revert(key: Key): void {
    const { crf, last } = this;
    const change = this.changes.get(key);
    if (!change) return;
    this.changes.delete(key);
    this.last = undefined;
    if (last?.key === key) {
      crf.kernels.subtractRecords(...last.others);
      crf.kernels.revertRecords(...last.others, SPARE_BITS);
    }
    const [list, count, records] = this.place(change.rows);
    crf.machine.floats(records, change.records.length).set(change.records);
    crf.kernels.revertRecords(list, count, records, SPARE_BITS);
    const { transitions, transitionSquares } = crf;
    for (let index = 0; index < transitions.length; index++) {
      transitions[index] -= change.transitions[index];
      transitionSquares[index] = Math.max(0, transitionSquares[index] - change.transitionSquares[index]);
    }
    crf.kernels.prepareTransitions();
  }

  private get recordLength(): number {
    return this.crf.stride + 4;
  }

  /** Puts the list of rows in the scratch, with room for their records after it. */
  private place(rows: Int32Array): Place {
    const { machine } = this.crf;
    this.scratch = machine.reserve(this.scratch, 4 * rows.length * (1 + this.recordLength));
    machine.ints(this.scratch.at, rows.length).set(rows);
    return [this.scratch.at, rows.length, this.scratch.at + 4 * rows.length];
  }

  /** Each attribute once, with the main ones first. The list is valid until the next call. */
  private distinct(main: Int32Array, others: Int32Array): { rows: Int32Array; mainCount: number } {
    const { attributeCount } = this.crf;
    const most = main.length + others.length + 1;
    if (this.isListed.length < attributeCount) this.isListed = new Uint8Array(2 * attributeCount);
    if (this.listed.length < most) this.listed = new Int32Array(2 * most);
    const { isListed, listed } = this;
    const mainCount = appendUnlisted(main, isListed, listed, 0);
    const count = appendUnlisted(others, isListed, listed, mainCount);
    for (let j = 0; j < count; j++) isListed[listed[j]] = 0;
    return { rows: listed.subarray(0, count), mainCount };
  }
}

/** Returns the new length of the list. It has no branch, since none could be predicted. */
function appendUnlisted(attributes: Int32Array, isListed: Uint8Array, listed: Int32Array, length: number): number {
  for (let j = 0; j < attributes.length; j++) {
    listed[length] = attributes[j];
    length += 1 - isListed[attributes[j]];
    isListed[attributes[j]] = 1;
  }
  return length;
}

/** Turns `before` into the change. */
function changeSince(before: Float32Array, now: Float32Array): Float32Array {
  for (let at = 0; at < before.length; at++) before[at] = now[at] - before[at];
  return before;
}
