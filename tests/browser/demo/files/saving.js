const { readFileSync } = require('node:fs');
const tl = require('tensorlane');
const { python } = require('../../../reference/python.js');
const { shows, textsOf } = require('../site.js');
const { choose, chooseFormat, download, inspected, numpy, pick, view } = require('./visitor.js');

const offered = (page, name) => textsOf(page, `#save [name=${name}] option`);

module.exports = (onFiles) => {
  test('saves in every format, and offers only the dtypes that each one has', () =>
    onFiles(async (page) => {
      const ask = await view(page, 'grid', `np.arange(6, dtype='f4').reshape(2, 3)`);
      const expected = await ask(`a.astype('i8').tolist()`);
      const readers = {
        '.npy': (path) => numpy.of_file(path, 'a.tolist()'),
        '.npz': (path) => numpy.of_file(path, `a['grid'].tolist()`),
        '.safetensors': async (path) => {
          const [, [[, grid]]] = await python('files').open_safetensors(path);
          return [0, 3].map((at) => Array.from(grid.data.slice(at, at + 3), Number));
        },
        '.tfrecord': async (path) => {
          const { value } = await tl.readTFRecords(readFileSync(path)).next();
          return tl.decodeExample(value, { grid: { dtype: 'int32', shape: [2, 3] } }).grid.toArray();
        },
      };
      const dtypes = {};
      for (const [format, read] of Object.entries(readers)) {
        await chooseFormat(page, format, 'int64');
        dtypes[format] = await offered(page, 'dtype');
        const { name, path } = await download(page);
        expect([name, await read(path)]).toEqual([`grid${format}`, expected]);
        await shows(page, '#save-note', 'every value unchanged');
      }
      await shows(page, '#save-note', 'the shape is not saved');
      const ofNumpy = dtypes['.safetensors'].filter((dtype) => !/^(bfloat|float8)/.test(dtype));
      expect(ofNumpy).toHaveLength(12);
      expect(dtypes).toMatchObject({ '.npy': ofNumpy, '.npz': ofNumpy, '.tfrecord': ['float32', 'int64'] });

      await choose(page, 'words.npy', `np.array([['a', 'é']])`);
      await inspected(page, 'words');
      expect(await offered(page, 'format')).toEqual(['.npy', '.npz', '.tfrecord']);
      await chooseFormat(page, '.npy');
      expect(await numpy.of_file((await download(page)).path, 'a.tolist()')).toEqual([['a', 'é']]);
    }));

  test('says which values would change, and saves them only when told again', () =>
    onFiles(async (page) => {
      const downloads = [];
      page.on('download', (started) => downloads.push(started.suggestedFilename()));
      const ask = await choose(
        page,
        'cases.npz',
        `dict(doubles=np.array([0.5, np.nan, 0.1, 1e300]), signed=np.array([1, -1, 2], 'i1'),
          ids=np.array([4, 2**53 + 1, 2**63 - 1]), huge=np.array([2.0**62, 2.0**63]))`,
      );
      const single = await ask(`repr(float(np.float32(0.1)))`);
      for (const [name, format, dtype, warning] of [
        [
          'doubles',
          '.tfrecord',
          undefined,
          `as float32, 2 of 4 values would change. At [2], 0.1 would become ${single}.`,
        ],
        ['ids', '.npy', 'float64', '2 of 3 values would change. At [1], 9007199254740993 would become'],
        ['huge', '.npy', 'int64', '1 of 2 values would change. At [1]'],
        ['signed', '.npy', 'uint8', '1 of 3 values would change. At [1], -1 would become 255.'],
      ]) {
        await pick(page, name);
        await chooseFormat(page, format, dtype);
        await page.getByRole('button', { name: 'Save', exact: true }).click();
        await shows(page, '#save-note', warning);
      }
      await shows(page, '#save button', 'Save anyway');
      const { path } = await download(page);
      expect(await numpy.of_file(path, 'a.tolist()')).toEqual(await ask(`a['signed'].astype('u1').tolist()`));
      await shows(page, '#save-note', 'with 1 value changed');
      expect(downloads).toEqual(['signed.npy']);
    }));
};
