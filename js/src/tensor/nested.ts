// Flattening and rebuilding nested arrays: the only loops over elements on this side of the boundary.

import type { AnyTypedArray, DType, Nested } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { maxRank } from '../generated/tables.js';
import { ArrayArgument, mostEntries, refuseForeignTensor, tooManyEntries } from '../runtime/arguments.js';
import { dtypeOfView, isBuffer, isTypedArray, tagOf } from '../runtime/typed-arrays.js';

export interface Flattened {
  /**
   * Numbers, booleans, or typed rows of one class, in one typed array. Anything else, or very few, is a list, which C++ checks
   * value by value.
   */
  values: Float64Array | Uint8Array | ArrayArgument | unknown[];
  shape: number[];
  /** The dtype that plain numbers or booleans have by their JavaScript type. */
  dtype: DType | undefined;
}

/** As many numbers as fill the largest heap on their way in. */
const mostValues = 2 ** 29;

/** So few values cross faster one by one than in a typed array. */
const mostListed = 16;

type ListTest = (value: unknown) => value is ArrayLike<unknown>;

const isAnyList: ListTest = (value) => Array.isArray(value) || isTypedArray(value);

/** How many arrays the outermost one of this shape holds, at any depth. */
const arraysIn = (shape: readonly number[]): number =>
  shape.slice(0, -1).reduceRight((inner, extent) => extent * (1 + inner), 0);

/** Makes room outside the heap, of which an engine may have less than the limits allow. */
function stage<T>(op: string, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    throw new TensorError('out-of-memory', `${op}: the engine has no room to join the arrays`, { cause });
  }
}

