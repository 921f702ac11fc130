// safetensors: the length of a JSON header as a uint64, that header, and the elements of all tensors.

import { strToU8 } from 'fflate';
import type { DType } from '../runtime/dtypes.js';
import { TensorError } from '../runtime/errors.js';
import { maxRank } from '../generated/tables.js';
import { callAs } from '../runtime/call.js';
import { tagOf } from '../runtime/typed-arrays.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { archiveOf, type Member, type TensorArchive } from './archive.js';
import { decodeText, dataViewOf, latin1, newBytes, uint64At } from './bytes.js';
import {
  checkLimit,
  entriesOf,
  isText,
  type Named,
  quoted,
  readOptions,
  refuseArgument,
  refuseFormat,
} from './checks.js';
import { headBytes, refuseOther } from './lookalike.js';
import { type FileSource, openSource, readRange, type Source } from './source.js';
import { writeStored } from './file-elements.js';
import { readKeys, type ReadOptions } from './watcher.js';

/** Options of `openSafetensors`. */
export interface OpenSafetensorsOptions extends ReadOptions {
  /** The longest header to accept: by default 100 MB, as in the reference reader. */
  maxHeaderBytes?: number;
}

/** Options of `writeSafetensors`. */
export interface WriteSafetensorsOptions {
  /** Notes to keep in the header. */
  metadata?: Named<string>;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const lengthBytes = 8;
const metadataKey = '__metadata__';
const defaultMaxHeaderBytes = 100_000_000;

const theirNames: Partial<Record<DType, string>> = {
  bool: 'BOOL',
  int8: 'I8',
  int16: 'I16',
  int32: 'I32',
  int64: 'I64',
  uint8: 'U8',
  uint16: 'U16',
  uint32: 'U32',
  uint64: 'U64',
  float16: 'F16',
  bfloat16: 'BF16',
  float32: 'F32',
  float64: 'F64',
  float8e4m3fn: 'F8_E4M3',
  float8e5m2: 'F8_E5M2',
};
const ourNames = new Map(Object.entries(theirNames).map(([ours, theirs]) => [theirs, ours as DType]));

/** The format's names tell their width, also for the dtypes that we lack. Undefined for any other name. */
function bitsOf(dtype: string): number | undefined {
  const digits = dtype === 'BOOL' ? '8' : /^(?:BF|[CFIU])(\d+)/.exec(dtype)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

const isObject = (value: unknown): value is Record<string, unknown> => tagOf(value) === 'Object';
const isCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);

/** The parsed header, and where the data starts. */
async function readHeader(
  op: string,
  source: Source,
  limit: number,
): Promise<[Record<string, unknown>, number]> {
  const head = await readRange(op, source, 0, headBytes);
  const expected = 'a safetensors file';
  if (head.length <= lengthBytes) refuseOther(op, expected, head, `it is cut short at ${head.length} bytes`);
  const length = uint64At(dataViewOf(head), 0);
  if (!/^\s*(\{|$)/.test(latin1(head.subarray(lengthBytes))))
    refuseOther(op, expected, head, 'it has no JSON header after its first 8 bytes');
  const room = source.size - lengthBytes;
  if (length > room) {
    const cause = `its header claims ${length} bytes, and ${room} follow`;
    if (length >= 2 ** 32) refuseOther(op, expected, head, cause);
    refuseFormat(op, `the file is cut short: ${cause}`);
  }
  checkLimit(op, 'the header has', length, 'maxHeaderBytes', limit);
  const bytes = await readRange(op, source, lengthBytes, lengthBytes + length);
  const text = decodeText(bytes) ?? refuseFormat(op, 'the header is not UTF-8');
  try {
    return [JSON.parse(text) as Record<string, unknown>, lengthBytes + length];
  } catch (cause) {
    throw new TensorError('format', `${op}: the header is not JSON: ${(cause as Error).message}`, { cause });
  }
}

function readMetadata(op: string, metadata: unknown): Record<string, string> {
  if (metadata == null) return {};
  if (isObject(metadata) && Object.values(metadata).every((value) => typeof value === 'string'))
    return metadata as Record<string, string>;
  refuseFormat(op, `${metadataKey} must be an object of strings`);
}

function readEntry(op: string, entry: unknown): Entry {
  const { dtype, shape, data_offsets: offsets } = isObject(entry) ? entry : ({} as Record<string, unknown>);
  if (typeof dtype !== 'string' || !isCounts(shape) || !isCounts(offsets) || offsets.length !== 2)
    refuseFormat(op, 'its entry must have a dtype, a shape of whole numbers and two data_offsets');
  const [start, end] = offsets as [number, number];
  if (end < start) refuseFormat(op, `its data_offsets [${start}, ${end}] run backwards`);
  const bits = bitsOf(dtype);
  const needed =
    bits === undefined ? end - start : shape.reduce((product, extent) => product * extent, bits / 8);
  if (needed !== end - start)
    refuseFormat(op, `its dtype and shape take ${needed} bytes, but its data_offsets span ${end - start}`);
  return { dtype, shape, data_offsets: [start, end] };
}

/** As in the reference reader, the tensors must cover the data exactly, so that a file can hide nothing. */
function checkCoverage(op: string, entries: [about: string, entry: Entry][], dataBytes: number): void {
  entries.sort(([, { data_offsets: a }], [, { data_offsets: b }]) => a[0] - b[0] || a[1] - b[1]);
  let covered = 0;
  for (const [about, { data_offsets }] of entries) {
    const [start, end] = data_offsets;
    if (start !== covered) {
      const fault = start < covered ? 'overlaps the one before' : 'leaves a gap';
      refuseFormat(about, `it ${fault}: it starts at offset ${start}, not ${covered}`);
    }
    covered = end;
  }
  if (covered === dataBytes) return;
  const fault = covered > dataBytes ? 'is cut short' : 'has bytes that no tensor claims';
  refuseFormat(
    op,
    `the file ${fault}: its tensors take ${covered} bytes, and ${dataBytes} follow the header`,
  );
}

function memberOf(op: string, source: Source, dataStart: number, entry: Entry): Member {
  const { shape, data_offsets: offsets } = entry;
  const dtype = ourNames.get(entry.dtype);
  if (!dtype)
    return new TensorError('dtype', `${op}: its dtype ${quoted(entry.dtype)} has no counterpart here`);
  if (shape.length > maxRank)
    return new TensorError('shape', `${op}: its rank is ${shape.length}, and the highest is ${maxRank}`);
  return {
    op,
    source,
    range: { start: dataStart + offsets[0], end: dataStart + offsets[1], format: [dtype, shape] },
  };
}

/**
 * Opens a safetensors file. It reads and checks the header alone, so a file of any size opens at once; `read` then
 * reads only the range of one tensor. A tensor of a dtype that tensorlane lacks does not stop the others.
 *
 * @example
 * const weights = await openSafetensors(await fs.promises.open('model.safetensors'));
 * const bias = await weights.read('lm_head.bias');
 */
export async function openSafetensors(
  file: FileSource,
  options?: OpenSafetensorsOptions,
): Promise<TensorArchive> {
  const op = 'openSafetensors';
  const given = readOptions(op, options, [...readKeys, 'maxHeaderBytes']);
  given.signal?.throwIfAborted();
  const source = await openSource(op, file);
  const [header, dataStart] = await readHeader(op, source, given.maxHeaderBytes ?? defaultMaxHeaderBytes);
  given.signal?.throwIfAborted();
  if (!isObject(header)) refuseFormat(op, 'the header is not a JSON object');
  const members = new Map<string, Member>();
  const entries: [string, Entry][] = [];
  for (const name of Object.keys(header)) {
    if (name === metadataKey) continue;
    const about = `${op}: tensor ${quoted(name)}`;
    const entry = readEntry(about, header[name]);
    entries.push([about, entry]);
    members.set(name, memberOf(about, source, dataStart, entry));
  }
  checkCoverage(op, entries, source.size - dataStart);
  return archiveOf(op, members, readMetadata(op, header[metadataKey]), given);
}

/**
 * The bytes of a safetensors file with the values of these tensors, which may be any views. Wider dtypes come first
 * in the data, so every tensor is aligned and there are no gaps.
 */
export function writeSafetensors<Keys extends object>(
  tensors: Named<Tensor, Keys>,
  options?: WriteSafetensorsOptions,
): Uint8Array<ArrayBuffer> {
  const op = 'writeSafetensors';
  const { metadata } = readOptions(op, options, ['metadata']);
  const header = new Map<string, unknown>();
  if (metadata) {
    const notes = entriesOf<string>(op, 'metadata', metadata);
    for (const [key, note] of notes) {
      if (!isText(note)) refuseArgument(op, `metadata ${quoted(key)}`, 'a well-formed string', note);
    }
    header.set(metadataKey, Object.fromEntries(notes));
  }

  const items = entriesOf<Tensor>(op, 'tensors', tensors).map(([name, t]) => {
    const about = `${op}: tensor ${quoted(name)}`;
    if (name === metadataKey) refuseArgument(op, 'each name', 'other than the one kept for metadata', name);
    if (!internals.isTensor(t)) refuseArgument(about, 'the value', 'a tensor', t);
    internals.cell(t, about);
    const dtype = theirNames[t.dtype];
    if (!dtype) throw new TensorError('dtype', `${about}: safetensors has no dtype ${t.dtype}`);
    const entry: Entry = { dtype, shape: [...t.shape], data_offsets: [0, 0] };
    header.set(name, entry);
    return { about, t, entry };
  });
  let dataBytes = 0;
  for (const { t, entry } of items.sort((a, b) => b.t.itemSize - a.t.itemSize))
    entry.data_offsets = [dataBytes, (dataBytes += t.byteSize)];

  const text = strToU8(JSON.stringify(Object.fromEntries(header)));
  const dataStart = lengthBytes + Math.ceil(text.length / 8) * 8;
  const file = newBytes(op, dataStart + dataBytes);
  dataViewOf(file).setUint32(0, dataStart - lengthBytes, true);
  file.fill(0x20, lengthBytes, dataStart).set(text, lengthBytes);
  for (const { about, t, entry } of items) {
    const elements = callAs<Tensor>(about, 'encodeStored', t);
    writeStored(about, elements, file, dataStart + entry.data_offsets[0]);
    elements.dispose();
  }
  return file;
}
