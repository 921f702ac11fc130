// The main job, run as `npm start` runs it, on the sample picture in the forms that users' files take.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const sharp = require('sharp');
const { EXAMPLES, linesOf, ocr, ocrOf } = require('./ocr-command.js');

const sample = () => sharp(join(EXAMPLES, 'sample.png'));

/** Each line of the sample, and the left, top, right and bottom of its ink. */
const LINES = [
  ['Harbour Night Ferry', [60, 58, 645, 117]],
  ['Boats leave every 20 minutes', [60, 151, 530, 186]],
  ['Last crossing at 23:45 from Pier 7', [60, 225, 596, 260]],
];

/** Each line must be read exactly, in a box that holds its ink with less than half its height to spare. */
function expectLines(run, lines) {
  const rows = linesOf(run);
  expect(rows.map(({ text }) => text)).toEqual(lines.map(([text]) => text));
  lines.forEach(([, [left, top, right, bottom]], i) => {
    const { width, height, x, y, confidence } = rows[i];
    for (const spare of [left - x, top - y, x + width - right, y + height - bottom]) {
      expect(spare).toBeGreaterThanOrEqual(0);
      expect(spare).toBeLessThan((bottom - top) / 2);
    }
    expect(confidence).toBeGreaterThan(0.9);
  });
}

const moved = (lines, move) =>
  lines.map(([text, corners]) => [text, corners.map((value, i) => move(value, i % 2))]);

test('reads the sample', async () => expectLines(await ocr(), LINES));

test('reads a large JPEG that lies on its side, in the pixels of the upright picture', async () => {
  const sideways = await sample().rotate(-90).toBuffer();
  const photo = sharp(sideways)
    .resize({ width: 4 * 540 })
    .withMetadata({ orientation: 6 })
    .jpeg();
  expectLines(
    await ocrOf('my photo.JPG', photo.toBuffer()),
    moved(LINES, (value) => 4 * value),
  );
});

test('reads a 16-bit grey PNG whose black text is only in its alpha', async () => {
  const size = { width: 700, height: 290 };
  const ink = await sample()
    .extract({ left: 0, top: 0, ...size })
    .extractChannel('red')
    .linear(1.15, -30)
    .toBuffer();
  const black = sharp({ create: { ...size, channels: 3, background: '#000' } });
  const png = await sharp(await black.joinChannel(ink).png().toBuffer())
    .toColourspace('grey16')
    .png()
    .toBuffer();
  expect(await sharp(png).metadata()).toMatchObject({ depth: 'ushort', channels: 2 });
  expectLines(await ocrOf('stamp.png', png), LINES);
});

test('reads one column after the other in a grey PNG, though their rows interlock', async () => {
  const column = await sample().extract({ left: 0, top: 0, width: 700, height: 290 }).toBuffer();
  const page = sharp(column).extend({ right: 700, bottom: 20, extendWith: 'copy' });
  const both = await page.composite([{ input: column, left: 700, top: 12 }]).toBuffer();
  const right = moved(LINES, (value, isY) => value + (isY ? 12 : 700));
  const result = await ocrOf('columns.png', sharp(both).toColourspace('b-w').png().toBuffer());
  expectLines(result, [...LINES, ...right]);
});

test('a lone full stop is no line, and a label that runs up the side is one', async () => {
  const stop = '<svg width="60" height="60"><circle cx="30" cy="30" r="9" fill="#fff"/></svg>';
  const label = await sample().extract({ left: 50, top: 140, width: 490, height: 56 }).toBuffer();
  const page = await sample().extract({ left: 0, top: 0, width: 700, height: 290 }).toBuffer();
  const picture = sharp(page)
    .extend({ right: 200, bottom: 300, extendWith: 'copy' })
    .composite([
      { input: Buffer.from(stop), left: 200, top: 400 },
      { input: await sharp(label).rotate(-90).toBuffer(), left: 800, top: 90 },
    ]);
  const texts = linesOf(await ocrOf('label.png', picture.png().toBuffer())).map(({ text }) => text);
  expect(texts.toSorted()).toEqual([...LINES, LINES[1]].map(([text]) => text).toSorted());
});

test('says so when there is no text', async () => {
  const sliver = sharp({ create: { width: 9000, height: 1, channels: 3, background: '#fff' } }).png();
  const result = await ocrOf('blank.png', sliver.toBuffer());
  expect(result).toEqual({ status: 0, stdout: 'Found no text in blank.png.\n', stderr: '' });
});

test.each([
  ['missing.png', () => ocr('missing.png'), 'no such file'],
  ['.', () => ocr('.'), 'directory'],
  ['empty.png', () => ocrOf('empty.png', ''), 'empty'],
  ['notes.jpg', () => ocrOf('notes.jpg', 'not a picture'), 'unsupported image format'],
  ['cut.png', () => ocrOf('cut.png', readFileSync(join(EXAMPLES, 'sample.png')).subarray(0, 9000)), 'png'],
  [
    'cut.jpg',
    async () => ocrOf('cut.jpg', (await sample().jpeg().toBuffer()).subarray(0, 9000)),
    'premature end',
  ],
])('%s gets one line on stderr, and fails', async (name, run, cause) => {
  const stderr = expect.stringMatching(new RegExp(`^Cannot read ${name}: .*${cause}.*\n$`, 'i'));
  expect(await run()).toEqual({ status: 1, stdout: '', stderr });
});
