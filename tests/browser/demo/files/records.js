const tl = require('tensorlane');
const { COMPRESSIONS, SEQUENCE_PATH, fixturePath } = require('../../../tensorflow/rows.js');
const { drop, shows, textsOf } = require('../site.js');
const { goTo, indicesOf, inspected, pick, recordsOf, valuesOf } = require('./visitor.js');

const IDS = ['0', '1', '-1', '200', '300', '9223372036854775807', '-9223372036854775808'];

module.exports = (onFiles) => {
  test('shows the values in the files that TensorFlow wrote, however they are compressed', () =>
    onFiles(async (page) => {
      for (const compression of COMPRESSIONS) {
        await page.setInputFiles('#tensor-file', fixturePath(compression));
        await shows(page, '#file-note', '3 records');
        await inspected(page, 'floats');
        expect(await valuesOf(page)).toEqual(['1.5', '-0', 'Infinity', 'NaN', '1e-45', '0.1']);
        await pick(page, 'ids');
        expect(await valuesOf(page)).toEqual(IDS);
        await pick(page, 'é 猫');
        expect(await valuesOf(page)).toEqual(['naïve 😀', '', 'ff 00 fe 00']);
      }
    }));

  test("shows a SequenceExample's lists, even or ragged", () =>
    onFiles(async (page) => {
      await page.setInputFiles('#tensor-file', SEQUENCE_PATH);
      await page.getByRole('button', { name: 'int64, 7 values in 2 steps' }).click();
      await inspected(page, 'ids');
      expect(await valuesOf(page)).toEqual(IDS);

      const lists = {
        even: [
          [1n, 2n],
          [3n, 4n],
        ],
        ragged: [[5n], [], [6n, 7n]],
      };
      await drop(page, 'clips.tfrecord', await recordsOf([tl.encodeSequenceExample({ lists })]));
      await pick(page, 'even');
      await shows(page, '#entry-note', 'int64 [2, 2]');
      expect(await valuesOf(page)).toEqual(['1', '2', '3', '4']);
      await pick(page, 'ragged');
      expect([await indicesOf(page), await valuesOf(page)]).toEqual([
        ['[0, 0]', '[2, 0]', '[2, 1]'],
        ['5', '6', '7'],
      ]);
    }));

  test('counts the records, and goes to any of them with the same feature chosen', () =>
    onFiles(async (page) => {
      const examples = Array.from({ length: 1300 }, (_, id) =>
        tl.encodeExample({ a: 'x', id: BigInt(7 * id) }),
      );
      await drop(page, 'train-00000-of-00001', await recordsOf(examples, { compression: 'gzip' }));
      await shows(page, '#file-note', '1,300 records');
      await pick(page, 'id');
      await goTo(page, '#record-pager', '1,299');
      await shows(page, '#value-list span', /^9093$/);
      expect(await page.getAttribute('#record-pager [name=next]', 'aria-disabled')).toBe('true');

      await goTo(page, '#record-pager', '1300');
      await shows(page, '#list-error', 'The last one is record 1,299');
      expect(await page.locator('#entries[data-stale], #values[data-stale]').count()).toBe(2);
      await page.getByRole('button', { name: 'Previous record' }).click();
      await shows(page, '#value-list span', /^9086$/);
      expect(await textsOf(page, '#entries .preview, #list-error')).toEqual(['', '“x”', '9086']);
    }));

  test('shows an encoded image, and keeps the good records of a cut file', () =>
    onFiles(async (page) => {
      const png = await page.screenshot({ clip: { x: 0, y: 0, width: 20, height: 10 } });
      const whole = await recordsOf([tl.encodeExample({ png }), Buffer.from('abc'), Buffer.from('defg')]);
      await drop(page, 'cut.tfrecord', whole.subarray(0, -2));
      await shows(page, '#file-error', /^Only the start of this file can be read\. Record 2.*cut short/);
      await shows(page, '#file-note', '2 readable records');
      expect(await page.locator('#value-list canvas').evaluate(({ width, height }) => width / height)).toBe(
        2,
      );
      await page.getByRole('button', { name: 'Next record' }).click();
      await inspected(page, 'bytes');
      expect(await valuesOf(page)).toEqual(['97', '98', '99']);
    }));
};
