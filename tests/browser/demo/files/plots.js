const { shows } = require('../site.js');
const { view } = require('./visitor.js');

const pixelsOf = (page, index = 0) =>
  page
    .locator('.heat canvas')
    .nth(index)
    .evaluate((canvas) => {
      const { width, height } = canvas;
      const box = canvas.getBoundingClientRect();
      const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
      return { width, height, shown: [box.height, box.width], data: [...data] };
    });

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

/** The colours of a heat map's lowest, middle and highest value, and of one that is not finite. */
const [LOW, MIDDLE, HIGH, GREY] = ['16,22,48', '61,150,191', '252,246,200', '128,128,128'];

module.exports = (onFiles) => {
  test('a checkerboard is pooled, not sampled', () =>
    onFiles(async (page) => {
      // The mean of a block is a half, or next to it if its sides are odd.
      const ask = await view(page, 'board', `(np.indices((1024, 1024)).sum(0) % 2).astype('f4')`);
      const means = await ask(`np.unique(pool(a, ${await blockOf(page)}, 'mean')).tolist()`);
      const pixels = await pixelsOf(page);
      const counts = Map.groupBy(coloursOf(pixels), String);
      expect(counts.size).toBe(means.length);
      expect(counts.get(MIDDLE).length).toBeGreaterThan(counts.get(LOW)?.length ?? 0);
      expect(pixels.shown[0]).toBe(pixels.shown[1]);
      expect(pixels.width).toBeLessThanOrEqual(pixels.shown[1]);
      expect(await barsOf(page)).toEqual(near([1, 1]));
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
      expect(coloursOf(await pixelsOf(page))).toEqual(cells.map((cell) => [LOW, HIGH, GREY][cell]));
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
      const { data: expected } = await ask(`pool(a, ${await blockOf(page)}, 'mean')`);
      const colours = (await pixelsOf(page)).data.filter((_, i) => i % 4 < 3);
      expect(colours).toHaveLength(expected.length);
      expect(colours.filter((value, i) => Math.abs(value - expected[i]) > 0.501)).toHaveLength(0);
    }));

  test('a batch of normalized planes is a row of images', () =>
    onFiles(async (page) => {
      const ask = await view(page, 'batch', `random.normal(size=(5, 3, 90, 110)).astype('f4')`);
      await shows(page, '.heat', '5 RGB images, 90 × 110');
      const { data: expected } = await ask(`np.moveaxis((a[3] - a.min()) / np.ptp(a) * 255, 0, 2).copy()`);
      const colours = (await pixelsOf(page, 3)).data.filter((_, i) => i % 4 < 3);
      expect(colours).toHaveLength(expected.length);
      expect(colours.filter((value, i) => Math.abs(value - expected[i]) > 0.501)).toHaveLength(0);
    }));
};
