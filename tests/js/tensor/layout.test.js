const tl = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const { allocate, arange, fromBytes, full, ones, TensorInfo, tensor, wrap, zeros } = tl;

const counting = (shape) => arange(shape.reduce((count, extent) => count * extent, 1)).reshape(shape);

describe('memory formats', () => {
  test.each([
    ['channelsLast', [2, 3, 4, 5], [60, 1, 15, 3]],
    ['channelsLast3d', [2, 3, 4, 5, 6], [360, 1, 90, 18, 3]],
  ])('%s is real strides, from every way in', (memoryFormat, shape, strides) => {
    const plain = counting(shape);
    const converted = plain.contiguous(memoryFormat);
    const options = { dtype: 'int32', shape, memoryFormat };
    for (const t of [
      converted,
      tensor(plain.toTypedArray(), options),
      fromBytes(converted.rawData, options),
      wrap(converted.rawData, options),
      zeros(converted.info).load(plain.toTypedArray()),
    ]) {
      expect([t.strides, t.memoryFormat, t.isContiguous(memoryFormat), t.isContiguous()]).toEqual([
        strides,
        memoryFormat,
        true,
        false,
      ]);
      expect(t.contiguous().data.join()).toBe(plain.data.join());
    }
  });

  test('a tensor already in the format is not copied', () => {
    const pixels = counting([1, 2, 2, 3]);
    const view = pixels.transpose([0, 3, 1, 2]);
    expect(view.memoryFormat).toBe('channelsLast');
    view.contiguous('channelsLast').set([0, 2, 0, 0], -1);
    expect(pixels.get([0, 0, 0, 2])).toBe(-1);
  });

  test('where two formats fit, the one asked for is reported', () => {
    const grey = zeros([2, 1, 3, 3], { memoryFormat: 'channelsLast' });
    expect([grey.memoryFormat, grey.isContiguous(), grey.contiguous().memoryFormat]).toEqual([
      'channelsLast',
      true,
      'contiguous',
    ]);
  });

  test('a format at the wrong rank is refused', () => {
    expectRefusal(
      () => zeros([3, 2, 2], { memoryFormat: 'channelsLast' }),
      'shape',
      /\[3, 2, 2\].*needs rank 4/,
    );
    expectRefusal(() => zeros([1, 3, 2, 2]).contiguous('channelsLast3d'), 'shape', /^contiguous: .*rank 5/);
    expectRefusal(() => zeros([1]).contiguous('strided'), 'invalid-argument', /one of 'contiguous'/);
    expect(zeros([2]).isContiguous('channelsLast')).toBe(false);
  });
});

