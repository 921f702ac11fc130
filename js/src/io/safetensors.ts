// safetensors. The format's rules are in cpp/io/safetensors.h, and its JSON is handled here.

import { TensorError } from '../runtime/errors.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { tagOf } from '../runtime/typed-arrays.js';
import {
  archiveOf,
  checkEntries,
  type EntryOptions,
  type Member,
  mostEntries,
  type TensorArchive,
} from './archive.js';
import { newBytes } from '../files/bytes.js';
import { callAs } from './call.js';
import type { ArrayOptions, StoredArray } from './arrays.js';
import { writeFileElements } from './file-elements.js';
import { locateHeader } from './header.js';
import { headBytes } from '../files/signatures.js';
import { isText, type Named, namedEntries } from './named.js';
import { readOptions } from './options.js';
import { quoted, refuseArgument, refuseFormat } from '../files/refusals.js';
import { type FileSource, openSource, readRange, type Source } from '../files/source.js';
import { readKeys, type ReadOptions } from '../files/watcher.js';
import { type FileSteps, stepsOfElements, streamFile, type WriteStreamOptions } from './write-stream.js';

/** Options of `openSafetensors`. */
export interface OpenSafetensorsOptions extends ReadOptions, EntryOptions, Pick<ArrayOptions, 'complex'> {
  /**
   * The longest file header to accept, in bytes. By default 100 MB, as in the official safetensors library.
   */
  maxHeaderBytes?: number;
}

/** Options of `writeSafetensors`. */
export interface WriteSafetensorsOptions {
  /** Text notes to store in the file's header, by name, such as `{ format: 'pt' }`. */
  metadata?: Named<string>;
}

interface Entry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

const metadataKey = '__metadata__';
const defaultMaxHeaderBytes = 100_000_000;

const isObject = (value: unknown): value is Record<string, unknown> => tagOf(value) === 'Object';
const isCounts = (value: unknown): value is number[] =>
  Array.isArray(value) && value.every((count) => Number.isSafeInteger(count) && count >= 0);

