// How a tensor is drawn: as images if its shape is that of images, and else as a heat map.
import type { DType } from 'tensorlane';
import { sizeOf } from './pieces.js';

/** The place for the drawing, in CSS pixels, and the screen's pixels to each of those. */
export interface Room {
  width: number;
  height: number;
  density: number;
}

/** The values in row-major order, seen as `[planes, rows, columns, interleaved]`, and the block that makes one cell. */
export interface Grid {
  planes: number;
  rows: number;
  columns: number;
  interleaved: number;
  block: [rows: number, columns: number];
}

export interface Layout extends Grid {
  images?: { count: number; shown: number; channels: number };
  /** In CSS pixels, for a drawing that keeps its proportions. Any other is stretched over the room. */
  width?: number;
}

const LEAST_SIDE = 8;
const MOST_IMAGES = 64;
const MOST_COLUMNS = 1024;
/** Between the images of a batch, as in the style sheet. */
const GAP = 4;
/** The height of a stretched heat map, as a share of the room's. */
const STRETCHED_HEIGHT = 17 / 22;

/** Takes the axes that are longer than 1. */
function imagesIn(axes: number[], dtype: DType) {
  const found = (batch: number[], [rows, columns]: number[], channels: number, interleaved: number) =>
    batch.length <= 1 && Math.min(rows, columns) >= LEAST_SIDE
      ? { count: sizeOf(batch), rows, columns, channels, interleaved }
      : undefined;
  const [first, , last] = axes.slice(-3);
  const batch = axes.slice(0, -3);
  if (axes.length >= 3 && (last === 3 || last === 4)) return found(batch, axes.slice(-3, -1), last, last);
  if (axes.length >= 3 && first === 3) return found(batch, axes.slice(-2), 3, 1);
  return dtype === 'uint8' && axes.length >= 2 ? found(axes.slice(0, -2), axes.slice(-2), 1, 1) : undefined;
}

/** Rows for a fold of the axes into two, at the place that comes nearest to a square. */
function rowsOf(axes: number[]): number {
  const choices = axes.slice(1).map((_, axis) => sizeOf(axes.slice(0, axis + 1)));
  const skew = (rows: number) => Math.abs(Math.log((rows * rows) / sizeOf(axes)));
  return choices.reduce((best, rows) => (skew(rows) < skew(best) ? rows : best), choices.at(0) ?? 1);
}

/** The largest size at which so many drawings fit. None has more cells than the screen has pixels for it. */
function fit(count: number, rows: number, columns: number, room: Room): Pick<Layout, 'block' | 'width'> {
  const zoomFor = (across: number) =>
    Math.min(
      ((room.width + GAP) / across - GAP) / columns,
      ((room.height + GAP) / Math.ceil(count / across) - GAP) / rows,
    );
  const zoom = Math.max(...Array.from({ length: count }, (_, index) => zoomFor(index + 1)));
  const side = Math.ceil(1 / (zoom * room.density));
  return { block: [side, side], width: Math.max(1, Math.floor(columns * zoom)) };
}

const isStrip = (rows: number, columns: number, most: number) =>
  Math.max(rows / columns, columns / rows) > most;

export function layoutOf(shape: readonly number[], dtype: DType, room: Room): Layout {
  const axes = shape.filter((extent) => extent > 1);
  const images = imagesIn(axes, dtype);
  if (images && !isStrip(images.rows, images.columns, 32)) {
    const { count, rows, columns, channels, interleaved } = images;
    const shown = Math.min(count, MOST_IMAGES);
    const planes = (shown * channels) / interleaved;
    return {
      planes,
      rows,
      columns,
      interleaved,
      images: { count, shown, channels },
      ...fit(shown, rows, columns, room),
    };
  }
  const rows = rowsOf(axes);
  const columns = sizeOf(axes) / rows;
  const matrix = { planes: 1, rows, columns, interleaved: 1 };
  // It may be a depth map or a mask.
  if (axes.length === 2 && Math.min(rows, columns) >= LEAST_SIDE && !isStrip(rows, columns, 2))
    return { ...matrix, ...fit(1, rows, columns, room) };
  const mostRows = Math.floor(room.height * STRETCHED_HEIGHT * room.density);
  const mostColumns = Math.min(Math.floor(room.width * room.density), MOST_COLUMNS);
  return { ...matrix, block: [Math.ceil(rows / mostRows), Math.ceil(columns / mostColumns)] };
}
