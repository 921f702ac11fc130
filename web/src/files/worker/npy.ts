// The array of a .npy file. The library reads whole rows, and one row of a batch, or in Fortran order, can take reading
// all of the file. So single values come from the same bytes under a header that calls them one long list.
import { openNpy, scope } from 'tensorlane';
import type { ArrayInFile } from './arrays.js';
import { sizeOf } from './pieces.js';

const HEADER_BYTES = 4096;
/** Two axes or more, as NumPy writes them. */
const SHAPE = /(?<='shape': \()\d+(, \d+)+(?=\))/;

/** Where an item lies in a file whose first axis runs fastest. */
const placeInFortranOrder = (shape: number[], item: number) =>
  shape.reduce(
    (place, length, axis) =>
      place + (Math.floor(item / sizeOf(shape.slice(axis + 1))) % length) * sizeOf(shape.slice(0, axis)),
    0,
  );

function valueReader(file: File, header: string, isFortran: boolean): ArrayInFile['readValue'] {
  const found = SHAPE.exec(header);
  if (!found) return undefined;
  const { 0: lengths, index } = found;
  const shape = lengths.split(',').map(Number);
  const list = new Blob([
    file.slice(0, index),
    `${sizeOf(shape)},`.padEnd(lengths.length),
    file.slice(index + lengths.length),
  ]);
  return async (selection, position) => {
    const opened = await openNpy(list, selection);
    // A field, or a complex number, can have several values in each item.
    const width = sizeOf((opened.info.shape as readonly number[]).slice(1));
    const [item, within] = [Math.floor(position / width), position % width];
    const start = isFortran ? placeInFortranOrder(shape, item) : item;
    const values = await opened.read({ start, stop: start + 1 });
    try {
      return scope(() => (width > 1 ? values.flatten().slice(within, within + 1) : values.reshape([1])));
    } finally {
      values.dispose();
    }
  };
}

export async function arrayOfNpy(file: File): Promise<ArrayInFile> {
  // The library does not tell the order. In this encoding, each character is one byte.
  const start = new TextDecoder('latin1').decode(await file.slice(0, HEADER_BYTES).arrayBuffer());
  const header = start.slice(0, start.search(/\} *\n/));
  const isFortran = header.includes("'fortran_order': True");
  const isOrderKnown = isFortran || header.includes("'fortran_order': False");
  return {
    isScattered: isFortran,
    info: async (selection) => (await openNpy(file, selection)).info,
    read: async (options) => (await openNpy(file, options)).read(),
    readValue: isOrderKnown ? valueReader(file, header, isFortran) : undefined,
  };
}