async function readHeader(
  op: string,
  source: Source,
  options: OpenSafetensorsOptions,
): Promise<{ header: unknown; dataStart: number }> {
  const head = await readRange(op, source, 0, headBytes);
  const { start, end } = locateHeader(
    op,
    'locateSafetensorsHeader',
    head,
    source.size,
    options.maxHeaderBytes ?? defaultMaxHeaderBytes,
  );
  const bytes = await readRange(op, source, start, end);
  const text = callAs<string>(op, 'safetensorsHeaderText', bytes, mostEntries(options));
  try {
    return { header: JSON.parse(text), dataStart: end };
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

const aboutTensor = (op: string, name: string): string => `${op}: tensor ${quoted(name)}`;

function isEntry(entry: unknown): entry is Entry {
  if (!isObject(entry)) return false;
  const { dtype, shape, data_offsets: offsets } = entry;
  return typeof dtype === 'string' && isCounts(shape) && isCounts(offsets) && offsets.length === 2;
}

/** Has C++ check them all in one call, each as a SafetensorEntry. */
function checkRanges(op: string, names: string[], entries: Entry[], dataBytes: number): void {
  const dtypes = new Map<string, number>();
  const fields = new Float64Array(4 * entries.length);
  for (const [i, { dtype, shape, data_offsets: offsets }] of entries.entries()) {
    if (!dtypes.has(dtype)) dtypes.set(dtype, dtypes.size);
    fields.set([dtypes.get(dtype) ?? 0, shape.reduce((a, b) => a * b, 1), offsets[0], offsets[1]], 4 * i);
  }
  const fault = callAs<{ cause: string; index?: number } | undefined>(
    op,
    'findSafetensorsFault',
    [...dtypes.keys()],
    fields,
    dataBytes,
  );
  if (fault) refuseFormat(fault.index === undefined ? op : aboutTensor(op, names[fault.index]), fault.cause);
}

/**
 * Opens a safetensors file, Hugging Face's format for named tensors such as model weights. It reads and
 * checks only the header, so a file of any size opens at once. `read` on the result then reads only one
 * tensor's bytes. A tensor of a dtype that tensorlane lacks does not keep you from reading the others.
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
  const given = readOptions(op, options, [...readKeys, 'maxHeaderBytes', 'maxEntries', 'complex']);
  given.signal?.throwIfAborted();
  const source = await openSource(op, file);
  const { header, dataStart } = await readHeader(op, source, given);
  given.signal?.throwIfAborted();
  if (!isObject(header)) refuseFormat(op, 'the header is not a JSON object');
  const names = Object.keys(header).filter((name) => name !== metadataKey);
  checkEntries(op, names.length, given);
  const entries = names.map((name) => {
    const entry = header[name];
    const cause = 'its entry must have a dtype, a shape of whole numbers and two data_offsets';
    return isEntry(entry) ? entry : refuseFormat(aboutTensor(op, name), cause);
  });
  checkRanges(op, names, entries, source.size - dataStart);
  const members = new Map<string, Member>();
  // A model's layers repeat a few shapes.
  const arrays = new Map<string, StoredArray>();
  for (const [i, { dtype, shape, data_offsets: offsets }] of entries.entries()) {
    members.set(names[i], () => {
      const about = aboutTensor(op, names[i]);
      const key = `${shape.join()} ${dtype}`;
      const stored = arrays.get(key) ?? callAs<StoredArray>(about, 'storedSafetensor', dtype, shape);
      arrays.set(key, stored);
      return { op: about, source, start: dataStart + offsets[0], end: dataStart + offsets[1], stored };
    });
  }
  return archiveOf(op, members, readMetadata(op, header[metadataKey]), given);
}

/** The header of a file, and its tensors in the order of their data. */
function layOut(op: string, tensors: Named<Tensor, object>, metadata: Named<string> | undefined) {
  // As text, since an object of thousands of keys is slow to build.
  const fields: string[] = [];
  if (metadata !== undefined) {
    const notes = namedEntries<string>(op, 'metadata', metadata);
    for (const [key, note] of notes) {
      if (!isText(note)) refuseArgument(op, `metadata ${quoted(key)}`, 'a well-formed string', note);
    }
    fields.push(`"${metadataKey}":${JSON.stringify(Object.fromEntries(notes))}`);
  }

  const dtypeNames = new Map<string, string>();
  const items = namedEntries<Tensor>(op, 'tensors', tensors).map(([name, t]) => {
    const about = aboutTensor(op, name);
    if (name === metadataKey) refuseArgument(op, 'each name', 'other than the one kept for metadata', name);
    if (!internals.isTensor(t)) refuseArgument(about, 'the value', 'a tensor', t);
    internals.cell(t, about);
    const dtype = dtypeNames.get(t.dtype) ?? callAs<string>(about, 'safetensorsName', t.dtype);
    dtypeNames.set(t.dtype, dtype);
    return { name, about, t, dtype, width: t.itemSize, start: 0, end: 0 };
  });
  let dataBytes = 0;
  const inOrder = [...items].sort((a, b) => b.width - a.width);
  for (const item of inOrder) {
    item.start = dataBytes;
    item.end = dataBytes += item.t.byteSize;
  }
  for (const { name, t, dtype, start, end } of items)
    fields.push(
      `${JSON.stringify(name)}:{"dtype":"${dtype}","shape":[${t.shape.join()}],"data_offsets":[${start},${end}]}`,
    );

  return {
    header: callAs<Uint8Array>(op, 'safetensorsHeader', `{${fields.join()}}`),
    items: inOrder,
    dataBytes,
  };
}

/**
 * Encodes named tensors, which may be any views, as a safetensors file, and returns its bytes. Dtypes with
 * larger elements come first in the file, so every tensor is aligned and there are no gaps.
 */
export function writeSafetensors<Keys extends object>(
  tensors: Named<Tensor, Keys>,
  options?: WriteSafetensorsOptions,
): Uint8Array<ArrayBuffer> {
  const op = 'writeSafetensors';
  const { metadata } = readOptions(op, options, ['metadata']);
  const { header, items, dataBytes } = layOut(op, tensors, metadata);
  const file = newBytes(op, header.length + dataBytes);
  file.set(header);
  for (const { about, t, start } of items) {
    const elements = callAs<Tensor>(about, 'encodeFileElements', t);
    writeFileElements(about, elements, file, header.length + start);
    elements.dispose();
  }
  return file;
}

/**
 * Encodes named tensors as a safetensors file of any size, like {@link writeSafetensors}, but returns a
 * stream that makes the bytes as you read them. Do not change the tensors' values until it ends.
 *
 * @example
 * await fs.promises.writeFile('model.safetensors', streamSafetensors(weights));
 */
export function streamSafetensors<Keys extends object>(
  tensors: Named<Tensor, Keys>,
  options?: WriteSafetensorsOptions & WriteStreamOptions,
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const op = 'streamSafetensors';
  const given = readOptions(op, options, [...readKeys, 'metadata']);
  return streamFile(op, given, () => {
    const { header, items } = layOut(op, tensors, given.metadata);
    const held = items.map(({ about, t }) => callAs<Tensor>(about, 'prepareFileElements', t));
    function* steps(): FileSteps {
      yield header;
      for (const elements of held) yield* stepsOfElements(op, elements);
    }
    return { held, steps: steps() };
  });
}
