// The .crf file. Numbers are little-endian.
//
//   "MARGCRF\n"  u32 format version  u32 file length  SHA-1 of the rest  u32 header length  header (JSON, padded to 4)
//   f32 transitions   f32 their AdaGrad sums   (i32, i32) key of each attribute   u32 entries
//   (i32, i32) key of each node of the memory   (i32, i32, i32) its counts   (u8, u8) row states
//
// An entry is a float32 weight whose lowest 11 bits are replaced by its state and a mark for the last one of its row.
import { createHash } from 'node:crypto';
import { InputError } from '../../corpus/input-error';
import { SPARE_BITS } from '../../crf/crf';
import { AttributeTable } from '../../features/attribute-table';
import { designFor, type Features, type ModelDesign } from './design';
import { MOST_STATES } from './label-set';
import { Tagger } from './tagger';
import type { Tally } from './tally';

const MAGIC = 'MARGCRF\n';
export const MAGIC_LENGTH = MAGIC.length;
const VERSION = 3;
/** Version 3 only adds patterns, so a model without any stays readable where that is unknown. */
const VERSION_WITHOUT_PATTERNS = 2;
const [VERSION_AT, LENGTH_AT, CHECKSUM_AT, BODY_AT] = [8, 12, 16, 36];

const STATE_BITS = MOST_STATES - 1;
const LAST_IN_ROW = MOST_STATES;
const WEIGHT_BITS = ~SPARE_BITS;

interface Header {
  design: ModelDesign;
  tally: Omit<Tally, 'labels'> & { labels: [string, number][] };
  c2: number;
  attributes: number;
  entries: number;
  sharpness: number;
  topFeatures: Tagger['topFeatures'];
  memory: { labels: string[]; keys: number; counts: number };
}

export function encodeModel(tagger: Tagger): Uint8Array {
  const { crf, design, tally, c2 } = tagger;
  const { keys, entries, rowStates } = packRows(tagger);
  const memory = tagger.memory.toData();
  const header: Header = {
    design,
    tally: { ...tally, labels: [...tally.labels].sort(([a], [b]) => (a < b ? -1 : 1)) },
    c2,
    attributes: keys.length / 2,
    entries: entries.length,
    sharpness: crf.sharpness,
    topFeatures: tagger.topFeatures,
    memory: { labels: memory.labels, keys: memory.keys.length, counts: memory.counts.length },
  };
  const json = Buffer.from(JSON.stringify(header));
  const arrays = [crf.transitions, crf.transitionSquares, keys, entries, memory.keys, memory.counts, rowStates];
  const file = Buffer.concat([
    Buffer.alloc(BODY_AT + 4),
    json,
    Buffer.alloc(-json.length & 3),
    ...arrays.map((array) => new Uint8Array(array.buffer, array.byteOffset, array.byteLength)),
  ]);
  file.write(MAGIC);
  file.writeUInt32LE(design.features.patterns ? VERSION : VERSION_WITHOUT_PATTERNS, VERSION_AT);
  file.writeUInt32LE(file.length, LENGTH_AT);
  file.writeUInt32LE(json.length, BODY_AT);
  checksum(file).copy(file, CHECKSUM_AT);
  return file;
}

/** Whether a file that starts with these bytes is a model, whole or not. */
export function startsAsModel(bytes: Uint8Array): boolean {
  return Buffer.from(bytes.subarray(0, MAGIC.length)).toString('latin1').startsWith(MAGIC.trimEnd());
}

export function readDesign(bytes: Uint8Array): ModelDesign {
  return openModel(bytes).header.design;
}

function openModel(bytes: Uint8Array): { file: Buffer; header: Header; jsonLength: number } {
  // Typed views need their start aligned.
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const file = Buffer.from(aligned.buffer, aligned.byteOffset, aligned.length);
  verify(file);
  const jsonLength = file.readUInt32LE(BODY_AT);
  const header = JSON.parse(file.toString('utf8', BODY_AT + 4, BODY_AT + 4 + jsonLength)) as Header;
  if (file.readUInt32LE(VERSION_AT) === 1) header.design = fromVersion1(header.design);
  return { file, header, jsonLength };
}

/** Version 1 has no training settings, and its features lie among the other fields. An empty template meant the data's own. */
function fromVersion1(old: Omit<ModelDesign, 'features' | 'training'> & Features): ModelDesign {
  const { template, functions, wordLists, vectors, clusters, ...rest } = old;
  const main: Features = template === '' ? { fromData: true } : { template };
  return { ...rest, ...designFor(rest, { ...main, functions, wordLists, vectors, clusters }) };
}

