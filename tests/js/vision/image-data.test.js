const { memory, rand, readPixels, scope, tensor, toImageData, zeros } = require('tensorlane');
const { opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectWithin, noise } = require('./images.js');

const bytes = (values) => tensor(values, { dtype: 'uint8' });
const labels = (values, dtype = 'int32') => tensor(values, { dtype });
const rgba = (image, options) => [...toImageData(image, options).data];
const PALETTE = [
  [1, 2, 3],
  [4, 5, 6, 7],
];

test.each([1, 3, 4])('%i channels become RGBA at every length of the tail', (channels) => {
  const random = new Random(channels);
  for (let width = 1; width <= 21; width++) {
    const values = random.bytes(width * channels);
    const data = Uint8ClampedArray.from({ length: width * 4 }, (_, i) =>
      i % 4 === 3 && channels < 4 ? 255 : values[(i >> 2) * channels + ((i % 4) % channels)],
    );
    expect(toImageData(tensor(values, { shape: [1, width, channels] }))).toEqual({ data, width, height: 1 });
  }
});

test('a grey picture needs no channel axis, and a batch axis is dropped', () => {
  for (const shape of [
    [5, 2],
    [1, 5, 2],
    [1, 5, 2, 3],
    [1, 1, 5, 2],
  ]) {
    expect(toImageData(zeros(shape, { dtype: 'uint8' }))).toMatchObject({ width: 2, height: 5 });
  }
  expect(toImageData(zeros([0, 7], { dtype: 'uint8' }))).toMatchObject({ width: 7, height: 0 });
});

test('views are read as they index, into a copy', () => {
  const planes = bytes([[[1, 2]], [[3, 4]], [[5, 6]]]);
  expect(rgba(planes.transpose([1, 2, 0]))).toEqual([1, 3, 5, 255, 2, 4, 6, 255]);
  const image = zeros([8, 8, 4], { dtype: 'uint8' });
  toImageData(image).data.fill(9);
  expect(image.get([0, 0, 0])).toBe(0);
});

test('true is white', () => {
  expect(rgba(tensor([[true, false]]))).toEqual([255, 255, 255, 255, 0, 0, 0, 255]);
});

test.each(['bool', 'uint8', 'int16', 'int32', 'int64'])('a palette colours %s labels', (dtype) => {
  const map = labels([[1, 0]], 'uint8').astype(dtype);
  for (const shaped of [map, map.expandDims(0), map.expandDims(-1)]) {
    const { width, height, data } = toImageData(shaped, { palette: PALETTE });
    expect([width, height, ...data]).toEqual([2, 1, 4, 5, 6, 7, 1, 2, 3, 255]);
  }
});

test('a palette may be a tensor, or hold typed arrays', () => {
  expect(rgba(labels([[0]]), { palette: tensor([[9, 8, 7]]) })).toEqual([9, 8, 7, 255]);
  expect(rgba(labels([[0]]), { palette: [Uint8Array.of(9, 8, 7, 6)] })).toEqual([9, 8, 7, 6]);
});

describe('numbers', () => {
  const oracle = opencvPython('colormaps');
  const asTensor = ({ data, width, height }) => tensor(data, { shape: [height, width, 4], dtype: 'uint8' });

  test.each(['gray', 'viridis', 'turbo', 'inferno'])("in %s have matplotlib's colours", async (colormap) => {
    const random = new Random(colormap);
    const depth = noise(random, [61, 203, 1], 'float32');
    depth.data.set([NaN, Infinity, -Infinity], 500);
    const everyByte = tensor([Array.from({ length: 256 }, (_, i) => i)], { dtype: 'uint8' });
    for (const [map, range, limits = range] of [
      [depth.toTensor()],
      [depth.toTensor(), [40, 99.5]],
      [depth.toTensor(), [255, 0]],
      [depth.toTensor().mul(1e-30)],
      [depth.toTensor().astype('float64').add(1e12)],
      [depth.toTensor().astype('float16')],
      [noise(random, [9, 11]).toTensor().astype('int16').mul(-100)],
      [everyByte, undefined, [0, 255]],
    ]) {
      const expected = await oracle.colored(map.astype('float64'), colormap, limits ?? null);
      expectWithin(asTensor(toImageData(map, { colormap, range })), expected, 0, [map.dtype, range]);
    }
  });

  test('are grey from their least to their greatest by default, and black if all are equal', () => {
    expect(rgba(tensor([[-3, 5, NaN]]))).toEqual([0, 0, 0, 255, 255, 255, 255, 255, 0, 0, 0, 0]);
    for (const value of [0, -7, 3e38]) expect(rgba(tensor([[value]]))).toEqual([0, 0, 0, 255]);
    expect(rgba(tensor([[-1.7e308, 1.7e308]], { dtype: 'float64' }))).toEqual([
      0, 0, 0, 255, 255, 255, 255, 255,
    ]);
    expect(toImageData(zeros([0, 7]), { colormap: 'turbo' })).toMatchObject({ width: 7, height: 0 });
  });

  test.each([3, 4])(
    'in %i channels give back the bytes that they were made of, in any layout',
    (channels) => {
      const random = new Random(channels);
      for (let i = 0; i < 30; i++) {
        const pixels = noise(random, [random.int(1, 30), random.int(1, 30), channels]).toTensor();
        const [values, range] = random.pick([
          [pixels],
          [pixels.astype('float32').div(255)],
          [pixels.astype('float32').div(127.5).sub(1), [-1, 1]],
          [pixels.astype('int32'), [0, 255]],
        ]);
        const planes = values.transpose([2, 0, 1]).clone();
        const [shaped, layout] = random.pick([
          [values],
          [values.expandDims(0), 'NHWC'],
          [planes, 'CHW'],
          [planes.expandDims(0), 'CHW'],
          [planes.expandDims(0), 'NCHW'],
        ]);
        expect(rgba(shaped, { range, layout })).toEqual(rgba(pixels));
      }
    },
  );
});

