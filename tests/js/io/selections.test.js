// Reading part of an array, and items that need an option.
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { bitsOf, npyWith, refusal, useFolder, watchedBlob } = require('./helpers.js');

const files = python('files');
const folder = useFolder();
const bytesRead = (blob) => blob.ranges.splice(0).reduce((sum, [start, end]) => sum + end - start, 0);
const zipOf = (file, method) => files.make_zip([['a.npy', file]], { method });

/** A FileHandle that gives only a few bytes for each read, so that chunks end inside items. */
const dribbling = (bytes, random) => ({
  stat: async () => ({ size: bytes.length }),
  read: async (buffer, offset, length, at) => ({
    bytesRead: bytes.copy(buffer, offset, at, at + Math.min(length, random.int(1, 40))),
  }),
});

test("rows and fields of random arrays are NumPy's, from every kind of source", async () => {
  const random = new Random('selections');
  for (let seed = 0; seed < 120; seed++) {
    const [file, names, cases] = await files.random_selections(seed);
    const options = { complex: 'pairs' };
    const opened = await tl.openNpy(dribbling(file, random), options);
    const stored = await tl.openNpz(new Blob([await zipOf(file, 'ZIP_STORED')]), options);
    const deflated = await tl.openNpz(dribbling(await zipOf(file, 'ZIP_DEFLATED'), random), options);
    expect([opened.info.fields, stored.info('a').fields]).toEqual(Array(2).fill(names ?? undefined));
    for (const [selection, expected] of cases) {
      const parts = [
        tl.readNpy(file, { ...selection, ...options }),
        await (await tl.openNpy(file, options)).read(selection),
        await opened.read(selection),
        await stored.read('a', selection),
        await deflated.read('a', selection),
      ];
      expect([seed, selection, parts.map(bitsOf)]).toEqual([
        seed,
        selection,
        Array(5).fill(bitsOf(expected)),
      ]);
      expect(stored.info('a', selection)).toMatchObject({ dtype: expected.dtype, shape: expected.shape });
    }
  }
});

test('every spelling of a descr loads as in NumPy', async () => {
  const cases = await files.spellings();
  expect(cases.length).toBeGreaterThan(180);
  for (const [descr, file, expected] of cases)
    expect([descr, bitsOf(tl.readNpy(file, { complex: 'pairs' }))]).toEqual([descr, bitsOf(expected)]);
});

test('a descr with commas has the fields f0, f1', () => {
  const file = npyWith("{'descr': 'u1, (2,)>i2', 'fortran_order': False, 'shape': (1,)}", [7, 0, 1, 1, 0]);
  expect(tl.readNpy(file, { field: 'f1' }).toArray()).toEqual([[1, 256]]);
});

