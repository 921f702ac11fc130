// The one route between text and UTF-8, which is always over the heap. An AudioWorklet has no TextDecoder, and
// elsewhere that refuses shared memory. C++ checks the bytes that come from users.

import * as utf8 from '@protobufjs/utf8';
import { TensorError } from './errors.js';
import { bytes, cover } from './heap.js';

export const utf8Length = (text: string): number => utf8.length(text);

/** The heap must be covered up to the end of the text. */
export const writeUtf8 = (text: string, address: number): number => utf8.write(text, bytes, address);

export function readUtf8(address: number, length: number): string {
  cover((address + length) / 8);
  try {
    return utf8.read(bytes, address, address + length);
  } catch (cause) {
    throw new TensorError('limit', `a text of ${length} bytes is longer than this engine's strings`, {
      cause,
    });
  }
}
