import type { DType, DTypeOfScalar, FloatOf, Promote, Replaced, Scalar } from '../../runtime/dtypes.js';
import { ops } from '../../generated/tables.js';
import { call, callInto, tracing } from '../../runtime/call.js';
import { mapAlike } from '../../runtime/shortcuts.js';
import type { Tensor } from '../../runtime/handle.js';
import type { NestedArray } from './rearrange.js';

/**
 * The other side of an elementwise op: a tensor that broadcasts, a scalar, or nested arrays of numbers. Like a number,
 * an array takes the dtype of the tensor that it meets.
 */
export type Operand = Tensor | Scalar | NestedArray<number>;

/** The dtype in which a dtype meets an operand. A scalar takes the tensor's dtype, unless that is bool. */
export type CommonOf<D extends DType, X> = X extends { readonly dtype: infer E extends DType }
  ? Promote<D, E>
  : WithScalar<D, DTypeOfScalar<X>>;

/** Only bool gives way to the scalar's own dtype. */
type WithScalar<D extends DType, Own extends DType> =
  (D & Exclude<DType, 'bool'>) | Replaced<D & 'bool', Own>;

/** A missing bound of `clip` changes no dtype, as a boolean does not. */
type BoundOf<X> = X extends Operand ? X : boolean;

/** Tensors meet first, and scalars then take their dtype. */
type ClipDType<D extends DType, L, H> = L extends Scalar
  ? H extends Scalar
    ? WithScalar<D, WhereDType<L, H>>
    : CommonOf<CommonOf<D, H>, L>
  : CommonOf<CommonOf<D, L>, H>;

/** The last argument of an op that can write into an existing tensor. */
export interface OutOptions {
  /** Receives the result, and is returned. It must have the result's dtype and shape, and may overlap the inputs. */
  out?: Tensor;
}

/** Options of `allClose`. */
export interface ToleranceOptions {
  /** The allowed difference as a share of the other operand's magnitude; 1e-5 by default. */
  rtol?: number;
  /** The allowed difference on top of that; 1e-8 by default. */
  atol?: number;
  /** Whether a NaN is close to a NaN; false by default. */
  equalNaN?: boolean;
}

/** @internal */
export function unary<R extends DType>(op: keyof typeof ops, t: object, options: unknown): Tensor<R> {
  const id = ops[op];
  const quick = options === undefined && !tracing.current ? mapAlike(op, id, t, 0) : undefined;
  return (quick ?? callInto(op, 'unary', t, id, options)) as Tensor<R>;
}

/** @internal */
export function binary<R extends DType>(
  op: keyof typeof ops,
  t: object,
  x: unknown,
  options: unknown,
): Tensor<R> {
  const id = ops[op];
  const quick = options === undefined && !tracing.current ? mapAlike(op, id, t, x) : undefined;
  return (quick ?? callInto(op, 'binary', t, id, x, options)) as Tensor<R>;
}

