// Reads ranges of one member of a zip archive.

import { TensorError } from '../runtime/errors.js';
import { crc32 } from './encodings.js';
import { checkLimit, refuseFormat } from '../files/refusals.js';
import { inflate, mostInflation } from './inflate.js';
import type { Source } from '../files/source.js';
import { readRecord, refuseDamage, type ZipEntry } from './zip-reader.js';
import { fixedBytes, Method } from './zip-records.js';

/** A pass over a member from its start. `chunk` is the last that it gave, and lies at `at`. */
interface Pass {
  entry: ZipEntry;
  chunks: AsyncIterator<Uint8Array>;
  chunk: Uint8Array;
  at: number;
}

/** Each holds a chunk of the file. Programs read a few members in step, such as inputs and labels. */
const mostPaused = 8;

/** What the members of an archive share. */
export interface ZipReading {
  readonly archive: Source;
  readonly maxInflatedBytes: number;
  /** Passes that stopped early, oldest first. A later range goes on from one, so pieces in order inflate a member once. */
  readonly paused: Map<ZipEntry, Pass>;
}

export interface ZipMember {
  /** For its header, which takes few bytes. */
  head: Source;
  /** For what follows a header of this length. Its size and CRC are checked by a read of it all, or by inflating to its end. */
  body: (headerBytes: number) => Source;
}

async function findData(op: string, archive: Source, entry: ZipEntry): Promise<number> {
  const { method, size, packedSize, headerStart } = entry;
  const isDeflated = method === Method.Deflated;
  if (!entry.isUtf8) refuseFormat(op, 'its name is not UTF-8; rename it, or save it with savez');
  if (entry.isEncrypted || (!isDeflated && method !== Method.Stored)) {
    const how = entry.isEncrypted ? 'encrypted' : `compressed by zip method ${String(method)}`;
    throw new TensorError('unsupported', `${op}: it is ${how}; save it with savez or savez_compressed`);
  }
  if (isDeflated ? size > packedSize * mostInflation : size !== packedSize)
    refuseDamage(op, `${packedSize} bytes cannot hold the ${size} that it claims`);
  const header =
    (await readRecord(op, archive, 'local', headerStart)) ?? refuseDamage(op, 'its header is missing');
  const start = headerStart + fixedBytes.local + header.getUint16(26, true) + header.getUint16(28, true);
  if (start + packedSize > archive.size) refuseDamage(op, 'its data reaches past the end of the file');
  return start;
}

/** What it skips comes as empty chunks, so that the reader can still be aborted. */
async function* readOn(
  pass: Pass,
  start: number,
  end: number,
  pause?: () => void,
): AsyncGenerator<Uint8Array> {
  for (;;) {
    const { chunk, at } = pass;
    if (chunk.length > 0) yield chunk.subarray(Math.max(0, start - at), end - at);
    if (at + chunk.length >= end && end < pass.entry.size) return pause?.();
    const step = await pass.chunks.next();
    if (step.done) return;
    pass.at += chunk.length;
    pass.chunk = step.value;
  }
}

export async function openMember(op: string, reading: ZipReading, entry: ZipEntry): Promise<ZipMember> {
  const { archive } = reading;
  const { size } = entry;
  const isDeflated = entry.method === Method.Deflated;
  const dataStart = await findData(op, archive, entry);

  async function* unpack(isChecked: boolean, chunkBytes?: number): AsyncGenerator<Uint8Array> {
    const packed = archive.chunks(dataStart, dataStart + entry.packedSize, chunkBytes);
    const chunks = isDeflated
      ? inflate('bare', packed, (cause) => refuseFormat(op, `its deflate data ${cause}`))
      : packed;
    let [at, crc] = [0, 0];
    for await (const chunk of chunks) {
      at += chunk.length;
      if (at > size) refuseDamage(op, `it inflates to more than the ${size} bytes that it claims`);
      if (isChecked) crc = crc32(op, chunk, crc);
      yield chunk;
    }
    if (at < size) refuseDamage(op, `it inflates to ${at} bytes, and claims ${size}`);
    if (crc !== entry.crc) refuseDamage(op, 'its checksum is wrong');
  }

  const passOver = (chunks: Pass['chunks']): Pass => ({ entry, chunks, chunk: new Uint8Array(0), at: 0 });

  function inflated(start: number, end: number): AsyncIterable<Uint8Array> {
    checkLimit(op, 'it inflates to', end, 'maxInflatedBytes', reading.maxInflatedBytes);
    const { paused } = reading;
    const last = paused.get(entry);
    paused.delete(entry);
    const pass = last && last.at <= start ? last : passOver(unpack(true));
    return readOn(pass, start, end, () => {
      const [oldest] = paused.set(entry, pass).keys();
      if (paused.size > mostPaused) paused.delete(oldest);
    });
  }

  return {
    head: {
      size,
      chunks: (start, end) => readOn(passOver(unpack(end === size, Math.max(end, 512))), start, end),
    },
    body: (headerBytes) => ({
      size,
      isSequential: isDeflated,
      chunks(start, end) {
        if (isDeflated) return inflated(start, end);
        if (start === headerBytes && end === size) return readOn(passOver(unpack(true)), start, end);
        return archive.chunks(dataStart + start, dataStart + end);
      },
    }),
  };
}
