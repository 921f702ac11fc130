// Writes a zip archive in memory. fflate's own writer has no Zip64, so it stops at 65,535 members.

import { TensorError } from '../runtime/errors.js';
import { dataViewOf, joinBytes } from '../files/bytes.js';
import { crc32, encodeText } from './encodings.js';
import { deflating } from './libraries/deflate.js';
import { Method, overflow16, overflow32, Signature } from './zip-records.js';

const versionWithZip64 = 45;
const versionWithDeflate = 20;
const utf8NameFlag = 0x800;

/** The earliest date that zip has, so that equal members give equal files. */
const firstOfJanuary1980 = 0x21;

type Field = [bytes: 2 | 4 | 8, value: number];

function record(signature: number, ...fields: Field[]): Uint8Array {
  const bytes = new Uint8Array(fields.reduce((sum, [width]) => sum + width, 4));
  const view = dataViewOf(bytes);
  view.setUint32(0, signature, true);
  let at = 4;
  for (const [width, value] of fields) {
    // No value passes 32 bits, so the rest of a wider field stays zero.
    if (width === 2) view.setUint16(at, value, true);
    else view.setUint32(at, value, true);
    at += width;
  }
  return bytes;
}

function endRecords(count: number, start: number, length: number): Uint8Array[] {
  const count16 = Math.min(count, overflow16);
  const disks: Field = [4, 0];
  const end = record(Signature.end, disks, [2, count16], [2, count16], [4, length], [4, start], [2, 0]);
  if (count < overflow16) return [end];
  const version: Field = [2, versionWithZip64];
  const totals = [count, count, length, start].map((value): Field => [8, value]);
  return [
    record(Signature.end64, [8, 44], version, version, disks, disks, ...totals),
    record(Signature.locator64, disks, [8, start + length], [4, 1]),
    end,
  ];
}

export function writeZip(
  op: string,
  members: Iterable<[name: string, content: Uint8Array]>,
  compress: boolean,
): Uint8Array<ArrayBuffer> {
  const body: Uint8Array[] = [];
  const directory: Uint8Array[] = [];
  let [count, bodyBytes, directoryBytes] = [0, 0, 0];
  for (const [text, content] of members) {
    const name = encodeText(op, text);
    if (name.length > overflow16)
      throw new TensorError(
        'limit',
        `${op}: a name has ${name.length} bytes, past zip's limit of ${overflow16}`,
      );
    const packed = compress ? deflating().deflateSync(content) : content;
    const version: Field = [2, versionWithDeflate];
    const shared: Field[] = [
      version,
      [2, utf8NameFlag],
      [2, compress ? Method.Deflated : Method.Stored],
      [2, 0], // The time.
      [2, firstOfJanuary1980],
      [4, crc32(op, content, 0)],
      [4, packed.length],
      [4, content.length],
      [2, name.length],
      [2, 0], // The length of the extra fields.
    ];
    const local = record(Signature.local, ...shared);
    // The zeros stand for no comment, the first disk and no attributes.
    const central = record(Signature.central, version, ...shared, [2, 0], [8, 0], [4, bodyBytes]);
    body.push(local, name, packed);
    directory.push(central, name);
    count++;
    bodyBytes += local.length + name.length + packed.length;
    directoryBytes += central.length + name.length;
    if (Math.max(content.length, bodyBytes + directoryBytes) >= overflow32)
      throw new TensorError('limit', `${op}: the archive passes the limit of 4 GiB; write several`);
  }
  return joinBytes(op, [...body, ...directory, ...endRecords(count, bodyBytes, directoryBytes)]);
}
