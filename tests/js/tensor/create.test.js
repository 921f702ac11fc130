const vm = require('node:vm');
const { allocate, fromBytes, full, ones, tensor, wrap, zeros } = require('tensorlane');
const { expectRefusal } = require('../support/refusal.js');

const summary = (t) => [t.dtype, t.shape, t.toArray()];

describe('tensor', () => {
  test.each(
    [
      [1.5, 'float32', []],
      [[[1, 2, 3]], 'float32', [1, 3]],
      [[true, false], 'bool', [2]],
      [[-(2n ** 63n), 2n ** 63n - 1n], 'int64', [2]],
      [[], 'float32', [0]],
      [[[], []], 'float32', [2, 0]],
      [[NaN, -0, -Infinity], 'float32', [3]],
      [[[[[[[[[1]]]]]]]], 'float32', [1, 1, 1, 1, 1, 1, 1, 1]],
    ].map(([values, dtype, shape]) => ({ values, dtype, shape })),
  )('infers $dtype $shape', ({ values, dtype, shape }) => {
    expect(summary(tensor(values))).toEqual([dtype, shape, values]);
    const many = new Array(20).fill(values);
    if (shape.length < 8) expect(summary(tensor(many))).toEqual([dtype, [20, ...shape], many]);
  });

  test.each([
    ['Int8Array', 'int8'],
    ['Uint8Array', 'uint8'],
    ['Uint8ClampedArray', 'uint8'],
    ['Int16Array', 'int16'],
    ['Uint16Array', 'uint16'],
    ['Int32Array', 'int32'],
    ['Uint32Array', 'uint32'],
    ['Float32Array', 'float32'],
    ['Float64Array', 'float64'],
    ['BigInt64Array', 'int64'],
    ['BigUint64Array', 'uint64'],
  ])('takes a %s, of any realm, as %s', (name, dtype) => {
    const values = name.startsWith('Big') ? [1n, 2n, 3n] : [1, 2, 3];
    for (const Class of [globalThis[name], vm.runInNewContext(name)]) {
      expect(summary(tensor(Class.from(values)))).toEqual([dtype, [3], values]);
      expect(summary(tensor([Class.from(values), Class.from(values)]))).toEqual([
        dtype,
        [2, 3],
        [values, values],
      ]);
    }
  });

  test('copies, also from a subarray and from the heap', () => {
    for (const source of [new Float32Array(40), allocate('float32', 40)]) {
      source.set([1, 2, 3]);
      const t = tensor(source.subarray(1));
      source.fill(9);
      expect([t.size, t.get(0), t.get(1)]).toEqual([39, 2, 3]);
    }
  });

  test('int64 is the same from numbers and from bigints', () => {
    for (const values of [
      [1, 2],
      [1n, 2n],
      [1, 2n],
    ])
      expect(tensor(values, { dtype: 'int64' }).toArray()).toEqual([1n, 2n]);
    expect(tensor([2n ** 64n - 1n], { dtype: 'uint64' }).item()).toBe(2n ** 64n - 1n);
  });

  test('a float dtype rounds, and a shape regroups', () => {
    expect(tensor([0.1]).item()).toBe(Math.fround(0.1));
    expect(tensor([0.1], { dtype: 'float64' }).item()).toBe(0.1);
    expect(
      tensor(
        [
          [1, 2],
          [3, 4],
        ],
        { shape: [1, 4] },
      ).toArray(),
    ).toEqual([[1, 2, 3, 4]]);
  });

  test.each([
    [[1.5], 'int32', /1.5 does not fit int32.*astype\('float32'\)/],
    [[0, 256], 'uint8', /256 does not fit uint8/],
    [Int8Array.of(-1), 'uint32', /-1 does not fit uint32/],
    [[NaN], 'int8', /NaN does not fit/],
    [[2], 'bool', /2 does not fit bool/],
    [[16], 'uint4', /16 does not fit uint4/],
    [[2 ** 53], 'int64', /pass a bigint/],
    [[2n ** 63n], 'int64', /does not fit int64/],
    [[-(2n ** 63n) - 1n], 'int64', /int64/],
    [Uint16Array.of(0x3c00), 'float16', /fromBytes/],
    [[Uint16Array.of(0x3c00)], 'float16', /fromBytes/],
    [Uint8Array.of(1), 'int4', /fromBytes/],
  ])('refuses %o as %s', (values, dtype, message) => {
    expectRefusal(() => tensor(values, { dtype }), 'dtype', message);
    // Long arrays cross in another form than short ones.
    expectRefusal(() => tensor(new Array(20).fill(values), { dtype }), 'dtype', message);
  });

  test('refuses what is no rectangle of values', () => {
    const cycle = [];
    cycle.push(cycle);
    expectRefusal(() => tensor([[1, 2], [3]]), 'shape', /ragged: \[1\] has length 1/);
    expectRefusal(() => tensor([[1], 2]), 'shape', /ragged/);
    expectRefusal(() => tensor([1, [2]]), 'shape', /ragged/);
    expectRefusal(() => tensor(cycle), 'shape', /highest rank is 8/);
    expectRefusal(() => tensor([1, 2, 3], { shape: [2, 2] }), 'shape', /4 elements, got 3 values/);
    for (const values of [undefined, null, [1, null], new Array(2), {}, tensor(1)]) {
      expectRefusal(() => tensor(values), 'invalid-argument', /^tensor: each value must be a number/);
    }
    expectRefusal(() => tensor([1], { type: 'int8' }), 'invalid-argument', /unknown key 'type'/);
    expectRefusal(() => tensor([1], [1]), 'invalid-argument', /options must be an object/);
  });

  test('refuses a vast nesting of shared rows before it walks them', () => {
    let nested = 0;
    for (let depth = 0; depth < 4; depth++) nested = new Array(10000).fill(nested);
    expectRefusal(() => tensor(nested), 'limit', /^tensor: .*10000, 10000/);
  });
});

