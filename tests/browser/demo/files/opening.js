const { gzipSync } = require('node:zlib');
const { zipSync } = require('fflate');
const tl = require('tensorlane');
const { python } = require('../../../reference/python.js');
const { fixturePath } = require('../../../tensorflow/rows.js');
const { MARKUP, drop, factsOf, scratch, shows, textsOf } = require('../site.js');
const { choose, chooseFormat, inspected, pick, valuesOf, view } = require('./visitor.js');

module.exports = (onFiles) => {
  test('names, strings and metadata stay text', () =>
    onFiles(async (page) => {
      await drop(page, `${MARKUP}.npz`, tl.writeNpz({ [MARKUP]: tl.tensor([MARKUP, 'é']) }));
      await shows(page, '.strings', 'é');
      expect(await textsOf(page, '#file-name, #entry-name, .strings span')).toEqual([
        `${MARKUP}.npz`,
        MARKUP,
        MARKUP,
        'é',
      ]);
      await drop(
        page,
        'a.safetensors',
        tl.writeSafetensors({ a: tl.zeros([0]) }, { metadata: { [MARKUP]: MARKUP } }),
      );
      await shows(page, '#summary', 'no elements');
      expect(await factsOf(page, '#metadata')).toEqual({ [MARKUP]: MARKUP });
      expect(await page.locator('[data-view=files] img').count()).toBe(0);
    }));

  test('a bad file is refused in words for a visitor, and nothing of the last file stays', () =>
    onFiles(async (page) => {
      const words = 'These are words, and no tensor.';
      const npy = tl.writeNpy(tl.zeros([9]));
      for (const [name, bytes, reason] of [
        ['bad.npy', words, /^This file cannot be opened\. This is not a \.npy file/],
        ['bad.txt', words, /^This page opens .* is none of them\.$/],
        ['bad.npz', words, /^This file cannot be opened\. This is not a .*(npz|zip)/],
        ['empty.tfrecord', '', /^This file is empty/],
        [
          'bad.safetensors',
          '<!doctype html><title>Not found</title>',
          /looks like HTML or XML, such as an error page\.$/,
        ],
        ['cut.npy', npy.subarray(0, -1), /cut short/],
        ['empty.npy', '', /^This file is empty/],
        ['packed.npy.gz', gzipSync(npy), /unpack it first\.$/],
        ['none.npz', tl.writeNpz({}), /holds no tensors/],
        ['none.tfrecord', gzipSync(''), /holds no records/],
      ]) {
        await drop(page, name, bytes);
        await shows(page, '#file-error', reason);
        expect(await page.textContent('#file-error')).not.toMatch(/\b(open|read)[A-Z]|\(\)|\{/);
        expect(
          await page.locator('#entries li, #summary, #values, #save').filter({ visible: true }).count(),
        ).toBe(0);
      }
    }));

  test('a zip file without arrays is not listed as tensors, and a PyTorch checkpoint is named', () =>
    onFiles(async (page) => {
      await python('torch').save({ epoch: 3 }, scratch.path('model.pt'));
      await page.setInputFiles('#tensor-file', scratch.path('model.pt'));
      await shows(page, '#file-error', /^This is a PyTorch checkpoint.*\.safetensors/);
      const notes = { 'notes.txt': Uint8Array.from(Buffer.from('These are words, and no tensor.')) };
      await drop(page, 'notes.zip', zipSync(notes));
      await shows(page, '#file-error', 'This is a zip file, but it holds no NumPy arrays.');
      expect(await page.textContent('#file-note')).not.toContain('tensor');

      await drop(page, 'mixed.zip', zipSync({ 'a.npy': tl.writeNpy(tl.tensor([77])), ...notes }));
      await shows(page, '#value-list', '77');
    }));

  test('a file with the name of another format opens as what it is', () =>
    onFiles(async (page) => {
      const t = (value) => tl.tensor([value]);
      for (const [name, bytes, value] of [
        ['a.safetensors', tl.writeNpy(t(11)), '11'],
        ['a.npy', tl.writeNpz({ t: t(22) }), '22'],
        ['model.bin', tl.writeSafetensors({ t: t(33) }), '33'],
      ]) {
        await drop(page, name, bytes);
        await shows(page, '#value-list', value);
      }
    }));

  test('fields, complex numbers, dates and unnamed dtypes can all be read', () =>
    onFiles(async (page) => {
      const table = `np.array([(7, (1.5, 2 - 3j)), (8, (-4, 5j))], [('id', '>i2'), ('at', [('x', 'f4'), ('z', 'c16')])])`;
      const expectValues = async (name, expected) => {
        await pick(page, name);
        expect((await valuesOf(page)).map(Number)).toEqual(await expected);
      };
      let ask = await choose(page, 'table.npy', table);
      await expectValues('table.id', ask(`a['id'].tolist()`));
      await expectValues('table.at.x', ask(`a['at']['x'].tolist()`));
      await expectValues('table.at.z', ask(`a['at']['z'].copy().view('f8').tolist()`));
      await shows(page, '#entry-remark', 'the real part, then the imaginary part');

      ask = await choose(page, 'lone.npy', `np.array(([4, 5],), [('pair', 'f4', 2)])`);
      await expectValues('lone.pair', ask(`a['pair'].tolist()`));

      ask = await view(page, 'wave', `np.array([1 + 2j, -3j], 'c8')`);
      await expectValues('wave', ask(`a.view('f4').tolist()`));

      ask = await choose(
        page,
        'odd.npz',
        `dict(table=${table}, days=np.array(['2024-02-29'], 'M8[D]'), half=np.array([1.5, -3], ml_dtypes.bfloat16),
          nibbles=np.array([-8, 7], ml_dtypes.int4), objects=np.array([None]))`,
      );
      await expectValues('table.at.x', ask(`a['table']['at']['x'].tolist()`));
      await expectValues('days', ask(`a['days'].view('i8').tolist()`));
      await shows(page, '#entry-remark', '“D” since 1970');
      await expectValues('half', [1.5, -3]);
      await page.getByRole('button', { name: 'if it is int4' }).click();
      await inspected(page, 'nibbles');
      expect(await valuesOf(page)).toEqual(['-8', '7']);
      await pick(page, 'objects');
      await shows(page, '#entry-error', /^Dtype '\|O' is object/);
      expect(await page.locator('#summary, #values, #save').filter({ visible: true }).count()).toBe(0);
    }));

  test('a long archive is listed a page at a time', () =>
    onFiles(async (page) => {
      await choose(page, 'many.npz', `{f'n{i}': np.array([i, i]) for i in range(200)}`);
      await shows(page, '#file-note', '200 tensors');
      await page.getByRole('button', { name: 'List more' }).click();
      await pick(page, 'n199');
      expect(await valuesOf(page)).toEqual(['199', '199']);
      expect(await page.isVisible('#more-entries')).toBe(false);
    }));

  test('fits a phone with large text, and marks the chosen tensor in forced colours', () =>
    onFiles(
      async (page) => {
        await page.evaluate(() => (document.documentElement.style.fontSize = '150%'));
        const overflowing = () =>
          page.$$eval('[data-view=files] .panel :not(.error, input, option)', (parts) =>
            parts
              .filter((part) => {
                const edge = part.closest('.panel').getBoundingClientRect().right;
                return (
                  part.getBoundingClientRect().right > edge ||
                  (part.scrollWidth > part.clientWidth + 1 && part.matches('button, dd, li, span'))
                );
              })
              .map((part) => part.outerHTML.slice(0, 80)),
          );
        await view(page, 'long', 'random.normal(size=(700, 900)) * 1e-7');
        await chooseFormat(page, '.tfrecord');
        await page.click('#save button');
        await shows(page, '#save-note', 'would change');
        expect(await overflowing()).toEqual([]);
        await page.setInputFiles('#tensor-file', fixturePath());
        await pick(page, 'ids');
        expect(await overflowing()).toEqual([]);

        const borders = await page.$$eval('#entries button', (buttons) =>
          buttons.map((button) => parseFloat(getComputedStyle(button).borderLeftWidth) > 0),
        );
        expect(borders).toEqual([false, true, false]);
      },
      { context: { viewport: { width: 360, height: 740 }, forcedColors: 'active' } },
    ));
};
