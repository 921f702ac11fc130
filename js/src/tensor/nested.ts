// Flattening and rebuilding nested arrays: the only loops over elements on this side of the boundary.

import type { AnyTypedArray, DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { maxRank } from '../generated/tables.js';
import {
  apart,
  type ArrayClass,
  copyBigints,
  copyBooleans,
  copyNumbers,
  firstOf,
  stagingArray,
} from '../runtime/plain-rows.js';
import { mostEntries, mostListed, refuseForeignTensor, tooManyEntries } from '../runtime/arguments.js';
import { dtypeOfView, isBuffer, isTypedArray, tagOf } from '../runtime/typed-arrays.js';

export interface Flattened {
  /**
   * Numbers, booleans, bigints, or typed rows of one class, in one typed array. Anything else, or very few, is a list, which C++ checks
   * value by value.
   */
  values: AnyTypedArray | unknown[];
  shape: number[];
  /** The dtype that plain values have by their JavaScript type. */
  dtype: DType | undefined;
}

/** As many numbers as fill the largest heap on their way in. */
const mostValues = 2 ** 29;

type ListTest = (value: unknown) => value is ArrayLike<unknown>;

/** Of views, only a `DataView` has no length. That is quicker to ask than the name of the class. */
const isAnyList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && (value as Partial<Uint8Array>).length !== undefined);

/** How many arrays the outermost one of this shape holds, at any depth. */
const arraysIn = (shape: readonly number[]): number =>
  shape.slice(0, -1).reduceRight((inner, extent) => extent * (1 + inner), 0);

/** Makes room outside the heap, of which an engine may have less than the limits allow. */
function stage<T>(op: string, Class: ArrayClass<T>, length: number): T {
  try {
    return stagingArray(Class, length);
  } catch (cause) {
    throw new TensorError('out-of-memory', `${op}: the engine has no room to join the arrays`, { cause });
  }
}

/** A lone surrogate has no UTF-8, and becomes U+FFFD as it does in `TextEncoder`. */
export const wellFormed = (value: unknown): unknown =>
  typeof value === 'string' ? value.replace(/\p{Surrogate}/gu, '\uFFFD') : value;

/** The innermost lists, in order. It refuses nesting that is not rectangular. */
function rowsOf(
  op: string,
  root: ArrayLike<unknown>,
  shape: number[],
  isList: ListTest,
): ArrayLike<unknown>[] {
  if (shape.length === 1) return [root];
  const last = shape.length - 1;
  const rows = new Array<ArrayLike<unknown>>(
    shape.reduce((count, extent, axis) => (axis < last ? count * extent : count)),
  );
  const path: number[] = [];
  let count = 0;
  const descend = (parent: ArrayLike<unknown>, depth: number): void => {
    const length = shape[depth];
    for (let i = 0, end = shape[depth - 1]; i < end; i++) {
      const node = parent[i];
      if (!isList(node) || node.length !== length) {
        const found = isList(node) ? `has length ${node.length}` : `is a ${tagOf(node).toLowerCase()}`;
        const where = [...path.slice(0, depth - 1), i].join('][');
        throw new TensorError(
          'shape',
          `${op}: the arrays are ragged: [${where}] ${found}, but the first has length ${String(length)}`,
        );
      }
      if (depth === last) {
        rows[count++] = node;
      } else {
        path[depth - 1] = i;
        descend(node, depth + 1);
      }
    }
  };
  descend(root, 1);
  return rows;
}

/** For each type of plain value: the array that carries many of them, their dtype, and the loop that copies them. */
const numbers = { Class: Float64Array, dtype: 'float32', copy: copyNumbers } as const;
const booleans = { Class: Uint8Array, dtype: 'bool', copy: copyBooleans } as const;
const bigints = { Class: BigInt64Array, dtype: 'int64', copy: copyBigints } as const;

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
  for (; isList(first); first = firstOf(first)) {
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
  // A plain list of typed rows is checked as it is joined, in one pass.
  const list = shape.length === 2 && !asStrings && joinTypedRows(op, nested as unknown[], shape[0]);
  if (list) return { values: list, shape, dtype: undefined };
  const rows = isList(nested) ? rowsOf(op, nested, shape, isList) : [[nested]];
  if (asStrings) return { values: listOf(op, rows), shape, dtype: undefined };
  const joined = joinTypedRows(op, rows, rows.length);
  if (joined) return { values: joined, shape, dtype: undefined };

  const { Class, dtype, copy } =
    typeof first === 'boolean' ? booleans : typeof first === 'bigint' ? bigints : numbers;
  const length = shape.at(-1) ?? 1;
  const size = rows.length * length;
  if (dtype === 'int64' && size > mostEntries) throw tooManyEntries(op);
  const values = size <= mostListed ? new Array<unknown>(size) : stage<AnyTypedArray>(op, Class, size);
  const copyRow = length > mostListed ? apart(copy) : copy;
  for (let i = 0; i < rows.length; i++) {
    if (!copyRow(values, i * length, rows[i], length))
      return { values: listOf(op, rows), shape, dtype: undefined };
  }
  return { values, shape, dtype };
}

