const { arange, concat, fromBytes, tensor, zeros } = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');

const casts = python('casts');

describe('quantize and dequantize', () => {
  test.each([
    ['int4', -8, 7],
    ['uint4', 0, 15],
    ['int8', -128, 127],
    ['uint8', 0, 255],
    ['int16', -32768, 32767],
    ['uint16', 0, 65535],
    ['int32', -(2 ** 31), 2 ** 31 - 1],
    ['uint32', 0, 2 ** 32 - 1],
  ])("%s follows ONNX's formulas, per tensor and on each axis", async (dtype, low, high) => {
    const random = new Random(dtype);
    // Magnitudes from inside the range to far outside it, and every third value a tie at a scale of 0.5.
    const values = random
      .floats(3 * 70 * 5)
      .map((x, i) => (i % 3 ? x * high ** random.float(0, 1.2) : (i - 500) / 4));
    values.set([Infinity, -Infinity, 3e38, -0]);
    const x = tensor(values, { shape: [5, 70, 3] }).transpose([2, 0, 1]);
    for (const axis of [undefined, 0, 1, -1]) {
      const draw = (make) =>
        axis === undefined ? make(0) : Array.from({ length: x.shape.at(axis) }, (_, i) => make(i));
      const scale = draw((i) => (i % 2 ? random.float(0.01, 3) : 0.5));
      const zeroPoint = draw(() => random.int(low, high));
      const [stored, real] = await casts.quantize_linear(x, dtype, scale, zeroPoint, axis ?? 0);
      const q = x.quantize({ dtype, scale, zeroPoint, axis });
      expect(q.toArray().flat(2)).toEqual([...stored.data]);
      expect(NdArray.of(q.dequantize()).bytes).toEqual(real.bytes);
    }
  });

  test.each([
    ['halfEven', [0, 2, 2, -2, 1]],
    ['halfAway', [1, 2, 3, -2, 1]],
    ['trunc', [0, 1, 2, -1, 0]],
    ['floor', [0, 1, 2, -2, 0]],
  ])('rounding %s comes before the zero point', (rounding, steps) => {
    for (const dtype of ['int8', 'int32']) {
      const q = tensor([1, 3, 5, -3, 1.5]).quantize({ dtype, scale: 2, zeroPoint: 1, rounding });
      expect(q.toArray()).toEqual(steps.map((step) => step + 1));
    }
  });

  test('NaN gives the zero point', () => {
    for (const dtype of ['uint4', 'uint8', 'int32']) {
      expect(tensor([NaN]).quantize({ dtype, scale: 1, zeroPoint: 9 }).item()).toBe(9);
    }
  });

  test('float8 and nf4 take the nearest value, saturated', () => {
    const x = tensor([0, 1, 2, 100000, 200]);
    expect(x.quantize({ dtype: 'float8e4m3fn', scale: 2 }).toArray()).toEqual([0, 0.5, 1, 448, 96]);
    expect(x.quantize({ dtype: 'float8e5m2', scale: 2 }).dequantize().toArray()).toEqual([
      0, 1, 2, 98304, 192,
    ]);
    expect(tensor([-4, 0.1, 9]).quantize({ dtype: 'nf4', scale: 4 }).dequantize().toArray()).toEqual([
      -4, 0, 4,
    ]);
  });

  test('parameters may be typed arrays, and a number serves every position', () => {
    const options = { dtype: 'int8', scale: Float32Array.of(1, 2), zeroPoint: 3, axis: -1 };
    expect(zeros([3, 2]).quantize(options).quantization).toEqual({
      scale: [1, 2],
      zeroPoint: [3, 3],
      axis: 1,
    });
    const q = zeros([2]).quantize({ dtype: 'int8', scale: 2, zeroPoint: BigInt64Array.of(1n, 2n), axis: 0 });
    expect(q.quantization).toEqual({ scale: [2, 2], zeroPoint: [1, 2], axis: 0 });
    expect(zeros([0, 2]).quantize({ dtype: 'int8', scale: [], axis: 0 }).dequantize().shape).toEqual([0, 2]);
  });

  test.each([
    ...[0, -1, NaN, Infinity, 1e-60, 1e60].map((scale) => [
      { scale },
      'invalid-argument',
      /positive and finite/,
    ]),
    [{ scale: 1, zeroPoint: 128 }, 'invalid-argument', /zero point 128 is outside int8/],
    [{ scale: 1, zeroPoint: 0.5 }, 'invalid-argument', /zeroPoint must be an integer/],
    [{ scale: [1, 2], axis: 1 }, 'shape', /do not match axis 1 of shape \[2, 3\]/],
    [{ scale: [1, 2], zeroPoint: [0], axis: 0 }, 'shape', /2 scales and 1 zero points/],
    [{ scale: [1, 2] }, 'invalid-argument', /need the axis/],
    [{ scale: [1, 2], axis: 2 }, 'index', /axis 2 is out of range/],
    [{}, 'invalid-argument', /scale must be a number/],
    [{ scale: 1, dtype: 'float32' }, 'dtype', /cannot be quantized/],
    [{ scale: 1, dtype: 'int64' }, 'dtype', /cannot be quantized/],
  ])('%o is refused, also at creation', (options, code, message) => {
    const { dtype = 'int8', ...quantization } = options;
    expectRefusal(() => zeros([2, 3]).quantize({ dtype, ...quantization }), code, message);
    expectRefusal(() => zeros([2, 3], { dtype, quantization }), code, message);
  });

  test('dequantize needs parameters', () => {
    expectRefusal(() => zeros([1], { dtype: 'int8' }).dequantize(), 'dtype', /no quantization/);
  });
});

