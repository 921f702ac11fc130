// The values of a tensor as text, a page at a time.
import { scope, type Tensor } from 'tensorlane';
import { formatBytes, formatElement, formatList } from '../../ui/format.js';
import { forEachPiece, type Job, sizeOf, type Stored, withDType } from './pieces.js';

export interface Value {
  text: string;
  /** What the text leaves out. */
  note?: string;
  /** For bytes that are a PNG, a JPEG or the like. */
  picture?: ImageBitmap | undefined;
}

export interface ValuePage {
  /** The position of the first value in the flat tensor. */
  start: number;
  total: number;
  /** How many values a full page has. */
  length: number;
  values: (Value & { index: number[] })[];
}

const PAGE_LENGTH = 24;
const MOST_CHARACTERS = 2000;
const MOST_HEX_BYTES = 16;
const PICTURE_HEIGHT = 192;
const PREVIEW_LENGTH = 4;
const PREVIEW_CHARACTERS = 80;

function textOf(bytes: Uint8Array): string | undefined {
  try {
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    return undefined;
  }
}

const numbersOf = (row: Tensor) => row.toArray(1).map((value) => formatElement(value, row.dtype));

async function valueOfBytes(bytes: Uint8Array<ArrayBuffer>): Promise<Value> {
  const text = textOf(bytes);
  const size = formatBytes(bytes.length);
  if (text === '') return { text, note: 'empty' };
  if (text && text.length <= MOST_CHARACTERS) return { text };
  if (text) return { text: `${text.slice(0, MOST_CHARACTERS)}…`, note: `${size} in all` };
  const hex = Array.from(bytes.subarray(0, MOST_HEX_BYTES), (byte) => byte.toString(16).padStart(2, '0'));
  const picture = await createImageBitmap(new Blob([bytes]), {
    resizeHeight: PICTURE_HEIGHT,
    resizeQuality: 'high',
  }).catch(() => undefined);
  return {
    text: hex.join(' ') + (bytes.length > MOST_HEX_BYTES ? ' …' : ''),
    note: `${size}, ${picture ? 'an image' : 'not text'}`,
    picture,
  };
}

/** The first few values, on one line. Call it in a scope. */
export function previewOf(t: Tensor): string {
  const first = t.flatten().slice(0, PREVIEW_LENGTH);
  const previewOfBytes = (bytes: Uint8Array) => {
    const text = textOf(bytes);
    return text === undefined ? formatBytes(bytes.length) : `“${text.slice(0, PREVIEW_CHARACTERS)}”`;
  };
  const line = (t.dtype === 'string' ? first.toByteArrays().map(previewOfBytes) : numbersOf(first)).join(
    ', ',
  );
  if (line.length > PREVIEW_CHARACTERS) return `${line.slice(0, PREVIEW_CHARACTERS)}…`;
  return t.size > first.size ? `${line}, …` : line;
}

export function indexAt({ shape, stepStarts }: Stored, position: number): number[] {
  if (!stepStarts)
    return shape.map((extent, axis) => Math.floor(position / sizeOf(shape.slice(axis + 1))) % extent);
  const step = stepStarts.findLastIndex((start) => start <= position);
  return [step, position - stepStarts[step]];
}

/** Reads an index as a visitor types it, such as `3, 17` or `[3][17]`. Axes that are left out start at 0. */
function positionOf(stored: Stored, typed: string): number {
  const { shape, stepStarts } = stored;
  const index = typed
    .split(/[\s,[\]()]+/)
    .filter(Boolean)
    .map(Number);
  const position = stepStarts
    ? stepStarts[index[0] ?? 0] + (index[1] ?? 0)
    : index.reduce((sum, at, axis) => sum + at * sizeOf(shape.slice(axis + 1)), 0);
  const size = sizeOf(shape);
  // An index that is out of range on any axis does not come back the same.
  const found =
    Number.isInteger(position) && position >= 0 && position < size ? indexAt(stored, position) : undefined;
  if (found && index.every((at, axis) => at === found[axis])) return position;
  const [first, last] = [0, size - 1].map((end) => formatList(indexAt(stored, end)));
  throw new Error(`There is no value at “${typed}”. The first is at ${first}, and the last at ${last}.`);
}

/** Visits a few values, in the quickest way that their file allows. */
async function forEachValue(
  stored: Stored,
  job: Job,
  from: number,
  to: number,
  visit: (piece: Tensor) => void,
) {
  if (!stored.readValue) return forEachPiece(stored, job, visit, { from, to });
  for (let position = from; position < to; position++) {
    job.signal.throwIfAborted();
    const value = await stored.readValue(position);
    scope(() => visit(withDType(value, stored.dtype)));
    value.dispose();
  }
}

/** Starts at a position in the flat tensor, or at an index that was typed. */
export async function readValues(stored: Stored, at: number | string, job: Job): Promise<ValuePage> {
  const total = sizeOf(stored.shape);
  const start = typeof at === 'string' ? positionOf(stored, at) : at;
  const found: (Value | Promise<Value>)[] = [];
  const take = (piece: Tensor) =>
    piece.dtype === 'string'
      ? piece.toByteArrays().map(valueOfBytes)
      : numbersOf(piece).map((text) => ({ text }));
  await forEachValue(
    stored,
    job,
    start,
    Math.min(start + PAGE_LENGTH, total),
    (piece) => void found.push(...take(piece)),
  );
  const values = found.map(async (value, offset) => ({
    ...(await value),
    index: indexAt(stored, start + offset),
  }));
  return { start, total, length: PAGE_LENGTH, values: await Promise.all(values) };
}
