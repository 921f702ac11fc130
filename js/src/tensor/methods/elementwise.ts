import type { DType, DTypeOfScalar, FloatOf, Promote, Replaced, Scalar } from '../../runtime/dtypes.js';
import { ops } from '../../generated/tables.js';
import { call, callInto, tracing } from '../../runtime/call.js';
import { mapAlike } from '../../runtime/shortcuts.js';
import type { Tensor } from '../../runtime/handle.js';
import type { NestedArray } from './rearrange.js';

/**
 * The second operand of an element-by-element operation such as `add`: a tensor, a single value, or nested
 * arrays of numbers. Shapes broadcast: an axis that is missing or has length 1 is repeated to match. A number
 * or an array takes the dtype of the tensor that it is combined with.
 */
export type Operand = Tensor | Scalar | NestedArray<number>;

/**
 * The dtype of the result when a tensor of dtype `D` is combined with the operand `X`. Two tensors give their
 * common dtype. A single value takes the tensor's dtype, unless that is bool.
 */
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

/** Options of an operation that can write its result into an existing tensor. */
export interface OutOptions {
  /**
   * A tensor to write the result into, instead of a new one; the call returns it. It must have the result's
   * dtype and shape. It may be one of the inputs, or share memory with them.
   */
  out?: Tensor;
}

/** Options of `allClose`. */
export interface ToleranceOptions {
  /**
   * The relative tolerance: the allowed difference as a fraction of the other operand's absolute value. By
   * default 1e-5.
   */
  rtol?: number;
  /** The absolute tolerance: a fixed difference that is allowed on top of `rtol`. By default 1e-8. */
  atol?: number;
  /** Whether two NaNs count as close. By default false. */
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

/** Arithmetic, comparison and logic, element by element. Integer arithmetic wraps around on overflow. */
export class ElementwiseMethods<D extends DType> {
  /**
   * Returns `this + x` for each element. Integers wrap around on overflow. Shapes broadcast: an axis that is
   * missing or has length 1 is repeated to match.
   *
   * @example
   * tensor([[1, 2], [3, 4]]).add([10, 20]).toArray(); // => [[11, 22], [13, 24]]
   */
  add<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('add', this, x, options);
  }