export function decodeModel(bytes: Uint8Array): Tagger {
  const { file, header, jsonLength } = openModel(bytes);
  let at = file.byteOffset + BODY_AT + 4 + jsonLength + (-jsonLength & 3);
  const take = (length: number): Int32Array => {
    const integers = new Int32Array(file.buffer, at, length);
    at += integers.byteLength;
    return integers;
  };
  const tally = { ...header.tally, labels: new Map(header.tally.labels) };
  const tagger = new Tagger(header.design, tally, header.c2, new AttributeTable(header.attributes));
  const { crf } = tagger;
  crf.growAttributes(header.attributes);
  for (const matrix of [crf.transitions, crf.transitionSquares]) bitsOf(matrix).set(take(matrix.length));
  crf.kernels.prepareTransitions();
  tagger.extractor.table.addAll(take(header.attributes * 2));
  unpackEntries(take(header.entries), bitsOf(crf.weights), crf.stride);
  const { labels, keys, counts } = header.memory;
  tagger.setMemory({ labels, keys: take(keys), counts: take(counts) });
  crf.sharpness = header.sharpness;
  tagger.topFeatures = header.topFeatures;
  unpackRowStates(new Uint8Array(file.buffer, at, header.attributes * 2), crf.rowStates);
  return tagger;
}

function verify(file: Buffer): void {
  const start = file.toString('latin1', 0, MAGIC.length);
  if (start === '' || !MAGIC.startsWith(start)) throw new InputError('this is not a Marginalia model');
  if (file.length >= BODY_AT && file.readUInt32LE(VERSION_AT) > VERSION) {
    throw new InputError(
      `the model has format version ${file.readUInt32LE(VERSION_AT)}, which needs a newer Marginalia`,
    );
  }
  if (file.length < BODY_AT || file.length < file.readUInt32LE(LENGTH_AT)) {
    throw new InputError(`the model is cut off after ${file.length} bytes`);
  }
  if (!checksum(file).equals(file.subarray(CHECKSUM_AT, BODY_AT))) {
    throw new InputError('the model is damaged: its checksum does not match');
  }
}

function checksum(file: Buffer): Buffer {
  return createHash('sha1').update(file.subarray(BODY_AT)).digest();
}

function bitsOf(floats: Float32Array): Int32Array {
  return new Int32Array(floats.buffer, floats.byteOffset, floats.length);
}

function packRows({ crf, extractor }: Tagger): {
  keys: Int32Array;
  entries: Int32Array;
  rowStates: Uint8Array;
} {
  const { weights, stride, labelCount, attributeCount } = crf;
  const [bits, states, keys] = [bitsOf(weights), crf.rowStates, extractor.table.keys()];
  const entries = new Int32Array(weights.length);
  const rowStates = new Uint8Array(attributeCount * 2);
  let [rows, used] = [0, 0];
  for (let attribute = 0; attribute < attributeCount; attribute++) {
    const first = used;
    for (let state = 0, at = attribute * stride; state < labelCount; state++, at++) {
      if (weights[at] !== 0) entries[used++] = (bits[at] & WEIGHT_BITS) | state;
    }
    if (used === first) continue;
    entries[used - 1] |= LAST_IN_ROW;
    for (let half = 0; half < 2; half++) {
      keys[rows * 2 + half] = keys[attribute * 2 + half];
      rowStates[rows * 2 + half] = Math.min(
        255,
        Math.round(STEPS_PER_OCTAVE * Math.log2(1 + states[attribute * 2 + half])),
      );
    }
    rows++;
  }
  return {
    keys: keys.subarray(0, rows * 2),
    entries: entries.subarray(0, used),
    rowStates: rowStates.subarray(0, rows * 2),
  };
}

function unpackEntries(entries: Int32Array, weights: Int32Array, stride: number): void {
  for (let index = 0, row = 0; index < entries.length; index++) {
    const entry = entries[index];
    weights[row + (entry & STATE_BITS)] = entry & WEIGHT_BITS;
    row += ((entry & LAST_IN_ROW) / LAST_IN_ROW) * stride;
  }
}

/** Row states only steer further training, so a logarithmic byte is enough. It holds small counts exactly. */
const STEPS_PER_OCTAVE = 12;

function unpackRowStates(bytes: Uint8Array, rowStates: Float32Array): void {
  const sums = Float32Array.from({ length: 256 }, (_, byte) => 2 ** (byte / STEPS_PER_OCTAVE) - 1);
  const counts = sums.map(Math.round);
  for (let at = 0; at < bytes.length; at += 2) {
    rowStates[at] = sums[bytes[at]];
    rowStates[at + 1] = counts[bytes[at + 1]];
  }
}