describe('a padded tensor', () => {
  const shape = [2, 19, 19];
  const padding = { top: 1, right: 3, bottom: 2, left: 1 };
  const POISON = -777;
  const values = () => counting(shape).mod(13).astype('float32');
  const indices = () => counting(shape).mod(19);

  /** The values, with a marker in all the padding. */
  function padded() {
    const t = zeros(shape, { padding });
    t.rawData.fill(POISON);
    return t.assign(values());
  }

  test('starts with zeros around each plane', () => {
    const rows = [0, 0, 0, 0, 1, 2, 0, 3, 4];
    const options = { padding: { top: 1, left: 1 } };
    expect([
      ...tensor(
        [
          [
            [1, 2],
            [3, 4],
          ],
          [
            [1, 2],
            [3, 4],
          ],
        ],
        options,
      ).rawData,
    ]).toEqual([...rows, ...rows]);
    expect([...full([2], 5, { padding: { right: 1, bottom: 1 } }).rawData]).toEqual([5, 5, 0, 0, 0, 0]);
    const pixels = ones([1, 2, 1, 1], { memoryFormat: 'channelsLast', padding: { left: 1 } });
    expect([...pixels.rawData]).toEqual([0, 0, 1, 1]);
  });

  test.each(
    [
      (t) => t.add(t.T.T),
      (t) => t.exp(),
      (t) => t.gt(3),
      (t) => t.astype('float16'),
      (t) => t.reshape([-1]),
      (t) => t.bitcast('int32'),
      (t) => t.sum(),
      (t) => t.min(1),
      (t) => t.argmin(-1),
      (t) => t.cumsum(1),
      (t) => t.variance(0),
      (t) => t.softmax(),
      (t) => t.matmul(t),
      (t) => t.sort(1),
      (t) => t.topk(3, { largest: false }).values,
      (t) => t.takeAlongAxis(indices(), 2),
      (t) => t.nonzero(),
      (t) => t.pad(1, { mode: 'edge' }),
      (t) => t.tile([1, 2, 1]),
      (t) => tl.concat([t, t], 2),
      (t) => t.quantize({ dtype: 'int4', scale: 2 }),
      (t) => t.normalize({ mean: [1, 2], std: 3, axis: 0 }),
      (t) => tl.resize(t, { width: 30, height: 7, layout: 'CHW', filter: 'bicubic' }),
      (t) => tl.rot90(t, 1, { layout: 'CHW' }),
      (t) => tl.readNpy(tl.writeNpy(t)),
    ].map((op) => [String(op), op]),
  )('reads like a dense one in %s', (_, op) => {
    expect(op(padded()).toTypedArray().join()).toBe(op(values()).toTypedArray().join());
  });

  test.each(
    [
      (t) => t.assign(1),
      (t) => t.assign(values().index(0).T),
      (t) => t.load(indices().toTypedArray()),
      (t) => t.flip().copyTo(t),
      (t) => t.mul(2, { out: t }),
      (t) => values().sqrt({ out: t }),
      (t) => t.matmul(values(), { out: t }),
      (t) => t.putAlongAxis(indices(), values(), 1),
    ].map((op) => [String(op), op]),
  )('keeps its padding through %s', (_, op) => {
    const [t, dense] = [padded(), values()];
    op(t);
    op(dense);
    expect(t.toTypedArray().join()).toBe(dense.toTypedArray().join());
    expect(t.rawData.filter((value) => value === POISON).length).toBe(t.rawData.length - t.size);
  });
});