describe('a range of rows', () => {
  const table = () =>
    tl
      .arange(4000 * 64)
      .astype('int32')
      .reshape([4000, 64]);
  const rows = { start: 3000, stop: 4000 };
  const opening = {
    '.npy': [(t) => tl.writeNpy(t), async (blob) => (await tl.openNpy(blob)).read],
    '.npz': [(t) => tl.writeNpz({ t }), async (blob) => (await tl.openNpz(blob)).read.bind(null, 't')],
    safetensors: [
      (t) => tl.writeSafetensors({ t }),
      async (blob) => (await tl.openSafetensors(blob)).read.bind(null, 't'),
    ],
  };

  test.each(Object.keys(opening))('reads only its own bytes of %s', async (format) => {
    const [write, open] = opening[format];
    const blob = watchedBlob(write(table()));
    const read = await open(blob);
    bytesRead(blob);
    let progress;
    const part = await read({ ...rows, onProgress: (latest) => (progress = latest) });
    expect([part.shape, part.get([0, 0]), part.get([-1, -1])]).toEqual([[1000, 64], 192_000, 255_999]);
    expect([bytesRead(blob), progress]).toEqual([256_000, { loaded: 256_000, total: 256_000 }]);
    expect([(await read({ start: 9, stop: 2 })).shape, bytesRead(blob)]).toEqual([[0, 64], 0]);
  });

  test('skips the rest of each column in Fortran order, and the rest of a large record', async () => {
    const columns = await files.evaluated(
      "np.asfortranarray(np.arange(60000, dtype='i4').reshape(20000, 3))",
    );
    const photos = await files.evaluated(
      "np.array([(0, i) for i in range(5)], [('x', 'u1', 50000), ('y', 'i2')])",
    );
    for (const [file, selection, values, bytes] of [
      [
        columns,
        { start: -2 },
        [
          [59994, 59995, 59996],
          [59997, 59998, 59999],
        ],
        24,
      ],
      [photos, { field: 'y' }, [0, 1, 2, 3, 4], 10],
    ]) {
      const blob = watchedBlob(file);
      const opened = await tl.openNpy(blob);
      bytesRead(blob);
      expect([(await opened.read(selection)).toArray(), bytesRead(blob)]).toEqual([values, bytes]);
      expect(tl.readNpy(file, selection).toArray()).toEqual(values);
      const deflated = await tl.openNpz(await zipOf(file, 'ZIP_DEFLATED'));
      expect((await deflated.read('a', selection)).toArray()).toEqual(values);
    }
  });

  test('is found in a file of 20 GB', async () => {
    const header = npyWith("{'descr': '<f4', 'fortran_order': False, 'shape': (13000000, 384)}");
    const handle = await folder.handleOf(header);
    await handle.write(Buffer.from(Float32Array.of(2.5).buffer), 0, 4, header.length + 13e6 * 384 * 4 - 4);
    const file = await tl.openNpy(handle);
    expect((await file.read({ start: -1000 })).get([999, 383])).toBe(2.5);
    await expect(file.read()).rejects.toThrow(refusal('limit', /^openNpy: 19968000000 bytes/));
  });

  describe('of a deflated member', () => {
    const noise = tl.tensor(new Random('noise').bytes(10e6), { shape: [100, 1e5] });
    const archive = Buffer.from(tl.writeNpz({ noise }, { compress: true }));

    test('goes on from the last, so that all pieces together inflate it once', async () => {
      const blob = watchedBlob(archive);
      const { read } = await tl.openNpz(blob);
      bytesRead(blob);
      for (let start = 0; start < 100; start += 10)
        expect(
          (await read('noise', { start, stop: start + 10 })).equals(noise.slice(start, start + 10)),
        ).toBe(true);
      expect(bytesRead(blob)).toBeLessThan(archive.length);
      const starts = [40, 41, 3, 41, 99];
      const parts = await Promise.all(starts.map((start) => read('noise', { start, stop: start + 1 })));
      expect(parts.map((part, i) => part.equals(noise.slice(starts[i], starts[i] + 1)))).toEqual(
        Array(5).fill(true),
      );
    });

    test('is also inflated once when it is read in step with another', async () => {
      const half = noise.slice(50);
      const blob = watchedBlob(tl.writeNpz({ x: half, y: half }, { compress: true }));
      const { read } = await tl.openNpz(blob);
      bytesRead(blob);
      for (let start = 0; start < 50; start += 10)
        for (const name of 'xy') await read(name, { start, stop: start + 10 });
      expect(bytesRead(blob)).toBeLessThan(blob.size);
    });

    test('has its checksum verified by the piece that ends it', async () => {
      const damaged = Buffer.from(archive);
      damaged[damaged.lastIndexOf('PK\x01\x02') + 16] ^= 1;
      const { read } = await tl.openNpz(damaged);
      await read('noise', { stop: 50 });
      await expect(read('noise', { start: 50 })).rejects.toThrow(refusal('format', /checksum is wrong/));
    });

    test('can be aborted while it skips, and is limited by how far it inflates', async () => {
      const { read } = await tl.openNpz(archive, { maxInflatedBytes: 9.1e6 });
      const controller = new AbortController();
      const seen = [];
      const onProgress = ({ loaded }) => seen.push(loaded) === 3 && controller.abort();
      await expect(
        read('noise', { start: 89, stop: 90, signal: controller.signal, onProgress }),
      ).rejects.toThrow(/abort/);
      expect(seen).toEqual([0, 0, 0]);
      await expect(read('noise', { start: 99 })).rejects.toThrow(refusal('limit', /maxInflatedBytes/));
    });
  });
});

