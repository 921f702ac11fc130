// What the page can ask about its file. A worker serves one file, so that ending it frees everything.
import { formatBytes } from '../../ui/format.js';
import { openContents } from './contents.js';
import type { Entry } from './entry.js';
import { entriesOfRecord } from './features.js';
import type { Room } from './layout.js';
import { bytesFor, type Job, sizeOf, type Stored } from './pieces.js';
import { Records } from './records.js';
import { summarise } from './summary.js';
import { readValues } from './values.js';
import { save, saveChoices, type SaveRequest } from './writing.js';

export type ListedEntry = Omit<Entry, 'stored'> & { id: number };

export interface Listing {
  entries: ListedEntry[];
  hasMore: boolean;
}

const PAGE_LENGTH = 100;

let records: Records;
/** Those of the file, or of the record on show. One more is known than was listed, if there is one. */
let entries: Entry[] = [];
let unlisted: Iterator<Entry> | AsyncIterator<Entry>;

async function list(start: number): Promise<Listing> {
  const stop = start + PAGE_LENGTH;
  while (entries.length <= stop) {
    const next = await unlisted.next();
    if (next.done) break;
    entries.push(next.value);
  }
  const page = entries.slice(start, stop).map(({ name, description, preview, remark }, offset) => ({
    id: start + offset,
    name,
    description,
    preview,
    remark,
  }));
  return { entries: page, hasMore: entries.length > stop };
}

function storedOf(id: number): Stored {
  const { stored } = entries[id];
  if (stored instanceof Error) throw stored;
  return stored;
}

export const calls = {
  /** Gives nothing for a file of records. */
  async open(file: File, job: Job) {
    const contents = await openContents(file, job);
    if (contents instanceof Records) return void (records = contents);
    unlisted = contents.entries;
    return { count: contents.count, metadata: contents.metadata };
  },

  list,

  countRecords: (_: undefined, job: Job) => records.count(job),

  async listRecord(number: number, job: Job) {
    const record = await records.find(number, job);
    job.signal.throwIfAborted();
    [entries, unlisted] = [[], entriesOfRecord(record).values()];
    return list(0);
  },

  details(id: number) {
    const stored = storedOf(id);
    const { dtype, shape, stepStarts } = stored;
    const size = sizeOf(shape);
    return {
      dtype,
      size,
      bytes: dtype === 'string' ? undefined : formatBytes(bytesFor(dtype, size)),
      hasSteps: stepStarts !== undefined,
      choices: saveChoices(entries[id].name, stored),
    };
  },

  values: ({ id, at }: { id: number; at: number | string }, job: Job) => readValues(storedOf(id), at, job),

  summarise: ({ id, room }: { id: number; room: Room }, job: Job) => summarise(storedOf(id), room, job),

  save: ({ id, ...request }: SaveRequest & { id: number }, job: Job) =>
    save(entries[id].name, storedOf(id), request, job),
};

export type Calls = typeof calls;
export type Details = ReturnType<Calls['details']>;
