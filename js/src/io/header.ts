import { callAs } from './call.js';
import { refuseOther } from './lookalike.js';
import { checkLimit } from '../files/refusals.js';

const formats = { locateNpyHeader: 'a .npy file', locateSafetensorsHeader: 'a safetensors file' };

/** Where a header's text starts and ends, from the first bytes of a file of `size`. */
export function locateHeader(
  op: string,
  binding: keyof typeof formats,
  head: Uint8Array,
  size: number,
  maxHeaderBytes: number,
): { start: number; end: number } {
  const place = callAs<{ start: number; end: number } | { foreignCause: string }>(op, binding, head, size);
  if ('foreignCause' in place) refuseOther(op, formats[binding], head, place.foreignCause);
  checkLimit(op, 'the header has', place.end - place.start, 'maxHeaderBytes', maxHeaderBytes);
  return place;
}
