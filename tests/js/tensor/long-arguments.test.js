// Long plain arrays, long lists of tensors and long layouts each cross to C++ in a form of their own.
const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');

const numpy = python('numpy');
const range = (length, make = (i) => i) => Array.from({ length }, (_, i) => make(i));

describe('long plain arrays', () => {
  const values = range(1501, (i) => i / 4 - 100);
  const t = () => tl.tensor(values);

  test('as indices, flat and nested', async () => {
    const random = new Random('indices');
    const flat = range(2503, () => random.int(-1501, 1500));
    for (const indices of [
      flat,
      range(41, (i) => flat.slice(i, i + 3)),
      range(3, (i) => flat.slice(i, i + 41)),
    ])
      expectSameBits(t().take(indices), await numpy.take(t(), indices), 'take');
  });

  test.each([
    [0.5, 'invalid-argument', 'made of integers'],
    [NaN, 'invalid-argument', 'made of integers'],
    [true, 'invalid-argument', 'made of numbers'],
    ['1', 'invalid-argument', 'made of numbers'],
    [1501, 'index', 'index 1501 is out of range'],
    [-1502, 'index', 'index -1502 is out of range'],
    [2 ** 32, 'index', 'index 4294967296 is out of range'],
  ])('an index of %p is refused anywhere', (misfit, code, message) => {
    for (const list of [range(43), range(1203)]) {
      for (const at of [0, 21, -1]) expectRefusal(() => t().take(list.with(at, misfit)), code, message);
    }
  });

  test('booleans are a mask, and no indices', () => {
    const flags = values.map((_, i) => i % 3 === 0);
    const chosen = values.filter((_, i) => flags[i]);
    expect(t().compress(flags).toArray()).toEqual(chosen);
    expect(
      t()
        .compress(flags.map((flag) => (flag ? NaN : -0)))
        .toArray(),
    ).toEqual(chosen);
    expect(tl.where(flags, t(), 7).toArray()).toEqual(values.map((value, i) => (flags[i] ? value : 7)));
    expect(tl.tensor(flags).toArray()).toEqual(flags);
    expectRefusal(() => t().take(flags), 'invalid-argument', 'made of numbers');
  });

  test('as operands they take the dtype of the tensor, which must hold them', () => {
    const assigned = (dtype, list) => tl.zeros([list.length], { dtype }).assign(list).toArray();
    const odd = [...range(40), -0, NaN, Infinity, 0.1];
    expect(assigned('float64', odd)).toEqual(odd);
    expect(assigned('float32', odd)).toEqual(odd.map(Math.fround));
    for (const [dtype, last] of Object.entries({ uint8: 255, int16: -32768, uint32: 2 ** 32 - 1 }))
      expect(assigned(dtype, [...range(40), last])).toEqual([...range(40), last]);
    expect(assigned('int64', [...range(40), -(2 ** 40)])).toEqual([...range(40), -(2 ** 40)].map(BigInt));
    for (const [dtype, last] of Object.entries({ uint8: 256, uint64: -1, int32: 2 ** 31, int64: 0.5 }))
      expectRefusal(() => assigned(dtype, [...range(40), last]), 'dtype', `${last} does not fit ${dtype}`);
    expect(
      tl
        .arange(41)
        .astype('uint8')
        .eq([...range(40), 296])
        .toArray(),
    ).toEqual(range(41, (i) => i < 40));
  });

  test.each([1, 2, 16, 17])('rows of %i keep their values, whatever a late one holds', (length) => {
    const rows = range(700, (i) => range(length, (k) => i - k / 4));
    const assigned = (list) => tl.zeros([700, length]).assign(list).toArray();
    expect(assigned(rows)).toEqual(rows);
    const [ones, holes] = [Array(length).fill(1), Array(length)];
    expect(assigned(rows.with(-1, ones.map(Boolean)))).toEqual(rows.with(-1, ones));
    expectRefusal(() => assigned(rows.with(-1, holes)), 'invalid-argument', 'got undefined');
  });

  test('a ragged row is refused, however late', () => {
    for (const row of [[1], [1, 2, 3], [[1, 2], 3]]) {
      const rows = [...range(40, (i) => [i, i]), row];
      expect(() => tl.zeros([41, 2]).add(rows)).toThrow(tl.TensorError);
      expect(() => tl.polygonArea(rows)).toThrow(tl.TensorError);
    }
  });

  test('several in one call, and in a call that a getter makes, stay apart', () => {
    const [ones, twos, threes] = [1, 2, 3].map((value) => values.map(() => value));
    const flags = values.map((_, i) => i % 2 === 0);
    expect(tl.where(flags, ones, twos).toArray()).toEqual(flags.map((flag) => (flag ? 1 : 2)));
    const options = {
      get shape() {
        expect(tl.tensor(threes).toArray()).toEqual(threes);
        return [-1];
      },
    };
    expect(tl.tensor(values, options).toArray()).toEqual(values);
  });

  test('bigints keep every bit', () => {
    const ids = [...range(40, BigInt), -(2n ** 63n), 2n ** 63n - 1n];
    expect([tl.tensor(ids).dtype, tl.tensor(ids).toArray()]).toEqual(['int64', ids]);
    const unsigned = [...range(40, BigInt), 2n ** 64n - 1n];
    expect(tl.tensor(unsigned, { dtype: 'uint64' }).toArray()).toEqual(unsigned);
    expectRefusal(() => tl.tensor(unsigned), 'dtype', '18446744073709551615 does not fit int64');
    expectRefusal(
      () => tl.tensor(ids, { dtype: 'int32' }),
      'dtype',
      '-9223372036854775808 does not fit int32',
    );
  });

  test.each([3, 17])('typed rows of %i keep their dtype, unless they differ in it', (length) => {
    const rows = range(700, (i) => range(length, (k) => (i + k) % 100));
    const typed = rows.map((row) => Int16Array.from(row));
    for (const odd of [new Int16Array(length + 1), null, 5])
      expectRefusal(() => tl.tensor([...typed, odd]), 'shape', 'ragged: [700]');
    const described = (list) => [tl.tensor(list).dtype, tl.tensor(list).toArray()];
    expect(described(typed)).toEqual(['int16', rows]);
    expect(described(rows.map((row, i) => (i % 2 ? Uint8Array : Buffer).from(row)))).toEqual(['uint8', rows]);
    expect(described(rows.map((row, i) => (i < 699 ? Uint8Array : Int8Array).from(row)))).toEqual([
      'float32',
      rows,
    ]);
  });

  test.each([3, 17])('typed rows of %i keep every bit of a NaN', (length) => {
    const bits = Uint32Array.from({ length }, (_, i) => (i === 1 ? 0x7f800001 : i));
    const joined = tl.tensor([new Float32Array(bits.buffer)]).toTypedArray();
    expect([...new Uint32Array(joined.buffer)]).toEqual([...bits]);
  });
});

