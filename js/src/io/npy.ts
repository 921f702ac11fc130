// NumPy's .npy: a magic number, a version, the length of a header, that header, and the elements.

import type { TensorInfo } from '../tensor/info.js';
import { callAs } from '../runtime/call.js';
import type { Tensor } from '../runtime/handle.js';
import { infoOf } from './archive.js';
import { type Bytes, bytesOf, dataViewOf, latin1, newBytes } from './bytes.js';
import { checkLimit, readOptions, refuseFormat } from './checks.js';
import { refuseOther } from './lookalike.js';
import { type FileSource, openSource, readRange, type Source } from './source.js';
import {
  decodeStored,
  readStored,
  type StoredFormat,
  type StoredRange,
  writeStored,
} from './file-elements.js';
import { readKeys, type ReadOptions } from './watcher.js';

/** Options of `readNpy`. */
export interface NpyOptions {
  /** The longest header to accept: 1 MiB by default. */
  maxHeaderBytes?: number;
}

/** An open .npy file. */
export interface NpyFile {
  /** The dtype and shape that `read` gives. */
  readonly info: TensorInfo;
  /** Reads the elements into a new row-major tensor. The options default to those of `openNpy`. */
  read(options?: ReadOptions): Promise<Tensor>;
}

const magic = '\x93NUMPY';
const defaultMaxHeaderBytes = 2 ** 20;

/** Where the elements start in nearly every file that NumPy writes. */
const usualHeaderEnd = 128;

/** Where the header's text starts and ends, from the first bytes of a file of `size`. */
function locateHeader(
  op: string,
  head: Uint8Array,
  size: number,
  limit = defaultMaxHeaderBytes,
): [number, number] {
  if (size === 0 || !magic.startsWith(latin1(head.subarray(0, magic.length))))
    refuseOther(op, 'a .npy file', head, 'it does not start with the magic number');
  if (size < 12) refuseFormat(op, `the file is cut short: it has only ${size} bytes`);
  const fields = dataViewOf(head);
  const [major, minor] = [fields.getUint8(6), fields.getUint8(7)];
  if (major < 1 || major > 3 || minor !== 0)
    refuseFormat(op, `.npy version ${major}.${minor} is unknown; the versions are 1.0, 2.0 and 3.0`);
  const [start, length] = major === 1 ? [10, fields.getUint16(8, true)] : [12, fields.getUint32(8, true)];
  if (start + length > size)
    refuseFormat(op, `the file is cut short: its header claims ${length} bytes, and ${size - start} follow`);
  checkLimit(op, 'the header has', length, 'maxHeaderBytes', limit);
  return [start, start + length];
}

function parseHeader(op: string, text: Uint8Array, start: number, end: number): StoredRange {
  const [needed, ...format] = callAs<[number, ...StoredFormat]>(op, 'parseNpyHeader', text);
  const found = end - start;
  if (found === needed) return { start, end, format };
  const cause =
    found < needed ? 'the file is cut short' : 'the header is wrong, or several arrays were saved in a row';
  refuseFormat(
    op,
    `${cause}: ${format[0]} [${format[1].join(', ')}] takes ${needed} bytes, and ${found} follow the header`,
  );
}

/** @internal */
export async function readNpyHeader(op: string, source: Source, options: NpyOptions): Promise<StoredRange> {
  let head = await readRange(op, source, 0, usualHeaderEnd);
  const [start, end] = locateHeader(op, head, source.size, options.maxHeaderBytes);
  if (end > head.length) head = await readRange(op, source, 0, end);
  return parseHeader(op, head.subarray(start, end), end, source.size);
}

/** @internal */
export function encodeNpy(op: string, t: Tensor): Uint8Array<ArrayBuffer> {
  const [header, elements] = callAs<[Uint8Array, Tensor]>(op, 'encodeNpy', t);
  try {
    const file = newBytes(op, header.length + elements.size);
    file.set(header);
    writeStored(op, elements, file, header.length);
    return file;
  } finally {
    elements.dispose();
  }
}

/**
 * Reads the bytes of a .npy file into a new row-major tensor. It takes header versions 1 to 3, either byte order
 * and Fortran order. `U` and `S` arrays become string tensors.
 */
export function readNpy(bytes: Bytes, options?: NpyOptions): Tensor {
  const op = 'readNpy';
  const { maxHeaderBytes } = readOptions(op, options, ['maxHeaderBytes']);
  const file = bytesOf(op, 'the file', bytes);
  const [start, end] = locateHeader(op, file, file.length, maxHeaderBytes);
  const { format } = parseHeader(op, file.subarray(start, end), end, file.length);
  return decodeStored(op, file.subarray(end), format);
}

/**
 * Reads the header of a .npy file, and its elements only when asked.
 *
 * @example
 * const file = await openNpy(input.files[0]);
 * if (file.info.dtype === 'float32') show(await file.read());
 */
export async function openNpy(file: FileSource, options?: NpyOptions & ReadOptions): Promise<NpyFile> {
  const op = 'openNpy';
  const defaults = readOptions(op, options, [...readKeys, 'maxHeaderBytes']);
  defaults.signal?.throwIfAborted();
  const source = await openSource(op, file);
  const range = await readNpyHeader(op, source, defaults);
  defaults.signal?.throwIfAborted();
  return Object.freeze({
    info: infoOf(range),
    read: async (given?: ReadOptions) =>
      readStored(op, source, range, { ...defaults, ...readOptions(op, given, readKeys) }),
  });
}

/**
 * The bytes of a .npy file with the values of any view. Strings are saved as `U`, or as `S` if one of them is not
 * UTF-8. A dtype that NumPy lacks, such as bfloat16, is refused.
 */
export function writeNpy(t: Tensor): Uint8Array<ArrayBuffer> {
  return encodeNpy('writeNpy', t);
}
