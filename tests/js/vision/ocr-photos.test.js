// The main job on pictures as a phone takes them: noisy, unevenly lit, and never straight. Each seed has another
// font. The example's constants were chosen on other seeds.
const { editDistance } = require('../../reference/edit-distance.js');
const { opencvPython } = require('../../reference/python.js');
const { linesOf, ocrOf } = require('./ocr-command.js');

const withoutSpaces = (texts) => texts.join('').replaceAll(' ', '');

test.each([
  ['a scan that is skewed by 1°', 2000, 'paragraph', 1280, 1, 0],
  ['a paragraph tilted by 5°', 2001, 'paragraph', 1280, -5, 0],
  ['a paragraph on the diagonal', 2002, 'paragraph', 1280, 45, 0],
  ['two columns in perspective', 2003, 'columns', 1600, 17, 0.12],
  ['two columns upside down', 2004, 'columns', 1280, 183, 0.06],
  ['a sideways paragraph of 12 megapixels', 2005, 'paragraph', 4032, 272, 0.06],
  ['a sign at 130°', 2006, 'sign', 800, 130, 0.12],
  ['a tilted thumbnail', 2007, 'sign', 256, -12, 0.06],
])('reads %s, in order, with at most 2% of characters wrong', async (_, seed, ...shot) => {
  const { jpeg, texts, middles } = await opencvPython('photos').photo(seed, ...shot);
  const lines = linesOf(await ocrOf(`${seed}.jpg`, jpeg));
  const wanted = withoutSpaces(texts);
  expect(editDistance(withoutSpaces(lines.map(({ text }) => text)), wanted)).toBeLessThanOrEqual(
    0.02 * wanted.length,
  );
  expect(lines).toHaveLength(texts.length);
  lines.forEach(({ x, y, width, height }, i) => {
    const distance = Math.hypot(x + width / 2 - middles[i][0], y + height / 2 - middles[i][1]);
    expect(distance).toBeLessThan(0.1 * Math.hypot(width, height));
  });
});
