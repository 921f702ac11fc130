// NumPy's .npz: a zip archive of .npy files.

import { TensorError } from '../runtime/errors.js';
import type { Tensor } from '../runtime/handle.js';
import { archiveOf, checkEntries, type EntryOptions, type Member, type TensorArchive } from './archive.js';
import { namedEntries, type Named } from './named.js';
import { readOptions } from './options.js';
import { checkLimit, quoted, refuseArgument } from '../files/refusals.js';
import type { ArrayOptions } from './arrays.js';
import { encodeNpy, prepareNpy, readNpyHeader } from './npy.js';
import { type FileSource, openSource, type Source } from '../files/source.js';
import { readKeys, type ReadOptions, Watcher } from '../files/watcher.js';
import { streamFile, type WriteStreamOptions } from './write-stream.js';
import { openMember, type ZipReading } from './zip-member.js';
import { readDirectory } from './zip-reader.js';
import { stepsOfZip, writeZip, zipName } from './zip-writer.js';

/**
 * Options of `openNpz`. Here `dtype` applies to every array that was saved as untyped bytes (NumPy's void),
 * and to no other.
 */
export interface OpenNpzOptions extends ReadOptions, EntryOptions, ArrayOptions {
  /**
   * The longest header to accept, in bytes: by default 100 MB for the zip's directory, and 1 MiB for each
   * array's header. It also raises the limit of 16 MiB on what all those headers take beyond 1 KiB each.
   */
  maxHeaderBytes?: number;
  /**
   * The most bytes that a read may decompress of one array, counted from the array's start. By default 2 GiB.
   */
  maxInflatedBytes?: number;
}

/** Options of `writeNpz`. */
export interface WriteNpzOptions {
  /** Compresses each array with deflate, as NumPy's `savez_compressed` does. By default false. */
  compress?: boolean;
}

const defaultMaxDirectoryBytes = 100_000_000;
const defaultMaxInflatedBytes = 2 ** 31;
const leastLongHeaderBytes = 2 ** 24;
const ordinaryHeaderBytes = 1024;

/** What macOS and Windows put beside the files of a folder that is zipped. */
const clutter = /(^|\/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$/;

/**
 * Opens a .npz file, NumPy's zip of named arrays, compressed or not. It reads only the zip's directory and
 * each array's header; call `read` on the result to get an array. An array that no tensor can hold, such as
 * one of Python objects, does not keep you from reading the others.
 *
 * @example
 * const archive = await openNpz(await (await fetch('filters.npz')).blob());
 * const filters = await archive.read('mel_80');
 */
export async function openNpz(file: FileSource, options?: OpenNpzOptions): Promise<TensorArchive> {
  const op = 'openNpz';
  const given = readOptions(op, options, [
    ...readKeys,
    'maxHeaderBytes',
    'maxInflatedBytes',
    'maxEntries',
    'complex',
    'dtype',
  ]);
  const watcher = new Watcher({ signal: given.signal });
  watcher.check();
  const archive = await openSource(op, file);
  const members = new Map<string, Member>();
  const entries = await readDirectory(
    op,
    archive,
    given.maxHeaderBytes ?? defaultMaxDirectoryBytes,
    (count) => checkEntries(op, count, given),
  );
  const bareNames = new Set(entries.map(({ name }) => name).filter((name) => !name.endsWith('.npy')));
  // Deflate packs a long header a thousandfold, so their total has a limit too.
  const mostLongHeaderBytes = Math.max(leastLongHeaderBytes, given.maxHeaderBytes ?? 0);
  let longHeaderBytes = 0;
  const metered = (source: Source): Source => ({
    size: source.size,
    chunks: (start, end) => (
      (longHeaderBytes += Math.max(0, end - ordinaryHeaderBytes)),
      source.chunks(start, end)
    ),
  });
  const reading: ZipReading = {
    archive,
    paused: new Map(),
    maxInflatedBytes: given.maxInflatedBytes ?? defaultMaxInflatedBytes,
  };
  for (const entry of entries) {
    if (entry.name.endsWith('/') && entry.size === 0) continue;
    const stem = entry.name.replace(/\.npy$/, '');
    // Beside an `a`, an `a.npy` keeps its suffix, so that neither hides the other.
    const name = bareNames.has(stem) ? entry.name : stem;
    const about = `${op}: member ${quoted(name)}`;
    try {
      const { head, body } = await openMember(about, reading, entry);
      const { start, stored } = await readNpyHeader(about, metered(head), given);
      members.set(name, () => ({ op: about, source: body(start), start, end: entry.size, stored }));
    } catch (error) {
      if (!(error instanceof TensorError) || error.code === 'out-of-memory') throw error;
      if (!clutter.test(entry.name)) {
        // Not the error itself, whose stack takes more memory than all else about a member.
        const { code, message } = error;
        members.set(name, () => {
          throw new TensorError(code, message);
        });
      }
    }
    checkLimit(op, "the members' long headers have", longHeaderBytes, 'maxHeaderBytes', mostLongHeaderBytes);
    await watcher.advance(0);
  }
  return archiveOf(op, members, {}, given);
}

/** Each member's name in the zip, and what `encode` makes of its tensor. */
function* membersOf<T>(
  op: string,
  tensors: Named<Tensor, object>,
  encode: (about: string, t: Tensor) => T,
): Generator<[Uint8Array, T]> {
  for (const [name, t] of namedEntries<Tensor>(op, 'tensors', tensors)) {
    if (name.includes('\0')) refuseArgument(op, 'each name', 'free of NUL, where Python would cut it', name);
    yield [zipName(op, `${name}.npy`), encode(`${op}: member ${quoted(name)}`, t)];
  }
}

/**
 * Encodes named tensors as a .npz file, NumPy's zip of arrays, and returns its bytes. Each tensor is saved as
 * by {@link writeNpy}.
 */
export function writeNpz<Keys extends object>(
  tensors: Named<Tensor, Keys>,
  options?: WriteNpzOptions,
): Uint8Array<ArrayBuffer> {
  const op = 'writeNpz';
  const { compress = false } = readOptions(op, options, ['compress']);
  return writeZip(op, membersOf(op, tensors, encodeNpy), compress);
}

/**
 * Encodes named tensors as a NumPy .npz file of any size. It returns a stream that makes the bytes as you
 * read them, so it does not freeze a page. Do not change the tensors' values until it ends.
 *
 * @example
 * const blob = await new Response(streamNpz({ depth }, { compress: true, onProgress })).blob();
 */
export function streamNpz<Keys extends object>(
  tensors: Named<Tensor, Keys>,
  options?: WriteNpzOptions & WriteStreamOptions,
): ReadableStream<Uint8Array<ArrayBuffer>> {
  const op = 'streamNpz';
  const given = readOptions(op, options, [...readKeys, 'compress']);
  return streamFile(op, given, () => {
    const members = Array.from(membersOf(op, tensors, prepareNpy), ([name, npy]) => ({ name, ...npy }));
    return {
      held: members.map(({ elements }) => elements),
      steps: stepsOfZip(op, members, given.compress ?? false),
    };
  });
}
