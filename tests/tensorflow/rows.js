// The rows in the files that TensorFlow wrote, as lists of [name, dtype, values]. The names are in the order in
// which TensorFlow serializes them.
const path = require('node:path');
const tl = require('tensorlane');

const ROWS = [
  [
    ['floats', 'float32', [1.5, -0, Infinity, NaN, 2 ** -149, Math.fround(0.1)]],
    ['ids', 'int64', [0n, 1n, -1n, 200n, 300n, 2n ** 63n - 1n, -(2n ** 63n)]],
    ['é 猫', 'string', [Buffer.from('naïve 😀'), Buffer.alloc(0), Buffer.of(0xff, 0, 0xfe, 0)]],
  ],
  [
    ['floats', 'float32', []],
    ['ids', 'int64', []],
    ['é 猫', 'string', []],
  ],
  [
    ['floats', 'float32', Array.from({ length: 40 }, (_, i) => i / 8)],
    ['ids', 'int64', Array.from({ length: 63 }, (_, i) => 2n ** BigInt(i))],
    ['é 猫', 'string', [Buffer.alloc(7000, 'long enough for the fast checksum ')]],
  ],
];

const COMPRESSIONS = [undefined, 'gzip', 'zlib'];

const fixturePath = (compression) => path.join(__dirname, 'fixtures', `${compression ?? 'plain'}.tfrecord`);

const valuesIn = (row) => new Map(row.map(([name, , values]) => [name, values]));
const specOf = (row) => Object.fromEntries(row.map(([name, dtype]) => [name, { dtype }]));
const encodeRow = (row) => tl.encodeExample(valuesIn(row), specOf(row));

const valuesOf = (t) =>
  t.dtype === 'string' ? t.toByteArrays().map((bytes) => Buffer.from(bytes)) : t.toArray();

async function readRows(file, compression) {
  const rows = [];
  for await (const record of tl.readTFRecords(file, { compression }))
    rows.push(Object.entries(tl.decodeExample(record)).map(([name, t]) => [name, t.dtype, valuesOf(t)]));
  return rows;
}

/** The context and the lists of a SequenceExample, with a step for each row. */
const sequenceOf = (rows) => [
  rows[0],
  rows[0].map(([name, dtype], i) => [name, dtype, rows.map((row) => row[i][2])]),
];

const SEQUENCE = sequenceOf(ROWS.slice(0, 2));
const SEQUENCE_PATH = path.join(__dirname, 'fixtures', 'sequence.pb');

const encodeSequence = ([context, lists]) =>
  tl.encodeSequenceExample(
    { context: valuesIn(context), lists: valuesIn(lists) },
    { context: specOf(context), lists: specOf(lists) },
  );

function decodeSequence(bytes) {
  const { context, lists } = tl.decodeSequenceExample(bytes);
  return [
    Object.entries(context).map(([name, t]) => [name, t.dtype, valuesOf(t)]),
    Object.entries(lists).map(([name, steps]) => [name, steps[0].dtype, steps.map(valuesOf)]),
  ];
}

module.exports = {
  COMPRESSIONS,
  ROWS,
  SEQUENCE,
  SEQUENCE_PATH,
  decodeSequence,
  encodeRow,
  encodeSequence,
  fixturePath,
  readRows,
  sequenceOf,
};