  /**
   * Returns `this - x` for each element. Integers wrap around on overflow. Shapes broadcast: an axis that is
   * missing or has length 1 is repeated to match.
   */
  sub<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('sub', this, x, options);
  }

  /**
   * Returns `this * x` for each element; for the matrix product, use `matmul`. Integers wrap around on
   * overflow. Shapes broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  mul<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('mul', this, x, options);
  }

  /**
   * Returns `this / x` for each element. Integers give float32. Shapes broadcast: an axis that is missing or
   * has length 1 is repeated to match.
   */
  div<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('div', this, x, options);
  }

  /**
   * Returns `x - this` for each element, so `mask.rsub(1)` is `1 - mask`. Shapes broadcast: an axis that is
   * missing or has length 1 is repeated to match.
   */
  rsub<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('rsub', this, x, options);
  }

  /**
   * Returns `x / this` for each element. Integers give float32. Shapes broadcast: an axis that is missing or
   * has length 1 is repeated to match.
   */
  rdiv<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('rdiv', this, x, options);
  }

  /** Returns `1 / this` for each element. Integers give float32. */
  reciprocal(options?: OutOptions): Tensor<FloatOf<D>> {
    return unary('reciprocal', this, options);
  }

  /**
   * Returns `this / x` rounded down, for each element. Dividing integers by zero throws. Shapes broadcast: an
   * axis that is missing or has length 1 is repeated to match. In Python it is `//`.
   */
  floorDiv<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('floorDiv', this, x, options);
  }

  /**
   * Returns the remainder of `this / x` for each element. Unlike JavaScript's `%`, it has the sign of `x`.
   * Dividing integers by zero throws. Shapes broadcast: an axis that is missing or has length 1 is repeated
   * to match. In Python it is `%`.
   *
   * @example
   * tensor([-7, 7]).mod(3).toArray(); // => [2, 1]
   */
  mod<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('mod', this, x, options);
  }

  /**
   * Returns `this ** x` for each element. Integers wrap around on overflow, and throw on a negative exponent.
   * Shapes broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  pow<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('pow', this, x, options);
  }

  /**
   * Returns the smaller of `this` and `x` for each element, or NaN if either is NaN. Shapes broadcast: an
   * axis that is missing or has length 1 is repeated to match.
   */
  minimum<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('minimum', this, x, options);
  }

  /**
   * Returns the larger of `this` and `x` for each element, or NaN if either is NaN. Shapes broadcast: an axis
   * that is missing or has length 1 is repeated to match.
   */
  maximum<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('maximum', this, x, options);
  }

  /**
   * Returns a bool tensor that is true where `this == x`. An integer tensor is compared exactly, even with a
   * fraction or a number outside its range. Shapes broadcast: an axis that is missing or has length 1 is
   * repeated to match.
   */
  eq(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('eq', this, x, options);
  }

  /**
   * Returns a bool tensor that is true where `this != x`. An integer tensor is compared exactly, even with a
   * fraction or a number outside its range. Shapes broadcast: an axis that is missing or has length 1 is
   * repeated to match.
   */
  ne(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('ne', this, x, options);
  }

  /**
   * Returns a bool tensor that is true where `this < x`. An integer tensor is compared exactly, even with a
   * fraction or a number outside its range. Shapes broadcast: an axis that is missing or has length 1 is
   * repeated to match.
   */
  lt(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('lt', this, x, options);
  }

  /**
   * Returns a bool tensor that is true where `this <= x`. An integer tensor is compared exactly, even with a
   * fraction or a number outside its range. Shapes broadcast: an axis that is missing or has length 1 is
   * repeated to match.
   */
  le(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('le', this, x, options);
  }

  /**
   * Returns a bool tensor that is true where `this > x`. An integer tensor is compared exactly, even with a
   * fraction or a number outside its range. Shapes broadcast: an axis that is missing or has length 1 is
   * repeated to match.
   */
  gt(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('gt', this, x, options);
  }

  /**
   * Returns a bool tensor that is true where `this >= x`. An integer tensor is compared exactly, even with a
   * fraction or a number outside its range. Shapes broadcast: an axis that is missing or has length 1 is
   * repeated to match.
   */
  ge(x: Operand, options?: OutOptions): Tensor<'bool'> {
    return binary('ge', this, x, options);
  }

  /**
   * Returns `this && x` for each element of bool tensors, and the bitwise `this & x` for integers. Shapes
   * broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  and<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('and', this, x, options);
  }

  /**
   * Returns `this || x` for each element of bool tensors, and the bitwise `this | x` for integers. Shapes
   * broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  or<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('or', this, x, options);
  }

  /**
   * Returns `this !== x` for each element of bool tensors, and the bitwise `this ^ x` for integers. Shapes
   * broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  xor<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('xor', this, x, options);
  }

  /** Returns `!this` for each element of a bool tensor, and the bitwise `~this` for integers. */
  not(options?: OutOptions): Tensor<D> {
    return unary('not', this, options);
  }

  /**
   * Returns `this << x` for each integer. A shift that is negative, or moves all bits out of the dtype, gives 0.
   * Shapes broadcast: an axis that is missing or has length 1 is repeated to match.
   */
  shiftLeft<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('shiftLeft', this, x, options);
  }

  /**
   * Returns `this >> x` for each integer, keeping its sign. Shapes broadcast: an axis that is missing or has
   * length 1 is repeated to match.
   */
  shiftRight<X extends Operand>(x: X, options?: OutOptions): Tensor<CommonOf<D, X>> {
    return binary('shiftRight', this, x, options);
  }

  /** Returns the number of 1 bits in each integer's absolute value. In NumPy it is `bitwise_count`. */
  bitCount(options?: OutOptions): Tensor<'uint8'> {
    return unary('bitCount', this, options);
  }

  /** Returns `-this` for each element. */
  neg(options?: OutOptions): Tensor<D> {
    return unary('neg', this, options);
  }

  /** Returns the absolute value of each element. */
  abs(options?: OutOptions): Tensor<D> {
    return unary('abs', this, options);
  }

  /** Returns -1, 0 or 1 for each element, as it is negative, zero or positive. NaN stays NaN. */
  sign(options?: OutOptions): Tensor<D> {
    return unary('sign', this, options);
  }

  /**
   * Returns each element's absolute value with the sign of `x`. Integers give float32. Shapes broadcast: an
   * axis that is missing or has length 1 is repeated to match.
   */
  copySign<X extends Operand>(x: X, options?: OutOptions): Tensor<FloatOf<CommonOf<D, X>>> {
    return binary('copySign', this, x, options);
  }

  /** Returns `this * this` for each element. */
  square(options?: OutOptions): Tensor<D> {
    return unary('square', this, options);
  }

  /** Returns a copy with 0 in place of each negative element (a rectified linear unit). NaN stays NaN. */
  relu(options?: OutOptions): Tensor<D> {
    return unary('relu', this, options);
  }

  /** Returns each element rounded down to a whole number, in the same dtype. */
  floor(options?: OutOptions): Tensor<D> {
    return unary('floor', this, options);
  }

  /** Returns each element rounded up to a whole number, in the same dtype. */
  ceil(options?: OutOptions): Tensor<D> {
    return unary('ceil', this, options);
  }

  /**
   * Returns each element rounded to the nearest whole number, in the same dtype. Unlike `Math.round`, a half
   * goes to the even number.
   *
   * @example
   * tensor([0.5, 1.5, 2.5]).round().toArray(); // => [0, 2, 2]
   */
  round(options?: OutOptions): Tensor<D> {
    return unary('round', this, options);
  }

  /** Returns each element without its fraction (rounded towards zero), in the same dtype. */
  trunc(options?: OutOptions): Tensor<D> {
    return unary('trunc', this, options);
  }

  /** Returns a bool tensor that is true where the element is NaN. */
  isNaN(options?: OutOptions): Tensor<'bool'> {
    return unary('isNaN', this, options);
  }

  /** Returns a bool tensor that is true where the element is `Infinity` or `-Infinity`. */
  isInf(options?: OutOptions): Tensor<'bool'> {
    return unary('isInf', this, options);
  }

  /** Returns a bool tensor that is true where the element is neither infinite nor NaN. */
  isFinite(options?: OutOptions): Tensor<'bool'> {
    return unary('isFinite', this, options);
  }

  /**
   * Returns each element clamped to the range from `min` to `max`. Either bound may be `null` or left out.
   * NaN stays NaN.
   *
   * @example
   * tensor([-1, 0.5, 2]).clip(0, 1).toArray(); // => [0, 0.5, 1]
   */
  clip<L extends Operand | null = null, H extends Operand | null = null>(
    min?: L,
    max?: H,
    options?: OutOptions,
  ): Tensor<ClipDType<D, BoundOf<L>, BoundOf<H>>> {
    return callInto('clip', 'clip', this, min, max, options);
  }

  /**
   * Returns whether `x` has the same shape and the same values, as one boolean. The dtypes may differ, and
   * NaN equals nothing. It works on strings too. To compare element by element, use `eq`.
   */
  equals(x: Tensor | NestedArray<number>): boolean {
    return call('equals', this, x);
  }

  /**
   * Returns whether every element is close to that of `x`, as one boolean: `|this - x| <= atol + rtol * |x|`.
   * By default `atol` is 1e-8 and `rtol` is 1e-5. Shapes broadcast: an axis that is missing or has length 1
   * is repeated to match.
   */
  allClose(x: Operand, options?: ToleranceOptions): boolean {
    return call('allClose', this, x, options);
  }
}

type WhereDType<A, B> = A extends { readonly dtype: infer D extends DType }
  ? CommonOf<D, B>
  : B extends { readonly dtype: infer D extends DType }
    ? CommonOf<D, A>
    : Promote<DTypeOfScalar<A>, DTypeOfScalar<B>>;

/**
 * Chooses element by element, like `mask ? a : b`: returns `a` where `mask` is true or non-zero, and `b`
 * elsewhere. All three shapes broadcast: an axis that is missing or has length 1 is repeated to match.
 *
 * @example
 * where([true, false], tensor([1, 2]), 0).toArray(); // => [1, 0]
 */
export function where<A extends Operand, B extends Operand>(
  mask: Tensor | NestedArray<boolean>,
  a: A,
  b: B,
  options?: OutOptions,
): Tensor<WhereDType<A, B>> {
  return callInto('where', 'where', mask, a, b, options);
}
