// A small tensor and a view of it, as the form describes them.
import { arange, type IndexSpec, scope, type Tensor, zeros } from 'tensorlane';
import { reasonOf } from '../ui/dom.js';
import { formatElement, formatList } from '../ui/format.js';
import { valueOf } from '../ui/forms.js';
import { parseSlice } from './slice.js';

export type SmallTensor = Tensor<'uint8' | 'int16' | 'float32'>;

/** What decides the bytes. Another layout takes another tensor. */
interface Layout {
  dtype: SmallTensor['dtype'];
  memoryFormat: 'contiguous' | 'channelsLast';
  padding: { right: number; bottom: number };
}

/** What decides the view, which has no bytes of its own. */
interface Slicing {
  axes: number[];
  specs: IndexSpec[];
}

export interface Scene {
  layout: Layout;
  slicing: Slicing;
  base: SmallTensor;
  view: SmallTensor;
}

const SHAPE = [1, 3, 3, 4];
const SIZE = 36;

const counting = (layout: Layout) => zeros(SHAPE, layout).load(arange(SIZE));
const viewOf = (base: SmallTensor, { axes, specs }: Slicing) => base.transpose(axes).index(...specs);

export const readLayout = (form: HTMLFormElement): Layout => ({
  dtype: valueOf(form, 'dtype') as Layout['dtype'],
  memoryFormat: valueOf(form, 'memoryFormat') as Layout['memoryFormat'],
  padding: { right: Number(valueOf(form, 'right')), bottom: Number(valueOf(form, 'bottom')) },
});

export function readSlicing(form: HTMLFormElement): Slicing {
  const axes = Array.from(valueOf(form, 'order'), (letter) => 'NCHW'.indexOf(letter));
  const slicing = { axes, specs: parseSlice(valueOf(form, 'slice')) };
  try {
    scope(() => void viewOf(zeros(SHAPE), slicing));
  } catch (cause) {
    throw new Error(`This slice does not work: ${reasonOf(cause)}.`, { cause });
  }
  return slicing;
}

/** The first tensor counts up from 0. */
export function firstScene(layout: Layout, slicing: Slicing): Scene {
  return scope(() => {
    const base = counting(layout);
    return { layout, slicing, base, view: viewOf(base, slicing) };
  });
}

/** Takes the place of a scene. It keeps the very same tensor if it can, and otherwise its values. */
export function nextScene(previous: Scene, layout: Layout, slicing: Slicing): Scene {
  const isSame = JSON.stringify(layout) === JSON.stringify(previous.layout);
  const base = isSame ? previous.base : zeros(SHAPE, layout).load(previous.base);
  previous.view.dispose();
  if (!isSame) previous.base.dispose();
  return { layout, slicing, base, view: scope(() => viewOf(base, slicing)) };
}

/** The code that gives what is on show, with a write for each edited slot. */
export function codeFor({ layout, slicing: { axes, specs }, base }: Scene): string {
  const { dtype, memoryFormat, padding } = layout;
  const transposing = axes.every((axis, index) => axis === index) ? '' : `.transpose(${formatList(axes)})`;
  const indices = specs.map((spec) => (typeof spec === 'string' ? `'${spec}'` : JSON.stringify(spec)));
  const unedited = scope(() => counting(layout).rawData.slice());
  const writes = Array.from(base.rawData).flatMap((value, slot) =>
    Object.is(value, unedited[slot]) ? [] : [`t.rawData[${slot}] = ${formatElement(value, dtype)};`],
  );
  return [
    "import { arange, zeros } from 'tensorlane';",
    '',
    `const t = zeros(${formatList(SHAPE)}, {`,
    `  dtype: '${dtype}', memoryFormat: '${memoryFormat}', padding: { right: ${padding.right}, bottom: ${padding.bottom} },`,
    `}).load(arange(${SIZE}));`,
    `const view = t${transposing}.index(${indices.join(', ')});`,
    ...writes,
  ].join('\n');
}

/** Every index of a shape, in row-major order. */
export const indicesOf = (shape: readonly number[]): number[][] =>
  shape.reduce<number[][]>(
    (prefixes, extent) =>
      prefixes.flatMap((prefix) => Array.from({ length: extent }, (_, i) => [...prefix, i])),
    [[]],
  );

/** Where an element lies in `rawData`. */
export const slotOf = (t: Tensor, index: number[]) => t.info.offsetOf(index) / t.itemSize;

/** The index of the element in each slot of `rawData` that the tensor covers. */
export const occupants = (t: Tensor) => new Map(indicesOf(t.shape).map((index) => [slotOf(t, index), index]));
