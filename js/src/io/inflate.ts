// Streaming decompression, by zlib's own interface. The platform's DecompressionStream drops output that is still
// queued when it meets damage, and engines disagree on gzip files of several members.

import { inflating } from './libraries/inflate.js';
import { pieceBytes } from '../files/bytes.js';

/** How a TFRecord file is compressed: TensorFlow's `'GZIP'` or `'ZLIB'`. */
export type Compression = 'gzip' | 'zlib';

/** Deflate's best ratio. */
export const mostInflation = 1032;

/** How zlib is told the framing. */
const windowBits = { bare: -15, zlib: 15, gzip: 31 };

/** The first piece of output. Each is twice the last, so a reader that wants only a header pays only for that. */
const firstPieceBytes = 512;

/**
 * Gives all that can be inflated, in pieces of a bounded size, and only then calls `refuse` if the data is damaged.
 * Bare data may stop short or be followed by anything, since the caller knows its size and checksum.
 */
export async function* inflate(
  framing: Compression | 'bare',
  chunks: AsyncIterable<Uint8Array>,
  refuse: (fault: string) => never,
): AsyncGenerator<Uint8Array> {
  const zlib = inflating();
  const stream = new zlib.ZStream();
  zlib.zlibInflateInit2(stream, windowBits[framing]);
  let output = new Uint8Array(firstPieceBytes);
  let hasEnded = false;
  for await (const input of chunks) {
    Object.assign(stream, { input, next_in: 0, avail_in: input.length });
    for (let isFull = false; stream.avail_in > 0 || (isFull && !hasEnded);) {
      if (hasEnded && framing === 'bare') return;
      if (hasEnded && input[stream.next_in] === 0) {
        // Tapes and block devices pad a file with zeros.
        stream.next_in++;
        stream.avail_in--;
        continue;
      }
      // Unlike gzip, zlib has one member.
      if (hasEnded && framing === 'zlib') refuse('is damaged (other bytes follow its end)');
      if (hasEnded) zlib.zlibInflateReset(stream);
      Object.assign(stream, { output, next_out: 0, avail_out: output.length });
      const status = zlib.zlibInflate(stream, zlib.Z_NO_FLUSH);
      if (stream.next_out > 0) yield output.subarray(0, stream.next_out);
      hasEnded = status === zlib.Z_STREAM_END;
      if (!hasEnded && status !== zlib.Z_OK && status !== zlib.Z_BUF_ERROR)
        refuse(`is damaged (${stream.msg || 'it needs a dictionary'})`);
      isFull = stream.avail_out === 0;
      if (isFull && output.length < pieceBytes) output = new Uint8Array(2 * output.length);
    }
  }
  if (!hasEnded && framing !== 'bare') refuse('is cut short or damaged: it does not end with its checksum');
}