/** A lone surrogate has no UTF-8, and becomes U+FFFD as it does in `TextEncoder`. */
export const wellFormed = (value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\uFFFD') : value;

/** Calls `visit` with each innermost list, in order, and refuses nesting that is not rectangular. */
function eachRow(
  op: string,
  root: ArrayLike<unknown>,
  shape: number[],
  isList: ListTest,
  visit: (row: ArrayLike<unknown>) => void,
): void {
  const path: number[] = [];
  const descend = (node: unknown, depth: number): void => {
    if (!isList(node) || node.length !== shape[depth]) {
      const found = isList(node) ? `has length ${node.length}` : `is a ${tagOf(node).toLowerCase()}`;
      const where = path.slice(0, depth).join('][');
      throw new TensorError(
        'shape',
        `${op}: the arrays are ragged: [${where}] ${found}, but the first has length ${String(shape[depth])}`,
      );
    }
    if (depth === shape.length - 1) visit(node);
    else for (let i = 0; i < node.length; i++) descend(node[(path[depth] = i)], depth + 1);
  };
  descend(root, 0);
}

/** With `asStrings`, a typed array is the bytes of one element rather than a row. */
export function flatten(op: string, nested: unknown, asStrings = false): Flattened {
  if (
    typeof nested === 'object' &&
    !Array.isArray(nested) &&
    (isBuffer(nested) || tagOf(nested) === 'DataView')
  ) {
    throw new TensorError(
      'invalid-argument',
      `${op}: the bytes of this ${tagOf(nested)} have no dtype; pass a typed array, or use fromBytes()`,
    );
  }
  if (typeof nested === 'object' && nested !== null && !Array.isArray(nested))
    refuseForeignTensor(op, nested);
  const isList: ListTest = asStrings ? Array.isArray : isAnyList;
  const shape: number[] = [];
  let first = nested;
  for (; isList(first); first = first[0]) {
    if (shape.push(first.length) > maxRank) {
      throw new TensorError(
        'shape',
        `${op}: the arrays are nested too deeply: the highest rank is ${maxRank}`,
      );
    }
  }
  // Arrays that share their rows can stand for far more values than memory holds.
  if (shape.reduce((count, extent) => count * Math.max(extent, 1), 1) > mostValues) {
    throw new TensorError(
      'limit',
      `${op}: nested arrays of shape [${shape.join(', ')}] pass the limit of ${mostValues} values`,
    );
  }
  if (arraysIn(shape) > mostEntries) throw tooManyEntries(op);
  const rows: ArrayLike<unknown>[] = [];
  if (isList(nested)) eachRow(op, nested, shape, isList, (row) => rows.push(row));
  else rows.push([nested]);
  if (asStrings) return { values: listOf(op, rows), shape, dtype: undefined };
  const joined = joinTypedRows(op, rows);
  if (joined) return { values: joined, shape, dtype: undefined };

  const isBool = typeof first === 'boolean';
  const size = shape.reduce((count, extent) => count * extent, 1);
  const values =
    size <= mostListed
      ? new Array<number>(size)
      : stage(op, () => new (isBool ? Uint8Array : Float64Array)(size));
  let count = 0;
  for (const row of rows) {
    for (let i = 0; i < row.length; i++) {
      const value = row[i];
      if (isBool ? typeof value === 'boolean' : typeof value === 'number') values[count++] = value as number;
      else return { values: listOf(op, rows), shape, dtype: undefined };
    }
  }
  return { values, shape, dtype: isBool ? 'bool' : 'float32' };
}

/** Rows of equal length as one array, if all are typed arrays of one dtype. */
function joinTypedRows(op: string, rows: unknown[]): ArrayArgument | undefined {
  const [first] = rows;
  if (!isTypedArray(first)) return undefined;
  const dtype = dtypeOfView(first);
  if (!rows.every((row): row is AnyTypedArray => isTypedArray(row) && dtypeOfView(row) === dtype))
    return undefined;
  const bytes = stage(op, () => new Uint8Array(rows.length * first.byteLength));
  for (const [i, row] of rows.entries()) bytes.set(new ArrayArgument(row).bytes, i * first.byteLength);
  return new ArrayArgument(bytes, dtype);
}

function listOf(op: string, rows: ArrayLike<unknown>[]): unknown[] {
  if (rows.length * (rows[0]?.length ?? 0) > mostEntries) throw tooManyEntries(op);
  const list = rows.flatMap((row) => Array.from(row, wellFormed));
  const deeper = list.findIndex(Array.isArray);
  if (deeper < 0) return list;
  throw new TensorError(
    'shape',
    `${op}: the arrays are ragged: value ${deeper} is an array, but the first is not`,
  );
}

/** Engines keep an array's numbers unboxed only if the place that makes it never makes arrays of anything else. */
function numberRow(values: ArrayLike<number>, start: number, length: number): number[] {
  const row = new Array<number>(length);
  for (let i = 0; i < length; i++) row[i] = values[start + i];
  return row;
}

/** Refuses nested arrays that, to judge by the first at each depth, are too large to walk. */
export function checkWalkable(op: string, nested: unknown): void {
  let count = 1;
  for (let depth = 0, first = nested; depth <= maxRank && Array.isArray(first); depth++, first = first[0]) {
    if ((count *= first.length) > mostEntries) throw tooManyEntries(op);
  }
}

/** Refuses a shape whose nested arrays would take the engine down. */
export function checkNestable(op: string, shape: readonly number[]): void {
  if (
    Math.max(
      arraysIn(shape),
      shape.reduce((count, extent) => count * extent, 1),
    ) <= mostEntries
  )
    return;
  throw new TensorError(
    'limit',
    `${op}: arrays of shape [${shape.join(', ')}] pass the limit of ${mostEntries} entries; use toTypedArray()`,
  );
}

/** Row-major values as arrays of the given shape. */
export function nest<T>(values: ArrayLike<T>, shape: readonly number[]): Nested<T> {
  const holdsNumbers = typeof values[0] === 'number';
  let next = 0;
  const build = (depth: number): Nested<T> => {
    if (depth === shape.length) return values[next++];
    const length = shape[depth];
    if (holdsNumbers && depth === shape.length - 1) {
      next += length;
      return numberRow(values as ArrayLike<number>, next - length, length) as T[];
    }
    const list = new Array<Nested<T>>(length);
    for (let i = 0; i < length; i++) list[i] = build(depth + 1);
    return list;
  };
  return build(0);
}
