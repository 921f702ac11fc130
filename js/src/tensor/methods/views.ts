import type { DType } from '../../runtime/dtypes.js';
import { call, callAs } from '../../runtime/call.js';
import { disposable, type Freeable } from '../../runtime/disposal.js';
import type { Tensor } from '../../runtime/handle.js';

/** One axis, or several. Negative axes count from the end. */
export type Axes = number | readonly number[];

/**
 * What `index` takes for one axis: a position such as `2`, a range such as `'1:5'`, `'::-1'` or
 * `{ start, stop, step }`, `'...'` for all axes not named, or `null` to insert an axis of length 1.
 */
export type IndexSpec = number | string | null | { start?: number; stop?: number; step?: number };

/** Options of `diagonal`. */
export interface DiagonalOptions {
  /**
   * Which diagonal to take. By default 0, the main one; positive ones lie above it, and negative ones below.
   */
  offset?: number;
  /** The two axes that are the matrix's rows and columns. By default `[0, 1]`, as in NumPy. */
  axes?: readonly [number, number];
}

/** Options of `slidingWindow`. */
export interface SlidingWindowOptions {
  /** How many elements each window starts after the one before. By default 1. */
  step?: number;
  /** The axis to slide along; the last by default. */
  axis?: number;
}

/**
 * A view is a tensor that shares another's memory, so a write to one shows in both. It keeps that memory
 * alive, and is disposed on its own.
 */
export class ViewMethods<D extends DType> {
  /**
   * Returns the same elements, in the same order, with another shape. One length may be -1, and is then
   * worked out. The result shares this tensor's memory, unless the order in memory forces a copy, as it can
   * after `transpose`.
   *
   * @example
   * arange(6).reshape([2, -1]).toArray(); // => [[0, 1, 2], [3, 4, 5]]
   */
  reshape(shape: readonly number[]): Tensor<D> {
    return call('reshape', this, shape);
  }

  /**
   * Returns a view (no copy) of part of the tensor. Give one argument for each axis; axes left out at the end
   * stay whole. Negative positions count from the end. In NumPy it is `t[...]`.
   *
   * - A number picks one position, and removes the axis.
   * - `'start:stop:step'` picks a range, without `stop`. Each part is optional, so `':'` is the whole axis.
   * - `'...'` stands for all axes that are not named.
   * - `null` inserts an axis of length 1.
   *
   * @example
   * const t = tensor([[1, 2, 3], [4, 5, 6]]);
   * t.index(0, '1:').toArray(); // => [2, 3]
   * t.index('...', -1).toArray(); // => [3, 6]
   * t.index('::-1', null).shape; // => [2, 1, 3]
   */
  index(...specs: IndexSpec[]): Tensor<D> {
    return call('index', this, specs);
  }

  /**
   * Returns a view (no copy) of the positions from `start` up to, but not including, `stop`. They count as in
   * `Array.prototype.slice`. By default `axis` is 0 and `step` is 1.
   */
  slice(
    start?: number,
    stop?: number,
    options?: {
      /** The axis to slice. By default 0. */
      axis?: number;
      /** Takes every `step`th position; a negative step runs backwards. By default 1. */
      step?: number;
    },
  ): Tensor<D> {
    return call('slice', this, start, stop, options);
  }

  /**
   * Returns a view (no copy) of a box, from the index `begin` up to, but not including, the index `end`. Both
   * have an entry for each axis. Unlike `slice`, it throws if the box reaches outside the tensor.
   *
   * @example
   * tensor([[1, 2, 3], [4, 5, 6]]).region([0, 1], [2, 3]).toArray(); // => [[2, 3], [5, 6]]
   */
  region(begin: readonly number[], end: readonly number[]): Tensor<D> {
    return call('region', this, begin, end);
  }

  /**
   * Returns a view (no copy) with the axes in another order. `axes` lists all of them in their new order; by
   * default they are reversed. To exchange just two, as PyTorch's `transpose` does, use `swapAxes`.
   *
   * @example
   * zeros([480, 640, 3]).transpose([2, 0, 1]).shape; // => [3, 480, 640]
   */
  transpose(axes?: readonly number[]): Tensor<D> {
    return call('transpose', this, axes);
  }

  /**
   * The transpose: a view (no copy) with the axes reversed, so the rows of a matrix become columns. Each
   * access makes a new view.
   */
  get T(): Tensor<D> {
    return callAs('T', 'transpose', this);
  }

