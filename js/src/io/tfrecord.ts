// TFRecord files as streams. C++ frames and checks the records, many in one call.

import { callAs } from './call.js';
import { ByteQueue, type Bytes, bytesOf, isBytes, pieceBytes, piecesOf } from '../files/bytes.js';
import { readOptions } from './options.js';
import { can } from '../files/options.js';
import { checkLimit, refuseArgument, refuseFormat } from '../files/refusals.js';
import { type Compression, inflate } from './inflate.js';
import { deflating } from './libraries/deflate.js';
import { lookalike } from './lookalike.js';
import { headBytes } from '../files/signatures.js';
import {
  abandon,
  type ByteStream,
  chunksOf,
  type FileSource,
  isFile,
  isIterable,
  isNodeStream,
  iteratorOf,
  openSource,
} from '../files/source.js';
import { readKeys, type ReadOptions, Watcher } from '../files/watcher.js';

/** Options of `writeTFRecords`. */
export interface WriteTFRecordsOptions {
  /** How the whole file is compressed: `'gzip'` or `'zlib'`. By default it is not compressed. */
  compression?: Compression;
}

/**
 * Options of `readTFRecords`. `onProgress` counts the file's bytes as they are stored, before any
 * decompression.
 */
export interface ReadTFRecordsOptions extends WriteTFRecordsOptions, ReadOptions {
  /** The longest record to accept, in bytes. By default 1 GiB. */
  maxRecordBytes?: number;
  /**
   * The most bytes that a compressed file may decompress to. By default there is no limit, since memory use
   * does not grow with the file.
   */
  maxInflatedBytes?: number;
}

const defaultMaxRecordBytes = 2 ** 30;

/** A C++ RecordScan. */
interface Scan {
  payloads: Uint32Array;
  consumed: number;
  needed: number;
  fault?: string;
  nextLength?: number;
}

/** What a file whose first record is unreadable may be instead, as the end of a message. */
function hintFor(op: string, head: Uint8Array, compression: Compression | undefined): string {
  const seen = lookalike(op, head);
  if (!seen) return '';
  if (seen.includes('TFRecord'))
    return compression ? '; the file is not compressed, so leave out compression' : '';
  const actual = /^(gzip|zlib)/.exec(seen)?.[0];
  if (!actual) return `; it looks like ${seen}`;
  return actual === compression ? '' : `; it looks like ${seen}, so pass { compression: '${actual}' }`;
}

async function* read(
  op: string,
  file: FileSource | ByteStream,
  options: ReadTFRecordsOptions,
): AsyncGenerator<Uint8Array<ArrayBuffer>, void, undefined> {
  const { compression, maxInflatedBytes = Infinity, maxRecordBytes = defaultMaxRecordBytes } = options;
  const source = isFile(file) ? await openSource(op, file) : undefined;
  const watcher = new Watcher(options, source?.size);
  // A stream is checked while it is waited for, so that it gets cancelled.
  if (source) watcher.check();
  const head = new ByteQueue();
  let [number, offset] = [0, 0];

  const where = (): string =>
    `${op}: record ${number} at offset ${offset}${compression ? ' of the inflated data' : ''}`;
  const refuse = (cause: string): never =>
    refuseFormat(where(), cause + (number === 0 ? hintFor(op, head.bytes, compression) : ''));

  async function* fileChunks(): AsyncGenerator<Uint8Array> {
    const chunks = source?.chunks(0, source.size) ?? chunksOf(op, file as ByteStream, watcher);
    for await (const chunk of chunks) {
      if (head.length < headBytes) head.push(op, chunk.subarray(0, headBytes));
      for (const piece of piecesOf(chunk)) {
        await watcher.advance(piece.length);
        yield piece;
      }
    }
  }

  const plain = compression
    ? inflate(compression, fileChunks(), (fault) => refuse(`the ${compression} data ${fault}`))
    : fileChunks();
  const longest = Math.floor(Math.min(maxRecordBytes, Number.MAX_SAFE_INTEGER));
  const waiting = new ByteQueue();
  let needed = 0;
  for await (const chunk of plain) {
    waiting.push(op, chunk);
    if (compression)
      checkLimit(
        op,
        'the file inflates to at least',
        offset + waiting.length,
        'maxInflatedBytes',
        maxInflatedBytes,
      );
    if (waiting.length < needed) continue;
    const { bytes } = waiting;
    const scan = callAs<Scan>(where(), 'scanRecords', bytes, longest);
    for (let i = 0; i < scan.payloads.length; i += 2, number++) {
      yield bytes.slice(scan.payloads[i], scan.payloads[i + 1]);
      watcher.check();
    }
    offset += scan.consumed;
    waiting.drop(scan.consumed);
    if (scan.fault) refuse(scan.fault);
    checkLimit(where(), 'it has', scan.nextLength ?? 0, 'maxRecordBytes', maxRecordBytes);
    needed = scan.needed;
  }
  if (waiting.length > 0)
    refuse(`the file is cut short: it ends after ${waiting.length} of the ${needed} bytes needed`);
}