describe('a quantized tensor', () => {
  const quantization = { scale: [0.5, 2, 4], zeroPoint: [1, 2, 3], axis: 1 };
  const make = () => tensor(arange(24).toTypedArray(), { shape: [2, 3, 4], dtype: 'int8', quantization });

  test.each(
    [
      (t) => t.clone(),
      (t) => t.T.contiguous(),
      (t) => t.transpose([1, 2, 0]),
      (t) => t.index(1),
      (t) => t.index(':', 2),
      (t) => t.index(null, '...', '::-2', 1),
      (t) => t.index(':', '1:1'),
      (t) => t.flip(),
      (t) => t.region([0, 1, 1], [1, 3, 3]).squeeze(),
      (t) => t.expandDims([0, 2]),
      (t) => t.index(':', '1:2').broadcastTo([2, 2, 5, 4]),
      (t) => t.index(':', '1:2').flatten(),
      (t) => t.reshape([1, 2, 3, 2, 2]),
      (t) => t.flip(0).reshape([2, 1, 3, 4]),
      (t) => t.expandDims(-1).contiguous('channelsLast'),
      (t) => t.unstack(1)[2],
      (t) => t.split([1], 1)[1],
      (t) => t.take(tensor([2, 0], { dtype: 'int32' }), 1),
      (t) => concat([t, t]),
    ].map((change) => [String(change), change]),
  )('keeps its real values through %s', (_, change) => {
    expect(change(make()).dequantize().toArray()).toEqual(change(make().dequantize()).toArray());
  });

  test('is read and written as stored', () => {
    const q = fromBytes(Uint8Array.of(0x38), {
      dtype: 'float8e4m3fn',
      shape: [1],
      quantization: { scale: 3 },
    });
    expect([q.toArray(), q.get(0), [...q.toTypedArray()], q.dequantize().item()]).toEqual([
      [1],
      1,
      [0x38],
      3,
    ]);
    expect(q.load([2]).dequantize().item()).toBe(6);
  });

  test('is refused by other ops, until bitcast drops the parameters', () => {
    const q = make();
    const plain = q.bitcast('int8');
    for (const op of [
      () => q.add(1),
      () => plain.add(q),
      () => plain.add(1, { out: q }),
      () => q.sum(),
      () => q.astype('float32'),
      () => q.toTypedArray('float32'),
      () => q.normalize({ mean: 0, std: 1 }),
      () => q.quantize({ dtype: 'int8', scale: 1 }),
      () => q.copyTo(zeros(q.shape, { dtype: 'int8' })),
      () => q.copyTo(q.flip(1)),
    ]) {
      expectRefusal(op, 'dtype', /dequantize\(\).*bitcast/);
    }
    expect(plain.quantization).toBeUndefined();
    expect(plain.add(1).get([0, 0, 0])).toBe(1);
  });

  test('copies to a tensor with the same parameters', () => {
    const destination = zeros(make().info);
    make().copyTo(destination);
    expect(destination.dequantize().toArray()).toEqual(make().dequantize().toArray());
  });

  test('cannot lose its axis in a change of shape', () => {
    expectRefusal(() => make().reshape([6, 4]), 'shape', /splits or merges/);
    expectRefusal(() => make().reshape([4, 3, 2]), 'shape', /splits or merges/);
    expectRefusal(() => make().setShape([2, 2, 4]), 'shape', /do not match axis 1/);
  });
});

describe('normalize', () => {
  test.each([
    ['uint8', 'float32'],
    ['int64', 'float32'],
    ['float16', 'float16'],
    ['float32', 'float32'],
    ['float64', 'float64'],
  ])('of %s gives the %s that NumPy does', async (dtype, resultDtype) => {
    const random = new Random(dtype);
    const x = tensor(random.floats(3 * 67 * 3, 0, 255), { shape: [3, 67, 3] }).astype(dtype);
    for (const [mean, std, axis] of [
      [127.5, 127.5, undefined],
      [[123.675, 116.28, 103.53], [58.395, 57.12, -57.375], undefined],
      [[1, 2, 3], 0.1, 0],
      [0.3, [...random.floats(67, 1, 2)], 1],
    ]) {
      const actual = NdArray.of(x.normalize({ mean, std, axis }));
      const expected = await casts.normalize(x, mean, std, axis ?? -1, resultDtype);
      expect([actual.dtype, actual.bytes]).toEqual([resultDtype, expected.bytes]);
    }
  });

  test('takes rank 0, and refuses bad parameters', () => {
    expect(tensor(5).normalize({ mean: 1, std: 2 }).item()).toBe(2);
    const t = zeros([2, 3]);
    expectRefusal(
      () => t.normalize({ mean: [1, 2], std: 1 }),
      'shape',
      /2 values of mean do not match axis -1/,
    );
    expectRefusal(
      () => t.normalize({ mean: 0, std: [1, 0, 1] }),
      'invalid-argument',
      /std must be finite and not zero/,
    );
    expectRefusal(() => t.normalize({ mean: NaN, std: 1 }), 'invalid-argument', /mean must be finite/);
    expectRefusal(() => t.normalize({ mean: 0 }), 'invalid-argument', /std must be a number/);
  });
});
