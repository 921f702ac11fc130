const { inspect } = require('node:util');
const { arange, tensor, zeros } = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const grid = () => arange(1, 10).reshape([3, 3]);

test('a tensor describes itself', () => {
  const t = zeros([2, 3, 4], { dtype: 'int16' }).transpose([2, 0, 1]);
  const { dtype, shape, ndim, size, itemSize, byteSize, strides, byteStrides, memoryFormat, quantization } =
    t;
  expect({
    dtype,
    shape,
    ndim,
    size,
    itemSize,
    byteSize,
    strides,
    byteStrides,
    memoryFormat,
    quantization,
  }).toEqual({
    dtype: 'int16',
    shape: [4, 2, 3],
    ndim: 3,
    size: 24,
    itemSize: 2,
    byteSize: 48,
    strides: [1, 12, 4],
    byteStrides: [2, 24, 8],
    memoryFormat: 'strided',
    quantization: undefined,
  });
  expect(Object.isFrozen(shape)).toBe(true);
});

test('is and as test the dtype', () => {
  const t = grid();
  expect([t.is('int32'), t.is('uint32')]).toEqual([true, false]);
  expectRefusal(() => t.is('float'), 'dtype', /^is: unknown dtype 'float'/);
  expect(t.as('int32')).toBe(t);
  expectRefusal(() => t.as('float32'), 'dtype', /^as: the tensor is int32, not float32/);
});

test('data is live, and needs a row-major tensor', () => {
  const t = grid();
  const row = t.index(1);
  expect(t.data).toBe(t.data);
  row.data[0] = 40;
  t.set([1, 2], 60);
  expect([t.get([1, 0]), [...row.data]]).toEqual([40, [40, 5, 60]]);

  const corner = grid().region([1, 1], [3, 3]);
  expect([...corner.toTypedArray()]).toEqual([5, 6, 8, 9]);
  expectRefusal(() => corner.data, 'invalid-argument', /contiguous\(\)/);
  expect(corner.rawData[corner.info.byteOffset / 4 + corner.strides[0]]).toBe(8);
});

test('toTypedArray gives a copy of just the elements', () => {
  const t = grid();
  const copy = t.index(1).toTypedArray();
  copy.fill(0);
  expect([copy.constructor.name, copy.buffer.byteLength, t.get([1, 1])]).toEqual(['Int32Array', 12, 5]);
  expect([...tensor([1.9, -1, 300]).toTypedArray('uint8')]).toEqual([1, 0, 255]);
  expect([...tensor([true, false]).toTypedArray()]).toEqual([1, 0]);
  expect([...tensor([1], { dtype: 'bfloat16' }).toTypedArray()]).toEqual([0x3f80]);
});

test('get, set, getFlat and item follow the logical order', () => {
  const t = grid().T;
  t.set([-1, 0], 30);
  expect([
    t.get([0, 1]),
    t.get([2, -3]),
    t.getFlat(1),
    t.getFlat(6, 'int64'),
    t.index('1:2', 1).item(),
  ]).toEqual([4, 30, 4, 30n, 5]);
  expectRefusal(() => t.get([3, 0]), 'index', /^get: index 3 is out of range for axis 0 of length 3/);
  expectRefusal(() => t.get(0), 'index', /one entry for each axis/);
  expectRefusal(() => t.get([0.5, 0]), 'invalid-argument', /integers/);
  expectRefusal(() => t.getFlat(2 ** 30), 'index', /out of range/);
  expectRefusal(() => t.set([0, 0], 0.5), 'dtype', /does not fit int32/);
  expectRefusal(() => t.item(), 'shape', /9 elements/);
});

test('every member of a disposed tensor throws under its own name', () => {
  const t = grid();
  t.dispose();
  for (const name of [
    'dtype',
    'shape',
    'size',
    'byteSize',
    'strides',
    'byteStrides',
    'info',
    'memoryFormat',
    'quantization',
    'data',
    'rawData',
    'T',
  ]) {
    expectRefusal(() => t[name], 'disposed', new RegExp(`^${name}: `));
  }
  for (const name of [
    'toArray',
    'item',
    'set',
    'assign',
    'copyTo',
    'load',
    'setShape',
    'clone',
    'isContiguous',
    'is',
    'as',
  ]) {
    expectRefusal(() => t[name](), 'disposed', new RegExp(`^${name}: `));
  }
  expect(inspect(t)).toBe('Tensor(disposed)');
});

describe('the text form', () => {
  test.each(
    [
      [() => tensor(0.1), 'Tensor([], dtype=float32) 0.1'],
      [
        () => tensor([-0, NaN, 1e-7, 16777216, 1e30]),
        'Tensor([5], dtype=float32) [-0, NaN, 1e-7, 16777216, 1e+30]',
      ],
      [() => tensor([1 / 3], { dtype: 'float64' }), 'Tensor([1], dtype=float64) [0.3333333333333333]'],
      [() => tensor([2n ** 62n]), 'Tensor([1], dtype=int64) [4611686018427387904]'],
      [() => tensor(['a"', '...']), 'Tensor([2], dtype=string) ["a\\"", "..."]'],
      [() => zeros([2, 0]), 'Tensor([2, 0], dtype=float32) []'],
      [
        () =>
          tensor([
            [1, -20],
            [3, 4],
          ]).T,
        'Tensor([2, 2], dtype=float32, strided)\n[[  1,   3],\n [-20,   4]]',
      ],
      [
        () => tensor([1]).quantize({ dtype: 'uint8', scale: 0.1 }),
        'Tensor([1], dtype=uint8, scale=0.1, zeroPoint=0) [10]',
      ],
      [() => arange(2000), 'Tensor([2000], dtype=int32) [0, 1, 2, ..., 1997, 1998, 1999]'],
    ].map(([make, text]) => [text, make]),
  )('%j', (text, make) => {
    expect([String(make()), inspect(make())]).toEqual([text, text]);
  });

  test('stays short and narrow for any size', () => {
    expect(String(tensor(1).broadcastTo(new Array(8).fill(90))).length).toBeLessThan(20000);
    const lines = String(arange(900)).split('\n');
    expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(100);
  });
});

test('a copy of bool holds only 0 and 1, whatever bytes it was made from', () => {
  const mask = tensor(Uint8Array.of(2, 0, 255, 1)).bitcast('bool');
  for (const dtype of [undefined, 'uint8', 'int8'])
    expect([...mask.toTypedArray(dtype)]).toEqual([1, 0, 1, 1]);
});
