import type { errorCodes } from '../generated/tables.js';

/** The values of `error.code` on a {@link TensorError}, such as `'shape'`, `'dtype'` or `'out-of-memory'`. */
export type TensorErrorCode = (typeof errorCodes)[number] | 'internal';

/**
 * The error that tensorlane throws when it refuses a call. The message names the operation, what it received
 * and how to fix it. Use `code` to tell the kinds apart.
 */
export class TensorError extends Error {
  /** Always `'TensorError'`. */
  override readonly name = 'TensorError';

  /**
   * The kind of error, such as `'shape'`, `'dtype'` or `'out-of-memory'`. Branch on this rather than on the
   * message.
   */
  readonly code: TensorErrorCode;

  /** Makes an error with this code and message. */
  constructor(code: TensorErrorCode, message: string, options?: { cause?: unknown }) {
    super(message, options);
    this.code = code;
  }
}

/**
 * Any value as a message shows it. A template would run the user's code, or throw.
 * @internal
 */
export function shown(value: unknown): string {
  if (typeof value === 'string') return `'${value}'`;
  if (Object(value) !== value) return String(value);
  return `an object of class ${Object.prototype.toString.call(value).slice(8, -1)}`;
}
