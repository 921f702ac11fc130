// What a fused function gets in place of a tensor. It is a handle without storage, so whatever would read its values
// is refused in the one place where a disposed tensor is.

import { Cell } from '../runtime/cell.js';
import { TensorError } from '../runtime/errors.js';
import { internals, refuseUse, Tensor, type Valueless } from '../runtime/handle.js';
import { type LayoutSlots, shapeOf } from '../runtime/info-slots.js';
import { dtypeRow } from '../runtime/typed-arrays.js';

export const refusal = (reason: string): TensorError =>
  new TensorError('invalid-argument', `fuse: ${reason}`);

/** What a placeholder asks of the trace that made it. */
export interface Owner {
  readonly isOver: boolean;
  layoutOf(placeholder: object): LayoutSlots;
}

const owner = Symbol();

function layoutOf(placeholder: Placeholder, op: string): LayoutSlots {
  if (placeholder[owner].isOver) placeholder[refuseUse](op);
  return placeholder[owner].layoutOf(placeholder);
}

class Placeholder implements Valueless {
  declare [owner]: Owner;

  [refuseUse](op: string): never {
    throw refusal(
      this[owner].isOver
        ? `${op} got a placeholder that was kept from a fused function, and has no values; use what the function returns`
        : `${op} cannot be fused. The function gets placeholders without values, which only elementwise ops, ` +
            `astype and where take; call ${op} before it or after it`,
    );
  }

  get isDisposed(): boolean {
    return this[owner].isOver;
  }

  get dtype(): string {
    return dtypeRow(layoutOf(this, 'dtype')[0]).name;
  }

  get shape(): readonly number[] {
    return shapeOf(layoutOf(this, 'shape'));
  }

  get ndim(): number {
    return this.shape.length;
  }

  get size(): number {
    return this.shape.reduce((count, length) => count * length, 1);
  }

  get itemSize(): number {
    return dtypeRow(layoutOf(this, 'itemSize')[0]).bits / 8;
  }

  is(dtype: string): boolean {
    return this.dtype === dtype;
  }

  as(dtype: string): this {
    if (this.is(dtype)) return this;
    throw refusal(`as: the tensor is ${this.dtype}, not ${dtype}; convert it with astype()`);
  }

  toString(): string {
    return 'Tensor(placeholder)';
  }

  [Symbol.toPrimitive](hint: string): string {
    if (hint === 'string') return this.toString();
    throw refusal('operators such as + and > do not work on tensors; use methods such as add() and gt()');
  }
}

export function makePlaceholder(trace: Owner): Tensor {
  // Not at the top of the module, where it would keep bundlers from dropping this.
  Object.setPrototypeOf(Placeholder.prototype, Tensor.prototype);
  const cell = new Cell(0);
  cell.words = [];
  const handle = internals.create(cell, [0, 0, 0, 0]);
  handle.dispose();
  (Object.setPrototypeOf(handle, Placeholder.prototype) as Placeholder)[owner] = trace;
  return handle;
}
