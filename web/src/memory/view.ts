import { checked } from '../ui/checks.js';
import { codePanel } from '../ui/code.js';
import { byId, markStale, type View } from '../ui/dom.js';
import { formatList } from '../ui/format.js';
import { onEdit } from '../ui/forms.js';
import { drawCells, neighbour } from './cells.js';
import { startEditor } from './editor.js';
import {
  codeFor,
  firstScene,
  indicesOf,
  nextScene,
  occupants,
  readLayout,
  readSlicing,
  slotOf,
} from './scene.js';

const GRIDS = ['base', 'view', 'heap'] as const;

const cellsIn = (grid: (typeof GRIDS)[number]) => [
  ...byId(`${grid}-cells`).querySelectorAll<HTMLElement>('.cell'),
];

const describe = (shape: readonly number[], strides: readonly (number | string)[]) =>
  `${formatList(shape)} · byte strides ${formatList(strides)}`;

export function startMemory(): View {
  const form = byId('memory-options', HTMLFormElement);
  const showCode = codePanel(byId('memory-code'));
  const editor = startEditor(draw);
  let scene = firstScene(readLayout(form), readSlicing(form));
  let selected = 0;

  function markSelection(): void {
    for (const grid of GRIDS) {
      const cells = cellsIn(grid);
      const chosen = cells.find((cell) => Number(cell.dataset.slot) === selected);
      for (const cell of cells) {
        cell.setAttribute('aria-pressed', String(cell === chosen));
        // A grid is one stop for the Tab key. Arrows move inside it.
        cell.tabIndex = cell === (chosen ?? cells[0]) ? 0 : -1;
      }
    }
  }

  function select(slot: number): void {
    const { base, view } = scene;
    selected = slot;
    markSelection();
    editor.show(base, slot);

    const first = slot * base.itemSize;
    const bytes =
      base.itemSize === 1 ? `Byte ${first} holds` : `Bytes ${first} to ${first + base.itemSize - 1} hold`;
    const names = Object.entries({ t: base, view }).flatMap(([name, t]) => {
      const index = occupants(t).get(slot);
      return index ? [name + formatList(index)] : [];
    });
    byId('whereabouts').textContent = `${bytes} ${names.join(', which is ') || 'padding'}`;
  }

  function draw(): void {
    const cells = drawCells(scene);
    for (const grid of GRIDS) byId(`${grid}-cells`).replaceChildren(...cells[grid]);
    markSelection();
    showCode(codeFor(scene));
  }

  /** The selection stays on its bytes for as long as the tensor is the same. */
  function showScene(isNewTensor: boolean): void {
    const { base, view } = scene;
    const { byteLength, byteOffset } = base.rawData;
    // A slice can leave any stride on an axis that is never stepped along, and ours is not always NumPy's.
    const strides = view.byteStrides.map((stride, axis) => (view.shape[axis] > 1 ? stride : '–'));
    byId('base-note').textContent = describe(base.shape, base.byteStrides);
    byId('view-note').textContent = describe(view.shape, strides);
    byId('stride-note').hidden = !strides.includes('–');
    byId('heap-note').textContent = `${byteLength} bytes of wasm memory, from 0x${byteOffset.toString(16)}`;
    draw();
    if (isNewTensor) selected = view.size > 0 ? slotOf(view, indicesOf(view.shape)[0]) : 0;
    select(selected);
  }

  onEdit(form, () => {
    const layout = checked(byId('padding-error'), () => readLayout(form));
    const slicing = checked(byId('slice-error'), () => readSlicing(form));
    markStale([byId('memory-panels')], !layout || !slicing);
    if (!layout || !slicing) return;
    const { base } = scene;
    scene = nextScene(scene, layout, slicing);
    showScene(scene.base !== base);
  });

  for (const grid of GRIDS) {
    const container = byId(`${grid}-cells`);
    const cellOf = ({ target }: Event) => (target as Element).closest<HTMLElement>('.cell');
    container.addEventListener('click', (event) => {
      const cell = cellOf(event);
      if (!cell) return;
      select(Number(cell.dataset.slot));
      // Enter and Space go on to the editor. A tap does not, since that would raise a phone's keyboard.
      if (event.detail === 0) editor.focus();
    });
    container.addEventListener('keydown', (event) => {
      const cell = cellOf(event);
      if (!cell || !event.key.startsWith('Arrow') || event.altKey || event.metaKey) return;
      event.preventDefault();
      const next = neighbour(cellsIn(grid), cell, event.key) ?? cell;
      select(Number(next.dataset.slot));
      next.focus();
    });
  }

  showScene(true);
  return {};
}
