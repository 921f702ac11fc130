import type { CreateOptions } from './create.js';
import type { ComputeDType, FloatDType } from '../runtime/dtypes.js';
import { freshSeed } from './seed.js';
import { call } from '../runtime/call.js';
import type { Tensor } from '../runtime/handle.js';

/** The dtypes of `arange` and `linspace`. */
export type RangeDType = Exclude<ComputeDType, 'bool'>;

/** The dtypes of `rand` and `randn`. */
export type RandomDType = Extract<ComputeDType, FloatDType>;

type Bound = number | bigint;
type DTypeOfBounds<B> = [Extract<B, bigint>] extends [never] ? 'int32' : 'int64';

/**
 * The values from `start`, by default 0, up to and without `stop`. They are int32, or int64 if an argument is a
 * bigint; fractions need a float dtype.
 *
 * @example
 * arange(5);
 * arange(0, 1, 0.25, { dtype: 'float32' });
 */
export function arange<B extends Bound, D extends RangeDType = DTypeOfBounds<B>>(
  stop: B,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>>;
/** The values from `start` up to and without `stop`. */
export function arange<A extends Bound, B extends Bound, D extends RangeDType = DTypeOfBounds<A | B>>(
  start: A,
  stop: B,
  options?: CreateOptions<D>,
): Tensor<NoInfer<D>>;
/** The values from `start` up to and without `stop`, `step` apart. */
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
  /** Whether `stop` is the last value, as by default, or the one that would follow it. */
  endpoint?: boolean;
}

/** `num` evenly spaced values, by default 50 in float32. An integer dtype rounds them down. */
export function linspace<D extends RangeDType = 'float32'>(
  start: number,
  stop: number,
  ...rest: [options?: LinspaceOptions<D>] | [num: number | undefined, options?: LinspaceOptions<D>]
): Tensor<NoInfer<D>> {
  return call('linspace', ...withOptionsFirst([start, stop, ...rest]));
}

/** Options of `eye`. */
export interface EyeOptions<D extends ComputeDType> extends CreateOptions<D> {
  /** The diagonal: 0, the default, is the main one, and positive ones lie above it. */
  k?: number;
}

/** A matrix with ones on a diagonal and zeros elsewhere. It is square and float32 by default. */
export function eye<D extends ComputeDType = 'float32'>(
  rows: number,
  ...rest: [options?: EyeOptions<D>] | [columns: number | undefined, options?: EyeOptions<D>]
): Tensor<NoInfer<D>> {
  return call('eye', ...withOptionsFirst([rows, ...rest]));
}

/** Options of `rand` and `randn`. */
export interface RandomOptions<D extends RandomDType> extends CreateOptions<D> {
  /** An integer from 0 to 2^64 - 1. One seed gives the same values everywhere; without one, each call differs. */
  seed?: number | bigint;
  /**
   * `'torch'` gives what `torch.rand` and `torch.randn` give on a CPU after `torch.manual_seed(seed)`, the second to
   * rounding. The default is `'philox'`.
   */
  generator?: 'philox' | 'torch';
}

/**
 * Random values, uniform in [0, 1) and float32 by default. In float32 and float64 they are those of NumPy's
 * `Generator(Philox(key=seed)).random(shape, dtype)`. They are not for secrets.
 */
export function rand<D extends RandomDType = 'float32'>(
  shape: readonly number[],
  options?: RandomOptions<D>,
): Tensor<NoInfer<D>> {
  return call('rand', shape, options, freshSeed());
}

/** Random values from the standard normal distribution, float32 by default: the Box-Muller transform of `rand`. */
export function randn<D extends RandomDType = 'float32'>(
  shape: readonly number[],
  options?: RandomOptions<D>,
): Tensor<NoInfer<D>> {
  return call('randn', shape, options, freshSeed());
}
