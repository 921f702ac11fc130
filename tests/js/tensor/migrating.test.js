// The figures of PyTorch Android, TFLite Support, OpenVINO and Arm Compute Library, from their sources and tests.
// "Unlike" marks a difference that docs/migrating.md states.

const { allocate, arange, fromBytes, TensorInfo, tensor, wrap, zeros } = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const flat = (t) => t.flatten().toArray();
const hex = (t) => Buffer.from(t.toTypedArray()).toString('hex');

describe('PyTorch Android', () => {
  test('channels-last storage becomes planes', () => {
    const pixels = BigInt64Array.from(
      [1, 2, 3, 4].flatMap((red) => [red, red + 10, red + 100]),
      BigInt,
    );
    const t = fromBytes(pixels, {
      dtype: 'int64',
      shape: [1, 3, 2, 2],
      memoryFormat: 'channelsLast',
    }).contiguous();
    expect([t.memoryFormat, t.data.join()]).toEqual(['contiguous', '1,2,3,4,11,12,13,14,101,102,103,104']);
  });

  test('a volume becomes channels-last', () => {
    const t = arange(1, 17).astype('int64').reshape([1, 2, 2, 2, 2]).contiguous('channelsLast3d');
    expect([t.memoryFormat, t.rawData.join()]).toEqual([
      'channelsLast3d',
      '1,9,2,10,3,11,4,12,5,13,6,14,7,15,8,16',
    ]);
  });

  test("a buffer's capacity must be the element count", () => {
    expect(tensor([43n], { shape: [] }).item()).toBe(43n);
    expectRefusal(() => wrap(allocate('float32', 7), { shape: [2, 3] }), 'shape', /takes 24 bytes, got 28/);
  });

  test('count, text form and typed access of an image', () => {
    const t = zeros([1, 3, 224, 224]);
    expect(t.size).toBe(150528);
    expect(String(t).split('\n')[0]).toBe('Tensor([1, 3, 224, 224], dtype=float32)');
    expectRefusal(() => t.as('int8'), 'dtype', /float32, not int8/);
  });

  test('unlike there, the count does not wrap at 32 bits', () => {
    expect(new TensorInfo({ shape: [65536, 65536], dtype: 'uint8' }).size).toBe(2 ** 32);
    expectRefusal(() => tensor([], { shape: [65536, 65536] }), 'shape', /4294967296 elements, got 0/);
  });
});

