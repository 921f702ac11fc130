// Says what a file of the wrong format probably is.

import { callAs } from './call.js';
import { formatBySignature } from '../files/signatures.js';
import { refuseFormat } from '../files/refusals.js';

/** What a file that starts with these bytes looks like, if anything. */
export function lookalike(op: string, head: Uint8Array): string | undefined {
  const { nextLength } = callAs<{ nextLength?: number }>(op, 'scanRecords', head.subarray(0, 12), 0);
  return nextLength === undefined ? formatBySignature(head) : 'a TFRecord file; use readTFRecords()';
}

/** Refuses a file that is not `expected`, saying what it looks like, or else `cause`. */
export function refuseOther(op: string, expected: string, head: Uint8Array, cause: string): never {
  const seen = lookalike(op, head);
  refuseFormat(op, `this is not ${expected}: ${seen ? `it looks like ${seen}` : cause}`);
}
