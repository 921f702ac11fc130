import { TensorError } from '../runtime/errors.js';
import { TensorInfo } from '../tensor/info.js';
import type { Tensor } from '../runtime/handle.js';
import { refuseSurplus } from '../runtime/surplus.js';
import { readOptions } from './options.js';
import { quoted, refuseArgument } from '../files/refusals.js';
import type { Source } from '../files/source.js';
import { readFileElements, type ElementsInFile } from './file-elements.js';
import { readKeys, type ReadOptions } from '../files/watcher.js';

/** An open .npz or safetensors file. It holds its source and no tensor, so there is nothing to dispose. */
export interface TensorArchive {
  /** Every name in the file, also those of members that cannot be read. */
  readonly names: readonly string[];
  /** The notes in a safetensors file. A .npz file has none. */
  readonly metadata: Readonly<Record<string, string>>;
  /** The dtype and shape that `read` would give. For a member that cannot be read, it throws the reason. */
  info(name: string): TensorInfo;
  /** Reads one member into a new row-major tensor. The options default to those of the opening call. */
  read(name: string, options?: ReadOptions): Promise<Tensor>;
}

/** An option of opening an archive. */
export interface EntryOptions {
  /** The most members to accept: 500,000 by default. In a safetensors file, notes past the first few count too. */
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

/** Tells where a member's elements are, or throws why it cannot be read. `op` starts the messages about it. */
export type Member = () => { op: string; source: Source; range: ElementsInFile };

export function infoOf({ format: { dtype, shape } }: ElementsInFile): TensorInfo {
  return new TensorInfo({ dtype, shape });
}

export function archiveOf(
  op: string,
  members: ReadonlyMap<string, Member>,
  metadata: Record<string, string>,
  defaults: ReadOptions,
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
    info(name: string, ...surplus: unknown[]) {
      refuseSurplus(op, surplus[0]);
      return infoOf(find(name).range);
    },
    async read(name: string, options?: ReadOptions) {
      const given = readOptions(op, options, readKeys);
      const member = find(name);
      return await readFileElements(member.op, member.source, member.range, { ...defaults, ...given });
    },
  });
}
