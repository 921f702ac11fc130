const { fromBytes, tensor, zeros } = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');

const casts = python('casts');

const NARROW_FLOATS = ['float16', 'bfloat16', 'float8e4m3fn', 'float8e5m2'];
const FLOATS = [...NARROW_FLOATS, 'float32', 'float64'];
const WHOLE_INTEGERS = ['int8', 'uint8', 'int16', 'uint16', 'int32', 'uint32', 'int64', 'uint64'];
const PACKED_INTEGERS = ['int4', 'uint4', 'uint2', 'uint1'];

/** The bits above which a narrow float, without its sign, is NaN. */
const LAST_NUMBER = { float16: 0x7c00, bfloat16: 0x7f80, float8e4m3fn: 0x7e, float8e5m2: 0x7c };

/** The first few elements that differ in their bits. All NaNs count as one. */
function differences(source, expected) {
  const { dtype, data: wanted } = expected;
  const actual = source.toTensor().astype(dtype).toTypedArray();
  const magnitudeMask = 2 ** (8 * wanted.BYTES_PER_ELEMENT - 1) - 1;
  const valueOf = (bits) =>
    dtype in LAST_NUMBER && (bits & magnitudeMask) > LAST_NUMBER[dtype] ? NaN : bits;
  const found = [];
  expect(actual.length).toBe(wanted.length);
  for (let i = 0; i < wanted.length && found.length < 5; i++) {
    if (Object.is(valueOf(actual[i]), valueOf(wanted[i]))) continue;
    found.push({ dtype, from: source.data[i], actual: actual[i], wanted: wanted[i] });
  }
  return found;
}

describe('to a float dtype', () => {
  test.each([...NARROW_FLOATS, 'int8', 'uint8', 'int16', 'uint16'])('every pattern of %s', async (dtype) => {
    const source = await casts.every_pattern(dtype);
    for (const expected of await casts.by_numpy(source, FLOATS))
      expect(differences(source, expected)).toEqual([]);
  });

  test.each(NARROW_FLOATS)('float32 at and beside every halfway point of %s', async (dtype) => {
    const source = await casts.halfway_points(dtype, 'float32');
    const [expected] = await casts.by_numpy(source, [dtype]);
    expect(differences(source, expected)).toEqual([]);
  });

  test.each(NARROW_FLOATS)('float64 at and beside every halfway point of %s rounds once', async (dtype) => {
    const source = await casts.halfway_points(dtype, 'float64');
    expect(differences(source, await casts.exactly_rounded(source, dtype))).toEqual([]);
  });

  test.each(['int32', 'uint32', 'int64', 'uint64'])('%s beside halfway points rounds once', async (from) => {
    for (const dtype of FLOATS) {
      const source = await casts.integers_near_halfway(from, dtype);
      expect(differences(source, await casts.exactly_rounded(source, dtype))).toEqual([]);
    }
  });

  test.each(['float32', 'float64'])('random bits and special values of %s', async (from) => {
    const random = fromBytes(new Random(from).bytes(16000), {
      dtype: from,
      shape: [from === 'float32' ? 4000 : 2000],
    });
    for (const source of [await python('numpy').asarray(random), await casts.awkward_values(from)]) {
      for (const dtype of FLOATS)
        expect(differences(source, await casts.exactly_rounded(source, dtype))).toEqual([]);
    }
  });

  test.each([
    ['float8e4m3fn', 448],
    ['float8e5m2', 57344],
    ['float16', 65504],
    ['bfloat16', (2 - 2 ** -7) * 2 ** 127],
    ['float32', (2 - 2 ** -23) * 2 ** 127],
  ])("overflow: 'saturate' stops %s at its largest value", (dtype, largest) => {
    const source = tensor([1e300, -Infinity, NaN, 1], { dtype: 'float64' });
    expect(source.astype(dtype, { overflow: 'saturate' }).toArray()).toEqual([largest, -largest, NaN, 1]);
  });

  test('a scalar is rounded once too', () => {
    // Just above a tie, by less than float32 or float64 can tell.
    expect(tensor(1 + 2 ** -11 + 2 ** -40, { dtype: 'float16' }).item()).toBe(1 + 2 ** -10);
    expect(tensor(2n ** 60n + 2n ** 36n + 1n, { dtype: 'float32' }).item()).toBe(2 ** 60 + 2 ** 37);
  });
});

describe('to an integer dtype', () => {
  const targets = [...WHOLE_INTEGERS, ...PACKED_INTEGERS];
  const rules = [{}];
  for (const rounding of ['trunc', 'floor', 'halfEven', 'halfAway']) {
    for (const overflow of ['saturate', 'wrap']) rules.push({ rounding, overflow });
  }

  async function expectIntegers(source, dtypes, castRules) {
    const expected = await casts.to_integers(source, dtypes, castRules);
    const t = source.toTensor();
    dtypes.forEach((dtype, i) => {
      castRules.forEach((rule, j) => {
        const values = t.astype(dtype, rule).toArray().join(' ');
        expect({ dtype, rule, values }).toEqual({ dtype, rule, values: expected[i][j] });
      });
    });
  }

  test.each(['bool', ...WHOLE_INTEGERS, ...FLOATS])('%s, by every rounding and overflow', async (from) => {
    await expectIntegers(await casts.awkward_values(from), targets, rules);
  });

  test.each([...NARROW_FLOATS, 'int8', 'uint8', 'int16', 'uint16'])('every pattern of %s', async (from) => {
    await expectIntegers(await casts.every_pattern(from), ['uint8', 'int32'], [{}]);
  });
});

