// Converts a tensor and writes it as a file, and finds the values that this would change.
import {
  type DType,
  encodeExample,
  type ReadOptions,
  scope,
  streamNpy,
  streamNpz,
  streamSafetensors,
  type Tensor,
  TensorError,
  writeTFRecords,
  zeros,
} from 'tensorlane';
import { formatElement } from '../../ui/format.js';
import {
  bytesFor,
  forEachPiece,
  type Job,
  MOST_BYTES,
  partOf,
  sizeOf,
  type Stored,
  watching,
  withDType,
} from './pieces.js';
import { indexAt } from './values.js';

interface Format {
  write: (name: string, t: Tensor, options?: ReadOptions) => ReadableStream<Uint8Array>;
  /** Where the writer would take others too, and convert them. */
  dtypes?: DType[];
  mostBytes?: number;
}

export interface Changes {
  count: number;
  total: number;
  first: { index: number[]; before: string; after: string };
}

export interface SaveRequest {
  format: string;
  dtype: DType;
  /** Without this, no file is written if a value would change. */
  acceptsChanges: boolean;
}

const DTYPES: DType[] = [
  'float64',
  'float32',
  'float16',
  'bfloat16',
  'float8e4m3fn',
  'float8e5m2',
  'int64',
  'int32',
  'int16',
  'int8',
  'uint64',
  'uint32',
  'uint16',
  'uint8',
  'bool',
];

const FORMATS: Record<string, Format> = {
  '.safetensors': { write: (name, t, options) => streamSafetensors({ [name]: t }, options) },
  '.npy': { write: (_, t, options) => streamNpy(t, options) },
  '.npz': { write: (name, t, options) => streamNpz({ [name]: t }, { ...options, compress: true }) },
  '.tfrecord': {
    write: (name, t) => writeTFRecords([encodeExample({ [name]: t })]),
    dtypes: ['float32', 'int64', 'string'],
    // A record is made in one go, which nothing can cancel.
    mostBytes: 2e8,
  },
};

/** Asks the writer itself, which refuses as soon as it is called. */
function canWrite({ write }: Format, name: string, dtype: DType): boolean {
  try {
    scope(() => void write(name, zeros([0], { dtype })).cancel());
    return true;
  } catch (error) {
    if (error instanceof TensorError) return false;
    throw error;
  }
}

/** The formats that this tensor can be saved in, each with the dtypes that it can have there. */
export function saveChoices(name: string, stored: Stored): Record<string, DType[]> {
  const dtypes: DType[] = stored.dtype === 'string' ? ['string'] : DTYPES;
  const fits = (format: Format, dtype: DType) =>
    (format.dtypes ?? dtypes).includes(dtype) &&
    bytesFor(dtype, sizeOf(stored.shape)) <= (format.mostBytes ?? MOST_BYTES) &&
    canWrite(format, name, dtype);
  const choices = Object.entries(FORMATS).map(
    ([extension, format]) => [extension, dtypes.filter((dtype) => fits(format, dtype))] as const,
  );
  return Object.fromEntries(choices.filter(([, fitting]) => fitting.length > 0));
}

/** float64 holds every value but a long 64-bit integer. Such a one must also come back the same, without saturating. */
function changedIn(before: Tensor, after: Tensor): Tensor<'bool'> {
  const [a, b] = [before.astype('float64'), after.astype('float64')];
  const differs = a.ne(b).and(a.isNaN().and(b.isNaN()).not());
  if (before.dtype.endsWith('int64'))
    return differs.or(after.astype(before.dtype, { overflow: 'wrap' }).ne(before));
  if (after.dtype.endsWith('int64'))
    return differs.or(before.astype(after.dtype, { overflow: 'wrap' }).ne(after));
  return differs;
}

/** Fills `target`, which is flat. */
async function convert(stored: Stored, target: Tensor, job: Job): Promise<Changes | undefined> {
  let count = 0;
  let first: Changes['first'] | undefined;
  await forEachPiece(stored, job, (piece, position) => {
    const converted = withDType(piece, target.dtype);
    target.slice(position, position + piece.size).assign(converted);
    if (converted === piece) return;
    const changed = changedIn(piece, converted);
    count += Number(changed.sum().item());
    if (first || count === 0) return;
    const at = changed.argmax().item();
    // With the digits of a float64, or else 0.1 would be said to become 0.1.
    const [before, after] = [piece, converted].map((t) => formatElement(t.get(at), 'float64'));
    first = { index: indexAt(stored, position + at), before, after };
  });
  return first && { count, total: target.size, first };
}

export async function save(
  name: string,
  stored: Stored,
  { format, dtype, acceptsChanges }: SaveRequest,
  job: Job,
): Promise<{ file?: Blob; changes: Changes | undefined }> {
  const converted = zeros([sizeOf(stored.shape)], { dtype });
  try {
    const changes = await convert(stored, converted, partOf(job, 0, 0.3));
    if (changes && !acceptsChanges) return { changes };
    const options = watching(partOf(job, 0.3, 1));
    const stream = scope(() => FORMATS[format].write(name, converted.reshape(stored.shape), options));
    const headers = { 'Content-Type': 'application/octet-stream' };
    return { file: await new Response(stream, { headers }).blob(), changes };
  } finally {
    converted.dispose();
  }
}
