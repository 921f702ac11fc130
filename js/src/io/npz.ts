// NumPy's .npz: a zip archive of .npy files.

import { TensorError } from '../runtime/errors.js';
import type { Tensor } from '../runtime/handle.js';
import { archiveOf, checkEntries, type EntryOptions, type Member, type TensorArchive } from './archive.js';
import { namedEntries, type Named } from './named.js';
import { readOptions } from './options.js';
import { checkLimit, quoted, refuseArgument } from '../files/refusals.js';
import { encodeNpy, readNpyHeader } from './npy.js';
import { type FileSource, openSource, type Source } from '../files/source.js';
import { readKeys, type ReadOptions, Watcher } from '../files/watcher.js';
import { openEntry, readDirectory } from './zip-reader.js';
import { writeZip } from './zip-writer.js';

/** Options of `openNpz`. */
export interface OpenNpzOptions extends ReadOptions, EntryOptions {
  /**
   * The limit for the archive's directory (100 MB by default), for each member's header (1 MiB), and for what all those
   * headers take beyond 1 KiB each (16 MiB).
   */
  maxHeaderBytes?: number;
  /** The most that one compressed member may inflate to: 2 GiB by default. */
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
  const given = readOptions(op, options, [...readKeys, 'maxHeaderBytes', 'maxInflatedBytes', 'maxEntries']);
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
  for (const entry of entries) {
    if (entry.name.endsWith('/') && entry.size === 0) continue;
    const stem = entry.name.replace(/\.npy$/, '');
    // Beside an `a`, an `a.npy` keeps its suffix, so that neither hides the other.
    const name = bareNames.has(stem) ? entry.name : stem;
    const about = `${op}: member ${quoted(name)}`;
    try {
      const source = await openEntry(
        about,
        archive,
        entry,
        given.maxInflatedBytes ?? defaultMaxInflatedBytes,
      );
      const range = await readNpyHeader(about, metered(source), given);
      members.set(name, () => ({ op: about, source, range }));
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

/** The bytes of a .npz file with these tensors, each as {@link writeNpy} saves it. */
export function writeNpz<Keys extends object>(
  tensors: Named<Tensor, Keys>,
  options?: WriteNpzOptions,
): Uint8Array<ArrayBuffer> {
  const op = 'writeNpz';
  const { compress = false } = readOptions(op, options, ['compress']);
  function* members(): Generator<[string, Uint8Array]> {
    for (const [name, t] of namedEntries<Tensor>(op, 'tensors', tensors)) {
      if (name.includes('\0'))
        refuseArgument(op, 'each name', 'free of NUL, where Python would cut it', name);
      yield [`${name}.npy`, encodeNpy(`${op}: member ${quoted(name)}`, t)];
    }
  }
  return writeZip(op, members(), compress);
}
