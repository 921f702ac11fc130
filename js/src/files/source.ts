// One way to read a range of bytes, a Blob or a FileHandle, and one to read any kind of stream.

import { TensorError } from '../runtime/errors.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { ByteQueue, type Bytes, bytesOf, isBytes } from './bytes.js';
import { can } from './options.js';
import { refuseArgument, refuseFormat } from './refusals.js';
import type { Watcher } from './watcher.js';

/* eslint-disable @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unused-vars -- They only merge. */
declare global {
  // Lets the declarations compile in a project that has neither the DOM's types nor Node's.
  interface AbortSignal {}
  interface Blob {}
  interface ReadableStream<R> {}
}
/* eslint-enable @typescript-eslint/no-empty-object-type, @typescript-eslint/no-unused-vars */

/** An open file from Node's `fs.promises.open`, as far as tensorlane uses it. */
export interface FileHandleLike {
  /** Reads up to `length` bytes, from `position` in the file, into `buffer` at `offset`. */
  read(buffer: Uint8Array, offset: number, length: number, position: number): Promise<{ bytesRead: number }>;
  /** Resolves to the file's size, in bytes. */
  stat(): Promise<{ size: number; isFile?(): boolean }>;
}

/** An open file from `Deno.open`, as far as tensorlane uses it. */
export interface FsFileLike {
  /** Moves the read position to `offset` bytes from the start of the file. */
  seekSync(offset: number, whence: 0): unknown;
  /** Reads bytes from the current position into `buffer`, and returns how many. */
  readSync(buffer: Uint8Array): number | null;
  /** Resolves to the file's size, in bytes. */
  stat(): Promise<{ size: number; isFile: boolean }>;
}

/**
 * A file to read: its bytes, a `Blob` or `File`, or a file opened in Node or Deno. tensorlane never closes an
 * open file; you do.
 */
export type FileSource = Bytes | Blob | FileHandleLike | FsFileLike;

/** A file that arrives in chunks of any size: a `ReadableStream`, a Node stream, or any iterable of bytes. */
export type ByteStream = ReadableStream<Bytes> | AsyncIterable<Bytes> | Iterable<Bytes>;

export interface Source {
  readonly size: number;
  /** A range that lies inside the size. Each chunk is valid until the next is asked for. */
  chunks(start: number, end: number, chunkBytes?: number): AsyncIterable<Uint8Array>;
  /** Whether skipping bytes costs as much as reading them. */
  readonly isSequential?: boolean;
  /** Of a file in memory: a view of the range, if that would be just one chunk. Iterating costs more than such a read. */
  soleChunk?(start: number, end: number): Uint8Array | undefined;
}

const usualChunkBytes = 2 ** 22;

/** Reads at least one of the bytes asked for, unless the file has ended. */
type RangeReader = (at: number, length: number) => Uint8Array | Promise<Uint8Array>;

function sourceOver(op: string, size: number, newReader: () => RangeReader): Source {
  async function* chunks(
    start: number,
    end: number,
    chunkBytes = usualChunkBytes,
  ): AsyncGenerator<Uint8Array> {
    const read = newReader();
    for (let at = start; at < end;) {
      const chunk = await read(at, Math.min(chunkBytes, end - at));
      if (chunk.length === 0)
        refuseFormat(op, `the file was cut short since it was opened: byte ${at} is gone`);
      at += chunk.length;
      yield chunk;
    }
  }
  return { size, chunks };
}

const isBlob = (value: unknown): value is Blob => can(value, 'arrayBuffer') && can(value, 'slice');
const isFileHandle = (value: unknown): value is FileHandleLike | FsFileLike =>
  can(value, 'read') && can(value, 'stat');

export const isFile = (value: unknown): value is FileSource =>
  isBytes(value) || isBlob(value) || isFileHandle(value);

export const isIterable = (value: unknown): boolean =>
  typeof value === 'object' &&
  tagOf(value) !== 'Tensor' &&
  (can(value, 'getReader') || can(value, Symbol.asyncIterator) || can(value, Symbol.iterator));

async function readInto(buffer: Uint8Array, file: FileHandleLike | FsFileLike, at: number): Promise<number> {
  if (!('seekSync' in file)) return (await file.read(buffer, 0, buffer.length, at)).bytesRead;
  // Deno's file has one position, which another read would move between two awaited calls.
  file.seekSync(at, 0);
  return file.readSync(buffer) ?? 0;
}

