// Streaming decompression. The platform's DecompressionStream drops output that is still queued when it meets
// damage, and engines disagree on gzip files of several members; fflate steps only when it is asked to.

import { Gunzip, Inflate, Unzlib } from 'fflate';
import { ByteQueue, checksum, dataViewOf, piecesOf, sameBytes } from './bytes.js';

/** How a TFRecord file is compressed: TensorFlow's `'GZIP'` or `'ZLIB'`. */
export type Compression = 'gzip' | 'zlib';

/** Deflate's best ratio. */
export const mostInflation = 1032;

/** Bounds the output of one step, by that ratio. */
const mostStepBytes = 2 ** 13;

/** Sound data is never this long without output, and fflate would hold on to all of it. */
const mostIdleBytes = 2 ** 20;

const longestStoredBlock = 2 ** 16;

const trailingBytes = 'is damaged (other bytes follow its end)';

/** What fflate has left of its input, counting a byte that it has begun. It has no public way to say so. */
const unreadBytes = (inflater: Unzlib): number => (inflater as unknown as { p: Uint8Array }).p.length;

/** Steps an inflater. It does not notice if the data ends early. */
class Stepper {
  /** Set at the first damage, after which nothing more may be fed. */
  fault: string | undefined;

  readonly #inflater: Inflate | Gunzip | Unzlib;
  readonly #outputs: Uint8Array[] = [];
  #idleBytes = 0;

  constructor(inflater: Inflate | Gunzip | Unzlib, onOutput?: (bytes: Uint8Array) => void) {
    this.#inflater = inflater;
    inflater.ondata = (bytes) => {
      if (bytes.length === 0) return;
      this.#idleBytes = 0;
      this.#outputs.push(bytes);
      onOutput?.(bytes);
    };
  }

  /** The step that meets damage loses its output. */
  *feed(chunk: Uint8Array, stepBytes = mostStepBytes): Generator<Uint8Array> {
    for (const step of piecesOf(chunk, stepBytes)) {
      if (this.fault !== undefined) return;
      if ((this.#idleBytes += step.length) > mostIdleBytes) this.fault = trailingBytes;
      try {
        this.#inflater.push(step.slice());
      } catch (error) {
        this.fault = `is damaged (${(error as Error).message})`;
      }
      yield* this.#outputs.splice(0);
    }
  }
}

/** Bare deflate data, whose size and checksum the caller knows and checks. */
export async function* inflateRaw(
  chunks: AsyncIterable<Uint8Array>,
  refuse: (fault: string) => never,
): AsyncGenerator<Uint8Array> {
  const stepper = new Stepper(new Inflate());
  for await (const chunk of chunks) {
    yield* stepper.feed(chunk);
    if (stepper.fault !== undefined) refuse(stepper.fault);
  }
}

/**
 * A gzip or zlib file, for a reader that has checksums of its own. After `onFault`, the little output that may
 * still come is what could be saved, and runs on into noise.
 */
export async function* inflateFile(
  op: string,
  compression: Compression,
  chunks: AsyncIterable<Uint8Array>,
  onFault: (fault: string) => void,
): AsyncGenerator<Uint8Array> {
  const isGzip = compression === 'gzip';
  let [sum, size] = [isGzip ? 0 : 1, 0];
  const inflater = isGzip ? Object.assign(new Gunzip(), { onmember: () => (sum = size = 0) }) : new Unzlib();
  const stepper = new Stepper(inflater, (bytes) => {
    sum = checksum(op, isGzip ? 'crc32' : 'adler32', bytes, sum);
    size += bytes.length;
  });
  const trailer = new Uint8Array(isGzip ? 8 : 4);
  const tail = new ByteQueue();
  let fedBytes = 0;
  for await (const chunk of chunks) {
    tail.push(op, chunk.subarray(-trailer.length));
    tail.drop(Math.max(0, tail.length - trailer.length));
    for (const piece of piecesOf(chunk, mostStepBytes)) {
      // Steps grow with the file, so that damage never costs more than a small share of what preceded it.
      yield* stepper.feed(piece, 16 + Math.floor(fedBytes / 64));
      if (stepper.fault !== undefined) return onFault(stepper.fault);
      fedBytes += piece.length;
    }
  }

  // The file is whole if it ends with the trailer that its last member's output calls for, and has no more to give.
  dataViewOf(trailer).setUint32(0, sum, isGzip);
  if (isGzip) dataViewOf(trailer).setUint32(4, size, true);
  const cut = 'is cut short or damaged: it does not end with its checksum';
  if (!sameBytes(tail.bytes, trailer)) onFault(cut);
  // Unlike gzip, zlib has one member. Another may follow it and end in the same checksum.
  else if (inflater instanceof Unzlib && unreadBytes(inflater) > trailer.length + 1) onFault(trailingBytes);
  // fflate holds back a stored block until it is complete.
  for (const saved of stepper.feed(new Uint8Array(longestStoredBlock))) {
    onFault(cut);
    yield saved;
  }
}
