// The fixtures were written by TensorFlow 2.19. `npm run test:tensorflow` checks that, and with --update writes them.
const fs = require('node:fs');
const { tfrecordFile } = require('../js/io/helpers.js');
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
} = require('./rows.js');

test.each(COMPRESSIONS)("reads TensorFlow's file with compression %s", async (compression) => {
  expect(await readRows(fs.readFileSync(fixturePath(compression)), compression)).toEqual(ROWS);
});

test('writes the same bytes as TensorFlow', async () => {
  expect(await tfrecordFile(ROWS.map(encodeRow))).toEqual(fs.readFileSync(fixturePath()));
});

test("TensorFlow's SequenceExample goes both ways", () => {
  const bytes = fs.readFileSync(SEQUENCE_PATH);
  expect(decodeSequence(bytes)).toEqual(SEQUENCE);
  expect(Buffer.from(encodeSequence(SEQUENCE))).toEqual(bytes);
});