export async function openSource(op: string, file: FileSource): Promise<Source> {
  if (isBytes(file)) {
    // The caller's own object is held, since a view of it would not keep a heap array's memory alive.
    const read = (at: number, length: number): Uint8Array =>
      bytesOf(op, 'the source', file).subarray(at, at + length);
    const soleChunk = (start: number, end: number): Uint8Array | undefined => {
      const chunk = read(start, Math.min(usualChunkBytes, end - start));
      return chunk.length === end - start ? chunk : undefined;
    };
    return { ...sourceOver(op, bytesOf(op, 'the source', file).length, () => read), soleChunk };
  }
  if (isBlob(file)) {
    const read: RangeReader = async (at, length) =>
      new Uint8Array(await file.slice(at, at + length).arrayBuffer());
    return sourceOver(op, file.size, () => read);
  }
  if (!isFileHandle(file)) refuseArgument(op, 'the source', 'bytes, a Blob or a FileHandle', file);
  const stats = await file.stat();
  // A pipe has no size, and would pass for an empty file.
  if (stats.isFile === false || (stats.isFile !== true && stats.isFile?.() === false))
    throw new TensorError('invalid-argument', `${op}: the FileHandle is not that of a regular file`);
  return sourceOver(op, stats.size, () => {
    let buffer: Uint8Array | undefined;
    return async (at, length) => {
      buffer ??= new Uint8Array(length);
      return buffer.subarray(0, await readInto(buffer.subarray(0, length), file, at));
    };
  });
}

/** A copy of a range, or of as much of it as the source has. */
export async function readRange(op: string, source: Source, start: number, end: number): Promise<Uint8Array> {
  const sole = source.soleChunk?.(start, Math.min(end, source.size));
  if (sole) return sole.slice();
  const range = new ByteQueue();
  for await (const chunk of source.chunks(start, Math.min(end, source.size))) range.push(op, chunk);
  return range.bytes;
}

/** The parts of a Node stream that its iterator does not stand in for. */
interface NodeStream {
  destroy(): void;
  readonly readableObjectMode: boolean;
}

export const isNodeStream = (value: unknown): value is NodeStream =>
  can(value, 'destroy') && can(value, 'pipe');

/** One way to step through any iterable or `ReadableStream`; Safari's streams are not iterable. */
export function iteratorOf<T>(
  values: ReadableStream<T> | AsyncIterable<T> | Iterable<T>,
): AsyncIterator<T, unknown> | Iterator<T, unknown> {
  if ('getReader' in values) {
    const reader = values.getReader();
    return {
      next: () => reader.read(),
      return: () => reader.cancel().then(() => ({ done: true, value: undefined })),
    };
  }
  const iterator =
    Symbol.asyncIterator in values ? values[Symbol.asyncIterator]() : values[Symbol.iterator]();
  if (!isNodeStream(values)) return iterator;
  let isBetweenChunks = false;
  return {
    async next() {
      isBetweenChunks = false;
      const step = await iterator.next();
      isBetweenChunks = true;
      return step;
    },
    // The iterator closes a stream more gently, so that a server can still answer a request. But at any other time
    // it would wait for a chunk first, and a stalled socket would keep the process alive.
    async return() {
      if (isBetweenChunks) await iterator.return?.();
      else values.destroy();
      return { done: true, value: undefined };
    },
  };
}

/**
 * Closes an iterator without waiting, as a stalled one would answer only after its next value. A failure to close
 * adds nothing to the error or the result that is already on its way.
 */
export function abandon(iterator: AsyncIterator<unknown> | Iterator<unknown>): void {
  Promise.resolve(iterator.return?.()).catch(() => undefined);
}

/** The chunks of a stream, which is cancelled if they are not all read. */
export async function* chunksOf(
  op: string,
  stream: ByteStream,
  watcher: Watcher,
): AsyncGenerator<Uint8Array> {
  const iterator = iteratorOf(stream);
  try {
    for (;;) {
      const step = await watcher.until(iterator.next());
      if (step.done) return;
      yield bytesOf(op, 'each chunk', step.value);
    }
  } finally {
    abandon(iterator);
  }
}
