// NumPy's .npy. The format's rules are in cpp/io/npy.h.

import type { TensorInfo } from '../tensor/info.js';
import { callAs } from './call.js';
import type { Tensor } from '../runtime/handle.js';
import { infoOf } from './archive.js';
import { type Bytes, bytesOf, newBytes } from '../files/bytes.js';
import { readOptions } from './options.js';
import { locateHeader } from './header.js';
import { type FileSource, openSource, readRange, type Source } from '../files/source.js';
import {
  decodeFileElements,
  readFileElements,
  type ElementFormat,
  type ElementsInFile,
  writeFileElements,
} from './file-elements.js';
import { readKeys, type ReadOptions } from '../files/watcher.js';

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

const defaultMaxHeaderBytes = 2 ** 20;

/** Where the elements start in nearly every file that NumPy writes. */
const usualHeaderEnd = 128;

const locate = (op: string, file: Uint8Array, size: number, { maxHeaderBytes }: NpyOptions) =>
  locateHeader(
    op,
    'locateNpyHeader',
    file.subarray(0, usualHeaderEnd),
    size,
    maxHeaderBytes ?? defaultMaxHeaderBytes,
  );

/** @internal */
export async function readNpyHeader(
  op: string,
  source: Source,
  options: NpyOptions,
): Promise<ElementsInFile> {
  let head = await readRange(op, source, 0, usualHeaderEnd);
  const { start, end } = locate(op, head, source.size, options);
  if (end > head.length) head = await readRange(op, source, 0, end);
  const format = callAs<ElementFormat>(op, 'parseNpyHeader', head.subarray(start, end), source.size - end);
  return { start: end, end: source.size, format };
}

/** @internal */
export function encodeNpy(op: string, t: Tensor): Uint8Array<ArrayBuffer> {
  const { header, elements } = callAs<{ header: Uint8Array; elements: Tensor }>(op, 'encodeNpy', t);
  try {
    const file = newBytes(op, header.length + elements.size);
    file.set(header);
    writeFileElements(op, elements, file, header.length);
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
  const given = readOptions(op, options, ['maxHeaderBytes']);
  const file = bytesOf(op, 'the file', bytes);
  const { start, end } = locate(op, file, file.length, given);
  const format = callAs<ElementFormat>(op, 'parseNpyHeader', file.subarray(start, end), file.length - end);
  return decodeFileElements(op, file.subarray(end), format);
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
      readFileElements(op, source, range, { ...defaults, ...readOptions(op, given, readKeys) }),
  });
}

/**
 * The bytes of a .npy file with the values of any view. Strings are saved as `U`, or as `S` if one of them is not
 * UTF-8. A dtype that NumPy lacks, such as bfloat16, is refused.
 */
export function writeNpy(t: Tensor): Uint8Array<ArrayBuffer> {
  return encodeNpy('writeNpy', t);
}
