// A tensor as text: a heading, then its values with the middle of long axes left out.

import { TensorError } from '../runtime/errors.js';
import type { Tensor } from '../runtime/handle.js';

const mostValues = 1000;
const lineWidth = 100;
const mostCharacters = 60;

function heading(t: Tensor): string {
  const { dtype, shape, memoryFormat, quantization } = t;
  const notes = [`[${shape.join(', ')}]`, `dtype=${dtype}`];
  if (memoryFormat !== 'contiguous') notes.push(memoryFormat);
  if (quantization?.axis !== undefined) notes.push(`quantized along axis ${quantization.axis}`);
  else if (quantization)
    notes.push(`scale=${singleText(quantization.scale)}`, `zeroPoint=${quantization.zeroPoint}`);
  return `Tensor(${notes.join(', ')})`;
}

/** The fewest digits that read back as this float32. */
function singleText(value: number): string {
  for (let digits = 1; digits < 9; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(Number(value.toPrecision(9)));
}

function elementText(t: Tensor, index: number[]): string {
  try {
    const value = t.get(index);
    if (typeof value === 'string') {
      return JSON.stringify(value.length > mostCharacters ? `${value.slice(0, mostCharacters)}...` : value);
    }
    if (Object.is(value, -0)) return '-0';
    const isSingle = typeof value === 'number' && t.dtype !== 'float64' && !Number.isSafeInteger(value);
    return isSingle ? singleText(value) : String(value);
  } catch (error) {
    if (error instanceof TensorError && error.code === 'format') return '<bytes>';
    throw error;
  }
}

/** How many positions to show at each end of an axis, so that the values stay few at any rank. */
function edgeFor(shape: readonly number[]): number {
  const shownWith = (edge: number): number =>
    shape.reduce((count, extent) => count * Math.min(extent, 2 * edge), 1);
  return [Infinity, 3, 2].find((edge) => shownWith(edge) <= mostValues) ?? 1;
}

/** The positions to show on an axis, with `undefined` for the gap. */
function positions(extent: number, edge: number): (number | undefined)[] {
  const run = (first: number, length: number): number[] => Array.from({ length }, (_, i) => first + i);
  return extent <= 2 * edge ? run(0, extent) : [...run(0, edge), undefined, ...run(extent - edge, edge)];
}

type Cells = string | Cells[];

export function textForm(t: Tensor): string {
  if (t.isDisposed) return 'Tensor(disposed)';
  if (t.size === 0) return `${heading(t)} []`;
  const edge = edgeFor(t.shape);
  const isAligned = t.ndim > 1 && t.dtype !== 'string';
  let width = 0;
  const read = (index: number[]): Cells => {
    const extent = t.shape[index.length];
    if (extent !== undefined)
      return positions(extent, edge).map((i) => (i === undefined ? '...' : read([...index, i])));
    const text = elementText(t, index);
    width = Math.max(width, text.length);
    return text;
  };
  const write = (cells: Cells, depth: number): string => {
    if (typeof cells === 'string') return cells === '...' || !isAligned ? cells : cells.padStart(width);
    const lineBreak = `,${'\n'.repeat(depth < t.ndim - 2 ? 2 : 1)}${' '.repeat(depth + 1)}`;
    const perLine = depth < t.ndim - 1 ? 1 : Math.max(Math.floor((lineWidth - depth) / (width + 2)), 1);
    const separator = (i: number): string => (i % perLine === 0 ? lineBreak : ', ');
    return `[${cells.map((cell, i) => (i === 0 ? '' : separator(i)) + write(cell, depth + 1)).join('')}]`;
  };
  const values = write(read([]), 0);
  return `${heading(t)}${values.includes('\n') ? '\n' : ' '}${values}`;
}
