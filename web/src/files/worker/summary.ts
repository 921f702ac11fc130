// Goes through all of a tensor twice: for its statistics and its drawing, and then, with its range, for a histogram.
import { formatCount, formatElement } from '../../ui/format.js';
import { BINS, countBins, type Range } from '../../ui/plots.js';
import { type Layout, layoutOf, type Room } from './layout.js';
import { forEachPiece, type Job, partOf, sizeOf, type Stored } from './pieces.js';
import { type Cells, Pool } from './pooling.js';
import { formatMoments, measure, merge, type Statistics } from './statistics.js';

export interface Summary {
  facts: Record<'Elements' | 'Min' | 'Max' | 'Mean' | 'Std' | 'Not finite', string>;
  range: Range;
  isBytes: boolean;
  isAllFinite: boolean;
  layout: Layout;
  cells: Cells;
  histogram: { counts: number[]; total: number };
}

/** The first pass does more. */
const FIRST_PASS_SHARE = 0.7;

/** Where whole numbers share bins, each bin gets equally many, or else evenly spread ones would look like a comb. */
function binsFor({ low, high, isWhole }: Statistics): [Range, number] {
  if (!isWhole || high - low < BINS || Math.max(-low, high) > 2 ** 50) return [{ low, high }, BINS];
  const width = Math.ceil((high - low + 1) / BINS);
  const bins = Math.ceil((high - low + 1) / width);
  return [{ low: low - 0.5, high: low - 0.5 + bins * width }, bins];
}

async function countValues(stored: Stored, statistics: Statistics, job: Job): Promise<number[]> {
  const [range, bins] = binsFor(statistics);
  const counts = Array<number>(bins).fill(0);
  await forEachPiece(stored, job, (piece) => {
    for (const [bin, count] of countBins(piece.astype('float64'), range, bins).entries())
      counts[bin] += count;
  });
  return counts;
}

function factsOf({ dtype, shape }: Stored, statistics: Statistics): Summary['facts'] {
  const { least, most, count } = statistics;
  const [Min, Max] = [least, most].map((end) => formatElement(end, dtype));
  const [Mean, Std] = least === most ? [Max, '0'] : formatMoments(statistics);
  const size = sizeOf(shape);
  return { Elements: formatCount(size), Min, Max, Mean, Std, 'Not finite': formatCount(size - count) };
}

/** Leaves out NaN and the infinities, which are counted instead. Gives nothing if there are only those. */
export async function summarise(stored: Stored, room: Room, job: Job): Promise<Summary | undefined> {
  const layout = layoutOf(stored.shape, stored.dtype, room);
  const pool = new Pool(layout);
  try {
    let whole: Statistics | undefined;
    await forEachPiece(stored, partOf(job, 0, FIRST_PASS_SHARE), (piece, position) => {
      const values = piece.astype('float64');
      const part = measure(piece, values);
      whole = whole && part ? merge(whole, part) : (whole ?? part);
      pool.add(values, position);
    });
    if (!whole) return undefined;
    const counts = await countValues(stored, whole, partOf(job, FIRST_PASS_SHARE, 1));
    return {
      facts: factsOf(stored, whole),
      range: { low: whole.low, high: whole.high },
      isBytes: stored.dtype === 'uint8',
      isAllFinite: whole.count === sizeOf(stored.shape),
      layout,
      cells: pool.cells(),
      histogram: { counts, total: counts.reduce((a, b) => a + b) },
    };
  } finally {
    pool.dispose();
  }
}
