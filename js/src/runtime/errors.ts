import type { errorCodes } from '../generated/tables.js';

/** The kinds of {@link TensorError}. */
export type TensorErrorCode = (typeof errorCodes)[number] | 'internal';

/** What every refused call throws. The message names the op, what it got and the remedy. */
export class TensorError extends Error {
  /** Always `'TensorError'`. */
  override readonly name = 'TensorError';

  /** The kind of fault, to branch on. */
  readonly code: TensorErrorCode;

  /** Makes an error of the given kind. */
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
