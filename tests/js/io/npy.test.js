const vm = require('node:vm');
const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const {
  IMPOSTORS,
  NUMPY_DTYPES,
  bitsOf,
  hex,
  npyWith,
  randomArray,
  refusal,
  toHex,
  watchedBlob,
} = require('./helpers.js');

const files = python('files');
const SHAPES = [[], [0], [3], [2, 0, 3], [3, 5, 2], [1, 2, 1, 2, 1, 2, 1, 3]];
const header = (descr, shape) => `{'descr': '${descr}', 'fortran_order': False, 'shape': ${shape}, }`;

describe.each(NUMPY_DTYPES)('%s', (dtype) => {
  const random = new Random(dtype);
  const arrays = SHAPES.map((shape) => randomArray(random, dtype, shape));

  test("reads NumPy's files of every version, byte order and element order", async () => {
    for (const array of arrays) {
      const variants = await files.npy_variants(array);
      expect(variants.map((file) => bitsOf(tl.readNpy(file)))).toEqual(Array(12).fill(bitsOf(array)));
    }
  });

  test('writes the same bytes as NumPy', async () => {
    for (const array of arrays)
      expect(toHex(tl.writeNpy(array.toTensor()))).toBe(toHex(await files.save(array)));
  });
});

test('int16 [-1, 3] loads from versions 1, 2 and 3 in both byte orders', async () => {
  const variants = await files.npy_variants(Int16Array.of(-1, 3));
  expect(variants.map((file) => tl.readNpy(file).toArray())).toEqual(Array(12).fill([-1, 3]));
});

test("NumPy's uint8, whose dtype has no byte order, loads", async () => {
  const file = await files.save(Uint8Array.of(1, 2, 3));
  expect(file.toString('latin1')).toContain("'|u1'");
  expect(tl.readNpy(file).shape).toEqual([3]);
});

test('a Fortran-order file gives a row-major tensor', async () => {
  const [, file] = await files.npy_variants(new NdArray('int32', [2, 3], Int32Array.of(1, 2, 3, 4, 5, 6)));
  expect(file.toString('latin1')).toContain("'fortran_order': True");
  expect([...tl.readNpy(file).data]).toEqual([1, 2, 3, 4, 5, 6]);
});

test('writes any view', async () => {
  const t = randomArray(new Random('views'), 'int16', [40, 30, 50]).toTensor();
  const views = [
    t.T,
    t.flip(1),
    t.index('::3', 2),
    t.flatten().slice(1),
    t.index(3, 4, 5),
    t.index(0, 0).broadcastTo([3, 50]),
  ];
  for (const view of views)
    expect(bitsOf(await files.load(Buffer.from(tl.writeNpy(view))))).toEqual(bitsOf(view));
});

test('takes bytes in any form, and keeps no tie to them', () => {
  const file = tl.writeNpy(tl.tensor(new Float64Array(40_000).fill(1.5)));
  const shifted = Buffer.concat([hex('000000'), file]).subarray(3);
  const onHeap = tl.allocate('uint8', file.length);
  onHeap.set(file);
  const foreign = vm.runInNewContext('Uint8Array').from(file);
  const tensors = [file.buffer, new DataView(file.buffer), shifted, onHeap, foreign].map((bytes) =>
    tl.readNpy(bytes),
  );
  for (const bytes of [file, shifted, onHeap, foreign]) bytes.fill(0);
  for (const t of tensors) expect(t.toTypedArray().every((value) => value === 1.5)).toBe(true);
});

test('any byte but zero is true, as in NumPy', () => {
  expect([...tl.readNpy(npyWith(header('|b1', '(3,)'), [0, 2, 255])).data]).toEqual([0, 1, 1]);
});

describe('strings', () => {
  const words = new NdArray('string', [2, 3], ['', 'cat', 'naïve', '猫', '😀 x', 'a\0b']);

  test.each([
    words,
    new NdArray('string', [], ['one']),
    new NdArray('string', [0], []),
    new NdArray('string', [2], ['', '']),
  ])('U arrays go both ways: $data', async (array) => {
    for (const file of await files.npy_variants(array))
      expect(bitsOf(tl.readNpy(file))).toEqual(bitsOf(array));
    expect(toHex(tl.writeNpy(array.toTensor()))).toBe(toHex(await files.save(array)));
  });

  test('S arrays keep bytes that are not text', async () => {
    const values = [hex('ff00fe'), hex('61'), hex('')];
    const t = tl.readNpy(await files.save_bytes(values));
    expect(t.toByteArrays().map(toHex)).toEqual(['ff00fe', '61', '']);
    expect(await files.load_list(Buffer.from(tl.writeNpy(t.flip(0))))).toEqual(['|S3', values.toReversed()]);
  });

  test('what would not survive is refused', () => {
    expect(() => tl.writeNpy(tl.tensor(['a', 'b\0']))).toThrow(
      refusal('invalid-argument', /string 1 ends in a zero/),
    );
    for (const point of ['00d80000', '00001100'])
      expect(() => tl.readNpy(npyWith(header('<U1', '(1,)'), hex(point)))).toThrow(
        refusal('format', /string 0 is not/),
      );
  });
});

