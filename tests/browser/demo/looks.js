// Questions about where things lie on the screen.

const PHONE = { viewport: { width: 360, height: 740 } };
const LARGE_TEXT = { content: ':root { font-size: 150% }' };

/** In pixels, from the bottom of one element to the top of another, either way. */
async function gapBetween(upper, lower) {
  const [above, below] = [await upper.boundingBox(), await lower.boundingBox()];
  return Math.abs(below.y - above.y - above.height);
}

/** The ids of what is marked as out of date. */
const staleIn = (page) => page.$$eval('[data-stale]', (panels) => panels.map(({ id }) => id));

/** The text of whatever in the view on show is wider than its own box. */
const spilling = (page) =>
  page.$$eval('[data-view]:not([hidden]) :not(input, select, pre, :empty)', (all) =>
    all
      .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 1)
      .map((each) => each.textContent.trim().slice(0, 40)),
  );

/** A canvas's RGBA bytes, and its height and width on the screen. They travel as text: a list takes Playwright seconds. */
async function pixelsOf(canvas) {
  const { text, ...sizes } = await canvas.evaluate((canvas) => {
    const { width, height } = canvas;
    const box = canvas.getBoundingClientRect();
    const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
    return { width, height, shown: [box.height, box.width], text: data.join() };
  });
  return { ...sizes, data: text.split(',').map(Number) };
}

module.exports = { LARGE_TEXT, PHONE, gapBetween, pixelsOf, spilling, staleIn };
