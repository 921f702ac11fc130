// Writes a zip archive. fflate's own writer has no Zip64, so it stops at 65,535 members and 4 GiB.

import { TensorError } from '../runtime/errors.js';
import { dataViewOf, joinBytes } from '../files/bytes.js';
import { crc32, encodeText } from './encodings.js';
import { deflating } from './libraries/deflate.js';
import type { FileSteps } from './write-stream.js';
import { Method, overflow16, overflow32, Signature, zip64FieldId } from './zip-records.js';

const versionWithZip64 = 45;
const versionWithDeflate = 20;
const utf8NameFlag = 0x800;
const sizesFollowFlag = 0x8;

/** The earliest date that zip has, so that equal members give equal files. */
const firstOfJanuary1980 = 0x21;

/** A member's header must tell whether it is Zip64 before its packed size is known, and deflate may add a little. */
const leastZip64Bytes = 0.99 * overflow32;

type Field = [bytes: 2 | 4 | 8, value: number];

function packed(...fields: Field[]): Uint8Array {
  const bytes = new Uint8Array(fields.reduce((sum, [width]) => sum + width, 0));
  const view = dataViewOf(bytes);
  let at = 0;
  for (const [width, value] of fields) {
    if (width === 2) view.setUint16(at, Math.min(value, overflow16), true);
    else if (width === 4) view.setUint32(at, Math.min(value, overflow32), true);
    else view.setBigUint64(at, BigInt(value), true);
    at += width;
  }
  return bytes;
}

const noExtra = /* @__PURE__ */ new Uint8Array(0);

const wide = (value: number): Field => [8, value];

interface Sums {
  crc: number;
  packedSize: number;
  size: number;
}

interface Member {
  name: Uint8Array;
  flags: number;
  method: Method;
  start: number;
  isZip64: boolean;
}

/** The fields that a member's header and its entry in the directory share, and the extra field that ends both. */
function describe(member: Member, sums: Sums, wideValues: number[]): [Field[], Uint8Array] {
  const { name, isZip64 } = member;
  const extra = isZip64
    ? packed([2, zip64FieldId], [2, 8 * wideValues.length], ...wideValues.map(wide))
    : noExtra;
  const fields: Field[] = [
    [2, isZip64 ? versionWithZip64 : versionWithDeflate],
    [2, member.flags],
    [2, member.method],
    [2, 0], // The time.
    [2, firstOfJanuary1980],
    [4, sums.crc],
    [4, isZip64 ? overflow32 : sums.packedSize],
    [4, isZip64 ? overflow32 : sums.size],
    [2, name.length],
    [2, extra.length],
  ];
  return [fields, extra];
}

function header(member: Member, sums: Sums): Uint8Array[] {
  const [fields, extra] = describe(member, sums, [sums.size, sums.packedSize]);
  return [packed([4, Signature.local], ...fields), member.name, extra];
}

function directoryEntry(member: Member, sums: Sums): Uint8Array[] {
  const [fields, extra] = describe(member, sums, [sums.size, sums.packedSize, member.start]);
  const start: Field = [4, member.isZip64 ? overflow32 : member.start];
  // The zeros stand for no comment, the first disk and no attributes.
  return [
    packed([4, Signature.central], fields[0], ...fields, [2, 0], [4, 0], [4, 0], start),
    member.name,
    extra,
  ];
}

const lengthOf = (parts: Uint8Array[]): number => parts.reduce((sum, part) => sum + part.length, 0);

function endRecords(count: number, start: number, length: number): Uint8Array[] {
  const disks: Field = [4, 0];
  const end = packed([4, Signature.end], disks, [2, count], [2, count], [4, length], [4, start], [2, 0]);
  if (count < overflow16 && start + length < overflow32) return [end];
  const version: Field = [2, versionWithZip64];
  const totals = [count, count, length, start].map(wide);
  return [
    packed([4, Signature.end64], [8, 44], version, version, disks, disks, ...totals),
    packed([4, Signature.locator64], disks, [8, start + length], [4, 1]),
    end,
  ];
}

export function zipName(op: string, text: string): Uint8Array {
  const name = encodeText(op, text);
  if (name.length <= overflow16) return name;
  throw new TensorError('limit', `${op}: a name has ${name.length} bytes, past zip's limit of ${overflow16}`);
}

const methodFor = (compress: boolean): Method => (compress ? Method.Deflated : Method.Stored);

export function writeZip(
  op: string,
  members: Iterable<[name: Uint8Array, content: Uint8Array]>,
  compress: boolean,
): Uint8Array<ArrayBuffer> {
  const body: Uint8Array[] = [];
  const directory: Uint8Array[] = [];
  let [count, start] = [0, 0];
  for (const [name, content] of members) {
    const data = compress ? deflating().deflateSync(content) : content;
    const member = { name, flags: utf8NameFlag, method: methodFor(compress), start, isZip64: false };
    const sums = { crc: crc32(op, content, 0), packedSize: data.length, size: content.length };
    const parts = [...header(member, sums), data];
    body.push(...parts);
    directory.push(...directoryEntry(member, sums));
    count++;
    start += lengthOf(parts);
    if (Math.max(content.length, start) >= overflow32)
      throw new TensorError('limit', `${op}: the archive passes the limit of 4 GiB; use streamNpz()`);
  }
  return joinBytes(op, [...body, ...directory, ...endRecords(count, start, lengthOf(directory))]);
}

/** Java's reader takes sums that follow the data only for a deflated member, so this reads the content twice. */
function* storedSteps(op: string, member: Member, sums: Sums, content: () => FileSteps): FileSteps {
  for (const step of content()) {
    if (typeof step !== 'number') sums.crc = crc32(op, step, sums.crc);
    yield 0;
  }
  sums.packedSize = sums.size;
  yield* header(member, sums);
  yield* content();
}

function* deflatedSteps(op: string, member: Member, sums: Sums, content: () => FileSteps): FileSteps {
  member.flags |= sizesFollowFlag;
  yield* header(member, { crc: 0, packedSize: 0, size: 0 });
  const ready: Uint8Array[] = [];
  const deflater = new (deflating().Deflate)((bytes) => {
    sums.packedSize += bytes.length;
    ready.push(bytes);
  });
  let taken = 0;
  for (const step of content()) {
    if (typeof step === 'number') {
      yield step;
      continue;
    }
    sums.crc = crc32(op, step, sums.crc);
    taken += step.length;
    deflater.push(step, taken === sums.size);
    yield* ready.splice(0);
  }
  const width = member.isZip64 ? 8 : 4;
  yield packed([4, Signature.sizes], [4, sums.crc], [width, sums.packedSize], [width, sums.size]);
}

export function* stepsOfZip(
  op: string,
  members: readonly { name: Uint8Array; size: number; steps: () => FileSteps }[],
  compress: boolean,
): FileSteps {
  const directory: Uint8Array[] = [];
  let start = 0;
  for (const { name, size, steps } of members) {
    const isZip64 = Math.max(size, start) >= leastZip64Bytes;
    const member = { name, flags: utf8NameFlag, method: methodFor(compress), start, isZip64 };
    const sums = { crc: 0, packedSize: 0, size };
    for (const step of (compress ? deflatedSteps : storedSteps)(op, member, sums, steps)) {
      if (typeof step !== 'number') start += step.length;
      yield step;
    }
    directory.push(...directoryEntry(member, sums));
  }
  yield* directory;
  yield* endRecords(members.length, start, lengthOf(directory));
}
