// The ops that one run of a fused function asks for, in the form that cpp/fusion/bindings/fuse.cpp reads.

import { type Argument, PackedRows, readArgument } from '../runtime/arguments.js';
import type { Cell } from '../runtime/cell.js';
import { internals, type Tensor } from '../runtime/handle.js';
import type { Layout, LayoutSlots } from '../runtime/info-slots.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { call } from './call.js';
import { makePlaceholder, type Owner, refusal } from './placeholder.js';

/** For each binding that can be fused, the place of the options that may hold `out`. */
const placeOfOut: Partial<Record<string, number>> = { unary: 2, binary: 3, clip: 3, where: 3, astype: 3 };

/** An array that was read, in a form that can be read again, and that shares no buffer with later calls. */
function unpacked(value: Argument): unknown {
  if (value instanceof Float64Array) return Array.from(value);
  if (value instanceof Uint8Array) return Array.from(value, Boolean);
  if (value instanceof PackedRows) return new PackedRows(value.count, value.slots.slice());
  return Array.isArray(value) ? value.map(unpacked) : value;
}

export class Trace implements Owner {
  isOver = false;
  readonly #steps: unknown[] = [];
  #stepCount = 0;
  /** What each placeholder stands for: a tensor, or the result of the step with this number. */
  readonly #sources = new Map<unknown, Tensor | number>();
  /** Our own handles on the tensors that the steps read, since the function may dispose of its. */
  readonly #held: Tensor[] = [];
  #isOverwritten = false;

  owns(value: unknown): boolean {
    return this.#sources.has(value);
  }

  standInFor(t: Tensor): Tensor {
    return this.#placeholder(this.#hold(t));
  }

  record(op: string, binding: string, values: readonly unknown[]): Tensor | undefined {
    const place = placeOfOut[binding];
    if (place === undefined || !values.some((value) => this.owns(value))) return undefined;
    const options = values[place] ?? {};
    if (tagOf(options) !== 'Object' || Object.values(options).some((option) => option !== undefined))
      throw refusal(
        `${op} takes no options in a fused function; give { out } to the function that fuse returns`,
      );
    const pairs = [0, 1, 2].flatMap((k) => {
      const source = this.#sourceOf(values[k]);
      return this.owns(values[k]) && typeof source === 'number' ? [source, null] : [null, source];
    });
    this.#steps.push(op, binding, ...pairs);
    return this.#placeholder(this.#stepCount++);
  }

  noteWrite(cells: readonly Cell[]): void {
    this.#isOverwritten ||= this.#held.some((t) => cells.includes(internals.cell(t, 'fuse')));
  }

  layoutOf(placeholder: object): LayoutSlots {
    return call<Layout>('chainLayout', this.#steps, this.#sourceOf(placeholder)).slots;
  }

  /** Gives nothing if the options have an `out`. */
  run(result: Tensor, options: unknown): Tensor | undefined {
    if (this.#isOverwritten)
      throw refusal('the function used a tensor, and then wrote to it; do that outside it');
    return call('runChain', this.#steps, this.#sourceOf(result), options);
  }

  end(): void {
    this.isOver = true;
    for (const t of this.#held) t.dispose();
  }

  /** As the value is now: the function may change an array before the steps run. */
  #sourceOf(value: unknown): unknown {
    if (internals.isTensor(value)) return this.#sources.get(value) ?? this.#hold(value);
    return Array.isArray(value) ? unpacked(readArgument('fuse', value)) : value;
  }

  #hold(t: Tensor): Tensor {
    const own = internals.create(internals.cell(t, 'fuse'), internals.layout(t, 'fuse'));
    internals.moveToScope(own, undefined);
    this.#held.push(own);
    return own;
  }

  #placeholder(source: Tensor | number): Tensor {
    const placeholder = makePlaceholder(this);
    this.#sources.set(placeholder, source);
    return placeholder;
  }
}
