// Opens a file as the format that it has, whatever its name says.
import {
  type Compression,
  openNpy,
  openNpz,
  openSafetensors,
  readTFRecords,
  type TensorArchive,
  TensorError,
} from 'tensorlane';
import { entriesOfArray } from './arrays.js';
import type { Entry } from './entry.js';
import { hasFeatures } from './features.js';
import { explain, lookalikeIn } from './messages.js';
import { arrayOfNpy } from './npy.js';
import type { Job } from './pieces.js';
import { Records } from './records.js';

export interface Arrays {
  count: number;
  metadata: Readonly<Record<string, string>>;
  entries: AsyncGenerator<Entry>;
}

type Opener = (file: File, job: Job) => Promise<Arrays | Records>;

const FORMATS = '.npy, .npz, .safetensors and TFRecord files';
const MOST_EXAMPLE_BYTES = 2 ** 26;

function listArchive(archive: TensorArchive): Arrays {
  if (archive.names.length === 0) throw new Error('This file holds no tensors.');
  async function* entries(): AsyncGenerator<Entry> {
    for (const name of archive.names) {
      yield* entriesOfArray(
        {
          info: (selection) => archive.info(name, selection),
          read: (options) => archive.read(name, options),
        },
        name,
      );
    }
  }
  return { count: archive.names.length, metadata: archive.metadata, entries: entries() };
}

const npy: Opener = async (file, { signal }) => {
  // A dtype that needs an option is no fault of the file.
  await openNpy(file, { signal }).catch((error: unknown) => {
    if (!(error instanceof TensorError && error.code === 'dtype')) throw error;
  });
  const entries = entriesOfArray(await arrayOfNpy(file), file.name.replace(/\.npy$/i, ''));
  return { count: 1, metadata: {}, entries };
};

/** Many formats are zip files. An array that needs an option, or is damaged, still counts. */
function isArray(archive: TensorArchive, name: string): boolean {
  try {
    archive.info(name);
    return true;
  } catch (error) {
    return !explain(error).includes('not a .npy file');
  }
}

// Memory does not grow with how far a member is inflated, and the visitor can cancel.
const npz: Opener = async (file, { signal }) => {
  const archive = await openNpz(file, { signal, maxInflatedBytes: Infinity });
  const { names } = archive;
  if (names.length === 0 || names.some((name) => isArray(archive, name))) return listArchive(archive);
  throw new Error(
    names.some((name) => name.endsWith('/data.pkl'))
      ? 'This is a PyTorch checkpoint, which only Python can open. Save its tensors as .safetensors there.'
      : 'This is a zip file, but it holds no NumPy arrays.',
  );
};

const safetensors: Opener = async (file, { signal }) => listArchive(await openSafetensors(file, { signal }));

const tfRecord =
  (compression?: Compression): Opener =>
  async (file, job) => {
    const records = new Records((options) => readTFRecords(file, { ...options, compression }));
    await records.find(0, job);
    return records;
  };

/** An Example that was saved alone, without the frame of a record. */
const example: Opener = async (file, job) => {
  const bytes = new Uint8Array(await file.slice(0, MOST_EXAMPLE_BYTES).arrayBuffer());
  return bytes.length === file.size && hasFeatures(bytes)
    ? new Records(() => [bytes])
    : tfRecord()(file, job);
};

const BY_EXTENSION = new Map(Object.entries({ npy, npz, safetensors, pb: example }));

/** By the start of what the library says that a file looks like. */
const BY_LOOKS = Object.entries({
  'a .npy': npy,
  'a zip': npz,
  'a safetensors': safetensors,
  'a TFRecord': tfRecord(),
  gzip: tfRecord('gzip'),
  zlib: tfRecord('zlib'),
});

/** TFRecord files have all sorts of names, so any unknown one is taken for that. */
export async function openContents(file: File, job: Job): Promise<Arrays | Records> {
  if (file.size === 0) throw new Error('This file is empty: it has 0 bytes.');
  const named = BY_EXTENSION.get(file.name.toLowerCase().split('.').at(-1) ?? '');
  let looks: string | undefined;
  try {
    return await (named ?? tfRecord())(file, job).catch((error: unknown) => {
      looks = lookalikeIn(error);
      const actual = BY_LOOKS.find(([start]) => looks?.startsWith(start));
      if (!actual) throw error;
      return actual[1](file, job);
    });
  } catch (cause) {
    if (!(cause instanceof TensorError && cause.code === 'format')) throw cause;
    throw new Error(refusalOf(file, named !== undefined, looks, cause), { cause });
  }
}

/** A TFRecord's checksums mean nothing to a visitor who dropped something else. */
function refusalOf(file: File, isNamed: boolean, looks: string | undefined, cause: TensorError): string {
  const isPacked = /^(gzip|zlib)/.test(looks ?? '');
  if (/\.tfrec/i.test(file.name) || (isNamed && !isPacked))
    return `This file cannot be opened. ${explain(cause)}`;
  if (isPacked)
    return 'This file is compressed, and no TFRecord can be read from it. If it holds another format, unpack it first.';
  return `This page opens ${FORMATS}, and this ${looks ? `looks like ${looks}` : 'is none of them'}.`;
}
