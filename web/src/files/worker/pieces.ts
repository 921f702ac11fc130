// A tensor that stays in its file, and the one way in which its values are visited: rows are read a block at a time,
// and each block is handed out in pieces that are small enough to be widened to float64.
import { type DType, type ReadOptions, scope, type Tensor, TensorInfo } from 'tensorlane';
import { formatBytes } from '../../ui/format.js';

/** What long work needs in order to be followed and cancelled. */
export interface Job {
  signal: AbortSignal;
  /** Takes the share that is done, from 0 to 1. */
  report: (share: number) => void;
}

export interface Stored {
  dtype: DType;
  shape: readonly number[];
  /** Where each step starts, in a list whose steps differ in length and so are joined. */
  stepStarts?: readonly number[];
  /** In Fortran order, a range of rows is gathered from all over the file. */
  isScattered?: boolean;
  read: (options: ReadOptions & { start?: number; stop?: number }) => Tensor | Promise<Tensor>;
  /** Given if one value can be read without its row. The position is that in the flat tensor. */
  readValue?: (position: number) => Promise<Tensor>;
}

/** The largest tensor to hold at once. It leaves room for the work in a heap of 4 GiB. */
export const MOST_BYTES = 2e9;
const BLOCK_BYTES = 2 ** 27;
/** Each such block costs a read for every column, so there must be few. */
const SCATTERED_BLOCK_BYTES = 2 ** 30;
/** For a look at a few values, which must not wait for a whole block. */
const GLANCE_BYTES = 2 ** 19;
/** A string counts as 8 bytes, however long it is. */
const STRING_BLOCK_BYTES = 2 ** 19;
/** A multiple of 3 and of 4, so that no piece cuts through a pixel. */
const PIECE_LENGTH = 3 * 2 ** 15;
const BUSY_MS = 40;

export const sizeOf = (shape: readonly number[]) => shape.reduce((a, b) => a * b, 1);

export const bytesFor = (dtype: DType, count: number) =>
  count * new TensorInfo({ dtype, shape: [] }).itemSize;

/** A job whose progress fills a part of another's. */
export const partOf = ({ signal, report }: Job, from: number, to: number): Job => ({
  signal,
  report: (share) => report(from + share * (to - from)),
});

/** The job as the library's readers and writers take it. */
export const watching = ({ signal, report }: Job): ReadOptions => ({
  signal,
  onProgress: ({ loaded, total }) => report(total ? loaded / total : 0),
});

const blockBytesFor = ({ dtype, isScattered }: Stored) =>
  dtype === 'string' ? STRING_BLOCK_BYTES : isScattered ? SCATTERED_BLOCK_BYTES : BLOCK_BYTES;

/** Most tensors are one block, and so are read once however often they are visited. */
let last: { stored: Stored; start: number; stop: number; values: Tensor } | undefined;

/** Some rows, flat. The handle is the caller's own, so another job cannot free it. */
async function readBlock(stored: Stored, start: number, stop: number, job: Job): Promise<Tensor> {
  if (last?.stored !== stored || start < last.start || stop > last.stop) {
    forgetBlock();
    // A scalar has no rows to ask for, and nor has the field of a lone record.
    const isWhole = start === 0 && stop >= (stored.shape[0] ?? 0);
    const rows = await stored.read({ ...watching(job), ...(!isWhole && { start, stop }) });
    // Another job may have read one meanwhile.
    forgetBlock();
    last = { stored, start, stop, values: scope(() => withDType(rows, stored.dtype).flatten()) };
    rows.dispose();
  }
  return last.values.slice((start - last.start) * sizeOf(stored.shape.slice(1)));
}

function forgetBlock(): void {
  last?.values.dispose();
  last = undefined;
}

export const withDType = (t: Tensor, dtype: DType) => (t.dtype === dtype ? t : t.astype(dtype));

/** Visits the values in row-major order, by default all of them. Each visit runs in a scope of its own. */
export async function forEachPiece(
  stored: Stored,
  job: Job,
  visit: (piece: Tensor, position: number) => void,
  { from = 0, to = sizeOf(stored.shape) } = {},
): Promise<void> {
  if (from >= to) return;
  const rowLength = sizeOf(stored.shape.slice(1));
  const rowBytes = bytesFor(stored.dtype, rowLength);
  if (rowBytes > MOST_BYTES) {
    throw new Error(
      `This page reads a tensor in slices of its first axis, of up to ${formatBytes(MOST_BYTES)} each. Here one slice takes ${formatBytes(rowBytes)}.`,
    );
  }
  const isGlance = to - from < sizeOf(stored.shape) && !stored.isScattered;
  const blockRows = Math.ceil((isGlance ? GLANCE_BYTES : blockBytesFor(stored)) / rowBytes);
  const blockLength = blockRows * rowLength;
  let rested = performance.now();
  for (let first = from - (from % blockLength); first < to; first += blockLength) {
    const [start, stop] = [Math.max(first, from), Math.min(first + blockLength, to)];
    const { report } = partOf(job, (start - from) / (to - from), (stop - from) / (to - from));
    const row = first / rowLength;
    const block = await readBlock(
      stored,
      row,
      Math.min(row + blockRows, stored.shape[0] ?? 1),
      partOf({ ...job, report }, 0, 0.5),
    );
    try {
      for (let at = start; at < stop; at += PIECE_LENGTH) {
        job.signal.throwIfAborted();
        scope(() => visit(block.slice(at - first, Math.min(at + PIECE_LENGTH, stop) - first), at));
        if (performance.now() - rested < BUSY_MS) continue;
        report(0.5 + (0.5 * (at - start)) / (stop - start));
        // Lets a message in, which may be the one that cancels.
        await new Promise((resolve) => setTimeout(resolve));
        rested = performance.now();
      }
    } finally {
      block.dispose();
    }
  }
}