  /** Returns a view (no copy) with axes `a` and `b` exchanged. In PyTorch it is `transpose(a, b)`. */
  swapAxes(a: number, b: number): Tensor<D> {
    return call('swapAxes', this, a, b);
  }

  /** Returns a view (no copy) with axis `from` moved to position `to`. The other axes keep their order. */
  moveAxis(from: number, to: number): Tensor<D> {
    return call('moveAxis', this, from, to);
  }

  /**
   * Returns a view (no copy) of a matrix's diagonal, which you can also write to. With more than two axes,
   * the two in `axes` are removed, and the diagonal becomes the last axis.
   *
   * @example
   * tensor([[1, 2], [3, 4]]).diagonal().toArray(); // => [1, 4]
   * @example
   * matrices.diagonal({ axes: [-2, -1] }).sum(-1); // the trace of each
   */
  diagonal(options?: DiagonalOptions): Tensor<D> {
    return call('diagonal', this, options);
  }

  /**
   * Returns a view (no copy) of every run of `size` neighbours along an axis, by default the last. The
   * elements of each window lie on a new last axis. The view is read-only, since windows may overlap. In
   * PyTorch it is `unfold`.
   *
   * @example
   * tensor([1, 2, 3]).slidingWindow(2).toArray(); // => [[1, 2], [2, 3]]
   * @example
   * signal.slidingWindow(5).mean(-1); // a moving average
   */
  slidingWindow(size: number, options?: SlidingWindowOptions): Tensor<D> {
    return call('slidingWindow', this, size, options);
  }

  /**
   * Returns a view (no copy) without the given axes, which must have length 1. By default it removes every
   * axis of length 1.
   */
  squeeze(axis?: Axes): Tensor<D> {
    return call('squeeze', this, axis);
  }

  /**
   * Returns a view (no copy) with new axes of length 1, at these positions in the result's shape.
   *
   * @example
   * zeros([3, 4]).expandDims(0).shape; // => [1, 3, 4]
   */
  expandDims(axis: Axes): Tensor<D> {
    return call('expandDims', this, axis);
  }

  /**
   * Returns the tensor with the axes from `first` to `last`, inclusive, merged into one; by default all of
   * them. The result shares this tensor's memory, unless the order in memory forces a copy.
   *
   * @example
   * zeros([2, 3, 4]).flatten(1).shape; // => [2, 12]
   */
  flatten(first?: number, last?: number): Tensor<D> {
    return call('flatten', this, first, last);
  }

  /** Returns a view (no copy) with the elements in reverse order along the given axes, by default all. */
  flip(axis?: Axes): Tensor<D> {
    return call('flip', this, axis);
  }

  /**
   * Returns a read-only view (no copy) that repeats this tensor to fill `shape`. The shapes are lined up at
   * their last axes, and an axis that is missing or has length 1 is repeated.
   *
   * @example
   * tensor([1, 2]).broadcastTo([2, 2]).toArray(); // => [[1, 2], [1, 2]]
   */
  broadcastTo(shape: readonly number[]): Tensor<D> {
    return call('broadcastTo', this, shape);
  }

  /**
   * Cuts the tensor into views (no copies) along `axis`, by default 0. `parts` is a number of equal parts, or
   * a list of positions to cut before, as in NumPy. PyTorch's `split` takes sizes instead: its `[4, 80, 32]`
   * is `[4, 84]` here. Disposing the array disposes every view.
   *
   * @example
   * arange(5).split([1, 3]).map((part) => part.toArray()); // => [[0], [1, 2], [3, 4]]
   */
  split(parts: number | readonly number[], axis?: number): Tensor<D>[] & Freeable {
    return disposable(call<Tensor<D>[]>('split', this, parts, axis));
  }

  /**
   * Returns an array with a view (no copy) for each position along `axis`, by default 0. The views lack that
   * axis, so a matrix gives its rows. Disposing the array disposes every view.
   */
  unstack(axis?: number): Tensor<D>[] & Freeable {
    return disposable(call<Tensor<D>[]>('unstack', this, axis));
  }

  /**
   * Returns a view (no copy) that reads the same bytes as another dtype; to convert the values, use `astype`.
   * If the two dtypes differ in size, the last axis must have no gaps in memory, and its length changes.
   *
   * @example
   * tensor(Uint16Array.of(258)).bitcast('uint8').toArray(); // => [2, 1]
   */
  bitcast<E extends DType>(dtype: E): Tensor<E> {
    return call('bitcast', this, dtype);
  }
}
