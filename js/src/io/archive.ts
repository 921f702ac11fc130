import { TensorError } from '../runtime/errors.js';
import type { TensorInfo } from '../tensor/info.js';
import type { Tensor } from '../runtime/handle.js';
import { readOptions } from './options.js';
import { quoted, refuseArgument } from '../files/refusals.js';
import { type ArrayOptions, type ArraySelection, infoOf, planRead, selectionKeys } from './arrays.js';
import { type ArrayInFile, readFileElements } from './file-elements.js';
import { readKeys, type ReadOptions } from '../files/watcher.js';

/**
 * An open .npz or safetensors file, which holds tensors by name. It keeps only a reference to the file, and
 * no tensor, so there is nothing to dispose.
 */
export interface TensorArchive {
  /** The name of every tensor in the file, including those that cannot be read. */
  readonly names: readonly string[];
  /** The text notes in the header of a safetensors file. It is empty for a .npz file. */
  readonly metadata: Readonly<Record<string, string>>;
  /**
   * Returns the dtype and shape that `read` would give for this name, without reading the elements. If the
   * tensor cannot be read, it throws the reason.
   */
  info(name: string, options?: ArraySelection): TensorInfo;
  /**
   * Returns the dtype and shape of the tensor with this name, without reading the elements. This form works
   * as a callback, as in `names.map(info)`.
   */
  info(name: string): TensorInfo;
  /**
   * Reads the tensor with this name, or part of it, into a new tensor that is stored row by row. The options
   * default to those that the file was opened with.
   */
  read(name: string, options?: ArraySelection & ReadOptions): Promise<Tensor>;
}

/** The option that `openNpz` and `openSafetensors` share to limit the number of tensors. */
export interface EntryOptions {
  /**
   * The most tensors that the file may hold; more throw a `'limit'` error. By default 500,000. In a
   * safetensors file, metadata notes after the first 16 count too.
   */
  maxEntries?: number;
}

export const mostEntries = ({ maxEntries = 500_000 }: EntryOptions): number =>
  Math.floor(Math.min(maxEntries, 2 ** 32));

export function checkEntries(op: string, count: number, options: EntryOptions): void {
  if (count <= mostEntries(options)) return;
  throw new TensorError(
    'limit',
    `${op}: the file has more than the limit of ${mostEntries(options)} entries; raise maxEntries if you trust it`,
  );
}

/** Tells where a member's elements are, or throws why it cannot be read. */
export type Member = () => ArrayInFile;

export function archiveOf(
  op: string,
  members: ReadonlyMap<string, Member>,
  metadata: Record<string, string>,
  defaults: ArrayOptions & ReadOptions,
): TensorArchive {
  const names = Object.freeze([...members.keys()]);

  function find(name: string): ReturnType<Member> {
    const member = members.get(name);
    if (member) return member();
    const some = names.slice(0, 5).map(quoted).join(', ') + (names.length > 5 ? ', ...' : '');
    refuseArgument(op, 'name', `one of the file's ${names.length} names (${some})`, name);
  }

  return Object.freeze({
    names,
    metadata: Object.freeze(metadata),
    info(name: string, options?: ArraySelection) {
      // As a callback of an array's methods, it gets an index too.
      const given = readOptions(op, typeof options === 'number' ? undefined : options, selectionKeys);
      const { op: about, stored, start, end } = find(name);
      return infoOf(planRead(about, stored, end - start, given, defaults, true));
    },
    async read(name: string, options?: ArraySelection & ReadOptions) {
      const given = readOptions(op, options, [...readKeys, ...selectionKeys]);
      const array = find(name);
      const plan = planRead(array.op, array.stored, array.end - array.start, given, defaults);
      return await readFileElements(array, plan, { ...defaults, ...given });
    },
  });
}