describe('what ml_dtypes saves', () => {
  test.each([
    ['bfloat16', 'bfloat16', [1.5, -256, 2 ** 100]],
    ['float8_e4m3fn', 'float8e4m3fn', [1.5, -448, 2 ** -9]],
    ['float8_e5m2', 'float8e5m2', [1.5, -57344, 2 ** -16]],
    ['int4', 'int4', [-8, -1, 7]],
    ['uint4', 'uint4', [0, 9, 15]],
    ['uint2', 'uint2', [3, 0, 2]],
  ])('loads as %s', async (name, dtype, values) => {
    const file = await files.evaluated(`np.array([${values}], float).astype(ml.${name})`);
    const t = tl.readNpy(file, { dtype });
    expect([t.dtype, t.toArray()]).toEqual([dtype, values]);
    expect((await (await tl.openNpy(file, { dtype })).read({ start: 1 })).toArray()).toEqual(values.slice(1));
  });

  test("an archive's dtype names its void members, and leaves the others", async () => {
    const members = [
      ['w.npy', await files.evaluated('np.array([0.5], ml.bfloat16)')],
      ['step.npy', await files.evaluated("np.array(9, 'i2')")],
    ];
    const archive = await tl.openNpz(await files.make_zip(members, {}), { dtype: 'bfloat16' });
    expect(archive.names.map(archive.info).map(({ dtype }) => dtype)).toEqual(['bfloat16', 'int16']);
    expect([(await archive.read('w')).item(), (await archive.read('step', { field: [] })).item()]).toEqual([
      0.5, 9,
    ]);
  });
});

test("safetensors' C64 loads as pairs", async () => {
  const archive = await tl.openSafetensors(await files.complex_safetensors());
  expect((await archive.read('z', { complex: 'pairs', start: 1 })).toArray()).toEqual([[[3, -4]]]);
  expect(archive.info('z', { complex: 'pairs' })).toMatchObject({ dtype: 'float32', shape: [2, 1, 2] });
});

test('a table with a date loads by fields, and the date as its count', async () => {
  const file = await files.evaluated(
    "np.array([('1970-01-03', 1.5, 2)], [('day', 'M8[D]'), ('x', 'f8'), ('long', 'g')])",
  );
  expect((await tl.openNpy(file)).info).toMatchObject({
    dtype: 'uint8',
    shape: [1, 32],
    fields: ['day', 'x', 'long'],
  });
  expect(tl.readNpy(file, { field: 'x' }).item()).toBe(1.5);
  expect(tl.readNpy(file, { field: 'day', dtype: 'int64' }).item()).toBe(2n);
  expect(() => tl.readNpy(file, { field: 'long' })).toThrow(refusal('dtype', /'<f16' has no counterpart/));
});

test.each([
  ["[('a', 'f4'), ('b', 'i2')]", {}, 'dtype', /structured; choose one of 'a', 'b' with \{ field \}/],
  ["[('a', [('b', 'f4')])]", { field: 'a' }, 'dtype', /choose one of 'b'/],
  ["[('a', 'f4')]", { field: 'c' }, 'invalid-argument', /no field 'c', only 'a'/],
  ["[('a', 'f4'), ('b', 'O')]", { field: 'a' }, 'dtype', /never unpickled/],
  ["'f4'", { field: 'a' }, 'invalid-argument', /not structured/],
  ["'c16'", {}, 'dtype', /\{ complex: 'pairs' \}/],
  ["'c16'", { complex: true }, 'invalid-argument', /complex must be .*'pairs'/],
  ['ml.bfloat16', {}, 'dtype', /\{ dtype: 'bfloat16' \}/],
  ['ml.bfloat16', { dtype: 'float32' }, 'dtype', /16 bits, which cannot be float32/],
  ['ml.float8_e4m3fn', {}, 'dtype', /\{ dtype: 'float8e4m3fn' \}/],
  ['ml.float8_e4m3fn', { dtype: 'nf4' }, 'dtype', /void/],
  ["'V8'", { dtype: 'string' }, 'dtype', /void/],
  ["'m8[s]'", {}, 'dtype', /\{ dtype: 'int64' \}/],
  ["'f4'", { dtype: 'float64' }, 'dtype', /holds float32.*astype/],
  ["'f4'", { start: 0.5 }, 'invalid-argument', /start must be an integer/],
  ["'f4'", { end: 1 }, 'invalid-argument', /unknown key 'end'/],
])('dtype %s with %j is refused, with the remedy', async (dtype, options, code, message) => {
  const file = await files.evaluated(`np.zeros(2, ${dtype})`);
  expect(() => tl.readNpy(file, options)).toThrow(refusal(code, message));
  await expect(tl.openNpy(file, options).then(({ read }) => read())).rejects.toThrow(refusal(code, message));
});

test('a scalar has no rows, and a header may not nest without end', () => {
  expect(() => tl.readNpy(tl.writeNpy(tl.tensor(1)), { stop: 1 })).toThrow(refusal('shape', /rows/));
  expect(() => tl.readNpy(npyWith(`{'descr': ${"[('a', ".repeat(5000)}`))).toThrow(
    refusal('limit', /nested/),
  );
});