describe('TFLite Support', () => {
  const floats = Float32Array.of(500.1, 4.2, 3.3, 2.4, 1.5, 6.1);
  const bytes = [255, 4, 3, 2, 1, 6];

  test.each([
    ['float32', [2, 3], floats, [...floats], [500, 4, 3, 2, 1, 6]],
    ['uint8', [2, 3], Int32Array.from(floats), bytes, bytes],
    ['float32', [], [800.2], [Math.fround(800.2)], [800]],
    ['uint8', [], [800.2], [255], [255]],
    ['uint8', [5], [-3.7, 0.9, 254.9, NaN, Infinity], [0, 0, 254, 0, 255], [0, 0, 254, 0, 255]],
  ])('%s %j loads, and reads as floats and as integers', (dtype, shape, values, asFloats, asIntegers) => {
    const t = zeros(shape, { dtype }).load(values);
    expect([[...t.toTypedArray('float32')], [...t.toTypedArray('int32')]]).toEqual([asFloats, asIntegers]);
    expect([t.getFlat(0, 'float32'), t.getFlat(0, 'int32')]).toEqual([asFloats[0], asIntegers[0]]);
  });

  test('a dynamic buffer starts empty and follows the last load', () => {
    const t = zeros([0], { dtype: 'uint8', resizable: true });
    expect(t.toArray()).toEqual([]);
    expect(t.load(floats, [2, 3]).load([6.7, 7.6], [2, 1]).toArray()).toEqual([[6], [7]]);
  });

  test('a cast truncates and saturates', () => {
    expect(tensor(floats).astype('uint8').toArray()).toEqual(bytes);
    expect(tensor([1.1, 3.3, 5.5, 7.7, 9.9]).astype('uint8').toArray()).toEqual([1, 3, 5, 7, 9]);
  });

  test('sizes and their limits', () => {
    expect([zeros([]).size, zeros([1, 0, 2]).size]).toEqual([1, 0]);
    expectRefusal(() => zeros([1, -1, 2]), 'shape', /negative/);
    expectRefusal(
      () => fromBytes(new Uint8Array(2), { dtype: 'float32', shape: [1] }),
      'shape',
      /takes 4 bytes/,
    );
    for (const position of [-1, 7])
      expectRefusal(() => zeros([2, 3]).getFlat(position), 'index', /out of range/);
  });

  test('quantization there and back', () => {
    const real = [0.5, 0.25, -0.5, 0, 1, -127 / 128];
    const q = tensor(real).quantize({ dtype: 'uint8', scale: 1 / 128, zeroPoint: 127 });
    expect([q.toArray(), q.dequantize().toArray()]).toEqual([[191, 159, 63, 127, 255, 0], real]);
  });

  test("unlike there, quantize rounds; 'floor' gives the old values", () => {
    const quantize = (rounding) =>
      tensor([0.9, 1.25, 200]).quantize({ dtype: 'uint8', scale: 0.5, rounding }).toArray();
    expect([quantize(), quantize('floor')]).toEqual([
      [2, 2, 255],
      [1, 2, 255],
    ]);
  });

  test('normalize, which unlike there has no identity cases', () => {
    const grey = tensor(Uint8Array.of(1, 2, 3));
    expect(grey.normalize({ mean: 0.5, std: 1 }).toArray()).toEqual([0.5, 1.5, 2.5]);
    expect(grey.normalize({ mean: 0, std: 1 }).dtype).toBe('float32');
    for (const [mean, std] of [
      [1, 0],
      [0, 0],
      [0, Infinity],
    ]) {
      expectRefusal(
        () => grey.normalize({ mean, std }),
        'invalid-argument',
        /std must be finite and not zero/,
      );
    }
  });
});

