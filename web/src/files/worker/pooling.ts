// Shrinks a tensor to the cells of its drawing, a piece at a time. Every finite value counts towards its cell.
import { full, scope, type Tensor, type TensorMessage, where } from 'tensorlane';
import type { Grid } from './layout.js';

/** Each as `[planes, rows, columns, interleaved]`. A cell without a finite value is not finite. */
export type Cells = Record<'mean' | 'min' | 'max', TensorMessage>;

/** Cuts a range at the multiples of `period`: into a part of one period, many whole ones, and another part. */
function* runsOf(start: number, stop: number, period: number) {
  for (let at = start; at < stop;) {
    const length = Math.min(period - (at % period), stop - at);
    const count = length === period ? Math.floor((stop - at) / period) : 1;
    const end = at + count * length;
    yield { at, end, count, length, index: Math.floor(at / period) };
    at = end;
  }
}

export class Pool {
  readonly #grid: Grid;
  /** Each value is multiplied by this before it is added, so that no sum overflows. A power of two loses no digit. */
  readonly #weight: number;
  readonly #totals: Record<'sum' | 'count' | 'min' | 'max', Tensor>;

  constructor(grid: Grid) {
    const { planes, rows, columns, interleaved, block } = grid;
    const shape = [planes, Math.ceil(rows / block[0]), Math.ceil(columns / block[1]), interleaved];
    const [sum, count, min, max] = [0, 0, Infinity, -Infinity].map((value) =>
      full(shape, value, { dtype: 'float64' }),
    );
    this.#grid = grid;
    this.#weight = 2 ** -Math.ceil(Math.log2(block[0] * block[1]));
    this.#totals = { sum, count, min, max };
  }

  /** Takes float64 values that start at a position in the flat tensor. Call it in a scope. */
  add(values: Tensor, position: number): void {
    const { planes, rows, columns, interleaved } = this.#grid;
    const pixels = values.reshape([-1, interleaved]);
    const area = rows * columns;
    const start = position / interleaved;
    const stop = Math.min(start + pixels.shape[0], planes * area);
    for (let origin = start - (start % area); origin < stop; origin += area) {
      for (const lines of runsOf(Math.max(start, origin), Math.min(stop, origin + area), columns)) {
        const patch = pixels
          .slice(lines.at - start, lines.end - start)
          .reshape([lines.count, lines.length, -1]);
        this.#addPatch(patch, origin / area, lines.index % rows, lines.at % columns);
      }
    }
  }

  #addPatch(patch: Tensor, plane: number, top: number, left: number): void {
    const { block } = this.#grid;
    for (const down of runsOf(top, top + patch.shape[0], block[0])) {
      for (const across of runsOf(left, left + patch.shape[1], block[1])) {
        const blocks = patch
          .slice(down.at - top, down.end - top)
          .slice(across.at - left, across.end - left, { axis: 1 })
          .reshape([down.count, down.length, across.count, across.length, -1]);
        const [sum, count, min, max] = Object.values(this.#totals).map((total) =>
          total
            .index(plane)
            .slice(down.index, down.index + down.count)
            .slice(across.index, across.index + across.count, { axis: 1 }),
        );
        const isFinite = blocks.isFinite();
        const isClean = isFinite.all().item();
        const finiteOr = (other: number) => (isClean ? blocks : where(isFinite, blocks, other));
        sum.add(finiteOr(0).mul(this.#weight).sum([1, 3]), { out: sum });
        count.add(isClean ? down.length * across.length : isFinite.sum([1, 3]), { out: count });
        min.minimum(finiteOr(Infinity).min([1, 3]), { out: min });
        max.maximum(finiteOr(-Infinity).max([1, 3]), { out: max });
      }
    }
  }

  cells(): Cells {
    const { sum, count, min, max } = this.#totals;
    const mean = scope(() => sum.div(count.mul(this.#weight)).toMessage().message);
    return { mean, min: min.toMessage().message, max: max.toMessage().message };
  }

  dispose(): void {
    for (const total of Object.values(this.#totals)) total.dispose();
  }
}
