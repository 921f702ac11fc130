const { SLOW, shows, textsOf, useDemo } = require('./site.js');

const numberIn = (text) => Number(/[\d.]+/.exec(text));
const millisecondsIn = (text) => numberIn(text) * (text.endsWith('ms') ? 1 : 1000);

describe('Speed', () => {
  const { onView } = useDemo();
  const press = (page, name) => page.getByRole('button', { name }).click();

  test('can be stopped, and charts every job with its spread while the page goes on drawing', () =>
    onView('speed', async (page) => {
      await shows(page, '#method', 'copying into WebAssembly');
      await press(page, 'Stop');
      await shows(page, '#speed-status', 'Stopped');
      await page.evaluate(() => {
        window.framesDrawn = 0;
        const count = () => requestAnimationFrame(() => (window.framesDrawn++, count()));
        count();
      });
      await press(page, 'Run again');
      await shows(page, '#run', 'Run again', SLOW);
      const rows = await textsOf(page, '#chart li');
      const bar = String.raw`: ≈[\d.]+ m?s spread [≈<]\d+%`;
      expect(rows).toEqual(Array(12).fill(expect.stringMatching(`tensorlane${bar}Plain JavaScript${bar}`)));
      for (const ratio of await textsOf(page, '#chart .ratio'))
        expect(ratio).toMatch(/^(≈(\d\.\d|\d{2,})× (faster|slower)| too close to call)$/);
      // Work on the page's own thread would allow about one frame for each job.
      expect(await page.evaluate(() => window.framesDrawn)).toBeGreaterThan(3 * rows.length);

      // The mean is that of the times which are shown, but for their rounding.
      const times = (await textsOf(page, '#chart .time')).map(millisecondsIn);
      const mean = times.reduce((product, ms, i) => (i % 2 ? product * ms : product / ms), 1) ** (1 / 12);
      const [, factor, word] = /^Geometric mean of 12 jobs: (.*)× (\w+)/.exec(
        await page.textContent('#speed-status'),
      );
      expect(Math.abs(Math.log(numberIn(factor) ** (word === 'faster' ? 1 : -1) / mean))).toBeLessThan(0.06);
    }));

  test('times no job whose two answers differ, and says when the timing cannot start', () =>
    onView(
      'speed',
      async (page) => {
        await press(page, 'Stop');
        await page.route('**/worker-*.js', (route) => route.fulfill({ status: 503 }));
        await press(page, 'Run again');
        await shows(page, '#speed-error', 'The timing did not start');
        expect(await page.locator('#chart[data-stale]').count()).toBe(1);

        // A faulty engine, in which the loop for CLIP goes wrong.
        await page.route('**/worker-*.js', async (route) => {
          const response = await route.fetch();
          await route.fulfill({ response, body: `Math.imul = () => 0;${await response.text()}` });
        });
        await press(page, 'Run again');
        await shows(page, '#chart li', /CLIP.*Not timed: .* gave different answers\.$/);
        await shows(page, '#chart li', /aligned face.* ms/);
      },
      { expectedErrors: /503/ },
    ));
});
