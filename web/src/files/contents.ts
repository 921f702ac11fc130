// Every format as one list of entries, of which only as much is read as is shown.
import {
  decodeExample,
  openNpy,
  openNpz,
  openSafetensors,
  readTFRecords,
  scope,
  type Tensor,
  tensor,
  type TensorArchive,
  TensorError,
} from 'tensorlane';
import { messageOf } from '../ui/dom.js';
import { formatCount, formatList } from '../ui/format.js';

export interface Entry {
  name: string;
  /** Its dtype and shape, or why it cannot be read. */
  description: string;
  read: (signal: AbortSignal) => Tensor | Promise<Tensor>;
}

export interface Contents {
  /** How many tensors it has, if that is known without reading it all. */
  note: string;
  metadata: Readonly<Record<string, string>>;
  entries: Iterator<Entry> | AsyncIterator<Entry>;
}

export const describe = (info: { dtype: string; shape: readonly unknown[]; fields?: readonly string[] }) =>
  info.fields ? `records of ${info.fields.join(', ')}` : `${info.dtype} ${formatList(info.shape)}`;

function listArchive(archive: TensorArchive): Contents {
  function* entries(): Generator<Entry> {
    for (const name of archive.names) {
      let description;
      try {
        description = describe(archive.info(name));
      } catch {
        description = 'cannot be read';
      }
      yield { name, description, read: (signal) => archive.read(name, { signal }) };
    }
  }
  const count = archive.names.length;
  return {
    note: `${formatCount(count)} tensor${count === 1 ? '' : 's'}`,
    metadata: archive.metadata,
    entries: entries(),
  };
}

/** The features of a tf.train.Example. A record of any other kind is one entry, of its bytes. */
function entriesOfRecord(record: Uint8Array, name: string): Entry[] {
  try {
    const features = scope(() =>
      Object.entries(decodeExample(record)).map(([key, feature]) => ({
        name: `${name}/${key}`,
        description: describe(feature),
        read: () => scope(() => decodeExample(record)[key]),
      })),
    );
    if (features.length > 0) return features;
  } catch (error) {
    if (!(error instanceof TensorError && error.code === 'format')) throw error;
  }
  return [{ name, description: `uint8 [${record.length}], no features`, read: () => tensor(record) }];
}

async function* listRecords(file: File, signal: AbortSignal): AsyncGenerator<Entry> {
  // A compressed file often has a plain name. gzip has a magic number; zlib has none to rely on.
  const isGzip = new Uint8Array(await file.slice(0, 3).arrayBuffer()).join() === '31,139,8';
  const compression = isGzip ? 'gzip' : /\.(zlib|zz)$/i.test(file.name) ? 'zlib' : undefined;
  let count = 0;
  try {
    for await (const record of readTFRecords(file, { compression, signal })) {
      yield* entriesOfRecord(record, `record ${count++}`);
    }
  } catch (cause) {
    if (signal.aborted || count > 0 || /\.tfrec/i.test(file.name)) throw cause;
    const message = `This is not named .npy, .npz or .safetensors, and is no TFRecord file. ${messageOf(cause)}`;
    throw new Error(message, { cause });
  }
}

/** Goes by the extension. TFRecord files have all sorts of names, so any other is taken for one. */
export async function openContents(file: File, signal: AbortSignal): Promise<Contents> {
  switch (file.name.toLowerCase().split('.').at(-1)) {
    case 'npz':
      return listArchive(await openNpz(file, { signal }));
    case 'safetensors':
      return listArchive(await openSafetensors(file, { signal }));
    case 'npy': {
      const array = await openNpy(file, { signal });
      const entry: Entry = {
        name: file.name.slice(0, -'.npy'.length),
        description: describe(array.info),
        read: (reading) => array.read({ signal: reading }),
      };
      return { note: '1 tensor', metadata: {}, entries: [entry].values() };
    }
    default:
      return { note: '', metadata: {}, entries: listRecords(file, signal) };
  }
}
