// NumPy's .npy. The format's rules are in cpp/io/npy.h.

import { callAs } from './call.js';
import type { TensorInfo } from '../tensor/info.js';
import type { Tensor } from '../runtime/handle.js';
import { type ArraySelection, infoOf, planRead, selectionKeys, type StoredArray } from './arrays.js';
import { type Bytes, bytesOf, newBytes } from '../files/bytes.js';
import { readOptions } from './options.js';
import { locateHeader } from './header.js';
import { type FileSource, openSource, readRange, type Source } from '../files/source.js';
import {
  decodeFileElements,
  readFileElements,
  type ArrayInFile,
  writeFileElements,
} from './file-elements.js';
import { readKeys, type ReadOptions } from '../files/watcher.js';
import { type FileSteps, stepsOfElements, streamFile, type WriteStreamOptions } from './write-stream.js';

/** Options of `readNpy` and `openNpy`. */
export interface NpyOptions extends ArraySelection {
  /** The longest file header to accept, in bytes. By default 1 MiB. */
  maxHeaderBytes?: number;
}

/** A .npy file that `openNpy` has opened. Its header has been read, and `read` gets the elements. */
export interface NpyFile {
  /**
   * The dtype and shape that `read` returns by default. For a structured array (a table with named columns),
   * `info.fields` lists the columns.
   */
  readonly info: TensorInfo;
  /**
   * Reads the array, or part of it, into a new tensor that is stored row by row. The options default to those
   * given to `openNpy`.
   */
  read(options?: ArraySelection & ReadOptions): Promise<Tensor>;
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
): Promise<{ start: number; stored: StoredArray }> {
  let head = await readRange(op, source, 0, usualHeaderEnd);
  const { end } = locate(op, head, source.size, options);
  if (end > head.length) head = await readRange(op, source, 0, end);
  return { start: end, stored: callAs(op, 'parseNpyHeader', head.subarray(0, end), source.size - end) };
}

interface EncodedNpy {
  header: Uint8Array;
  elements: Tensor;
}

/** @internal */
export function prepareNpy(
  op: string,
  t: Tensor,
): { elements: Tensor; size: number; steps: () => FileSteps } {
  const { header, elements } = callAs<EncodedNpy>(op, 'encodeNpy', t, true);
  function* steps(): FileSteps {
    yield header;
    yield* stepsOfElements(op, elements);
  }
  return { elements, size: header.length + elements.byteSize, steps };
}

/** @internal */
export function encodeNpy(op: string, t: Tensor): Uint8Array<ArrayBuffer> {
  const { header, elements } = callAs<EncodedNpy>(op, 'encodeNpy', t);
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
 * Decodes the bytes of a .npy file, NumPy's format for one array, into a new tensor that is stored row by
 * row. It reads versions 1 to 3 of the format, both byte orders, and column-by-column (Fortran) order.
 * NumPy's text (`U`) and bytes (`S`) arrays become string tensors.
 *
 * @example
 * const points = readNpy(bytes, { field: 'xyz', stop: 1000 });
 */
export function readNpy(bytes: Bytes, options?: NpyOptions): Tensor {
  const op = 'readNpy';
  const given = readOptions(op, options, [...selectionKeys, 'maxHeaderBytes']);
  const file = bytesOf(op, 'the file', bytes);
  const { end } = locate(op, file, file.length, given);
  const stored = callAs<StoredArray>(op, 'parseNpyHeader', file.subarray(0, end), file.length - end);
  return decodeFileElements(op, planRead(op, stored, file.length - end, given), file.subarray(end));
}

/**
 * Opens a .npy file, NumPy's format for one array, and reads only its header. Call `read` on the result to
 * get all or some of the elements.
 *
 * @example
 * const file = await openNpy(input.files[0]);
 * if (file.info.dtype === 'float32') show(await file.read());
 */
export async function openNpy(file: FileSource, options?: NpyOptions & ReadOptions): Promise<NpyFile> {
  const op = 'openNpy';
  const defaults = readOptions(op, options, [...readKeys, ...selectionKeys, 'maxHeaderBytes']);
  defaults.signal?.throwIfAborted();
  const source = await openSource(op, file);
  const array: ArrayInFile = { op, source, end: source.size, ...(await readNpyHeader(op, source, defaults)) };
  defaults.signal?.throwIfAborted();
  const planFor = (selection: ArraySelection, isForInfo?: boolean) =>
    planRead(op, array.stored, array.end - array.start, selection, {}, isForInfo);
  return Object.freeze({
    info: infoOf(planFor(defaults, true)),
    async read(more?: ArraySelection & ReadOptions) {
      const given = { ...defaults, ...readOptions(op, more, [...readKeys, ...selectionKeys]) };
      return await readFileElements(array, planFor(given), given);
    },
  });
}

/**
 * Encodes a tensor, which may be any view, as a NumPy .npy file, and returns its bytes. Strings are saved as
 * NumPy's text type (`U`), or as bytes (`S`) if one of them is not valid UTF-8. It throws on a dtype that
 * NumPy lacks, such as bfloat16.
 */
export function writeNpy(t: Tensor): Uint8Array<ArrayBuffer> {
  return encodeNpy('writeNpy', t);
}

/**
 * Encodes a tensor as a NumPy .npy file, like {@link writeNpy}, but returns a stream that makes the bytes as
 * you read them. Do not change the tensor's values until it ends.
 */
export function streamNpy(t: Tensor, options?: WriteStreamOptions): ReadableStream<Uint8Array<ArrayBuffer>> {
  const op = 'streamNpy';
  return streamFile(op, readOptions(op, options, readKeys), () => {
    const { elements, steps } = prepareNpy(op, t);
    return { held: [elements], steps: steps() };
  });
}
