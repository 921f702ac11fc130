import type { dtypes, Promotions } from '../generated/tables.js';

type Row = (typeof dtypes)[number];

/** The data type of a tensor's elements, such as `'float32'`, `'uint8'` or `'bool'`. */
export type DType = Row['name'];

/**
 * The dtypes that arithmetic works on: bool, integers of 8 bits or more, and floats of 16 bits or more. The
 * others can only be stored, converted and dequantized.
 */
export type ComputeDType = keyof Promotions;

/** The floating-point dtypes. */
export type FloatDType = Extract<Row, { isFloat: true }>['name'];

interface TypedArrays<B extends ArrayBufferLike> {
  int8: Int8Array<B>;
  int16: Int16Array<B>;
  int32: Int32Array<B>;
  int64: BigInt64Array<B>;
  uint8: Uint8Array<B>;
  uint16: Uint16Array<B>;
  uint32: Uint32Array<B>;
  uint64: BigUint64Array<B>;
  float32: Float32Array<B>;
  float64: Float64Array<B>;
  string: never;
}

type Carriers = { [R in Row as R['name']]: R['carrier'] };

/**
 * The typed array that holds a dtype, such as `Float32Array` for float32. float16, bfloat16, float8 and
 * packed dtypes such as int4 come as raw bits in an unsigned integer array.
 */
export type TypedArrayOf<
  D extends DType,
  B extends ArrayBufferLike = ArrayBufferLike,
> = TypedArrays<B>[Carriers[D]];

/**
 * Any typed array. That includes `Float16Array`, even where TypeScript's libraries are too old to declare it.
 */
export type AnyTypedArray = ArrayBufferView &
  ArrayLike<number | bigint> & { readonly BYTES_PER_ELEMENT: number };

/** The dtype that matches a typed array's class, such as `'float32'` for `Float32Array`. */
export type DTypeOfArray<A> = A extends { readonly [Symbol.toStringTag]: infer Name extends string }
  ? Name extends 'Uint8ClampedArray'
    ? 'uint8'
    : Name extends `${'Big' | ''}${infer Kind}Array`
      ? Extract<Lowercase<Kind>, DType>
      : never
  : never;

/**
 * The JavaScript type of one element: boolean for bool, bigint for int64 and uint64, string for string, and
 * otherwise number.
 */
export type ValueOf<D extends DType> = D extends 'bool'
  ? boolean
  : D extends 'int64' | 'uint64'
    ? bigint
    : D extends 'string'
      ? string
      : number;

/** A single number, bigint or boolean. */
export type Scalar = number | bigint | boolean;

/** A value, or arrays of them nested to any depth. */
export type Nested<T> = T | Nested<T>[];

/**
 * The dtype that a single value gets on its own: float32 for a number, int64 for a bigint, bool for a
 * boolean, and string for a string or bytes.
 */
export type DTypeOfScalar<S> = S extends boolean
  ? 'bool'
  : S extends bigint
    ? 'int64'
    : S extends string | Uint8Array
      ? 'string'
      : 'float32';

// TypeScript cannot decide a condition on a type parameter, but it does work out an intersection with one. The types
// below go by that, so that a function which is generic in a float dtype keeps its `Tensor<D>`.

/** Those of `D` that are no floats. */
export type NoFloat<D> = D & Exclude<DType, FloatDType>;

type IfNever<D, Then, Otherwise> = [D] extends [never] ? Then : Otherwise;

/** `Then` if `D` has only floats. */
export type IfFloat<D, Then, Otherwise> = IfNever<NoFloat<D>, Then, Otherwise>;

/** `By`, unless `D` has no dtype at all. */
export type Replaced<D, By> = D extends unknown ? By : never;

type Promoted<A extends DType, B extends DType> = A extends ComputeDType
  ? B extends keyof Promotions[A]
    ? Extract<Promotions[A][B], DType>
    : never
  : never;

/**
 * The common dtype of two dtypes: the one that an operation on both returns. For example, int32 with float32
 * gives float32.
 */
export type Promote<A extends DType, B extends DType> = [{ of: A }, { of: B }] extends [{ of: B }, { of: A }]
  ? IfFloat<A, A & FloatDType, Promoted<A, B>>
  : Promoted<A, B>;

/**
 * The dtype that `div`, `mean` and the math functions return. A float dtype stays as it is, and any other
 * gives float32.
 */
export type FloatOf<D extends DType> = (D & FloatDType) | Replaced<NoFloat<D>, 'float32'>;