describe('the header', () => {
  test.each([
    ['padded past 255 bytes', `${header('<i2', '(2,)').padEnd(1013)}\n`],
    ['from Python 2', "{u'descr': u'<i2', u'fortran_order': False, u'shape': (2L,), }"],
    ['in another order and style', '{"shape":(2,),"fortran_order":False,"descr":"=i2"}'],
  ])('loads when %s', async (_, text) => {
    const file = npyWith(text, hex('ffff0300'));
    expect((await files.load_list(file))[1]).toEqual([-1, 3]);
    expect(tl.readNpy(file).toArray()).toEqual([-1, 3]);
    expect((await (await tl.openNpy(file)).read()).toArray()).toEqual([-1, 3]);
  });

  test.each([
    [header('<f4', '(1+1,)'), 'format', /expected ','/],
    [header('<f4', "(len('ab'),)"), 'format', /expected a length/],
    [header('<f4', '(-2,)'), 'format', /expected a length/],
    [header('<f4', '(99999999999999999999,)'), 'format', /below 2\^53/],
    [header('<f4', '(4294967296, 4294967296)'), 'format', /no file can hold/],
    [
      header('<f4', '(1000000000,)'),
      'format',
      /cut short: float32 \[1000000000\] takes 4000000000 bytes, and 8/,
    ],
    [header('<f4', '(1,)'), 'format', /takes 4 bytes, and 8 follow/],
    [header('<f4', '(1, 1, 1, 1, 1, 1, 1, 1, 2)'), 'shape', /rank/],
    [header('<U0', '(4000000000,)'), 'limit', /zero-width/],
    ["{'descr': '<f4', 'shape': (2,)}", 'format', /lacks/],
    ["{'__proto__': 1}", 'format', /unknown key '__proto__'/],
  ])('is refused before any allocation: %s', (text, code, message) => {
    tl.zeros([1]);
    const { heapBytes } = tl.memory();
    expect(() => tl.readNpy(npyWith(text, Buffer.alloc(8)))).toThrow(refusal(code, message));
    expect(tl.memory().heapBytes).toBe(heapBytes);
  });

  test('has a limit', async () => {
    const start = hex('934e554d5059 0200 01001000');
    const file = Buffer.concat([start, Buffer.from(header('|u1', '()').padEnd(2 ** 20 + 1)), hex('07')]);
    expect(() => tl.readNpy(file)).toThrow(refusal('limit', /1048577 bytes.*maxHeaderBytes/));
    await expect(tl.openNpy(file)).rejects.toThrow(refusal('limit', /maxHeaderBytes/));
    expect(tl.readNpy(file, { maxHeaderBytes: 2 ** 21 }).item()).toBe(7);
  });
});

test('dtypes that one side lacks are refused by name', async () => {
  for (const [name, file] of Object.entries(await files.foreign_npy()))
    expect(() => tl.readNpy(file)).toThrow(refusal('dtype', name));
  for (const dtype of ['bfloat16', 'float8e5m2', 'int4'])
    expect(() => tl.writeNpy(tl.zeros([2], { dtype }))).toThrow(
      refusal('dtype', `NumPy has no dtype ${dtype}`),
    );
});

test('a file that is cut anywhere says so', () => {
  const file = tl.writeNpy(tl.ones([3]));
  for (let length = 1; length < file.length; length++)
    expect(() => tl.readNpy(file.subarray(0, length))).toThrow(
      refusal('format', /^readNpy: the file is cut short/),
    );
});

test('another kind of file is named', () => {
  const tensors = { a: tl.ones([3]) };
  const others = [
    [tl.writeNpz(tensors), /zip archive/],
    [tl.writeSafetensors(tensors), /safetensors/],
    [hex(''), /empty file/],
    [hex('934e554d5059 0400 00000000'), /version 4.0/],
  ];
  for (const [file, message] of [...IMPOSTORS, ...others])
    expect(() => tl.readNpy(file)).toThrow(refusal('format', message));
});

test('openNpy reads only the header until asked', async () => {
  const blob = watchedBlob(tl.writeNpy(tl.full([100, 50], 7, { dtype: 'int16' })));
  const file = await tl.openNpy(blob);
  expect(file.info).toBeInstanceOf(tl.TensorInfo);
  expect([file.info.dtype, file.info.shape, blob.ranges]).toEqual(['int16', [100, 50], [[0, 128]]]);
  expect((await file.read()).get([99, 49])).toBe(7);
  expect(blob.ranges.slice(1)).toEqual([[128, 10_128]]);
});