describe('TensorInfo', () => {
  const base = () => new TensorInfo({ shape: [2, 3], dtype: 'int16' });

  test('has each field as a frozen property, which a tensor keeps', () => {
    const fields = {
      shape: [1, 2, 3],
      dtype: 'int16',
      layout: 'CHW',
      padding: { top: 0, right: 1, bottom: 1, left: 2 },
      validRegion: { anchor: [0, 1, 1], shape: [1, 1, 2] },
      quantization: { scale: 0.5, zeroPoint: 3 },
      resizable: true,
    };
    const info = new TensorInfo(fields);
    expect(info).toMatchObject({
      ...fields,
      byteStrides: [36, 12, 2],
      byteOffset: 4,
      storageBytes: 36,
      size: 6,
      itemSize: 2,
      channels: 1,
    });
    expect([info, info.shape, info.padding, info.validRegion.anchor].every(Object.isFrozen)).toBe(true);
    expect(zeros(info).info).toEqual(info);
    expect(wrap(allocate('int16', 18), info).info).toEqual(info);
    expect(info.with({})).toEqual(info);
  });

  test("a view's info is its strides and offset in the whole storage", () => {
    const view = zeros([4, 5], { padding: { right: 1 } }).index('::-1', '1:3');
    expect(view.info).toMatchObject({
      byteStrides: [-24, 4],
      byteOffset: 76,
      storageBytes: 96,
      padding: { right: 0 },
    });
    expect(zeros(view.info).info).toEqual(view.info);
    expect(view.info.resetPadding()).toEqual(zeros([4, 2]).info);
    expect(
      zeros(view.broadcastTo([3, 4, 2]).info)
        .assign(1)
        .isContiguous(),
    ).toBe(true);
  });

  test('offsetOf counts bytes from the start of the storage', () => {
    const info = new TensorInfo({ shape: [2, 3], pixelFormat: 'rgba8888', padding: { top: 1, left: 1 } });
    expect([info.offsetOf([0, 0]), info.offsetOf([1, 2, 3]), info.offsetOf([-1, -1])]).toEqual([20, 47, 44]);
    expectRefusal(() => info.offsetOf([2, 0]), 'index', /^offsetOf: .*out of range/);
  });

  test('extendPadding keeps the larger side, and resetPadding none', () => {
    const info = base().extendPadding({ top: 5, left: 1 }).extendPadding({ top: 1, right: 2 });
    expect(info).toMatchObject({
      padding: { top: 5, right: 2, bottom: 0, left: 1 },
      byteStrides: [12, 2],
      storageBytes: 84,
    });
    expect(info.autoPadding().padding).toEqual({ top: 5, right: 36, bottom: 4, left: 4 });
    expect(info.resetPadding()).toEqual(base());
  });

  test('with works derived strides out again, and keeps the padding', () => {
    const info = base().with({ padding: { right: 1 }, validRegion: { anchor: [0, 1], shape: [1, 1] } });
    expect(info.with({ dtype: 'float64' })).toMatchObject({ byteStrides: [32, 8], storageBytes: 64 });
    expect(info.with({ shape: [5] })).toMatchObject({
      storageBytes: 12,
      validRegion: { anchor: [0], shape: [5] },
    });
    expect(info.with({ padding: null, validRegion: null })).toEqual(base());
    expect(info.with({ layout: 'NC' })).toMatchObject({ byteStrides: info.byteStrides, channels: 3 });
  });

  test('explicit strides are kept also where derived ones would reach the same elements', () => {
    const pitched = (shape, byteStrides) => new TensorInfo({ shape, dtype: 'float32', byteStrides });
    for (const info of [pitched([1, 3], [16, 4]), pitched([0, 3], [16, 4]), pitched([2, 4], [16, 4])]) {
      for (const each of [info, zeros(info).info]) {
        expect(each.with({ shape: [5, 2] }).byteStrides).toEqual([16, 4]);
        expect(each.resetPadding().with({ shape: [5, 2] }).byteStrides).toEqual([8, 4]);
      }
    }
  });

  test('with keeps explicit strides, and checks them again', () => {
    const info = base().with({ byteStrides: [20, 4], byteOffset: 2, storageBytes: 40 });
    expect(info.with({ shape: [2, 5] })).toMatchObject({
      byteStrides: [20, 4],
      byteOffset: 2,
      storageBytes: 40,
    });
    expectRefusal(() => info.with({ shape: [3, 3] }), 'shape', /outside storageBytes 40/);
    expectRefusal(() => info.with({ dtype: 'float32' }), 'invalid-argument', /byteOffset 2 is not aligned/);
    expectRefusal(() => info.autoPadding(), 'invalid-argument', /resetPadding/);
  });

  test.each([
    ['u16', 'uint16', 1],
    ['f32', 'float32', 1],
    ['uv88', 'uint8', 2],
    ['yuyv422', 'uint8', 2],
    ['uyvy422', 'uint8', 2],
    ['rgb888', 'uint8', 3],
    ['rgba8888', 'uint8', 4],
  ])('pixel format %s', (pixelFormat, dtype, channels) => {
    const info = new TensorInfo({ shape: [4, 6], pixelFormat });
    expect(info).toMatchObject({ pixelFormat, dtype, channels, shape: [4, 6, channels] });
    expect(info.with({ shape: [1, 2] })).toMatchObject({ pixelFormat, shape: [1, 2, channels] });
    expect(info.with({ dtype: 'int8' })).toMatchObject({ pixelFormat: undefined, channels });
    expect(info.with({ channels: 5 })).toMatchObject({ pixelFormat: undefined, shape: [4, 6, 5] });
  });

  test.each([
    [{ dtype: undefined }, 'invalid-argument', /dtype must be/],
    [{ shape: undefined }, 'invalid-argument', /shape must be/],
    [{ shape: [-1, 3] }, 'shape', /a dynamic one is null/],
    [{ shape: [2 ** 26, 2 ** 26], dtype: 'float64' }, 'limit', /overflows/],
    [{ padding: { top: 2 ** 52 } }, 'limit', /overflows/],
    [{ padding: { top: -1 } }, 'invalid-argument', /top must be a padding of 0 or more/],
    [{ padding: 4 }, 'invalid-argument', /'auto' or/],
    [{ pixelFormat: 'rgb888' }, 'dtype', /'rgb888' is uint8/],
    [{ pixelFormat: 'nv12' }, 'unsupported', /planar/],
    [{ pixelFormat: 'rgb' }, 'invalid-argument', /unknown pixel format.*rgb888/],
    [{ channels: 0 }, 'shape', /one channel or more/],
    [{ layout: 'NCHW' }, 'invalid-argument', /each axis/],
    [{ storageBytes: 11 }, 'shape', /it needs 12/],
    [{ validRegion: { anchor: [1, 0], shape: [2, 3] } }, 'index', /does not lie inside/],
    [{ shape: [null, 3], byteStrides: [6, 2] }, 'shape', /dynamic/],
    [{ strides: [3, 1] }, 'invalid-argument', /^TensorInfo: unknown key 'strides'/],
  ])('refuses %j', (fields, code, message) => {
    expectRefusal(() => new TensorInfo({ shape: [2, 3], dtype: 'int16', ...fields }), code, message);
  });

  test('fromOnnx has null for each dynamic extent', () => {
    const info = TensorInfo.fromOnnx({ name: 'ids', isTensor: true, type: 'int64', shape: ['batch', -1, 8] });
    expect(info).toMatchObject({
      dtype: 'int64',
      shape: [null, null, 8],
      size: undefined,
      byteStrides: undefined,
    });
    expect(zeros(info).load(new Int32Array(16), [1, 2, 8]).shape).toEqual([1, 2, 8]);
    expect(info.with({ shape: [1, 2, 8] }).storageBytes).toBe(128);
    expectRefusal(() => fromBytes(new Uint8Array(0), info), 'shape', /dynamic/);
    for (const metadata of [undefined, [{ type: 'int64', shape: [] }], { name: 'list', isTensor: false }]) {
      expectRefusal(() => TensorInfo.fromOnnx(metadata), 'invalid-argument', /inputMetadata\[0\]/);
    }
  });

  test('check names the difference', () => {
    const info = new TensorInfo({ shape: [null, 3, 2, 2], dtype: 'int8' });
    const t = zeros([5, 2, 2, 3], { dtype: 'int8' }).transpose([0, 3, 1, 2]);
    info.check(t);
    info.with({ memoryFormat: 'channelsLast' }).check(t);
    expectRefusal(() => info.check(t.astype('uint8')), 'dtype', /^check: the tensor is uint8, not int8/);
    expectRefusal(() => info.check(t.index(0)), 'shape', /rank 3, not 4/);
    expectRefusal(() => info.check(t.T), 'shape', /axis 1 of shape \[2, 2, 3, 5\] has length 2, not 3/);
    expectRefusal(
      () => info.with({ memoryFormat: 'channelsLast' }).check(t.clone()),
      'invalid-argument',
      /\[12, 4, 2, 1\], not \[12, 1, 6, 3\]/,
    );
    expectRefusal(() => info.autoPadding().check(t), 'invalid-argument', /byteStrides/);
    expectRefusal(() => info.with({ quantization: { scale: 1 } }).check(t), 'dtype', /no quantization/);
    expectRefusal(() => info.check([1]), 'invalid-argument', /must be a tensor/);
  });

  test('hog takes sizes by side, and refuses those that do not tile', () => {
    const options = { cellSize: { width: 4, height: 8 }, blockSize: 16, blockStride: 8, bins: 9 };
    expect(TensorInfo.hog(options, { width: 39, height: 16 }).shape).toEqual([1, 3, 72]);
    expectRefusal(
      () => TensorInfo.hog(options, { width: 15, height: 16 }),
      'shape',
      /smaller than one block/,
    );
    for (const change of [{ blockSize: 12 }, { blockStride: 4 }, { cellSize: 0 }, { bins: 0 }]) {
      expectRefusal(
        () => TensorInfo.hog({ ...options, ...change }, { width: 64, height: 64 }),
        'invalid-argument',
        /multiples/,
      );
    }
  });
});
