const { factsOf, shows, textsOf } = require('../site.js');
const { choose, goTo, indicesOf, inspected, pick, valuesOf, view } = require('./visitor.js');

module.exports = (onFiles) => {
  test('statistics are in full or marked as rounded, at the limits of each dtype too', () =>
    onFiles(async (page) => {
      const cases = {
        grid: [
          `np.array([[2, 4, 4, 4, np.nan], [5, 5, 7, 9, np.inf]], 'f4')`,
          { Elements: '10', Min: '2', Max: '9', Mean: '5', Std: '2', 'Not finite': '2' },
        ],
        thirds: [`np.array([1234567, 1234570, 1234575], 'i4')`, { Mean: '≈1234570.67', Std: '≈3.3' }],
        ids: [`np.array([2**53 + 1, 2**63 - 1])`, { Min: '9007199254740993', Max: '9223372036854775807' }],
        // In floats, the mean of each of these comes out as a clean 0.
        cancelling: [`np.array([2**62 + 1, -2**62])`, { Mean: '≈0' }],
        double: [
          `np.array([-1.7e308, 1, 1.7e308])`,
          { Mean: expect.stringMatching(/^≈/), Std: '≈1.388e+308' },
        ],
        single: [`np.array([3e38, 3e38], 'f4')`, { Mean: '3e+38', Std: '0' }],
        half: [`np.array([0.1, 65504], 'f2')`, { Min: '0.0999755859375', Max: '65504' }],
        small: [`np.array([1e-200, 3e-200])`, { Mean: '≈2e-200', Std: '≈1e-200' }],
        close: [`np.array([1.00001, 1.00002])`, { Min: '1.00001', Max: '1.00002', Mean: '≈1.000015' }],
      };
      for (const [name, [array, expected]] of Object.entries(cases)) {
        await view(page, name, array);
        expect({ name, ...(await factsOf(page, '#summary')) }).toMatchObject({ name, ...expected });
      }
    }));

  test('values are those of NumPy in either order, in a field, and across the blocks of an archive', () =>
    onFiles(async (page) => {
      const numbers = async () => (await valuesOf(page)).map(Number);
      const table = `np.arange(150.0).view([('z', 'c16'), ('xyz', 'f8', 3)]).reshape(2, 3, 5)`;
      for (const order of 'CF') {
        const ask = await choose(page, `${order}.npy`, `${table}.copy('${order}')`);
        await pick(page, `${order}.z`);
        expect(await numbers()).toEqual(await ask(`a['z'].ravel().view('f8')[:24].tolist()`));
        await pick(page, `${order}.xyz`);
        await goTo(page, '#value-pager', '0, 2, 3, 1');
        await shows(page, '#value-list', '[0, 2, 3, 1]');
        expect(await numbers()).toEqual(await ask(`a['xyz'].ravel()[40:64].tolist()`));
      }

      const ask = await choose(page, 'rows.npz', 'dict(rows=random.normal(size=(140, 1000)))');
      await inspected(page, 'rows');
      await goTo(page, '#value-pager', '131, 990');
      await shows(page, '#value-list', '[131, 990]');
      expect(await numbers()).toEqual(await ask(`a['rows'].ravel()[131990:][:24].tolist()`));
    }));

  test('statistics over many pieces are those of NumPy, and any value can be looked up', () =>
    onFiles(async (page) => {
      const ask = await view(page, 'noise', `np.asfortranarray(random.normal(3, 2, (7, 301, 199)), 'f4')`);
      const [Min, Max, Mean, Std] = await ask(
        `[str(a.min()), str(a.max()), *(f'≈{f(a, dtype=float):.4g}' for f in (np.mean, np.std))]`,
      );
      expect(await factsOf(page, '#summary')).toMatchObject({ Min, Max, Mean, Std });
      expect(await textsOf(page, '#entry-note')).toEqual(['float32 [7, 301, 199] · ≈1.68 MB']);

      await goTo(page, '#value-pager', '[5, 300, 190]');
      await shows(page, '#value-list', '[5, 300, 190]');
      const flat = '[str(v) for v in a.ravel()[np.ravel_multi_index((5, 300, 190), a.shape):][:48]]';
      const expected = await ask(flat);
      expect(await valuesOf(page)).toEqual(expected.slice(0, 24));
      expect((await indicesOf(page)).slice(8, 10)).toEqual(['[5, 300, 198]', '[6, 0, 0]']);
      await page.getByRole('button', { name: 'Next values' }).click();
      await shows(page, '#value-list', '[6, 0, 38]');
      expect(await valuesOf(page)).toEqual(expected.slice(24));

      await goTo(page, '#value-pager', '0, 301');
      await shows(page, '#value-error', 'the last at [6, 300, 198]');
      expect(await page.locator('#value-list[data-stale]').count()).toBe(1);
    }));
};
