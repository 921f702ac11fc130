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

/** Options of `openNpz`. Here `dtype` applies to every void member, and to no other. */
export interface OpenNpzOptions extends ReadOptions, EntryOptions, ArrayOptions {
  /**
   * The limit for the archive's directory (100 MB by default), for each member's header (1 MiB), and for what all those
   * headers take beyond 1 KiB each (16 MiB).
   */
  maxHeaderBytes?: number;
  /** How far into one compressed member a read may inflate: 2 GiB by default. */
  maxInflatedBytes?: number;
}

/** Options of `writeNpz`. */
export interface WriteNpzOptions {
  /** Deflates each member, as `savez_compressed` does. */
  compress?: boolean;
}

const defaultMaxDirectoryBytes = 100_000_000;
const defaultMaxInflatedBytes = 2 ** 31;
const leastLongHeaderBytes = 2 ** 24;
const ordinaryHeaderBytes = 1024;

/** What macOS and Windows put beside the files of a folder that is zipped. */
const clutter = /(^|\/)(\._[^/]*|\.DS_Store|Thumbs\.db|desktop\.ini)$/;

/**
 * Opens a .npz file, stored or compressed. It reads the directory and each member's header, and a member's elements
 * only when asked. A member that no tensor can hold, such as an object array, does not stop the others.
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

/** The bytes of a .npz file with these tensors, each as {@link writeNpy} saves it. */
export function writeNpz<Keys extends object>(
  tensors: Named<Tensor, Keys>,
  options?: WriteNpzOptions,
): Uint8Array<ArrayBuffer> {
  const op = 'writeNpz';
  const { compress = false } = readOptions(op, options, ['compress']);
  return writeZip(op, membersOf(op, tensors, encodeNpy), compress);
}

/**
 * A .npz file of any size as a stream, which is made as it is read and does not freeze a page. Leave the tensors' values
 * unchanged until it ends.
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
