// Checksums and text, which C++ works out.

import { piecesOf } from '../files/bytes.js';
import { callAs } from './call.js';

/** Continues the CRC-32 `sum` over more bytes. */
export function crc32(op: string, bytes: Uint8Array, sum: number): number {
  for (const piece of piecesOf(bytes)) sum = callAs(op, 'crc32', piece, sum);
  return sum;
}

/** The text of UTF-8 bytes, or nothing if they are not that. */
export const decodeText = (op: string, bytes: Uint8Array): string | undefined =>
  callAs(op, 'decodeText', bytes);

export const encodeText = (op: string, text: string): Uint8Array => callAs(op, 'encodeText', text);
