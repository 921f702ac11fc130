// Exchanges files with a real TensorFlow. Only `npm run test:tensorflow` runs this.
const fs = require('node:fs');
const { tfrecordFile, useFolder } = require('../js/io/helpers.js');
const { python } = require('../reference/python.js');
const { Random } = require('../reference/random.js');
const { COMPRESSIONS, ROWS, encodeRow, fixturePath, readRows } = require('./rows.js');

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
    // The bridge gives small integers as numbers.
    const widened = ([name, dtype, values]) => [name, dtype, dtype === 'int64' ? values.map(BigInt) : values];
    expect(rows.map((row) => row.map(widened))).toEqual(MANY_ROWS);
  });
});