test.each([...WHOLE_INTEGERS, ...FLOATS])('%s to bool is true for all but zero', async (from) => {
  const source = await casts.awkward_values(from);
  const expected = await python('numpy').astype(source, 'bool');
  expect([...source.toTensor().astype('bool').toTypedArray()]).toEqual([...expected.data]);
});

test.each([2 ** 21 - 1, 2 ** 21 + 4099, 3_000_001])('%i bytes widen to their values', (length) => {
  const bytes = new Uint8Array(length).map((_, i) => i % 251);
  for (const [dtype, TypedArray] of [
    ['float32', Float32Array],
    ['int32', Int32Array],
  ]) {
    const actual = tensor(bytes).astype(dtype).toTypedArray();
    expect(Buffer.from(actual.buffer).equals(Buffer.from(new TypedArray(bytes).buffer))).toBe(true);
  }
});

test('every length around a vector group, from every alignment', () => {
  const values = Array.from({ length: 80 }, (_, i) => i + 1);
  for (const [from, to] of [
    ['uint8', 'float32'],
    ['float32', 'float16'],
    ['float64', 'int8'],
  ]) {
    const source = tensor(values, { dtype: from });
    for (let length = 0; length < 70; length++) {
      const start = length % 7;
      expect(
        source
          .slice(start, start + length)
          .astype(to)
          .toArray(),
      ).toEqual(values.slice(start, start + length));
    }
  }
});

describe('packed dtypes', () => {
  test.each([
    ['uint1', 1],
    ['uint2', 2],
    ['uint4', 4],
    ['int4', 4],
  ])('%s packs as NumPy does, and unpacks again', async (dtype, bits) => {
    for (const length of [0, 1, 3, 31, 32, 33, 1024, 2101]) {
      const codes = new Random(length).bytes(length).map((byte) => byte % 2 ** bits);
      const values = Array.from(codes, (code) => (dtype === 'int4' && code > 7 ? code - 16 : code));
      const { data: bytes } = await casts.pack(codes, bits);
      expect([...tensor(values, { dtype }).toTypedArray()]).toEqual([...bytes]);
      const packed = fromBytes(bytes, { dtype, shape: [length] });
      expect(packed.toArray()).toEqual(values);
      expect(values.map((_, i) => packed.get(i))).toEqual(values);
    }
  });

  test('nf4 takes the nearest value, and the lower on a tie', () => {
    const codes = Array.from({ length: 16 }, (_, code) => code);
    const table = tensor(codes, { dtype: 'uint4' }).bitcast('nf4').toArray();
    const midpoints = table.slice(1).map((value, i) => (value + table[i]) / 2);
    const encode = (values) => tensor(values, { dtype: 'float64' }).astype('nf4').bitcast('uint4').toArray();
    expect(encode(midpoints)).toEqual(codes.slice(0, 15));
    expect(encode(midpoints.map((value) => value + 1e-15))).toEqual(codes.slice(1));
    expect(encode([-Infinity, -5, NaN, -0, 5])).toEqual([0, 0, 7, 7, 15]);
    expect(zeros([3], { dtype: 'nf4' }).toArray()).toEqual([0, 0, 0]);
  });

  test('one element is written without its neighbours', () => {
    const t = zeros([3, 3], { dtype: 'int4' }).assign(-1);
    t.set([1, 0], 5);
    expect(t.toArray().flat()).toEqual([-1, -1, -1, 5, -1, -1, -1, -1, -1]);
    expect([t.getFlat(3), t.getFlat(4, 'uint8')]).toEqual([5, 255]);
    expectRefusal(() => t.set([0, 0], 8), 'dtype', /8 does not fit int4/);
  });

  test('a shortened tensor neither shows nor overwrites the rest of its last byte', () => {
    const whole = tensor([1, 2, 3, 4], { dtype: 'uint4' });
    const part = whole.reshape([4]).setShape([3]);
    expect([...part.toTypedArray()]).toEqual([0x21, 0x03]);
    part.assign(9);
    tensor([7, 8, 9], { dtype: 'uint4' }).copyTo(part);
    expect(whole.toArray()).toEqual([7, 8, 9, 4]);
  });

  test('assign broadcasts, and casts join two packed dtypes', () => {
    const t = zeros([2, 3], { dtype: 'uint2' }).assign(tensor([1, 2, 3], { dtype: 'uint2' }));
    expect(t.reshape([6]).astype('int4').toArray()).toEqual([1, 2, 3, 1, 2, 3]);
    expect(t.reshape([6]).astype('uint1').toArray()).toEqual([1, 0, 1, 1, 0, 1]);
  });

  test('other views, layouts and arithmetic are refused', () => {
    const t = zeros([2, 4], { dtype: 'uint4' });
    expectRefusal(() => t.T, 'dtype', /packed.*reshape/);
    expectRefusal(() => t.add(1), 'dtype', /storage only/);
    expectRefusal(() => zeros([2], { dtype: 'uint4', padding: 'auto' }), 'dtype', /packed/);
    expectRefusal(
      () => fromBytes(new Uint8Array(4), { dtype: 'uint4', shape: [2], byteStrides: [1] }),
      'dtype',
      /packed/,
    );
  });
});

test('astype names a bad argument', () => {
  const t = zeros([1]);
  expectRefusal(() => t.astype('float'), 'dtype', /^astype: unknown dtype 'float'/);
  expectRefusal(
    () => t.astype('int8', { rounding: 'up' }),
    'invalid-argument',
    /rounding must be one of 'trunc'/,
  );
  expectRefusal(() => t.astype('int8', { saturate: true }), 'invalid-argument', /unknown key 'saturate'/);
});