test('bad input is refused with its cause, and leaks nothing', () => {
  const before = memory().usedBytes;
  scope(() => {
    const paint =
      (map, palette = PALETTE) =>
      () =>
        toImageData(map, { palette });
    expectRefusal(() => toImageData(labels([[0]])), 'dtype', /^toImageData: .*range.*palette/);
    for (const range of [[1, 1], [0, NaN], [0], [0, 1, 2]])
      expectRefusal(
        () => toImageData(zeros([2, 2]), { range }),
        'invalid-argument',
        'range must be two different',
      );
    expectRefusal(() => toImageData(zeros([2, 2]), { colormap: 'jet' }), 'invalid-argument', "'turbo'");
    expectRefusal(() => toImageData(zeros([2, 2, 3]), { colormap: 'turbo' }), 'shape', 'needs one channel');
    expectRefusal(() => toImageData(zeros([2, 3, 5, 5]), { layout: 'NCHW' }), 'shape', 'one picture');
    expectRefusal(
      () => toImageData(labels([[0]]), { palette: PALETTE, range: [0, 1] }),
      'invalid-argument',
      'palette',
    );
    for (const shape of [[], [4], [3, 8, 8], [2, 8, 8, 3], [1, 3, 8, 8], [8, 8, 2]]) {
      expectRefusal(() => toImageData(zeros(shape, { dtype: 'uint8' })), 'shape', "layout 'CHW'");
    }
    expectRefusal(() => toImageData(bytes([[0]]), { colours: [] }), 'invalid-argument', 'colours');
    expectRefusal(paint(labels([[0, 1, 2]])), 'index', 'label 2 at row 0, column 2');
    expectRefusal(paint(labels([[0], [-1]])), 'index', 'label -1 at row 1, column 0');
    expectRefusal(paint(labels([[2n ** 32n]], 'int64')), 'index', 'label 4294967296');
    expectRefusal(paint(labels([[0]]), []), 'index', 'a palette of 0');
    expectRefusal(paint(zeros([9, 9])), 'dtype', 'argmax()');
    expectRefusal(paint(zeros([2, 9, 9], { dtype: 'int32' })), 'shape', '[2, 9, 9]');
    for (const palette of [[1, 2, 3], [[1, 2]], ['#fff'], Uint8Array.of(1, 2, 3)]) {
      expectRefusal(paint(labels([[0]]), palette), 'invalid-argument', 'palette must be a list of [r, g, b]');
    }
    for (const value of [256, -1, 0.5, NaN]) {
      expectRefusal(paint(labels([[0]]), [[0, 0, value]]), 'invalid-argument', /palette.*0 to 255/);
    }
  });
  expect(memory().usedBytes).toBe(before);
});

test('readPixels says what to use in Node', async () => {
  await expect(readPixels(new Blob([]))).rejects.toMatchObject({
    code: 'unsupported',
    message: expect.stringContaining('{ data, width, height }'),
  });
});

describe.each([[[701, 603]], [[2, 300_007]]])(
  'a transposed picture of %j, which takes several pieces',
  (shape) => {
    const labels = () => rand(shape.toReversed(), { seed: 1 }).mul(2).astype('uint8').T;
    const expectLevels = ({ data }, levels) => {
      const expected = labels().toTypedArray();
      expect(data.length).toBe(4 * expected.length);
      expect(data.findIndex((byte, i) => byte !== (i % 4 === 3 ? 255 : levels[expected[i >> 2]]))).toBe(-1);
    };

    test('as grey, as a mask and with a palette', () => {
      expectLevels(toImageData(labels()), [0, 1]);
      expectLevels(toImageData(labels().gt(0)), [0, 255]);
      expectLevels(
        toImageData(labels(), {
          palette: [
            [7, 7, 7],
            [9, 9, 9],
          ],
        }),
        [7, 9],
      );
    });

    test('names the place of a label without a colour', () => {
      const t = zeros(shape, { dtype: 'uint8' });
      t.set([-1, -2], 5);
      expect(() => toImageData(t, { palette: [[0, 0, 0]] })).toThrow(
        `label 5 at row ${shape[0] - 1}, column ${shape[1] - 2} `,
      );
    });
  },
);
