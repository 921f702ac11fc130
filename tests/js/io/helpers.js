const fs = require('node:fs');
const os = require('node:os');
const path = require('node:path');
const tl = require('tensorlane');
const { ARRAY_TYPES, NdArray } = require('../../reference/nd-array.js');

const NUMPY_DTYPES = Object.keys(ARRAY_TYPES).filter((dtype) => !/bfloat|float8/.test(dtype));

/** Files that are often taken for another, and what the error must call each. */
const IMPOSTORS = [
  ['<!DOCTYPE html><html><title>404 Not Found</title></html>', /looks like HTML/],
  ['\r\n       \n<html lang="en"><body>Sign in to download</body></html>', /looks like HTML/],
  ['version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n', /Git LFS pointer/],
  ['{"error":"Entry not found in this repository"}', /looks like JSON/],
].map(([text, message]) => [Buffer.from(text), message]);

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const toHex = (bytes) => Buffer.from(bytes).toString('hex');

/** A protobuf field with a length below 128, in hex. */
function field(number, ...contents) {
  const content = hex(contents.join(''));
  return toHex([(number << 3) | 2, content.length, ...content]);
}
const entry = (name, feature) => field(1, field(1, toHex(Buffer.from(name))), field(2, feature));

/** Matches a TensorError, for `toThrow`. */
const refusal = (code, message) =>
  expect.objectContaining({ name: 'TensorError', code, message: expect.stringMatching(message) });

/** Random bits, which for floats include NaNs with payloads. */
function randomArray(random, dtype, shape) {
  const bytes = random.bytes(shape.reduce((a, b) => a * b, ARRAY_TYPES[dtype].BYTES_PER_ELEMENT));
  return NdArray.fromBytes(dtype, shape, dtype === 'bool' ? bytes.map((byte) => byte & 1) : bytes);
}

/** What `toEqual` compares bit for bit, of a tensor or an NdArray. */
function bitsOf(value) {
  const array = value instanceof tl.Tensor ? NdArray.of(value) : value;
  return [array.dtype, array.shape, array.dtype === 'string' ? array.data : toHex(array.bytes)];
}

/** A .npy file of version 1.0 with any header text. */
function npyWith(header, data = []) {
  const start = Buffer.from(`\x93NUMPY\x01\x00..${header}`, 'latin1');
  start.writeUInt16LE(header.length, 8);
  return Buffer.concat([start, Buffer.from(data)]);
}

/** A safetensors file with any header: an object, or its text. */
function safetensorsWith(header, data = []) {
  const text = Buffer.from(typeof header === 'string' ? header : JSON.stringify(header));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(text.length);
  return Buffer.concat([length, text, Buffer.from(data)]);
}

async function collect(iterable) {
  const values = [];
  for await (const value of iterable) values.push(value);
  return values;
}

const tfrecordFile = async (records, options) =>
  Buffer.concat(await collect(tl.writeTFRecords(records, options)));

/** A Blob that lists the ranges that are read from it. */
function watchedBlob(bytes) {
  const blob = new Blob([bytes]);
  blob.ranges = [];
  blob.slice = (start, end) => (blob.ranges.push([start, end]), Blob.prototype.slice.call(blob, start, end));
  return blob;
}

/** Gives the tests of a file a folder, and FileHandles in it that are closed at the end. */
function useFolder() {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'tensorlane-files-'));
  const handles = [];
  afterAll(async () => {
    await Promise.all(handles.map((handle) => handle.close()));
    fs.rmSync(folder, { recursive: true });
  });
  let count = 0;
  const newPath = () => path.join(folder, String(count++));
  async function handleOf(bytes) {
    const handle = await fs.promises.open(newPath(), 'w+');
    handles.push(handle);
    await handle.writeFile(bytes);
    return handle;
  }
  return { newPath, handleOf };
}

module.exports = {
  IMPOSTORS,
  NUMPY_DTYPES,
  bitsOf,
  collect,
  entry,
  field,
  hex,
  npyWith,
  randomArray,
  refusal,
  safetensorsWith,
  tfrecordFile,
  toHex,
  useFolder,
  watchedBlob,
};
