// Bytes to text, with errors that name the file and the line.
import { createReadStream, readFileSync, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { TextDecoder } from '@exodus/bytes/encoding.js';
import { refuseConflicts } from '../corpus/conflicts';
import { splitLines } from '../corpus/format';
import { InputError, type Remedy } from '../corpus/input-error';
import { LONGEST_LINE_MB, type ChunkOptions } from '../exchange/codec';
import { reachable } from './confinement';

type Decoder = InstanceType<typeof TextDecoder>;

export const STDIN = '-';
const NEWLINE = 10;
/** What is parsed from a small chunk dies young, which makes collecting it cheap. */
const CHUNK_BYTES = 1 << 15;
/** Readers tell a file's shape from its first piece, so that one is larger. */
const FIRST_CHUNK_BYTES = 1 << 18;

/** The bytes are not text in the encoding that they were read in. */
export class EncodingError extends InputError {
  override readonly remedy: Remedy = 'encoding';
  /** What they are instead, where they show it. */
  actual?: string;
}

export function nameOf(path: string): string {
  return path === STDIN ? '<stdin>' : path;
}

export function readBytes(path: string): Buffer {
  return attempt(path, () => readFileSync(path === STDIN ? 0 : reachable(path)));
}

export function readText(path: string, encoding: string = 'utf-8'): string {
  return withoutMark(decode(createDecoder(encoding), readBytes(path), false, path, 0));
}

/** Yields the text in pieces that end at line breaks, and stops at a merge conflict. */
export async function* streamText(
  path: string,
  encoding: string = 'utf-8',
  { longestLineMb = LONGEST_LINE_MB, keepsMark = false, isEager = false }: ChunkOptions = {},
): AsyncGenerator<string> {
  let isStarted = keepsMark;
  for await (const text of streamLines(path, encoding, longestLineMb, isEager)) {
    yield isStarted ? text : withoutMark(text);
    isStarted = true;
  }
}

function withoutMark(text: string): string {
  return text[0] === '\ufeff' ? text.slice(1) : text;
}

async function* streamLines(
  path: string,
  encoding: string,
  longestLineMb: number,
  isEager: boolean,
): AsyncGenerator<string> {
  const decoder = createDecoder(encoding);
  // Bytes cut at a line break decode on their own, which is much faster than a decoder that keeps state.
  const isWide = decoder.encoding.startsWith('utf-16');
  let waiting: Buffer[] = [];
  let [waitingBytes, rest, line] = [0, '', 0];
  try {
    for await (const chunk of bytesOf(path)) {
      const isFirstFull = isEager || line > 0 || waitingBytes + chunk.length >= FIRST_CHUNK_BYTES;
      const cut = !isFirstFull ? 0 : isWide ? chunk.length : chunk.lastIndexOf(NEWLINE) + 1;
      if (cut > 0) {
        const text = rest + decode(decoder, Buffer.concat([...waiting, chunk.subarray(0, cut)]), isWide, path, line);
        const end = text.lastIndexOf('\n') + 1;
        [waiting, waitingBytes, rest] = [[], 0, text.slice(end)];
        if (end > 0) yield refuseConflicts(text.slice(0, end), nameOf(path), line);
        for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) line++;
      }
      waiting.push(chunk.subarray(cut));
      waitingBytes += chunk.length - cut;
      if (rest.length + waitingBytes > longestLineMb * 1e6) {
        throw new InputError(`this line is past the limit of ${longestLineMb} MB`, nameOf(path), line);
      }
    }
  } catch (error) {
    throw describeFileError(error, path);
  }
  const last = rest + decode(decoder, Buffer.concat(waiting), false, path, line);
  if (last !== '') yield refuseConflicts(last, nameOf(path), line);
}

async function* bytesOf(path: string): AsyncGenerator<Buffer> {
  if (path === STDIN) return yield* process.stdin;
  const stats = statSync(reachable(path));
  if (stats.isFile() && stats.size < FIRST_CHUNK_BYTES) {
    // A stream costs more than parsing a small file does. The pause lets a cancellation in.
    await setImmediate();
    return yield readFileSync(path);
  }
  for await (const block of createReadStream(path, { highWaterMark: FIRST_CHUNK_BYTES }) as AsyncIterable<Buffer>)
    for (let at = 0; at < block.length; at += CHUNK_BYTES) yield block.subarray(at, at + CHUNK_BYTES);
}

const FILE_ERRORS: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EISDIR: 'this is a folder, not a file',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file is larger than this disk allows',
  EBUSY: 'another program is using this file',
  ENAMETOOLONG: 'the name is too long',
  ERR_FS_FILE_TOO_LARGE: 'the file is too large to read at once; split it',
};

function describeFileError(error: unknown, path: string): unknown {
  const { code, message } = error as NodeJS.ErrnoException;
  return code === undefined ? error : new InputError(FILE_ERRORS[code] ?? message, nameOf(path));
}

/** Runs `work`, and puts any error of the file system in plain words. */
export function attempt<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw describeFileError(error, path);
  }
}

function createDecoder(encoding: string): Decoder {
  try {
    return new TextDecoder(encoding, { fatal: true, ignoreBOM: true });
  } catch {
    throw new InputError(`unknown encoding "${encoding}"; try utf-8, utf-16le, gbk, shift_jis or latin1`);
  }
}

function decode(decoder: Decoder, bytes: Uint8Array, stream: boolean, path: string, firstLine: number): string {
  const fail = (text: string, at: number): InputError => {
    const expected = decoder.encoding.toUpperCase();
    const actual = firstLine === 0 ? wideEncodingOf(bytes) : undefined;
    if (actual && actual !== expected)
      return Object.assign(new EncodingError(`this is ${actual} text, not ${expected}`, nameOf(path), 0), { actual });
    const reason = `this is not valid ${expected} text`;
    return new EncodingError(reason, nameOf(path), firstLine + splitLines(text.slice(0, Math.max(0, at))).length - 1);
  };
  let text: string;
  try {
    text = decoder.decode(bytes, { stream });
  } catch (error) {
    if (!(error instanceof TypeError)) throw new InputError(FILE_ERRORS.ERR_FS_FILE_TOO_LARGE, nameOf(path));
    text = new TextDecoder(decoder.encoding).decode(bytes);
    throw fail(text, text.indexOf('\ufffd'));
  }
  // NUL is valid UTF-8, but it is what UTF-16 and binary files look like.
  if (text.includes('\0')) throw fail(text, text.indexOf('\0'));
  // A byte-order mark that was read the wrong way round.
  if (firstLine === 0 && text[0] === '\ufffe') throw fail(text, 0);
  return text;
}

/** For a message only. UTF-16 shows itself by its byte-order mark, or by the zero beside each Latin letter. */
function wideEncodingOf(bytes: Uint8Array): string | undefined {
  const start = Buffer.from(bytes.subarray(0, 8)).toString('latin1');
  if (/^\xff\xfe(?!\0\0)|^([^\0]\0){4}/.test(start)) return 'UTF-16LE';
  return /^\xfe\xff|^(\0[^\0]){4}/.test(start) ? 'UTF-16BE' : undefined;
}
