import type { DType } from '../../runtime/dtypes.js';
import { call, callAs } from '../../runtime/call.js';
import { disposable, type Freeable } from '../../runtime/disposal.js';
import type { Tensor } from '../../runtime/handle.js';

/** One axis, or several. Negative axes count from the end. */
export type Axes = number | readonly number[];

/** What `index` takes for an axis: `2`, `'1:5'`, `'::-1'`, `'...'`, `null` for a new axis, or a range. */
export type IndexSpec = number | string | null | { start?: number; stop?: number; step?: number };

/** Options of `diagonal`. */
export interface DiagonalOptions {
  /** 0, the default, is the main diagonal, and positive ones lie above it. */
  offset?: number;
  /** The axes of the rows and of the columns. They are `[0, 1]` by default, as in NumPy. */
  axes?: readonly [number, number];
}

/** Options of `slidingWindow`. */
export interface SlidingWindowOptions {
  /** How far each window starts after the one before; 1 by default. */
  step?: number;
  /** The axis to slide along; the last by default. */
  axis?: number;
}

/** Other layouts over the same storage. A view is a handle of its own, and keeps the storage alive. */
export class ViewMethods<D extends DType> {
  /** The same elements in another shape, in which one extent may be -1. It copies only when the strides force it. */
  reshape(shape: readonly number[]): Tensor<D> {
    return call('reshape', this, shape);
  }

  /**
   * NumPy's `t[...]`, with one argument for each axis.
   *
   * @example
   * logits.index(0, -1);             // logits[0, -1]
   * image.index('::2', '...', null); // image[::2, ..., None]
   */
  index(...specs: IndexSpec[]): Tensor<D> {
    return call('index', this, specs);
  }

  /** As `Array.prototype.slice`, on axis 0 unless another is given. */
  slice(start?: number, stop?: number, options?: { axis?: number; step?: number }): Tensor<D> {
    return call('slice', this, start, stop, options);
  }

  /** From `begin` up to `end` on every axis. Unlike a slice, a region that leaves the tensor is refused. */
  region(begin: readonly number[], end: readonly number[]): Tensor<D> {
    return call('region', this, begin, end);
  }

  /** All the axes in the given order, by default reversed. To exchange two, as PyTorch does, use `swapAxes`. */
  transpose(axes?: readonly number[]): Tensor<D> {
    return call('transpose', this, axes);
  }

  /** The axes reversed, as a new handle. */
  get T(): Tensor<D> {
    return callAs('T', 'transpose', this);
  }

  /** With two axes exchanged: PyTorch's `transpose(a, b)`. */
  swapAxes(a: number, b: number): Tensor<D> {
    return call('swapAxes', this, a, b);
  }

  /** With one axis moved to another position, and the others in their order. */
  moveAxis(from: number, to: number): Tensor<D> {
    return call('moveAxis', this, from, to);
  }

  /**
   * The elements at equal positions of two axes, which give way to a new last one. The view can be written to.
   *
   * @example
   * matrices.diagonal({ axes: [-2, -1] }).sum(-1); // the trace of each
   */
  diagonal(options?: DiagonalOptions): Tensor<D> {
    return call('diagonal', this, options);
  }

  /**
   * Windows of `size` elements along an axis, with the elements of each on a new last axis: PyTorch's `unfold`. The
   * view is read-only, since windows may overlap.
   *
   * @example
   * signal.slidingWindow(5).mean(-1); // a moving average
   */
  slidingWindow(size: number, options?: SlidingWindowOptions): Tensor<D> {
    return call('slidingWindow', this, size, options);
  }

  /** Without the given axes of extent 1, by default all of them. */
  squeeze(axis?: Axes): Tensor<D> {
    return call('squeeze', this, axis);
  }

  /** With new axes of extent 1 at these positions of the result. */
  expandDims(axis: Axes): Tensor<D> {
    return call('expandDims', this, axis);
  }

  /** Merges the axes from `first` to `last`, inclusive; by default all. It copies only when the strides force it. */
  flatten(first?: number, last?: number): Tensor<D> {
    return call('flatten', this, first, last);
  }

  /** Reversed along the given axes, by default all. */
  flip(axis?: Axes): Tensor<D> {
    return call('flip', this, axis);
  }

  /** Repeated to `shape` without a copy. The view is read-only. */
  broadcastTo(shape: readonly number[]): Tensor<D> {
    return call('broadcastTo', this, shape);
  }

  /**
   * Cuts axis 0, or another, into a number of equal parts, or before each of the given positions, as NumPy does.
   * PyTorch's `split` takes sizes instead: its `[4, 80, 32]` is `[4, 84]` here.
   */
  split(parts: number | readonly number[], axis?: number): Tensor<D>[] & Freeable {
    return disposable(call<Tensor<D>[]>('split', this, parts, axis));
  }

  /** A view for each position on axis 0, or another, without that axis. */
  unstack(axis?: number): Tensor<D>[] & Freeable {
    return disposable(call<Tensor<D>[]>('unstack', this, axis));
  }

  /** The same bytes as another dtype. If the width differs, the last axis must be dense, and its extent changes. */
  bitcast<E extends DType>(dtype: E): Tensor<E> {
    return call('bitcast', this, dtype);
  }
}
