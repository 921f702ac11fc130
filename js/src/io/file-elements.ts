// Moves elements between files and tensors, with one copy and without pinning anything.

import type { DType } from '../runtime/dtypes.js';
import { callAs } from './call.js';
import { bytesOfWords, wordsOfBytes } from '../runtime/cell.js';
import { copyIn, heapBytesAt } from '../runtime/heap.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { piecesOf } from '../files/bytes.js';
import type { Source } from '../files/source.js';
import { type ReadOptions, Watcher } from '../files/watcher.js';

/** A C++ ElementFormat. It has more fields, which only C++ reads. */
export interface ElementFormat {
  dtype: DType;
  shape: number[];
}

export interface ElementsInFile {
  start: number;
  end: number;
  format: ElementFormat;
}

/** The bytes of a tensor's storage, wherever they are now. Valid until the next call into C++, and a copy if it is tiny. */
function storageOf(op: string, t: Tensor): Uint8Array {
  const { address, byteLength, words, spilled } = internals.cell(t, op);
  return spilled ?? (words ? bytesOfWords(words, byteLength) : heapBytesAt(address, byteLength));
}

function put(op: string, bytes: Tensor, at: number, chunk: Uint8Array): void {
  const cell = internals.cell(bytes, op);
  if (cell.address !== 0) return copyIn(cell.address + at, chunk);
  const storage = storageOf(op, bytes);
  storage.set(chunk, at);
  cell.words &&= wordsOfBytes(storage);
}

export function decodeFileElements(op: string, elements: Uint8Array, format: ElementFormat): Tensor {
  const bytes = callAs<Tensor>(op, 'emptyBytes', elements.length);
  try {
    put(op, bytes, 0, elements);
    return callAs(op, 'decodeFileElements', bytes, format);
  } finally {
    bytes.dispose();
  }
}

export async function readFileElements(
  op: string,
  source: Source,
  { start, end, format }: ElementsInFile,
  options: ReadOptions,
): Promise<Tensor> {
  const sole = (options.signal ?? options.onProgress) ? undefined : source.soleChunk?.(start, end);
  // A scope that started the read must not end its tensor.
  if (sole) return decodeFileElements(op, sole, format).keep();
  const watcher = new Watcher(options, end - start);
  watcher.check();
  const chunks = source.chunks(start, end);
  const bytes = callAs<Tensor>(op, 'emptyBytes', end - start).keep();
  try {
    let at = 0;
    for await (const chunk of chunks) {
      put(op, bytes, at, chunk);
      at += chunk.length;
      await watcher.advance(chunk.length);
    }
    return callAs(op, 'decodeFileElements', bytes, format);
  } finally {
    bytes.dispose();
  }
}

const stageBytes = 2 ** 15;
let stage: Uint8Array | undefined;

/** Copies the uint8 tensor that C++ encoded into a file. */
export function writeFileElements(op: string, bytes: Tensor, file: Uint8Array, at: number): void {
  const [, , offset] = internals.layout(bytes, op);
  const elements = storageOf(op, bytes).subarray(offset, offset + bytes.size);
  const skew = elements.byteOffset % 8;
  if (skew === at % 8) return file.set(elements, at);
  // V8 copies out of shared memory byte by byte unless both sides are aligned alike.
  stage ??= new Uint8Array(stageBytes + 8);
  for (const piece of piecesOf(elements, stageBytes)) {
    stage.set(piece, skew);
    file.set(stage.subarray(skew, skew + piece.length), at);
    at += piece.length;
  }
}
