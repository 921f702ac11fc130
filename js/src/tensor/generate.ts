import type { CreateOptions } from './create.js';
import type { ComputeDType, FloatDType } from '../runtime/dtypes.js';
import { freshSeed } from './seed.js';
import { call } from '../runtime/call.js';
import type { Tensor } from '../runtime/handle.js';

/** The dtypes that `arange` and `linspace` can make. */
export type RangeDType = Exclude<ComputeDType, 'bool'>;

/** The dtypes that `rand` and `randn` can make: the floats of 16 bits or more. */
export type RandomDType = Extract<ComputeDType, FloatDType>;

type Bound = number | bigint;
type DTypeOfBounds<B> = [Extract<B, bigint>] extends [never] ? 'int32' : 'int64';

/**
 * Makes a tensor that counts from 0 up to, but not including, `stop`. The dtype is int32, or int64 if an
 * argument is a bigint; for fractions, pass a float `dtype`.
 *
 * @example
 * arange(3).toArray(); // => [0, 1, 2]
 * arange(0, 1, 0.25, { dtype: 'float32' }).toArray(); // => [0, 0.25, 0.5, 0.75]
 */
export function arange<B extends Bound, D extends RangeDType = DTypeOfBounds<B>>(
  stop: B,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>>;
/**
 * Makes a tensor that counts from `start` up to, but not including, `stop`. The dtype is by default int32, or
 * int64 if an argument is a bigint.
 */
export function arange<A extends Bound, B extends Bound, D extends RangeDType = DTypeOfBounds<A | B>>(
  start: A,
  stop: B,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>>;
/**
 * Makes a tensor that counts from `start` up to, but not including, `stop`, in steps of `step` (by default
 * 1). The dtype is int32, or int64 if an argument is a bigint; for fractions, pass a float `dtype`.
 */
export function arange<
  A extends Bound,
  B extends Bound,
  S extends Bound = number,
  D extends RangeDType = DTypeOfBounds<A | B | S>,
>(start: A | undefined, stop: B, step?: S, options?: CreateOptions<D>): Tensor<NoInfer<D>>;
export function arange(...values: unknown[]): Tensor {
  return call('arange', ...withOptionsFirst(values));
}

/** Options may follow any of the optional numbers, so C++ gets them in a place of their own. */
function withOptionsFirst(values: unknown[]): unknown[] {
  const last = values.at(-1);
  return values.length > 1 && typeof last === 'object'
    ? [last, ...values.slice(0, -1)]
    : [undefined, ...values];
}

/** Options of `linspace`. */
export interface LinspaceOptions<D extends RangeDType> extends CreateOptions<D> {
  /** Whether the last value is `stop`. By default true; with false, the values end one step before it. */
  endpoint?: boolean;
}

/**
 * Makes a tensor of `num` evenly spaced values from `start` to `stop`: by default 50 values, in float32. An
 * integer dtype rounds them down.
 *
 * @example
 * linspace(0, 1, 3).toArray(); // => [0, 0.5, 1]
 */
export function linspace<D extends RangeDType = 'float32'>(
  start: number,
  stop: number,
  ...rest: [options?: LinspaceOptions<D>] | [num: number | undefined, options?: LinspaceOptions<D>]
): Tensor<NoInfer<D>> {
  return call('linspace', ...withOptionsFirst([start, stop, ...rest]));
}

/** Options of `eye`. */
export interface EyeOptions<D extends ComputeDType> extends CreateOptions<D> {
  /**
   * Which diagonal holds the ones. By default 0, the main one; positive ones lie above it, and negative ones
   * below.
   */
  k?: number;
}

/**
 * Makes a matrix with ones on a diagonal and zeros elsewhere. By default it is the square identity matrix, in
 * float32.
 */
export function eye<D extends ComputeDType = 'float32'>(
  rows: number,
  ...rest: [options?: EyeOptions<D>] | [columns: number | undefined, options?: EyeOptions<D>]
): Tensor<NoInfer<D>> {
  return call('eye', ...withOptionsFirst([rows, ...rest]));
}

/** Options of `rand` and `randn`. */
export interface RandomOptions<D extends RandomDType> extends CreateOptions<D> {
  /**
   * Makes the values repeatable: one seed gives the same values on every platform. It is an integer from 0 to
   * 2^64 - 1. Without it, each call differs.
   */
  seed?: number | bigint;
  /**
   * The random number generator; by default `'philox'`. `'torch'` gives the values of PyTorch's `torch.rand`
   * and `torch.randn` on a CPU after `torch.manual_seed(seed)`; those of `randn` match up to rounding.
   */
  generator?: 'philox' | 'torch';
}

/**
 * Makes a tensor of random values, spread evenly from 0 up to, but not including, 1. It is float32 by
 * default. Do not use it for secrets. In float32 and float64 the values equal NumPy's
 * `Generator(Philox(key=seed)).random(shape, dtype)`.
 */
export function rand<D extends RandomDType = 'float32'>(
  shape: readonly number[],
  options?: RandomOptions<D>,
): Tensor<NoInfer<D>> {
  return call('rand', shape, options, freshSeed());
}

/**
 * Makes a tensor of normally distributed random values, with mean 0 and standard deviation 1. It is float32
 * by default. The values come from those of `rand`, by the Box-Muller transform.
 */
export function randn<D extends RandomDType = 'float32'>(
  shape: readonly number[],
  options?: RandomOptions<D>,
): Tensor<NoInfer<D>> {
  return call('randn', shape, options, freshSeed());
}
