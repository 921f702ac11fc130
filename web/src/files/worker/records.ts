// A TFRecord file has no index, so counting its records and finding one both read it from the start.
import { type ReadOptions, TensorError } from 'tensorlane';
import { formatCount } from '../../ui/format.js';
import { explain } from './messages.js';
import { type Job, watching } from './pieces.js';

export interface RecordCount {
  count: number;
  /** Why the rest of the file cannot be read. */
  fault?: string;
}

/** So many short records on each side of the one that was sought are kept, which makes stepping quick. */
const NEIGHBOURS = 50;
const MOST_NEIGHBOUR_BYTES = 2 ** 20;

export class Records {
  readonly #read: (options: ReadOptions) => AsyncIterable<Uint8Array> | Iterable<Uint8Array>;
  #near = new Map<number, Uint8Array>();
  #count = Infinity;

  constructor(read: (options: ReadOptions) => AsyncIterable<Uint8Array> | Iterable<Uint8Array>) {
    this.#read = read;
  }

  /** Visits records until `last`, the end of the file, or the place where it is damaged. */
  async #scan(job: Job, last: number, visit?: (record: Uint8Array, number: number) => void) {
    let count = 0;
    let fault;
    try {
      for await (const record of this.#read(watching(job))) {
        visit?.(record, count);
        if (count++ === last) return { count };
      }
    } catch (error) {
      if (count === 0 || !(error instanceof TensorError)) throw error;
      fault = error;
    }
    this.#count = count;
    return { count, fault };
  }

  async count(job: Job): Promise<RecordCount> {
    const { count, fault } = await this.#scan(job, Infinity);
    return { count, fault: fault && `Only the start of this file can be read. ${explain(fault)}` };
  }

  async find(wanted: number, job: Job): Promise<Uint8Array> {
    if (!Number.isInteger(wanted) || wanted < 0) throw new Error('Records have whole numbers, from 0 on.');
    if (wanted < this.#count && !this.#near.has(wanted)) {
      const near = new Map<number, Uint8Array>();
      await this.#scan(job, wanted + NEIGHBOURS, (record, number) => {
        const isKept = number >= wanted - NEIGHBOURS && record.length <= MOST_NEIGHBOUR_BYTES;
        if (isKept || number === wanted) near.set(number, record);
      });
      this.#near = near;
    }
    const record = this.#near.get(wanted);
    if (record) return record;
    throw new Error(
      this.#count === 0
        ? 'This file holds no records.'
        : `There is no record ${formatCount(wanted)}. The last one is record ${formatCount(this.#count - 1)}.`,
    );
  }
}
