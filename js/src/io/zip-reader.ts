// Reads the directory at the end of a zip archive.

import { dataViewOf, latin1, uint64At } from '../files/bytes.js';
import { decodeText } from './encodings.js';
import { checkLimit, refuseFormat } from '../files/refusals.js';
import { lookalike, refuseOther } from './lookalike.js';
import { headBytes } from '../files/signatures.js';
import { readRange, type Source } from '../files/source.js';
import { fixedBytes, type Method, overflow32, Signature, zip64FieldId } from './zip-records.js';

export interface ZipEntry {
  /** Unless `isUtf8`, it is in a code page that the archive does not name, and has one character for each byte. */
  name: string;
  isUtf8: boolean;
  isEncrypted: boolean;
  method: Method;
  crc: number;
  size: number;
  packedSize: number;
  headerStart: number;
}

const longestComment = 0xffff;

export const refuseDamage = (op: string, cause: string): never =>
  refuseFormat(op, `the archive is damaged: ${cause}`);

/** The fixed part of the record at `at`, if there is one of that kind. */
export async function readRecord(
  op: string,
  source: Source,
  kind: keyof typeof fixedBytes,
  at: number,
): Promise<DataView | undefined> {
  if (at < 0 || at + fixedBytes[kind] > source.size) return undefined;
  const fields = dataViewOf(await readRange(op, source, at, at + fixedBytes[kind]));
  return fields.getUint32(0, true) === Signature[kind] ? fields : undefined;
}

/** The end record and its position. A comment or padding may follow it, but few archives have either. */
async function findEnd(op: string, source: Source): Promise<[DataView, number]> {
  for (const bytesAfter of [0, longestComment + 1]) {
    const start = Math.max(0, source.size - fixedBytes.end - bytesAfter);
    const tail = await readRange(op, source, start, source.size);
    const fields = dataViewOf(tail);
    // A comment may hold the signature too, so a record whose own comment ends the file goes before a later one.
    let found: number | undefined;
    for (let at = tail.length - fixedBytes.end; at >= 0; at--) {
      if (fields.getUint32(at, true) !== Signature.end) continue;
      const padding = tail.length - (at + fixedBytes.end + fields.getUint16(at + 20, true));
      if (padding >= 0) found = padding === 0 ? at : (found ?? at);
      if (padding === 0) break;
    }
    if (found !== undefined) return [dataViewOf(tail.subarray(found)), start + found];
  }
  const head = await readRange(op, source, 0, headBytes);
  if (lookalike(op, head)?.includes('zip archive'))
    refuseFormat(op, 'the archive is cut short or damaged: its directory is not in its last 64 KiB');
  refuseOther(op, 'a .npz file', head, 'it is not a zip archive');
}

/** The number of entries, and where the directory starts and ends. */
async function findDirectory(op: string, source: Source): Promise<[number, number, number]> {
  const [end, endStart] = await findEnd(op, source);
  const locator = await readRecord(op, source, 'locator64', endStart - fixedBytes.locator64);
  const end64Start = locator && uint64At(locator, 8);
  const end64 = end64Start === undefined ? undefined : await readRecord(op, source, 'end64', end64Start);
  const [count, length, start] = end64
    ? [uint64At(end64, 32), uint64At(end64, 40), uint64At(end64, 48)]
    : [end.getUint16(10, true), end.getUint32(12, true), end.getUint32(16, true)];
  if (start + length !== (end64 ? end64Start : endStart))
    refuseDamage(op, 'its directory is not where it claims');
  return [count, start, start + length];
}

/** Replaces the fields that overflowed with their Zip64 values, which are listed in this order. */
function widen(op: string, entry: ZipEntry, extras: DataView): void {
  for (let at = 0; at + 4 <= extras.byteLength; at += 4 + extras.getUint16(at + 2, true)) {
    if (extras.getUint16(at, true) !== zip64FieldId) continue;
    for (const key of ['size', 'packedSize', 'headerStart'] as const) {
      if (entry[key] !== overflow32) continue;
      if (at + 12 > extras.byteLength) refuseDamage(op, 'a Zip64 field is too short');
      entry[key] = uint64At(extras, at + 4);
      at += 8;
    }
    return;
  }
}

/** `checkCount` refuses too many entries. */
export async function readDirectory(
  op: string,
  source: Source,
  maxHeaderBytes: number,
  checkCount: (count: number) => void,
): Promise<ZipEntry[]> {
  const [count, start, end] = await findDirectory(op, source);
  checkCount(Math.min(count, (end - start) / fixedBytes.central));
  checkLimit(op, 'the directory has', end - start, 'maxHeaderBytes', maxHeaderBytes);
  const directory = await readRange(op, source, start, end);
  const fields = dataViewOf(directory);
  const entries: ZipEntry[] = [];
  let claimedBytes = 0;
  for (let at = 0; at < directory.length;) {
    const nameStart = at + fixedBytes.central;
    if (nameStart > directory.length || fields.getUint32(at, true) !== Signature.central)
      refuseDamage(op, `entry ${entries.length} of its directory is missing`);
    const nameEnd = nameStart + fields.getUint16(at + 28, true);
    const extrasEnd = nameEnd + fields.getUint16(at + 30, true);
    const nameBytes = directory.subarray(nameStart, nameEnd);
    const name = decodeText(op, nameBytes);
    const entry: ZipEntry = {
      name: name ?? latin1(nameBytes),
      isUtf8: name !== undefined,
      isEncrypted: (fields.getUint16(at + 8, true) & 1) === 1,
      method: fields.getUint16(at + 10, true),
      crc: fields.getUint32(at + 16, true),
      packedSize: fields.getUint32(at + 20, true),
      size: fields.getUint32(at + 24, true),
      headerStart: fields.getUint32(at + 42, true),
    };
    widen(op, entry, dataViewOf(directory.subarray(nameEnd, extrasEnd)));
    checkCount(entries.push(entry));
    claimedBytes += fixedBytes.local + entry.packedSize;
    at = extrasEnd + fields.getUint16(at + 32, true);
  }
  // Some writers let a 16-bit count wrap.
  if (entries.length % 2 ** 16 !== count % 2 ** 16)
    refuseDamage(op, `its directory has ${entries.length} entries, and claims ${count}`);
  // Members that share their bytes would let a small file take any amount of work.
  if (claimedBytes > start)
    refuseDamage(op, `its members claim ${claimedBytes} bytes, and it has ${start} for them`);
  return entries;
}