describe('OpenVINO', () => {
  const strided = (shape, byteStrides) => wrap(allocate('float32', 128), { shape, byteStrides });

  test('new tensors', () => {
    expect(zeros([4, 3, 2]).strides).toEqual([6, 2, 1]);
    expect(new Set(flat(zeros([4, 3, 2], { dtype: 'string' })))).toEqual(new Set(['']));
    expect(zeros(TensorInfo.fromOnnx({ type: 'float32', shape: ['n'] })).shape).toEqual([0]);
  });

  test('an all-zero shape is contiguous; unlike there, its last stride is 1', () => {
    const t = zeros([0, 0, 0, 0]);
    expect([t.isContiguous(), t.strides.at(-1)]).toEqual([true, 1]);
  });

  test.each([
    ['float16', ['bfloat16'], ['uint16', 'int16']],
    ['uint8', ['int8', 'bool'], ['float32', 'float64', 'uint32']],
  ])('unlike there, reading %s as its kin takes a bitcast', (dtype, kin, others) => {
    const t = zeros([2], { dtype });
    expect(t.as(dtype)).toBe(t);
    for (const other of [...kin, ...others]) expectRefusal(() => t.as(other), 'dtype', /not/);
    for (const other of kin) expect(t.bitcast(other).as(other).shape).toEqual([2]);
  });

  test.each([
    [[24, 12, 4], 'shape', /one entry for each axis/],
    [[8, 4], 'invalid-argument', /overlap/],
    [[12, 0], 'invalid-argument', /overlap/],
    [[12, 8], 'invalid-argument', /overlap/],
    [[7, 4], 'invalid-argument', /not aligned/],
    [[4, 3], 'invalid-argument', /not aligned/],
  ])('byte strides %j do not suit float32 [2, 3]', (byteStrides, code, message) => {
    expectRefusal(() => strided([2, 3], byteStrides), code, message);
  });

  test('an owner moves only past its capacity, and a view regrows to its first size', () => {
    const moves = (t, ...shapes) => {
      const address = t.rawData.byteOffset;
      for (const shape of shapes) t.setShape(shape);
      return t.rawData.byteOffset !== address;
    };
    expect(moves(zeros([1, 2, 3], { resizable: true }), [4, 5, 6])).toBe(true);
    expect(moves(zeros([4, 5, 6], { resizable: true }), [1, 2, 3], [4, 5, 6])).toBe(false);
    expect(moves(wrap(allocate('float32', 120), { shape: [4, 5, 6] }), [1, 2, 3], [4, 5, 6])).toBe(false);
  });

  test('a strided view is limited on each axis', () => {
    const t = strided([4, 2, 2], [64, 16, 4]);
    expectRefusal(() => t.setShape([2, 4, 2]), 'shape', /within \[4, 2, 2\]/);
    expect(t.setShape([1, 1, 2]).byteStrides).toEqual([64, 16, 4]);
  });

  test('regions, also nested, empty and from the end', () => {
    const region = arange(90).reshape([1, 3, 6, 5]).region([0, 0, 1, 2], [1, 3, 5, 4]);
    expect([region.shape, region.strides, region.getFlat(0)]).toEqual([[1, 3, 4, 2], [90, 30, 5, 1], 7]);
    expect(flat(region.region([0, 1, 3, 0], [1, 2, 4, 2]))).toEqual([52, 53]);
    expect(region.region([1, 3, 4, 2], [1, 3, 4, 2]).size).toBe(0);
    const inner = arange(256).reshape([4, 4, 4, 4]).region([1, 1, 1, 1], [-1, -1, -1, -1]);
    expect(flat(inner)).toEqual(
      [85, 101, 149, 165].flatMap((first) => [first, first + 1, first + 4, first + 5]),
    );
    expectRefusal(
      () => zeros([1, 6, 5, 3], { dtype: 'int4' }).region([0, 1, 2, 0], [1, 5, 4, 3]),
      'dtype',
      /packed/,
    );
  });

  test('the shape of a region', () => {
    const region = zeros([1, 3, 6, 5]).region([0, 0, 1, 2], [1, 2, 5, 5]);
    expect(region.setShape([0, 0, 0, 0]).size).toBe(0);
    expectRefusal(() => region.setShape([1, 3, 6, 3]), 'shape', /within \[1, 2, 4, 3\]/);
    const corner = arange(256).reshape([16, 16]).region([0, 0], [3, 3]);
    expect(corner.setShape([1, 1, 2]).setShape([1, 1, 2, 2]).toArray()).toEqual([
      [
        [
          [0, 1],
          [16, 17],
        ],
      ],
    ]);
    expectRefusal(() => corner.setShape([2, 1, 1]), 'shape', /within/);
  });

  test.each([
    [[32, 128], [16, 128], true],
    [[32, 128], [1, 16], true],
    [[32, 128], [2, 16], false],
    [[5, 32, 128], [2, 16, 128], false],
    [[5, 32, 128], [1, 1, 64], true],
    [[5, 32, 128], [1, 16, 128], true],
  ])('in %j, the region %j is contiguous: %s', (shape, end, expected) => {
    expect(
      zeros(shape)
        .region(
          end.map(() => 0),
          end,
        )
        .isContiguous(),
    ).toBe(expected);
  });

  test('a copy honours both strides; unlike there, only load resizes', () => {
    const source = strided([3, 2, 2], [64, 16, 8]).load(arange(12));
    const destination = strided([3, 2, 2], [128, 24, 8]);
    source.copyTo(destination);
    expect([flat(destination), destination.byteSize, destination.rawData[32 + 6 + 2]]).toEqual([
      flat(arange(12)),
      48,
      7,
    ]);
    const small = zeros([5], { resizable: true });
    expectRefusal(() => source.copyTo(small), 'shape', /destination has shape \[5\]/);
    expect(small.load(source, source.shape).toArray()).toEqual(source.toArray());
  });

  test('packing', () => {
    const nibbles = [1, 2, 3, 10, 12, 15, 14, 4, 7, 9, 11, 13, 8, 0, 5, 6];
    expect(hex(tensor([...'0001011010110011'].map(Number), { dtype: 'uint1' }))).toBe('16b3');
    expect(hex(tensor([...'2013003312123210'].map(Number), { dtype: 'uint2' }))).toBe('d2f0991b');
    expect(hex(tensor(nibbles, { dtype: 'uint4' }))).toBe('21a3fc4e97db0865');
    expect(
      hex(
        tensor(
          nibbles.map((code) => (code << 28) >> 28),
          { dtype: 'int4' },
        ),
      ),
    ).toBe('21a3fc4e97db0865');
    expect([3, 16, 17].map((count) => zeros([count], { dtype: 'uint2' }).byteSize)).toEqual([1, 4, 5]);
  });

  test('the values of nf4', () => {
    const negative = [1, 0.6961928, 0.52507305, 0.39491749, 0.28444138, 0.18477343, 0.091050036].map(
      (v) => -v,
    );
    const positive = [0.0795803, 0.1609302, 0.2461123, 0.33791524, 0.44070983, 0.562617, 0.72295684, 1];
    expect(arange(16).astype('uint4').bitcast('nf4').toArray()).toEqual(
      [...negative, 0, ...positive].map(Math.fround),
    );
  });

  test('float8 bits', () => {
    const bits = (values) => hex(tensor(values).astype('float8e4m3fn'));
    expect(bits([448, -448, 460, 560, -760, Infinity, -Infinity])).toBe('7efe7e7fff7fff');
    expect(bits([2 ** -6, 2 ** -9, 2 ** -10, 2 ** -10 + 2 ** -20, 0.0038014843, 0.129, -0.281])).toBe(
      '080100010220a9',
    );
    expect(hex(tensor(Uint32Array.of(0x7fc00000)).bitcast('float32').astype('float8e4m3fn'))).toBe('7f');
  });

  test('bfloat16 bits; unlike there, the last is rounded up', () => {
    const singles = tensor(
      Uint32Array.of(0x3f848000, 0x3f858000, 0x3f850000, 0x3fff8000, 0x3fff0000, 0x3f80ffff),
    );
    expect([...singles.bitcast('float32').toTypedArray('bfloat16')]).toEqual([
      0x3f84, 0x3f86, 0x3f85, 0x4000, 0x3fff, 0x3f81,
    ]);
  });

  test('preprocessing steps', () => {
    expect(tensor([2, 4, 100, 200]).div(2).sub(2).toArray()).toEqual([-1, 0, 48, 98]);
    expect(
      tensor(Int16Array.of(2, 3, 4, 5))
        .div(3)
        .astype('uint8')
        .toArray(),
    ).toEqual([0, 1, 1, 1]);
    expect(
      tensor(Int16Array.of(3, 10000, 200))
        .div(2)
        .astype('uint8', { overflow: 'wrap' })
        .toArray(),
    ).toEqual([1, 136, 100]);
    const planes = tensor([5, 1, 5, 11, 11, -1], { shape: [1, 3, 2, 1] });
    expect(flat(planes.normalize({ mean: [1, 2, 3], std: [2, 3, 4], axis: 1 }))).toEqual([2, 0, 1, 3, 2, -1]);
    expect(flat(arange(1, 13).reshape([1, 2, 2, 3]).transpose([0, 3, 1, 2]))).toEqual([
      1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12,
    ]);
    expect(flat(arange(1, 9).reshape([1, 2, 2, 2]).flip(1))).toEqual([5, 6, 7, 8, 1, 2, 3, 4]);
  });
});