describe('long lists of tensors, against NumPy', () => {
  const part = (i, shape, dtype = 'int16') => tl.rand(shape, { seed: i }).mul(100).astype(dtype);

  test.each([
    ['tiny', (i) => part(i, [3])],
    ['tiny matrices', (i) => part(i, [2, 3], 'float64')],
    ['tiny views', (i) => part(i, [3, 3], 'uint8').index(1)],
    ['tiny views at many offsets', (i) => part(i, [3, 3]).index(i % 3)],
    ['tiny and transposed', (i) => part(i, [2, 3]).T],
    ['larger views', (i) => part(i, [4, 5, 7]).index(i % 4)],
    ['one of another dtype', (i) => part(i, [3], i === 18 ? 'int32' : 'int16')],
    ['one that is reversed', (i) => (i === 18 ? part(i, [3]).flip() : part(i, [3]))],
  ])('%s', async (_, make) => {
    const parts = range(19, make);
    for (const axis of [0, -1]) {
      expectSameBits(tl.stack(parts, axis), await numpy.stack(parts, axis), 'stack');
      expectSameBits(tl.concat(parts, axis), await numpy.concatenate(parts, axis), 'concat');
    }
  });

  test('of different lengths', async () => {
    const parts = range(19, (i) => part(i, [(i + 2) % 5, 3]));
    expectSameBits(tl.concat(parts), await numpy.concatenate(parts), 'concat');
    expectRefusal(() => tl.stack(parts), 'shape', '(entry 1) must be equal');
    expectRefusal(
      () => tl.concat([...parts, part(0, [2, 4])]),
      'shape',
      '(entry 19) may differ on axis 0 only',
    );
  });

  test('of scalars, of strings, and with one that is disposed', () => {
    const scalars = range(19, (i) => tl.tensor(i));
    expect(tl.stack(scalars).toArray()).toEqual(range(19));
    expectRefusal(() => tl.concat(scalars), 'shape', 'use stack()');
    const words = range(19, (i) => `w${i}`);
    expect(tl.concat(words.map((word) => tl.tensor([word]))).toArray()).toEqual(words);
    scalars[18].dispose();
    expectRefusal(() => tl.stack(scalars), 'disposed', 'the tensor was disposed');
  });
});

test.each([0, 1])(
  'parts of a tensor that is quantized along a long axis %i keep their own scales',
  (axis) => {
    const shape = [3, 3].with(axis, 300);
    const [scale, zeroPoint] = [range(300, (i) => (i + 1) / 8), range(300, (i) => (i % 7) - 3)];
    const stored = range(900, (i) => (i % 201) - 100);
    const t = tl.tensor(stored, { shape, dtype: 'int8', quantization: { scale, zeroPoint, axis } });
    const place = (i) => (axis === 0 ? Math.floor(i / 3) : i % 300);
    const real = tl.tensor(
      stored.map((value, i) => (value - zeroPoint[place(i)]) * scale[place(i)]),
      { shape },
    );
    const picks = [
      (x) => x,
      (x) => x.index(-1),
      (x) => x.index(null, ':', 2),
      (x) => x.index('::-2', '1::7'),
      (x) => x.slice(290, 293, { axis }),
      (x) => x.slice(0, 0, { axis }),
      (x) => x.region([1, 1], [3, 3]),
      (x) => x.take([299, -300, 5], axis),
      (x) => x.take(7, axis),
      (x) => x.take(range(300).reverse(), axis),
      (x) => x.take([2, 0], 1 - axis),
    ];
    for (const pick of picks) expectSameBits(pick(t).dequantize(), NdArray.of(pick(real)), String(pick));
    expect(t.get([2, 2])).toBe(stored[2 * shape[1] + 2]);
    expectRefusal(() => t.take([1]), 'shape', 'splits or merges');
  },
);
