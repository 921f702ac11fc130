// The field that writes to one slot of the storage.
import { byId } from '../ui/dom.js';
import { formatElement, formatNumber } from '../ui/format.js';
import type { SmallTensor } from './scene.js';

export interface Editor {
  show: (base: SmallTensor, slot: number) => void;
  focus: () => void;
}

const HOLDS: Record<SmallTensor['dtype'], string> = {
  uint8: 'whole numbers from 0 to 255',
  int16: 'whole numbers from -32768 to 32767',
  float32: 'about 7 digits, up to about 3.4e38',
};

export function startEditor(onWrite: () => void): Editor {
  const input = byId('editor', HTMLInputElement);
  let target: { base: SmallTensor; slot: number };

  /** A typed array changes a number that does not fit, and says nothing. */
  function explain(): void {
    const { base, slot } = target;
    const stored = base.rawData[slot];
    byId('stored-note').textContent =
      input.value === '' || input.valueAsNumber === stored
        ? ''
        : `${input.value} is stored as ${formatNumber(stored, 12)}, because ${base.dtype} holds ${HOLDS[base.dtype]}.`;
  }

  function showStored(): void {
    const stored = target.base.rawData[target.slot];
    const text = formatElement(stored, target.base.dtype);
    input.value = Number.isFinite(stored) ? text : '';
    // A number field cannot hold an infinity.
    input.placeholder = text;
  }

  input.addEventListener('input', () => {
    if (input.value !== '') {
      target.base.rawData[target.slot] = Number(input.value);
      onWrite();
    }
    explain();
  });
  // Not sooner, or the field would change under the visitor's fingers.
  for (const type of ['change', 'blur']) input.addEventListener(type, showStored);

  return {
    show(base, slot) {
      target = { base, slot };
      byId('editor-target').textContent = `t.rawData[${slot}] =`;
      showStored();
      explain();
    },
    focus() {
      input.focus();
      input.select();
    },
  };
}
