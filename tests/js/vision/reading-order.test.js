// The order in which the example reads lines. Each page lists its lines as a person reads them: left, row, length.
const { inNewProcess } = require('../support/new-process.js');

const column = (left, rows) => rows.map((row) => [left, row, 300]);

const PAGES = {
  'an indented line after a short one': [
    [0, 0, 90],
    [120, 1, 500],
    [0, 2, 60],
    [0, 3, 600],
  ],
  'a numbered list': [0, 1, 2].flatMap((row) => [
    [0, row, 20],
    [60, row, 200],
  ]),
  'a receipt': [
    [0, 0, 200],
    [400, 0, 50],
    [0, 1, 120],
    [400, 1, 50],
    [0, 2, 160],
    [390, 2, 60],
  ],
  'three columns and a footer': [
    ...[0, 380, 760].flatMap((left) => column(left, [0, 1, 2, 3])),
    [0, 5.2, 150],
  ],
  'a left column that is longer, with paragraphs': [...column(0, [0, 1, 2, 4, 5]), ...column(380, [0, 1])],
  'columns under short headings': [0, 380].flatMap((left) => [[left, 0, 60], ...column(left, [1, 2, 3])]),
  'a title over two columns': [[240, 0, 200], ...column(0, [2, 3, 4]), ...column(380, [2, 3, 4])],
};

async function orders({ input: page }) {
  const { inReadingOrder } = await import('../../../js/examples/text-strips.mjs');
  return [0, 0.3, 2, Math.PI].map((angle) => {
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const strips = page.map(([left, row, length], index) => {
      const [x, y] = [left + length / 2, 30 * row];
      return { index, x: x * cos - y * sin, y: x * sin + y * cos, length, thickness: 22, angle };
    });
    return inReadingOrder(strips.reverse(), angle).map(({ index }) => index);
  });
}

test.each(Object.entries(PAGES))('%s is read in order at any angle', async (_, page) => {
  const { result } = await inNewProcess(orders, { input: page });
  expect(result).toEqual(Array(4).fill([...page.keys()]));
});
