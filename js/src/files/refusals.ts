// The errors that the readers and writers raise themselves.

import { shown, TensorError } from '../runtime/errors.js';

/** Text from a file or a caller, cut to a length that suits a message. */
export const quoted = (text: string): string => `'${text.length > 100 ? `${text.slice(0, 100)}...` : text}'`;

export function refuseArgument(op: string, name: string, expected: string, value: unknown): never {
  throw new TensorError(
    'invalid-argument',
    `${op}: ${name} must be ${expected}, got ${typeof value === 'string' ? quoted(value) : shown(value)}`,
  );
}

export function refuseFormat(op: string, cause: string): never {
  throw new TensorError('format', `${op}: ${cause}`);
}

/** Refuses a size past the limit that `option` sets. */
export function checkLimit(op: string, what: string, size: number, option: string, limit: number): void {
  if (size <= limit) return;
  throw new TensorError(
    'limit',
    `${op}: ${what} ${size} bytes, past the limit of ${limit}; raise ${option} if you trust the file`,
  );
}