/** Arithmetic, comparison and logic, element by element and with broadcasting. Integer arithmetic wraps. */
export class ElementwiseMethods<D extends DType> {
  /** `this + x`. */
  add<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('add', this, x, options);
  }

  /** `this - x`. */
  sub<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('sub', this, x, options);
  }

  /** `this * x`. */
  mul<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('mul', this, x, options);
  }

  /** `this / x`. Integers give float32. */
  div<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('div', this, x, options);
  }

  /** `x - this`, as in `1 - mask`. */
  rsub<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('rsub', this, x, options);
  }

  /** `x / this`. Integers give float32. */
  rdiv<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('rdiv', this, x, options);
  }

  /** `1 / this`. Integers give float32. */
  reciprocal(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('reciprocal', this, options);
  }

  /** The quotient rounded down, as Python's `//`. An integer zero in `x` is an error. */
  floorDiv<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('floorDiv', this, x, options);
  }

  /** The remainder with the sign of `x`, as Python's `%`. An integer zero in `x` is an error. */
  mod<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('mod', this, x, options);
  }

  /** `this ** x`. On integers it wraps, and a negative exponent is an error. */
  pow<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('pow', this, x, options);
  }

  /** The smaller of the two. A NaN wins. */
  minimum<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('minimum', this, x, options);
  }

  /** The larger of the two. A NaN wins. */
  maximum<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('maximum', this, x, options);
  }

  /** `this == x`. Integers compare exactly with any number. */
  eq(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('eq', this, x, options);
  }

  /** `this != x`. Integers compare exactly with any number. */
  ne(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('ne', this, x, options);
  }

  /** `this < x`. Integers compare exactly with any number. */
  lt(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('lt', this, x, options);
  }

  /** `this <= x`. Integers compare exactly with any number. */
  le(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('le', this, x, options);
  }

  /** `this > x`. Integers compare exactly with any number. */
  gt(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('gt', this, x, options);
  }

  /** `this >= x`. Integers compare exactly with any number. */
  ge(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('ge', this, x, options);
  }

  /** Logical and on bool, bitwise on integers. */
  and<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('and', this, x, options);
  }

  /** Logical or on bool, bitwise on integers. */
  or<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('or', this, x, options);
  }

  /** Logical xor on bool, bitwise on integers. */
  xor<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('xor', this, x, options);
  }

  /** Logical not on bool, bitwise on integers. */
  not(options?: OutOptions): Tensor<D> {
    return unary('not', this, options);
  }

  /** `this << x`, on integers. A count that is negative or past the width gives 0. */
  shiftLeft<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('shiftLeft', this, x, options);
  }

  /** `this >> x`, on integers, keeping the sign. */
  shiftRight<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('shiftRight', this, x, options);
  }

  /** How many bits of an integer's magnitude are set, as NumPy's `bitwise_count`. */
  bitCount(options?: OutOptions): Tensor<'uint8'> {
    return unary('bitCount', this, options);
  }

  /** `-this`. */
  neg(options?: OutOptions): Tensor<D> {
    return unary('neg', this, options);
  }

  /** The magnitude. */
  abs(options?: OutOptions): Tensor<D> {
    return unary('abs', this, options);
  }

  /** -1, 0 or 1. A NaN stays. */
  sign(options?: OutOptions): Tensor<D> {
    return unary('sign', this, options);
  }

  /** The magnitude with the sign of `x`. Integers give float32. */
  copySign<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('copySign', this, x, options);
  }

  /** `this * this`. */
  square(options?: OutOptions): Tensor<D> {
    return unary('square', this, options);
  }

  /** The larger of the value and 0. A NaN stays. */
  relu(options?: OutOptions): Tensor<D> {
    return unary('relu', this, options);
  }

  /** Rounded down. */
  floor(options?: OutOptions): Tensor<D> {
    return unary('floor', this, options);
  }

  /** Rounded up. */
  ceil(options?: OutOptions): Tensor<D> {
    return unary('ceil', this, options);
  }

  /** Rounded to nearest, halves to even. */
  round(options?: OutOptions): Tensor<D> {
    return unary('round', this, options);
  }

  /** Rounded towards zero. */
  trunc(options?: OutOptions): Tensor<D> {
    return unary('trunc', this, options);
  }

  /** Whether each element is NaN. */
  isNaN(options?: OutOptions): Tensor<'bool'> {
    return unary('isNaN', this, options);
  }

  /** Whether each element is `Infinity` or `-Infinity`. */
  isInf(options?: OutOptions): Tensor<'bool'> {
    return unary('isInf', this, options);
  }

  /** Whether each element is neither infinite nor NaN. */
  isFinite(options?: OutOptions): Tensor<'bool'> {
    return unary('isFinite', this, options);
  }

  /** Limited to the range from `min` to `max`, either of which may be left out. A NaN stays. */
  clip<L extends Operand | null = null, H extends Operand | null = null>(
    min?: L,
    max?: H,
    options?: OutOptions,
  ): Tensor<ClipDType<D, BoundOf<L>, BoundOf<H>>> {
    return callInto('clip', 'clip', this, min, max, options);
  }

  /** Whether `x` has the same shape, and `eq` holds everywhere: dtypes may differ, and NaN equals nothing. Takes strings. */
  equals(x: Tensor | NestedArray<number>): boolean {
    return call('equals', this, x);
  }

  /** Whether `|this - x| <= atol + rtol * |x|` everywhere, with broadcasting. */
  allClose(x: Operand, options?: ToleranceOptions): boolean {
    return call('allClose', this, x, options);
  }
}

type WhereDType<A, B> = A extends { readonly dtype: infer D extends DType }
  ? CommonOf<D, B>
  : B extends { readonly dtype: infer D extends DType }
    ? CommonOf<D, A>
    : Promote<DTypeOfScalar<A>, DTypeOfScalar<B>>;

/** `a` where `mask` is true or non-zero, else `b`. All three broadcast. */
export function where<A extends Operand, B extends Operand>(
  mask: Tensor | NestedArray<boolean>,
  a: A,
  b: B,
  options?: OutOptions,
): Tensor<WhereDType<A, B>> {
  return callInto('where', 'where', mask, a, b, options);
}