/**
 * Reads a TFRecord file, TensorFlow's format for a list of records, and yields the bytes of each record.
 * Memory use does not grow with the file, and leaving the loop early cancels a source that is a stream.
 *
 * Both checksums of each record are verified. A truncated or damaged file yields its good records, then
 * throws a `'format'` error with the number (from 0) and the byte offset of the bad one.
 *
 * @example
 * for await (const record of readTFRecords(response.body, { compression: 'gzip' })) use(decodeExample(record));
 */
export function readTFRecords(
  file: FileSource | ByteStream,
  options?: ReadTFRecordsOptions,
): AsyncGenerator<Uint8Array<ArrayBuffer>, void, undefined> {
  const op = 'readTFRecords';
  if (!isFile(file) && !isIterable(file))
    refuseArgument(op, 'the source', 'bytes, a Blob, a FileHandle or a stream', file);
  return read(
    op,
    file,
    readOptions(op, options, [...readKeys, 'compression', 'maxRecordBytes', 'maxInflatedBytes']),
  );
}

/**
 * Encodes records, each given as bytes, as a TFRecord file, TensorFlow's format for a list of records. It
 * returns a stream, which takes records only as fast as you read it.
 *
 * @example
 * await stream.promises.pipeline(writeTFRecords(rows.map((row) => encodeExample(row))), fs.createWriteStream(path));
 */
export function writeTFRecords(
  records: Iterable<Bytes> | AsyncIterable<Bytes> | ReadableStream<Bytes>,
  options?: WriteTFRecordsOptions,
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const op = 'writeTFRecords';
  const { compression } = readOptions(op, options, ['compression']);
  if (isBytes(records) || !isIterable(records))
    refuseArgument(op, 'records', 'an array, iterable or stream of records', records);
  if (isNodeStream(records) && !records.readableObjectMode)
    refuseArgument(op, 'records', 'in object mode, as a Node stream of bytes joins its chunks', records);
  const iterator = iteratorOf(records);
  // Records that are at hand go in batches. One that was waited for goes on at once, as the next may be long in coming.
  const batchBytes = can(records, Symbol.iterator) ? pieceBytes : 1;
  const payloads = new ByteQueue();

  async function nextBatch(): Promise<[framed: Uint8Array<ArrayBuffer>, isLast: boolean]> {
    const lengths: number[] = [];
    let isLast = false;
    payloads.drop(payloads.length);
    while (!isLast && payloads.length + lengths.length < batchBytes) {
      const pending = iterator.next();
      const step = 'then' in pending ? await pending : pending;
      if (step.done) {
        isLast = true;
      } else {
        const payload = bytesOf(op, 'each record', step.value);
        payloads.push(op, payload);
        lengths.push(payload.length);
      }
    }
    return [callAs(op, 'frameRecords', payloads.bytes, Uint32Array.from(lengths)), isLast];
  }

  const deflater =
    compression && (compression === 'gzip' ? new (deflating().Gzip)({ mtime: 0 }) : new (deflating().Zlib)());
  return new ReadableStream<Uint8Array<ArrayBuffer>>(
    {
      async pull(controller) {
        let hasOutput = false;
        const give = (bytes: Uint8Array): void => {
          if (bytes.length === 0) return;
          controller.enqueue(bytes as Uint8Array<ArrayBuffer>);
          hasOutput = true;
        };
        if (deflater) deflater.ondata = give;
        try {
          while (!hasOutput) {
            const [framed, isLast] = await nextBatch();
            if (deflater) deflater.push(framed, isLast);
            else give(framed);
            if (isLast) return controller.close();
          }
        } catch (error) {
          abandon(iterator);
          throw error;
        }
      },
      cancel: () => abandon(iterator),
    },
    { highWaterMark: 0 },
  );
}
