const { truncateSync } = require('node:fs');
const { python } = require('../../../reference/python.js');
const { SLOW, factsOf, scratch, shows, textsOf } = require('../site.js');
const { choose, chooseFormat, goTo, inspected, pick, valuesOf } = require('./visitor.js');

/** A safetensors file of uint8 tensors, which is zero after its first bytes and so takes no room on the disk. */
async function chooseSparse(page, shapes, firstBytes) {
  let end = 0;
  const entries = Object.entries(shapes).map(([name, shape]) => [
    name,
    { dtype: 'U8', shape, data_offsets: [end, (end += shape.reduce((a, b) => a * b))] },
  ]);
  const header = Buffer.from(JSON.stringify(Object.fromEntries(entries)));
  const length = new Uint8Array(BigUint64Array.of(BigInt(header.length)).buffer);
  scratch.write({ 'sparse.safetensors': Buffer.concat([length, header, firstBytes]) });
  truncateSync(scratch.path('sparse.safetensors'), 8 + header.length + end);
  await page.setInputFiles('#tensor-file', scratch.path('sparse.safetensors'));
}

/** Passes only if the page draws frame after frame while the bar moves on, and then takes a click. */
async function cancelMidway(page, place) {
  const bar = await page.locator(`${place} > .task progress`).elementHandle();
  await page.waitForFunction((bar) => bar.checkVisibility() && bar.value > 0, bar, SLOW);
  const shares = await bar.evaluate(async (bar) => {
    const seen = [];
    while (bar.checkVisibility() && (seen.length < 10 || bar.value === seen[0])) {
      seen.push(bar.value);
      await new Promise(requestAnimationFrame);
    }
    return [seen[0], bar.value];
  });
  expect(shares[1]).toBeGreaterThan(shares[0]);
  await page.locator(place).getByRole('button', { name: 'Cancel' }).click();
  await shows(page, `${place} > .task`, 'Cancelled.');
}

module.exports = (onFiles) => {
  test('a tensor larger than any heap is read with progress, and that can be cancelled', () =>
    onFiles(async (page) => {
      await chooseSparse(
        page,
        { small: [4], vast: [5e5, 1e4], wide: [2, 2.1e9] },
        Uint8Array.of(1, 2, 3, 6, 9),
      );
      await shows(page, '#entry-note', 'uint8 [4] · 4 B');
      await shows(page, '#summary', 'Mean3');
      expect(await textsOf(page, '#file-note')).toEqual(['≈9.2 GB · 3 tensors']);

      await page.getByRole('button', { name: 'vast' }).click();
      await shows(page, '#save-note', 'too large for this page to save');
      expect(await page.locator('#summary[data-stale]').count()).toBe(1);
      await cancelMidway(page, '#inspector');
      expect(await page.isVisible('#summary')).toBe(false);
      expect((await valuesOf(page)).slice(0, 2)).toEqual(['9', '0']);
      await goTo(page, '#value-pager', '499999, 9999');
      await shows(page, '#value-list', '[499999, 9999]');

      await pick(page, 'wide');
      await shows(page, '#entry-error', 'one slice takes 2.1 GB');
      await pick(page, 'small');
      expect((await factsOf(page, '#summary')).Max).toBe('6');
    }));

  // One row of these is more than the page can read, so values that waited for a row would never come.
  test.each(['False', 'True'])(
    'the values of a huge .npy need no row to be read, with fortran_order=%s',
    (order) =>
      onFiles(async (page) => {
        const path = scratch.path('batch.npy');
        const create = `a = open_memmap(path, 'w+', 'u1', (1, 50000, 49999), fortran_order=${order})`;
        await python('builtins').exec(
          `from numpy.lib.format import open_memmap; ${create}; a[0, 0, :3] = 7, 8, 9; a[0, -1, -2] = 5; a.flush()`,
          { path },
        );
        await page.setInputFiles('#tensor-file', path);
        await shows(page, '#entry-note', 'uint8 [1, 50000, 49999]');
        await shows(page, '#entry-error', 'one slice takes');
        expect((await valuesOf(page)).slice(0, 4)).toEqual(['7', '8', '9', '0']);
        await goTo(page, '#value-pager', '0, 49999, 49997');
        await shows(page, '#value-list', '[0, 49999, 49997]');
        expect(await valuesOf(page)).toEqual(['5', '0']);
      }),
  );

  test('every block of a large tensor counts', () =>
    onFiles(async (page) => {
      await chooseSparse(page, { long: [1.4e8] }, Buffer.alloc(1.4e6, 200));
      await shows(page, '#summary', 'histogram of 140,000,000 values', SLOW);
      // One value in a hundred is 200, so the deviation is 200 √(0.01 × 0.99).
      expect(await factsOf(page, '#summary')).toMatchObject({
        Min: '0',
        Max: '200',
        Mean: '2',
        Std: '≈19.9',
      });
    }));

  test('a large .npz is saved with progress, and that can be cancelled', () =>
    onFiles(async (page) => {
      const downloads = [];
      page.on('download', (started) => downloads.push(started.suggestedFilename()));
      await choose(page, 'noise.npy', 'random.random((3000, 4000))');
      await shows(page, '#summary', '12,000,000', SLOW);
      await inspected(page, 'noise');
      await chooseFormat(page, '.npz');
      await page.click('#save button');
      await cancelMidway(page, '#saving');

      await chooseFormat(page, '.npy');
      await Promise.all([page.waitForEvent('download', SLOW), page.click('#save button')]);
      expect(downloads).toEqual(['noise.npy']);
    }));
};