describe('fromBytes and wrap', () => {
  const bytes = Uint8Array.from({ length: 24 }, (_, i) => i);

  test('read bits from any view or buffer', () => {
    const bits = Uint16Array.of(0x3c00, 0xc000, 0x7bff);
    const misaligned = Buffer.concat([Buffer.of(0), new Uint8Array(bits.buffer)]).subarray(1);
    for (const source of [bits, bits.buffer, new DataView(bits.buffer), misaligned]) {
      expect(fromBytes(source, { dtype: 'float16', shape: [3] }).toArray()).toEqual([1, -2, 65504]);
    }
    const brain = fromBytes(Uint16Array.of(0x3f80, 0xc020, 0x7f80), { dtype: 'bfloat16', shape: [3] });
    expect(brain.toArray()).toEqual([1, -2.5, Infinity]);
  });

  test('fromBytes makes every true byte a 1', () => {
    expect([...fromBytes(Uint8Array.of(0, 1, 255), { dtype: 'bool', shape: [3] }).toTypedArray()]).toEqual([
      0, 1, 1,
    ]);
  });

  test.each([
    [
      { byteStrides: [8, 1] },
      [
        [0, 1, 2],
        [8, 9, 10],
      ],
    ],
    [
      { byteStrides: [1, 2] },
      [
        [0, 2, 4],
        [1, 3, 5],
      ],
    ],
    [
      { byteStrides: [5, 2] },
      [
        [0, 2, 4],
        [5, 7, 9],
      ],
    ],
    [
      { byteOffset: 18 },
      [
        [18, 19, 20],
        [21, 22, 23],
      ],
    ],
    [
      { byteStrides: [-4, -1], byteOffset: 6 },
      [
        [6, 5, 4],
        [2, 1, 0],
      ],
    ],
    [
      { padding: { top: 1, right: 2, bottom: 1, left: 1 } },
      [
        [7, 8, 9],
        [13, 14, 15],
      ],
    ],
  ])('follow %j', (layout, expected) => {
    const heap = allocate('uint8', 27).subarray(3);
    heap.set(bytes);
    const options = { dtype: 'uint8', shape: [2, 3], ...layout };
    expect(fromBytes(bytes, options).toArray()).toEqual(expected);
    expect(wrap(heap, options).toArray()).toEqual(expected);
  });

  test.each([
    [{}, 'shape', /takes 12 bytes, got 24/],
    [{ byteStrides: [20, 2] }, 'shape', /outside the 24 bytes: it needs 26/],
    [{ byteOffset: 14 }, 'shape', /outside the 24 bytes/],
    [{ byteStrides: [-6, 2] }, 'shape', /outside the storage, before byteOffset 0/],
    [{ byteOffset: -2 }, 'invalid-argument', /outside/],
    [{ byteStrides: [7, 2] }, 'invalid-argument', /not aligned/],
    [{ byteOffset: 1 }, 'invalid-argument', /not aligned/],
    [{ byteStrides: [4, 2] }, 'invalid-argument', /overlap/],
    [{ byteStrides: [0, 2] }, 'invalid-argument', /overlap/],
    [{ byteStrides: [2] }, 'shape', /one entry for each axis/],
    [{ byteStrides: [2 ** 52, 2] }, 'limit', /overflows/],
    [{ memoryFormat: 'channelsLast' }, 'shape', /needs rank 4/],
    [{ byteStrides: [6, 2], padding: 'auto' }, 'invalid-argument', /padding/],
  ])('refuse %j', (layout, code, message) => {
    const options = { dtype: 'int16', shape: [2, 3], ...layout };
    expectRefusal(() => fromBytes(bytes, options), code, message);
    expectRefusal(() => wrap(allocate('uint8', 24), options), code, message);
  });

  test('an offset of 0 and dense strides still allow spare bytes', () => {
    expect(fromBytes(bytes, { dtype: 'uint8', shape: [2], byteOffset: 0 }).toArray()).toEqual([0, 1]);
    expect(fromBytes(bytes, { dtype: 'uint8', shape: [2], byteStrides: [1] }).toArray()).toEqual([0, 1]);
  });

  test('wrap shares, and needs an aligned array on the heap', () => {
    const heap = allocate('float16', 4);
    const t = wrap(heap.subarray(1));
    heap[1] = 0x3c00;
    t.set(2, -2);
    expect([...summary(t), heap[3]]).toEqual(['float16', [3], [1, 0, -2], 0xc000]);
    expectRefusal(() => wrap(new Float32Array(4)), 'invalid-argument', /not on the heap/);
    expectRefusal(() => wrap(heap.subarray(1, 3), { dtype: 'float32' }), 'invalid-argument', /not aligned/);
  });

  test('fromBytes needs bytes, a dtype and a shape', () => {
    expectRefusal(
      () => fromBytes([1], { dtype: 'uint8', shape: [1] }),
      'invalid-argument',
      /bytes must be a typed array/,
    );
    expectRefusal(() => fromBytes(bytes, { shape: [24] }), 'invalid-argument', /dtype must be/);
    expectRefusal(() => fromBytes(bytes, { dtype: 'uint8' }), 'invalid-argument', /shape must be/);
  });
});