describe('Arm Compute Library', () => {
  test.each([
    [0, [0, 0, 0, 0], [], 0, 1],
    [1, [0, 36, 0, 4], [1], 4, 50],
    [2, [4, 36, 4, 4], [50, 1], 204, 900],
    [3, [4, 36, 4, 4], [900, 50, 1], 204, 9000],
    [5, [4, 36, 4, 4], [90000, 9000, 900, 50, 1], 204, 9e5],
    [6, [4, 36, 4, 4], [900000, 90000, 9000, 900, 50, 1], 204, 9e6],
  ])(
    'automatic padding of %i axes of 10 bytes',
    (rank, [top, right, bottom, left], byteStrides, byteOffset, storageBytes) => {
      const info = new TensorInfo({ shape: new Array(rank).fill(10), dtype: 'uint8' }).autoPadding();
      expect(info).toMatchObject({
        padding: { top, right, bottom, left },
        byteStrides,
        byteOffset,
        storageBytes,
      });
    },
  );

  test('padding counts whole pixels', () => {
    const info = new TensorInfo({ shape: [480, 640], pixelFormat: 'rgb888', padding: 'auto' });
    expect(info).toMatchObject({ byteStrides: [2040, 3, 1], byteOffset: 8172, storageBytes: 995520 });
  });

  test('unlike there, a change of channels updates the layout', () => {
    const info = new TensorInfo({ shape: [3, 17, 23], dtype: 'int32' }).with({ channels: 3 });
    expect(info).toMatchObject({ byteStrides: [4692, 276, 12, 4], byteOffset: 0, storageBytes: 14076 });
  });

  test('counts; unlike there, no axes hold one element and every axis adds to the rank', () => {
    const primes = [13, 11, 7, 5, 3, 2];
    expect(primes.map((_, i) => zeros(primes.slice(i)).size)).toEqual([30030, 2310, 210, 30, 6, 2]);
    expect([zeros([]).size, zeros([1, 1, 3, 4]).ndim]).toEqual([1, 4]);
  });

  test('a scale alone has zero point 0; unlike there, scales must match their axis', () => {
    const options = { shape: [16, 32], dtype: 'int8' };
    expect(new TensorInfo({ ...options, quantization: { scale: 0.25 } }).quantization).toEqual({
      scale: 0.25,
      zeroPoint: 0,
    });
    const quantization = { scale: [0.25, 1.4, 3.2, 2.3, 4.7], axis: 0 };
    expectRefusal(() => new TensorInfo({ ...options, quantization }), 'shape', /5 scales/);
  });

  test('halves round away from zero', () => {
    const quantize = (values, zeroPoint) =>
      tensor(values).quantize({ dtype: 'uint8', scale: 0.5, zeroPoint, rounding: 'halfAway' }).toArray();
    expect(quantize([0.25, -0.25, 0.75, 1.25, -100, 200], 15)).toEqual([16, 14, 17, 18, 0, 255]);
    expect(quantize([0.9, 1.25, 200], 0)).toEqual([2, 3, 255]);
  });

  test('sub-tensors', () => {
    const parent = zeros([3, 17, 23]);
    const sub = (origin, shape) =>
      parent.region(
        origin,
        origin.map((first, axis) => first + shape[axis]),
      );
    expect(sub([1, 2, 5], [2, 3, 4]).info).toMatchObject({
      byteOffset: 1768,
      byteStrides: [1564, 92, 4],
      storageBytes: 4692,
    });
    for (const x of [15, 24]) expectRefusal(() => sub([0, 0, x], [3, 17, 13]), 'index', /axis 2/);
    for (const y of [13, 18]) expectRefusal(() => sub([0, y, 0], [3, 8, 23]), 'index', /axis 1/);
    expectRefusal(
      () => sub([1, 2, 5], [2, 3, 4]).info.extendPadding({ top: 2 }),
      'invalid-argument',
      /padding/,
    );
  });

  test('unlike there, padding is added by a copy', () => {
    const t = arange(4).reshape([2, 2]);
    const padded = zeros(t.info.extendPadding({ right: 1 }));
    t.copyTo(padded);
    expect([[...padded.rawData], t.info.padding.right]).toEqual([[0, 1, 0, 2, 3, 0], 0]);
  });

  test('HOG', () => {
    const options = { cellSize: 8, blockSize: 16, blockStride: 8, bins: 9 };
    const info = TensorInfo.hog(options, { width: 800, height: 600 });
    expect(info).toMatchObject({
      shape: [74, 99, 36],
      channels: 36,
      dtype: 'float32',
      storageBytes: 1054944,
    });
    expect(TensorInfo.hog(options, { width: 64, height: 128 }).size + 1).toBe(3781);
  });
});
