// Moves elements between files and tensors, with one copy and without pinning anything.

import type { ReadPlan, StoredArray } from './arrays.js';
import { callAs } from './call.js';
import { bytesOfWords, wordsOfBytes } from '../runtime/cell.js';
import { copyIn, heapBytesAt } from '../runtime/heap.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { piecesOf } from '../files/bytes.js';
import type { Source } from '../files/source.js';
import { type ReadOptions, Watcher } from '../files/watcher.js';

/** An array, and where its bytes lie. `op` starts the messages about it. */
export interface ArrayInFile {
  op: string;
  source: Source;
  start: number;
  end: number;
  stored: StoredArray;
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

/** Takes what the plan wants of a chunk that lies at `at` in the array. */
function take(op: string, plan: ReadPlan, bytes: Tensor, at: number, chunk: Uint8Array): void {
  if (!plan.pattern) return put(op, bytes, at - plan.start, chunk);
  for (const piece of piecesOf(chunk)) {
    callAs(op, 'gatherBytes', piece, at, plan.pattern, bytes);
    at += piece.length;
  }
}

/** `elements` starts at `first` in the array. */
export function decodeFileElements(op: string, plan: ReadPlan, elements: Uint8Array, first = 0): Tensor {
  const bytes = callAs<Tensor>(op, 'emptyBytes', plan.byteLength);
  try {
    for (let i = 0, at = plan.start; i < plan.count; i++, at += plan.step)
      take(op, plan, bytes, at, elements.subarray(at - first, at - first + plan.length));
    return callAs(op, 'decodeFileElements', bytes, plan.format);
  } finally {
    bytes.dispose();
  }
}

export async function readFileElements(
  { op, source, start }: ArrayInFile,
  plan: ReadPlan,
  options: ReadOptions,
): Promise<Tensor> {
  const reach = (plan.count - 1) * plan.step + plan.length;
  const first = start + plan.start;
  const sole = (options.signal ?? options.onProgress) ? undefined : source.soleChunk?.(first, first + reach);
  // A scope that started the read must not end its tensor.
  if (sole) return decodeFileElements(op, plan, sole, plan.start).keep();
  const [count, length] = source.isSequential ? [1, reach] : [plan.count, plan.length];
  const watcher = new Watcher(options, count * length);
  watcher.check();
  const chunksAt = (at: number): AsyncIterable<Uint8Array> => source.chunks(start + at, start + at + length);
  // The source may refuse, and does so before the room is taken.
  const firstChunks = chunksAt(plan.start);
  const bytes = callAs<Tensor>(op, 'emptyBytes', plan.byteLength).keep();
  try {
    for (let i = 0; i < count; i++) {
      let at = plan.start + i * plan.step;
      for await (const chunk of i === 0 ? firstChunks : chunksAt(at)) {
        take(op, plan, bytes, at, chunk);
        at += chunk.length;
        await watcher.advance(chunk.length);
      }
    }
    return callAs(op, 'decodeFileElements', bytes, plan.format);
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