describe('zeros, ones and full', () => {
  const numeric =
    'int8 uint8 int16 uint16 int32 uint32 float16 bfloat16 float32 float64 float8e4m3fn float8e5m2 int4 uint4 nf4 uint2 uint1';

  test.each([
    ...numeric.split(' ').map((dtype) => [dtype, 0, 1]),
    ['int64', 0n, 1n],
    ['uint64', 0n, 1n],
    ['bool', false, true],
  ])('fill %s', (dtype, zero, one) => {
    expect(summary(ones([67], { dtype }))).toEqual([dtype, [67], new Array(67).fill(one)]);
    expect(summary(zeros([67], { dtype }))).toEqual([dtype, [67], new Array(67).fill(zero)]);
    expect(summary(ones([], { dtype }))).toEqual([dtype, [], one]);
    expect(summary(ones([2, 0], { dtype }))).toEqual([dtype, [2, 0], [[], []]]);
  });

  test.each([8191, 8192, 8193, 16_390, 70_001])(
    'a row of %i is filled to its end and no further',
    (length) => {
      for (const dtype of ['uint8', 'int16', 'float32', 'float64']) {
        const t = zeros([2, length + 2], { dtype });
        t.index(':', '1:-1').assign(full([], 7, { dtype }));
        const wanted = (i) => (i % (length + 2) === 0 || (i + 1) % (length + 2) === 0 ? 0 : 7);
        expect(t.toTypedArray().findIndex((value, i) => value !== wanted(i))).toBe(-1);
      }
    },
  );

  test('full follows its value', () => {
    expect([2.5, 7n, true, -0].map((value) => summary(full([1], value)))).toEqual([
      ['float32', [1], [2.5]],
      ['int64', [1], [7n]],
      ['bool', [1], [true]],
      ['float32', [1], [-0]],
    ]);
    expectRefusal(() => full([0], 300, { dtype: 'uint8' }), 'dtype', /^full: 300 does not fit/);
  });

  test.each([
    [[1, 5, -2, -1], 'shape', /negative/],
    [[1.5], 'invalid-argument', /integers/],
    [[NaN], 'invalid-argument', /integers/],
    [[null], 'invalid-argument', /numbers/],
    [3, 'invalid-argument', /array of lengths/],
    [new Array(9).fill(1), 'shape', /highest rank is 8/],
    [[65536, 65536], 'limit', /17179869184 bytes/],
    [[2 ** 32, 2 ** 32], 'limit', /overflows/],
    [[2 ** 32, 0, 2 ** 32], 'limit', /overflows/],
  ])('refuse the shape %j, and work afterwards', (shape, code, message) => {
    expectRefusal(() => zeros(shape), code, message);
    expectRefusal(() => ones(shape), code, /^ones: /);
    expect(ones([2]).toArray()).toEqual([1, 1]);
  });
});

test('bytes without a dtype are refused with the call that takes them', () => {
  const buffer = new ArrayBuffer(8);
  expectRefusal(() => tensor(buffer), 'invalid-argument', /^tensor: .*ArrayBuffer.*fromBytes/);
  expectRefusal(
    () => zeros([2]).load(new DataView(buffer)),
    'invalid-argument',
    /^load: .*DataView.*fromBytes/,
  );
});

test('allocate refuses strings under its own name', () => {
  expectRefusal(() => allocate('string', 2), 'dtype', /^allocate: /);
});
