// An array in a file, and the part of it that a caller wants. The rules are in cpp/io/read_plan.h.

import type { DType } from '../runtime/dtypes.js';
import { infoWithFields, TensorInfo } from '../tensor/info.js';
import { callAs } from './call.js';

/** How to read an array whose element type tensorlane does not have, or the file does not name. */
export interface ArrayOptions {
  /**
   * Reads complex numbers (complex64 and complex128) as floats, with the real and imaginary parts in a new
   * last axis of length 2. Without it, they throw.
   */
  complex?: 'pairs' | undefined;
  /**
   * The dtype of an array that was saved as untyped bytes (NumPy's void), such as `'bfloat16'` for one from
   * Python's ml_dtypes. It only names the type, and converts nothing.
   */
  dtype?: DType | undefined;
}

/**
 * The part of a stored array to read. Rows count as in `Array.prototype.slice`: a negative one counts from
 * the end, and one past the end means the end.
 */
export interface ArraySelection extends ArrayOptions {
  /** The first row (position on axis 0) to read. By default 0. A negative one counts from the end. */
  start?: number | undefined;
  /** The row (position on axis 0) to stop before; by default the end. A negative one counts from the end. */
  stop?: number | undefined;
  /**
   * The field to read from a structured array (a table with named columns). For a field within a field, pass
   * their names in an array.
   */
  field?: string | readonly string[] | undefined;
}

export const selectionKeys = ['start', 'stop', 'field', 'complex', 'dtype'] as const;

/** A C++ ElementFormat. It has more fields, which only C++ reads. */
export interface ElementFormat {
  dtype: DType;
  shape: number[];
}

/** A C++ StoredArray. */
export interface StoredArray {
  format: ElementFormat;
  descr?: string;
}

/** A C++ ReadPlan: read `count` spans, and gather `byteLength` bytes from them by the pattern, if there is one. */
export interface ReadPlan {
  format: ElementFormat;
  byteLength: number;
  start: number;
  length: number;
  step: number;
  count: number;
  pattern?: unknown;
  fields?: string[];
}

const crossing = ({ start, stop, field, complex, dtype }: ArraySelection): ArraySelection => ({
  start,
  stop,
  field,
  complex,
  dtype,
});

export function planRead(
  op: string,
  stored: StoredArray,
  byteLength: number,
  selection: ArraySelection,
  defaults: ArrayOptions = {},
  isForInfo = false,
): ReadPlan {
  // All of an ordinary array needs no plan, and an archive may have very many small ones.
  if (!stored.descr && selectionKeys.every((key) => selection[key] === undefined))
    return { format: stored.format, byteLength, start: 0, length: byteLength, step: 0, count: 1 };
  return callAs(op, 'planRead', stored, crossing(selection), crossing(defaults), isForInfo);
}

export const infoOf = ({ format: { dtype, shape }, fields }: ReadPlan): TensorInfo =>
  fields ? infoWithFields({ dtype, shape }, fields) : new TensorInfo({ dtype, shape });
