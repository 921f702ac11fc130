// Exchanges files with a real TensorFlow. Only `npm run test:tensorflow` runs this.
const fs = require('node:fs');
const tl = require('tensorlane');
const { entry, field, hex, tfrecordFile, useFolder } = require('../js/io/helpers.js');
const { python } = require('../reference/python.js');
const { Random } = require('../reference/random.js');
const {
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
} = require('./rows.js');

const tensorflow = python('tensorflow_files');
const folder = useFolder();
const random = new Random('tensorflow');

const MANY_ROWS = ROWS.concat(
  Array.from({ length: 200 }, () => [
    ['floats', 'float32', [...random.floats(random.int(0, 100))]],
    [
      'ids',
      'int64',
      [...new BigInt64Array(random.bytes(160).buffer)].map((id) => id >> BigInt(random.int(0, 63))),
    ],
    ['é 猫', 'string', [Buffer.from(random.bytes(random.int(0, 1000)))]],
  ]),
);

// The bridge gives small integers as numbers.
const toBigInts = (values) => (Array.isArray(values) ? values.map(toBigInts) : BigInt(values));
const widened = ([name, dtype, values]) => [name, dtype, dtype === 'int64' ? toBigInts(values) : values];

describe.each(COMPRESSIONS)('compression: %s', (compression) => {
  async function writtenByTensorflow(rows) {
    const path = folder.newPath();
    await tensorflow.write(path, compression ?? '', rows);
    return fs.readFileSync(path);
  }

  test('the fixture is what TensorFlow writes', async () => {
    const file = await writtenByTensorflow(ROWS);
    if (process.env.TENSORLANE_UPDATE_FIXTURES) fs.writeFileSync(fixturePath(compression), file);
    expect(fs.readFileSync(fixturePath(compression))).toEqual(file);
  });

  test('we read what TensorFlow writes', async () => {
    expect(await readRows(await writtenByTensorflow(MANY_ROWS), compression)).toEqual(MANY_ROWS);
  });

  test('TensorFlow reads what we write', async () => {
    const path = folder.newPath();
    fs.writeFileSync(path, await tfrecordFile(MANY_ROWS.map(encodeRow), { compression }));
    const rows = await tensorflow.read(
      path,
      compression ?? '',
      ROWS[0].map(([name, dtype]) => [name, dtype]),
    );
    expect(rows.map((row) => row.map(widened))).toEqual(MANY_ROWS);
  });
});

describe('SequenceExample', () => {
  const long = sequenceOf(MANY_ROWS);

  test('the fixture is what TensorFlow writes', async () => {
    const bytes = await tensorflow.sequence_example(...SEQUENCE);
    if (process.env.TENSORLANE_UPDATE_FIXTURES) fs.writeFileSync(SEQUENCE_PATH, bytes);
    expect(fs.readFileSync(SEQUENCE_PATH)).toEqual(bytes);
  });

  test('we read what TensorFlow writes', async () => {
    expect(decodeSequence(await tensorflow.sequence_example(...long))).toEqual(long);
  });

  test('TensorFlow reads what we write', async () => {
    const dtypes = ROWS[0].map(([name, dtype]) => [name, dtype]);
    const parts = await tensorflow.parse_sequence(Buffer.from(encodeSequence(long)), dtypes, dtypes);
    expect(parts.map((part) => part.map(widened))).toEqual(long);
  });
});

test('both take an Example, and refuse a list of them', async () => {
  const example = field(1, entry('a', field(3, '0801')));
  expect([await tensorflow.is_example(hex(example)), tl.decodeExample(hex(example)).a.item()]).toEqual([
    true,
    1n,
  ]);
  expect(await tensorflow.is_example(hex(field(1, example)))).toBe(false);
  expect(() => tl.decodeExample(hex(field(1, example)))).toThrow('some other message');
});
