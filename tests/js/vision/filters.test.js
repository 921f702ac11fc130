const tl = require('tensorlane');
const { NdArray, opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');
const { expectWithin, inAnyLayout, noise } = require('./images.js');

const { boxBlur, dilate, erode, gaussianBlur, tensor, zeros } = tl;
const oracle = opencvPython('filters');

function randomOptions(random, name) {
  const length = () => random.pick([1, 2, 3, 4, 5, 7, 9, 12, 31, 90]) | (name === 'gaussianBlur' ? 1 : 0);
  const options = { size: random.chance() ? length() : { width: length(), height: length() } };
  if (name.endsWith('Blur') && random.chance(0.7))
    options.border = random.pick(['constant', 'edge', 'reflect']);
  if (name === 'gaussianBlur' && random.chance(0.7)) {
    options.sigma = random.pick([0.2, 0.8, 1, 3, random.float(0.3, 12)]);
    if (random.chance()) delete options.size;
  }
  return options;
}

describe.each([
  ['gaussianBlur', { uint8: 0, int16: 1, float32: 2e-4, float64: 1e-11 }],
  ['boxBlur', { uint8: 1, uint16: 1, float32: 2e-4, float64: 1e-11 }],
  ['dilate', { uint8: 0, int16: 0, float32: 0, float64: 0 }],
  ['erode', { uint8: 0, uint16: 0, float32: 0, float64: 0 }],
])("%s is OpenCV's", (name, tolerances) => {
  test.each(Object.entries(tolerances))(
    'on %s within %p, in any layout and view',
    async (dtype, tolerance) => {
      const random = new Random(name + dtype);
      for (let round = 0; round < (dtype === 'uint8' ? 80 : 30); round++) {
        const side = () => random.pick([1, 2, 5, 31, 32, 33, 100]);
        const values = noise(
          random,
          [side(), side(), random.pick([1, 1, 3, 4, 5])],
          dtype === 'uint8' ? dtype : 'float32',
        );
        const image = NdArray.of(values.toTensor().astype(dtype));
        const options = randomOptions(random, name);
        const result = inAnyLayout(random, image, (t, layout) => tl[name](t, { ...options, layout }));
        expect(result.dtype).toBe(dtype);
        expectWithin(result, await oracle.by_opencv(name, image, options), tolerance, [image.shape, options]);
      }
    },
  );
});

test.each(['bool', 'int8', 'int32', 'uint32', 'int64', 'uint64', 'float16'])(
  "morphology of %s gives NumPy's extreme of each window",
  async (dtype) => {
    const random = new Random(dtype);
    const shape = [20, 37, 2];
    const bits = tl.fromBytes(random.bytes(zeros(shape, { dtype }).byteSize), { dtype, shape });
    const image = dtype === 'bool' ? noise(random, shape).toTensor().gt(128) : bits;
    for (const name of ['dilate', 'erode']) {
      const expected = (await oracle.extreme_of_windows(name, image, 3)).toTensor();
      expect(tl[name](image, { size: 3 }).toArray()).toEqual(expected.toArray());
    }
  },
);

test('a NaN spreads exactly as far as the window', () => {
  const image = tl.ones([40, 40]);
  image.set([20, 10], NaN);
  const expected = zeros([40, 40], { dtype: 'bool' });
  expected.index('18:23', '7:14').assign(tensor(true));
  for (const op of [gaussianBlur, boxBlur, dilate, erode])
    expectSameBits(op(image, { size: { width: 7, height: 5 } }).isNaN(), expected, op.name);
});

test('a window of any size is quick to dilate by, and gives the largest of all', () => {
  const image = noise(new Random('huge'), [9, 11]).toTensor();
  expectSameBits(dilate(image, { size: 2 ** 40 }), image.max().broadcastTo([9, 11]));
});

test('an empty image stays empty', () => {
  for (const op of [gaussianBlur, boxBlur, dilate, erode]) {
    for (const shape of [
      [0, 5],
      [1e9, 0],
      [4, 4, 0],
    ])
      expect(op(zeros(shape), { size: 3 }).shape).toEqual(shape);
  }
});

const image = zeros([4, 4]);
test.each([
  [() => gaussianBlur(image, {}), 'invalid-argument', 'give a positive sigma, a size, or both'],
  [
    () => gaussianBlur(image, { sigma: -1 }),
    'invalid-argument',
    'sigma must be finite and not negative, got -1',
  ],
  [() => gaussianBlur(image, { sigma: NaN, size: 3 }), 'invalid-argument', 'got NaN'],
  [() => gaussianBlur(image, { size: 4 }), 'invalid-argument', 'size must be odd'],
  [() => gaussianBlur(image, { sigma: 1e9 }), 'limit', 'past the limit of 4095'],
  [() => gaussianBlur(image.gt(0), { sigma: 1 }), 'dtype', "astype('float32')"],
  [() => boxBlur(image, { size: 4096 }), 'limit', 'past the limit of 4095'],
  [() => boxBlur(image, { size: 3, border: 'wrap' }), 'invalid-argument', "'constant', 'edge', 'reflect'"],
  [() => dilate(image, { size: { width: 3, height: 0 } }), 'invalid-argument', 'size must be at least 1'],
  [() => dilate(image, { size: [3, 3] }), 'invalid-argument', 'a number or { width, height }'],
  [() => erode(image, { size: 3, border: 'edge' }), 'invalid-argument', "unknown key 'border'"],
  [() => erode(zeros([1, 1, 4, 4]), { size: 3 }), 'shape', "layout 'HWC' has 3 axes"],
])('refusal %# names its cause', (action, code, message) => expectRefusal(action, code, message));
