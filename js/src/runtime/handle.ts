import type { AnyTypedArray, DType } from './dtypes.js';
import { shown, TensorError } from './errors.js';
import type { Cell } from './cell.js';
import { claimOn } from './claims.js';
import { defineDisposal } from './disposal.js';
import type { LayoutSlots } from './info-slots.js';
import { letGo, stopHolding } from './storage.js';

/**
 * What a handle works out only when asked, and then keeps.
 * @internal
 */
export interface Memo {
  shape?: readonly number[];
  data?: AnyTypedArray;
  rawData?: AnyTypedArray;
}

interface Internals {
  /** The handles of the innermost running `scope`. */
  scope: Set<Tensor> | undefined;
  isTensor(value: unknown): value is Tensor;
  create(cell: Cell, layout: LayoutSlots): Tensor;
  /** These three throw, naming `op`, if the handle is disposed. */
  cell(tensor: Tensor, op: string): Cell;
  layout(tensor: Tensor, op: string): LayoutSlots;
  memo(tensor: Tensor, op: string): Memo;
  /** Gives `tensor` the storage and layout of `donor`, which is disposed. */
  rebind(tensor: Tensor, donor: Tensor): void;
  moveToScope(tensor: Tensor, scope: Set<Tensor> | undefined): void;
}

/**
 * The rest of the library's way to a handle's private state.
 * @internal
 */
export let internals: Internals;

/** @internal */
export const refuseUse = Symbol();

/**
 * A handle that has no storage for another reason than `dispose()`, and says which.
 * @internal
 */
export interface Valueless {
  [refuseUse](op: string): never;
}

const constructorKey = Symbol();

// tensor/methods/index.ts adds the methods that compute.
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Those methods use it.
export interface Tensor<D extends DType = DType> {
  /** The same as `dispose()`, for `using`. */
  [Symbol.dispose](): void;
}

/**
 * A handle on an array of any rank. Make one with `tensor`, `zeros`, `fromBytes` and their like.
 *
 * Disposing is the fast way to free it, and is optional: a forgotten tensor is collected.
 */
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- As above.
export class Tensor<D extends DType = DType> {
  #cell: Cell | undefined;
  #claim: object | undefined;
  #layout: LayoutSlots;
  #scope: Set<Tensor> | undefined;
  #memo: Memo | undefined;

  private constructor(key: symbol, cell: Cell, layout: LayoutSlots) {
    if (key !== constructorKey) {
      throw new TensorError(
        'invalid-argument',
        'Tensor: the constructor is private; use tensor() or zeros()',
      );
    }
    this.#claim = claimOn(cell);
    cell.handles++;
    this.#cell = cell;
    this.#layout = layout;
    this.#scope = internals.scope?.add(this);
  }

  /** Whether `dispose()` was called, or a `scope` has ended it. */
  get isDisposed(): boolean {
    return this.#cell === undefined;
  }

  /** `'Tensor'`. It also keeps reactive frameworks from wrapping the handle in a proxy. */
  get [Symbol.toStringTag](): string {
    return 'Tensor';
  }

  /**
   * Ends this handle. The storage is freed with its last handle, and arrays taken from `data` or `rawData` must
   * then no longer be used. A second call does nothing; any other use throws.
   */
  dispose(): void {
    const cell = this.#cell;
    if (!cell) return;
    this.#scope?.delete(this);
    letGo(cell);
    this.#cell = this.#claim = this.#scope = this.#memo = undefined;
  }

  /** Spares this handle from every `scope` that is running, and returns it. */
  keep(): this {
    stopHolding(internals.cell(this, 'keep'));
    internals.moveToScope(this, undefined);
    return this;
  }

  static {
    const cell = (tensor: Tensor, op: string): Cell => {
      try {
        if (tensor.#cell) return tensor.#cell;
      } catch {
        // Cheaper than a test before each use.
        throw new TensorError(
          'invalid-argument',
          `${op}: this must be a tensor, not a proxy or a copy of one, got ${shown(tensor)}`,
        );
      }
      (tensor as Partial<Valueless>)[refuseUse]?.(op);
      throw new TensorError(
        'disposed',
        `${op}: the tensor was disposed; to use one after its scope, return or keep() it`,
      );
    };
    internals = {
      scope: undefined,
      // The second test alone is exact, but V8 is slow to answer it for other objects.
      isTensor: (value): value is Tensor => value instanceof Tensor && #cell in value,
      create: (storage, layout) => new Tensor(constructorKey, storage, layout),
      cell,
      layout: (tensor, op) => (cell(tensor, op), tensor.#layout),
      memo: (tensor, op) => (cell(tensor, op), (tensor.#memo ??= {})),
      rebind(tensor, donor) {
        [tensor.#cell, donor.#cell] = [donor.#cell, tensor.#cell];
        tensor.#claim = donor.#claim;
        tensor.#layout = donor.#layout;
        tensor.#memo = undefined;
        donor.dispose();
      },
      moveToScope(tensor, scope) {
        tensor.#scope?.delete(tensor);
        tensor.#scope = scope?.add(tensor);
      },
    };
    // eslint-disable-next-line @typescript-eslint/unbound-method -- It becomes a method again.
    defineDisposal(this.prototype, this.prototype.dispose);
  }
}
