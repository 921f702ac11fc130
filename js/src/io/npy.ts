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

/** Options of `readNpy`. */
export interface NpyOptions extends ArraySelection {
  /** The longest header to accept: 1 MiB by default. */
  maxHeaderBytes?: number;
}

/** An open .npy file. */
export interface NpyFile {
  /** The dtype and shape that `read` gives by default. Of a structured array it has the `fields`. */
  readonly info: TensorInfo;
  /** Reads the elements, or part of them, into a new row-major tensor. The options default to those of `openNpy`. */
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
 * Reads the bytes of a .npy file into a new row-major tensor. It takes header versions 1 to 3, either byte order
 * and Fortran order. `U` and `S` arrays become string tensors.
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
 * Reads the header of a .npy file, and its elements only when asked.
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
 * The bytes of a .npy file with the values of any view. Strings are saved as `U`, or as `S` if one of them is not
 * UTF-8. A dtype that NumPy lacks, such as bfloat16, is refused.
 */
export function writeNpy(t: Tensor): Uint8Array<ArrayBuffer> {
  return encodeNpy('writeNpy', t);
}

/**
 * The file that {@link writeNpy} gives, as a stream that is made as it is read. Leave the tensor's values unchanged
 * until it ends.
 */
export function streamNpy(t: Tensor, options?: WriteStreamOptions): ReadableStream<Uint8Array<ArrayBuffer>> {
  const op = 'streamNpy';
  return streamFile(op, readOptions(op, options, readKeys), () => {
    const { elements, steps } = prepareNpy(op, t);
    return { held: [elements], steps: steps() };
  });
}
