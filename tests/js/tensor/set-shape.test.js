const { allocate, arange, full, ones, tensor, wrap, zeros } = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const counting = ([rows, columns]) => arange(rows * columns).reshape([rows, columns]);

describe('setShape', () => {
  test('keeps the rank under quantization along an axis, so that no element gets another scale', () => {
    const t = ones([2, 2], { dtype: 'int8', quantization: { scale: [1, 10], axis: 1 }, resizable: true });
    for (const each of [t, t.region([0, 0], [2, 2])])
      expectRefusal(() => each.setShape([1, 2, 2]), 'shape', /quantized along axis 1.*reshape/);
    expectRefusal(() => t.load([1, 2, 3, 4], [1, 2, 2]), 'shape', /quantized along axis 1/);
    expect(t.setShape([1, 2]).dequantize().toArray()).toEqual([[1, 10]]);
  });

  test('changes this handle alone, over the same storage', () => {
    const t = counting([2, 3]);
    const other = t.index('...');
    expect(t.setShape([2, 2])).toBe(t);
    t.set([1, 1], -3);
    expect([[...t.data], other.toArray()]).toEqual([
      [0, 1, 2, -3],
      [
        [0, 1, 2],
        [-3, 4, 5],
      ],
    ]);
    expectRefusal(() => t.setShape([7]), 'shape', /past the capacity of 6.*resizable/);
    expectRefusal(() => t.setShape([-1]), 'shape', /negative/);
    expect(t.shape).toEqual([2, 2]);
  });

  test('never lets a part reach into the rest of its parent', () => {
    expectRefusal(() => counting([4, 2]).index(1).setShape([3]), 'shape', /capacity of 2/);
    expectRefusal(() => wrap(allocate('uint8', 9).subarray(2, 4)).setShape([3]), 'shape', /capacity of 2/);
  });

  test('a strided view shrinks and grows back with its strides', () => {
    const t = counting([2, 3]).T;
    expect(t.setShape([3, 1]).toArray()).toEqual([[0], [1], [2]]);
    expect(t.setShape([2, 2]).toArray()).toEqual([
      [0, 3],
      [1, 4],
    ]);
    expectRefusal(() => t.setShape([6]), 'shape', /keeps its strides/);
  });

  test('a packed tensor stays dense, whatever it was made from', () => {
    const t = tensor(Uint8Array.of(0x21, 0x43, 0x65, 0x87), { shape: [2, 2] })
      .region([0, 0], [2, 2])
      .bitcast('uint4');
    expect(t.setShape([2, 2]).toArray()).toEqual([
      [1, 2],
      [3, 4],
    ]);
    expect(t.strides).toEqual([2, 1]);
  });

  test('keeps a memory format and padding', () => {
    expect(zeros([1, 3, 4, 4], { memoryFormat: 'channelsLast' }).setShape([2, 2, 3, 3]).strides).toEqual([
      18, 1, 6, 2,
    ]);
    const t = ones([2, 2], { padding: { left: 1 }, resizable: true });
    expect(t.setShape([2, 1]).strides).toEqual([3, 1]);
    expect(t.setShape([2, 4]).info).toMatchObject({ byteStrides: [20, 4], byteOffset: 4, resizable: true });
  });

  test('past its capacity, older views and arrays keep the old storage', () => {
    const t = full([100], 7, { resizable: true });
    const view = t.slice(0, 2);
    const { data } = t;
    t.setShape([101]);
    expect([t.toArray(), view.toArray()]).toEqual([new Array(101).fill(0), [7, 7]]);
    view.dispose();
    full([100], 9);
    expect([...data]).toEqual(new Array(100).fill(7));
    expectRefusal(() => t.setShape([2 ** 40]), 'limit', /bytes/);
    expect(t.shape).toEqual([101]);
  });
});

describe('load', () => {
  test.each(
    [
      ['int8', Int32Array.of(300, -300, 5), [127, -128, 5]],
      ['uint8', [2n ** 64n - 1n, -5n, 2.9], [255, 0, 2]],
      ['int64', [2n ** 70n, -(2n ** 70n), 1e30], [2n ** 63n - 1n, -(2n ** 63n), 2n ** 63n - 1n]],
      ['int4', [100, -7.9, NaN], [7, -7, 0]],
      ['int4', [100n, -100n, true], [7, -8, 1]],
      ['float16', Uint16Array.of(1, 2, 65535), [1, 2, Infinity]],
      ['bool', [0, 0.5, -2], [false, true, true]],
    ].map(([dtype, values, expected]) => ({ dtype, values, expected })),
  )('saturates into $dtype', ({ dtype, values, expected }) => {
    expect(zeros([3], { dtype }).load(values).toArray()).toEqual(expected);
  });

  test('writes in place, also from its own storage', () => {
    const t = counting([2, 2]);
    const { data } = t;
    expect(t.load(t.T).data).toBe(data);
    expect([...data]).toEqual([0, 2, 1, 3]);
    expect(t.T.load(data).toArray()).toEqual([
      [0, 2],
      [1, 3],
    ]);
  });

  test('a refused load changes nothing', () => {
    const fixed = counting([2, 3]);
    expectRefusal(() => fixed.load([1, 2]), 'shape', /^load: .*6 elements, got 2 values/);
    expectRefusal(() => fixed.load(new Int32Array(6), [3, 2]), 'shape', /fixed shape \[2, 3\].*resizable/);
    expectRefusal(
      () =>
        fixed.load([
          [1, 2],
          [3, 4],
          [5, 6],
        ]),
      'shape',
      /fixed shape/,
    );
    expectRefusal(() => fixed.load([9, 9, 9, 9, 9, 'x']), 'invalid-argument', /got 'x'/);
    expect([...fixed.data]).toEqual([0, 1, 2, 3, 4, 5]);
    const resizable = tensor([1], { resizable: true });
    expectRefusal(() => resizable.load([1, 2], [3]), 'shape', /3 elements, got 2/);
    expect(resizable.toArray()).toEqual([1]);
  });

  test('a resizable row takes the length of its values', () => {
    expect(zeros([0], { resizable: true }).load([1, 2, 3]).toArray()).toEqual([1, 2, 3]);
  });
});
