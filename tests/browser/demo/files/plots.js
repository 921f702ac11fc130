const { pixelsOf } = require('../looks.js');
const { shows, textsOf } = require('../site.js');
const { view } = require('./visitor.js');

const plotOf = (page, index = 0) => pixelsOf(page.locator('.heat canvas').nth(index));

const coloursOf = ({ data }) =>
  Array.from({ length: data.length / 4 }, (_, i) => data.slice(4 * i, 4 * i + 3).join());

/** The rows and columns of values that the page says make one cell. */
const blockOf = async (page) =>
  /(\d+) × (\d+)/
    .exec(await page.textContent('.plot-key'))
    .slice(1)
    .join();

/** Each bar's count as a share of the highest, to the precision of the path. */
async function barsOf(page) {
  const path = await page.getAttribute('#summary .histogram path', 'd');
  return [...path.matchAll(/V([\d.]+)h1/g)].map(([, top]) => ((100 - top) / 98) ** 2);
}

const near = (values) => values.map((value) => expect.closeTo(value, 2));

/** The colours of a heat map's lowest and highest value, and of one that is not finite. */
const [LOW, HIGH, GREY] = ['16,22,48', '252,246,200', '128,128,128'];

/** Takes NumPy's values from 0 to 1. As in matplotlib, each of the 256 levels stands for an equal part of that. */
function expectImage({ data }, { data: fractions }) {
  const levels = data.filter((_, i) => i % 4 < 3);
  expect(levels).toHaveLength(fractions.length);
  expect(levels.filter((level, i) => Math.abs(level + 0.5 - 256 * fractions[i]) > 0.501)).toHaveLength(0);
}

module.exports = (onFiles) => {
  test('a checkerboard is pooled, not sampled', () =>
    onFiles(async (page) => {
      const ask = await view(page, 'board', `(np.indices((1024, 1024)).sum(0) % 2).astype('f4')`);
      // Green rises all along the palette, so it tells a cell's value.
      const { data: expected } = await ask(
        `np.interp(pool(a, ${await blockOf(page)}, 'mean'), np.linspace(0, 1, 4), [22, 96, 204, 246])`,
      );
      const pixels = await plotOf(page);
      const greens = pixels.data.filter((_, i) => i % 4 === 1);
      expect(greens).toHaveLength(expected.length);
      expect(greens.filter((green, cell) => Math.abs(green - expected[cell]) > 2)).toHaveLength(0);
      expect(pixels.shown[0]).toBe(pixels.shown[1]);
      expect(pixels.width).toBeLessThanOrEqual(pixels.shown[1]);
      expect(await barsOf(page)).toEqual(near(await ask('(np.histogram(a, 64)[0] / a.size * 2).tolist()')));
    }));

  test('one spike, and a region without finite values, show in their own cells', () =>
    onFiles(async (page) => {
      const ask = await view(
        page,
        'spike',
        `np.fromfunction(lambda y, x: np.where((y < 9) & (x < 5000) | (x == 70001), np.nan, (y == 13) & (x == 99999)), (21, 100003))`,
      );
      await page.getByRole('radio', { name: 'Max' }).check();
      const block = await blockOf(page);
      const cells = await ask(`np.nan_to_num(pool(a, ${block}, 'max'), nan=2).ravel().tolist()`);
      expect(cells.filter((cell) => cell === 1)).toHaveLength(1);
      expect(coloursOf(await plotOf(page))).toEqual(cells.map((cell) => [LOW, HIGH, GREY][cell]));
    }));

  test('the scale of signed means fits them, and says that it is rounded', () =>
    onFiles(async (page) => {
      const ask = await view(page, 'weights', 'random.normal(size=(600, 2000))');
      const limit = await ask(`f'{abs(pool(a, ${await blockOf(page)}, "mean")).max():.4g}'`);
      expect(await textsOf(page, '.heat figcaption span')).toEqual([
        `≈-${limit}`,
        'heat map, 600 × 2000',
        `≈${limit}`,
      ]);
    }));

  test('an RGB frame is an image, and its histogram counts every channel', () =>
    onFiles(async (page) => {
      const ask = await view(
        page,
        'frame',
        `random.integers([0, 90, 200], [40, 150, 256], (1000, 1021, 3), 'u1')`,
      );
      await shows(page, '.heat', 'RGB image, 1000 × 1021');
      await shows(page, '#summary .histogram', '3,063,000 values');
      expect(await barsOf(page)).toEqual(
        near(await ask(`(lambda c: c / c.max())(np.histogram(a, 64, (0, 256))[0]).tolist()`)),
      );
      expectImage(await plotOf(page), await ask(`pool(a, ${await blockOf(page)}, 'mean') / 255`));
    }));

  test('an image of one value is drawn too', () =>
    onFiles(async (page) => {
      for (const [name, array, colour] of [
        ['bytes', `np.full((9, 9), 7, 'u1')`, '7,7,7'],
        ['floats', 'np.full((3, 9, 9), -2.0)', '0,0,0'],
      ]) {
        await view(page, name, array);
        expect(coloursOf(await plotOf(page))).toEqual(Array(81).fill(colour));
      }
    }));

  test('a batch of normalized planes is a row of images', () =>
    onFiles(async (page) => {
      const ask = await view(page, 'batch', `random.normal(size=(5, 3, 90, 110)).astype('f4')`);
      await shows(page, '.heat', '5 RGB images, 90 × 110');
      expectImage(await plotOf(page, 3), await ask(`np.moveaxis((a[3] - a.min()) / np.ptp(a), 0, 2).copy()`));
    }));
};