/** Rows as one array, if all are typed arrays of one dtype and length. */
function joinTypedRows(op: string, rows: unknown[], count: number): AnyTypedArray | undefined {
  const first = rows[0];
  if (!isTypedArray(first)) return undefined;
  const { constructor, length } = first;
  // Not the row's own constructor, which may be that of a subclass such as Buffer.
  const Class = Reflect.get(globalThis, tagOf(first)) as Uint8ArrayConstructor;
  const joined = stage(op, Class, count * length);
  for (let i = 0, at = 0; i < count; i++, at += length) {
    const row = rows[i] as Uint8Array | undefined;
    if (row?.length !== length) return undefined;
    if (row.constructor !== constructor && (!isTypedArray(row) || dtypeOfView(row) !== dtypeOfView(first)))
      return undefined;
    // A short row is faster value by value, but only `set` keeps every bit of a NaN.
    let k = 0;
    if (length <= mostListed) for (; k < length && row[k] === row[k]; k++) joined[at + k] = row[k];
    if (k < length) joined.set(row, at);
  }
  return joined;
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

type RowMaker = (values: ArrayLike<unknown>, start: number, length: number) => unknown[];

/**
 * The same loop for each kind of value. Engines keep an array's numbers unboxed only if the place that makes it never
 * makes arrays of anything else, and read typed arrays fast only where they meet few classes.
 */
const rowMakers = {
  fractions: (values, start, length) => {
    const row = new Array<unknown>(length);
    for (let i = 0; i < length; i++) row[i] = values[start + i];
    return row;
  },
  fewFractions: (values, start, length) => {
    // Points, colours and boxes are made twice as fast as literals.
    if (length === 2) return [values[start], values[start + 1]];
    if (length === 3) return [values[start], values[start + 1], values[start + 2]];
    if (length === 4) return [values[start], values[start + 1], values[start + 2], values[start + 3]];
    // Made for fractions from the start. Here V8 can fail to learn that of `new Array`, and is then ten times as slow.
    const row: unknown[] = length === 0 ? [] : [0.5];
    for (let i = 0; i < length; i++) row[i] = values[start + i];
    return row;
  },
  integers: (values, start, length) => {
    const row = new Array<unknown>(length);
    for (let i = 0; i < length; i++) row[i] = values[start + i];
    return row;
  },
  booleans: (values, start, length) => {
    const row = new Array<unknown>(length);
    for (let i = 0; i < length; i++) row[i] = values[start + i] !== 0;
    return row;
  },
  others: (values, start, length) => {
    const row = new Array<unknown>(length);
    for (let i = 0; i < length; i++) row[i] = values[start + i];
    return row;
  },
} satisfies Record<string, RowMaker>;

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

function rowMakerFor(values: ArrayLike<unknown>, length: number): RowMaker {
  const tag = tagOf(values);
  // Int8Array would be a fifth class for the integers, which is one too many.
  if (tag === 'Float32Array' || tag === 'Float64Array' || tag === 'Uint32Array' || tag === 'Int8Array')
    return length > mostListed ? rowMakers.fractions : rowMakers.fewFractions;
  return typeof values[0] === 'number' ? rowMakers.integers : rowMakers.others;
}

/** Row-major values as arrays of the given shape. With `asBooleans`, they are bytes that stand for true and false. */
export function nest(values: ArrayLike<unknown>, shape: readonly number[], asBooleans = false): unknown {
  const last = shape.length - 1;
  const rowLength = last < 0 ? 1 : shape[last];
  const makeRow = asBooleans ? rowMakers.booleans : rowMakerFor(values, rowLength);
  if (last < 0) return makeRow(values, 0, 1)[0];
  if (last === 0) return apart(makeRow)(values, 0, rowLength);
  let next = 0;
  const build = (depth: number): unknown[] => {
    const list = new Array<unknown>(shape[depth]);
    if (depth < last - 1) for (let i = 0; i < list.length; i++) list[i] = build(depth + 1);
    else for (let i = 0; i < list.length; i++) list[i] = makeRow(values, rowLength * next++, rowLength);
    return list;
  };
  return build(0);
}
