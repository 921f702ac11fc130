const tl = require('tensorlane');
const { Random } = require('../../reference/random.js');
const {
  IMPOSTORS,
  bitsOf,
  entry,
  field,
  hex,
  randomArray,
  refusal,
  tfrecordFile,
  toHex,
} = require('./helpers.js');

const exampleOf = (feature) => hex(field(1, entry('x', feature)));
const valuesOf = (example) => Object.entries(example).map(([name, t]) => [name, t.dtype, t.toArray()]);

// The first record of the iris data in Alink's tests.
const IRIS = hex(
  '0a83010a180a0c736570616c5f6c656e677468120812060a043333a3400a170a0b736570616c5f7769647468120812060a0400006040' +
    '0a180a0c706574616c5f6c656e677468120812060a043333b33f0a170a0b706574616c5f7769647468120812060a04cdcc4c3e0a1b0a' +
    '0863617465676f7279120f0a0d0a0b497269732d7365746f7361',
);

test("Alink's iris record goes both ways, byte for byte", async () => {
  const example = tl.decodeExample(IRIS);
  expect(valuesOf(example)).toEqual([
    ['sepal_length', 'float32', [Math.fround(5.1)]],
    ['sepal_width', 'float32', [3.5]],
    ['petal_length', 'float32', [Math.fround(1.4)]],
    ['petal_width', 'float32', [Math.fround(0.2)]],
    ['category', 'string', ['Iris-setosa']],
  ]);
  expect(await tfrecordFile([tl.encodeExample(example)])).toEqual(
    Buffer.concat([hex('8600000000000000 70011d5c'), IRIS, hex('795e30f1')]),
  );
});

test.each(
  [
    [
      'float64 narrows to a flat float list',
      () => tl.tensor([[0.1], [-2]], { dtype: 'float64' }),
      '120a0a08cdcccc3d000000c0',
    ],
    ['booleans become 0 and 1', () => tl.tensor([true, false]), '1a040a020100'],
    [
      'a negative integer takes ten bytes',
      () => tl.tensor([300, -1], { dtype: 'int32' }),
      '1a0e0a0cac02ffffffffffffffffff01',
    ],
    ['uint8 200 stays 200', () => tl.tensor([200], { dtype: 'uint8' }), '1a040a02c801'],
    ['int8, which Alink refuses, is an integer too', () => tl.tensor([1], { dtype: 'int8' }), '1a030a0101'],
    [
      'the largest uint64 that fits',
      () => tl.tensor(2n ** 63n - 1n, { dtype: 'uint64' }),
      '1a0b0a09ffffffffffffffff7f',
    ],
    [
      'a view, in row-major order',
      () =>
        tl.tensor([
          [1n, 2n],
          [3n, 4n],
        ]).T,
      '1a060a0401030204',
    ],
    ['a string tensor', () => tl.tensor(['', 'é']).flip(0), '0a060a02c3a90a00'],
    ['an empty tensor', () => tl.zeros([0, 2]), '1200'],
    ['a bigint', () => 300n, '1a040a02ac02'],
    ['a boolean', () => true, '1a030a0101'],
    ['a string', () => 'é', '0a040a02c3a9'],
    ['raw bytes', () => Buffer.of(0xff, 0), '0a040a02ff00'],
    ['an array of bytes', () => [Uint8Array.of(1), Uint8Array.of(2, 3).buffer], '0a070a01010a020203'],
    ['nested bigints', () => [[1n], [2n]], '1a040a020102'],
    [
      'an array of tensors',
      () => [[tl.tensor([1n, 2n])], [tl.tensor([3n, 4n])]],
      '1a060a0401020304',
      { dtype: 'int64', shape: [2, 1, 2] },
    ],
    ['an array of string tensors', () => [tl.tensor('a'), tl.tensor('')], '0a050a01610a00'],
    ['nested strings', () => [['a'], [Buffer.of(1)]], '0a060a01610a0101', { dtype: 'string', shape: [2, 1] }],
    ['a float64 past float32, without a spec', () => Float64Array.of(1e300), '12060a040000807f'],
    ['a number, not rounded to its spec', () => 0.1, '12060a04cdcccc3d', { dtype: 'float16' }],
    ['another typed array', () => Float32Array.of(-2), '12060a04000000c0'],
    ['a number with a float spec', () => -2, '12060a04000000c0', { dtype: 'float32', shape: [] }],
    ['numbers with an integer spec', () => [1, 2], '1a040a020102', { dtype: 'int64' }],
    ['a Uint8Array with an integer spec', () => Uint8Array.of(200), '1a040a02c801', { dtype: 'uint8' }],
    ['int32 with an int64 spec', () => tl.tensor(Int32Array.of(1)), '1a030a0101', { dtype: 'int64' }],
    ['an empty array with a spec', () => [], '0a00', { dtype: 'string' }],
  ].map(([name, value, feature, spec]) => ({ name, value, feature, spec })),
)('encodes $name', ({ value, feature, spec }) => {
  expect(toHex(tl.encodeExample({ x: value() }, spec && { x: spec }))).toBe(toHex(exampleOf(feature)));
});

test.each([
  [() => tl.tensor(2n ** 63n, { dtype: 'uint64' }), undefined, /9223372036854775808/],
  [() => 2n ** 63n, undefined, /9223372036854775808/],
  [() => 1, undefined, /bare number.*spec/],
  [() => [1n, 2], undefined, /bare number/],
  [() => [], undefined, /empty array/],
  [() => ['a', 1n], undefined, /string or bytes, got 1/],
  [() => '\uD800', undefined, /well-formed/],
  [() => null, undefined, /null/],
  [() => 1.5, { dtype: 'int32' }, /1\.5/],
  [() => tl.tensor([300n]), { dtype: 'uint8' }, /300/],
  [() => 'a', { dtype: 'float32' }, /bytes list.*needs a float list/],
  [() => ['a'], { dtype: 'string', shape: [2] }, /1 values.*needs 2/],
  [() => tl.zeros([2, 3]), { dtype: 'float32', shape: [3, 2] }, /shape \[2, 3\]/],
  [() => [['a'], ['b', 'c']], undefined, /ragged/],
  [() => Object.assign(['a'], { 2: 'c' }), undefined, /got undefined/],
  [() => [['a', 'b']], { dtype: 'string', shape: [2, 1] }, /shape \[1, 2\]/],
  [() => [tl.tensor(1), tl.tensor(1n)], undefined, /a tensor of float32, like the first/],
  [() => [tl.ones([1]), tl.ones([2])], undefined, /\[1\].*\[2\]|\[2\].*\[1\]/],
  [() => 1e5, { dtype: 'float16' }, /out of range for float16/],
  [() => tl.tensor([[1, 1e5]]).T, { dtype: 'float16' }, /out of range for float16/],
  [() => Float64Array.of(1e300), { dtype: 'float32' }, /out of range for float32/],
  [() => 1e300, { dtype: 'float64' }, /out of range for float32/],
  [() => 1, 'float32', /\{ dtype, shape\? \}/],
])('refuses to encode %s with spec %j', (value, spec, message) => {
  const encode = () => tl.encodeExample({ x: value() }, spec && { x: spec });
  expect(encode).toThrow(message);
  expect(encode).toThrow(
    expect.objectContaining({
      name: 'TensorError',
      message: expect.stringMatching(/^encodeExample: feature 'x': /),
    }),
  );
});

test('a spec restores every dtype that a list holds exactly', () => {
  const random = new Random('example');
  for (const dtype of ['bool', 'int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'float32']) {
    const array = randomArray(random, dtype, [3, 40]);
    const { x } = tl.decodeExample(tl.encodeExample({ x: array.toTensor() }), {
      x: { dtype, shape: [-1, 40] },
    });
    expect(bitsOf(x)).toEqual(bitsOf(array));
  }
  for (const dtype of ['float16', 'bfloat16', 'float64']) {
    const bytes = tl.encodeExample({ x: tl.tensor([1.5, -Infinity, NaN], { dtype }) });
    expect(valuesOf(tl.decodeExample(bytes, { x: { dtype } }))).toEqual([
      ['x', dtype, [1.5, -Infinity, NaN]],
    ]);
  }
  expect(valuesOf(tl.decodeExample(IRIS, { category: { dtype: 'string', shape: [] } }))).toEqual([
    ['category', 'string', 'Iris-setosa'],
  ]);
});

test.each([
  ['unpacked floats', field(2, '0d0000803f', '0d000000c0'), [1, -2]],
  [
    'unpacked and packed integers together',
    field(3, '08ac02', field(1, '0102'), '08ffffffffffffffffff01'),
    [300n, 1n, 2n, -1n],
  ],
  [
    'unknown fields of every wire type',
    `2001${field(3, '1001 190000000000000000 2200 2b08012c 3500000000 0807')}2a0100`,
    [7n],
  ],
  ['a list in two parts', field(3, '0801') + field(3, '0802'), [1n, 2n]],
  ['the last of two kinds', field(3, '0801') + field(1, field(1, '61')), ['a']],
  ['no list', '', []],
])('decodes %s', (_, feature, values) => {
  expect(tl.decodeExample(exampleOf(feature)).x.toArray()).toEqual(values);
});

test('entries may come in any order and in parts, and the last of a name counts', () => {
  const valueFirst = field(1, field(2, field(3, '0802')), field(1, '78'));
  const bytes = hex(
    `${field(1, entry('x', field(3, '0801')), entry('y', ''))}1001${field(1, '1200', valueFirst)}`,
  );
  expect(valuesOf(tl.decodeExample(bytes, { x: { dtype: 'int32' }, y: { dtype: 'string' } }))).toEqual([
    ['x', 'int32', [2]],
    ['y', 'string', []],
  ]);
  expect(valuesOf(tl.decodeExample(hex('')))).toEqual([]);
});

test.each([
  ['absent', { dtype: 'int64' }, 'format', /missing/],
  ['toString', { dtype: 'int64' }, 'format', /missing/],
  ['ids', { dtype: 'float32' }, 'dtype', /an int64 list, but the spec's float32 needs a float list/],
  ['ids', { dtype: 'int64', shape: [2, 2] }, 'shape', /3 values.*needs 4/],
  ['ids', { dtype: 'int64', shape: [-1, 2] }, 'shape', /3 elements/],
  ['ids', { dtype: 'uint8' }, 'dtype', /300/],
  ['ids', { dtype: 'uint64' }, 'dtype', /-1/],
  ['ids', { dtype: 'bool' }, 'dtype', /300/],
  ['large', { dtype: 'float16' }, 'dtype', /100000 is out of range/],
  ['ids', { dtype: 'int64', size: 3 }, 'invalid-argument', /unknown key 'size'/],
])('names feature %s, which does not fit %j', (name, spec, code, message) => {
  const bytes = tl.encodeExample({ ids: [1n, 300n, -1n], large: Float32Array.of(1e5) });
  expect(() => tl.decodeExample(bytes, { [name]: spec })).toThrow(
    refusal(code, `^decodeExample: feature '${name}': .*${message.source}`),
  );
});

test('a TensorInfo is a spec', () => {
  const x = tl.tensor([[1, 2, 3]], { dtype: 'int8' }).T;
  const spec = { x: x.info };
  expect(valuesOf(tl.decodeExample(tl.encodeExample({ x }, spec), spec))).toEqual([
    ['x', 'int8', [[1], [2], [3]]],
  ]);
});

test('a feature of the spec must have a value', () => {
  expect(() => tl.encodeExample({}, { x: { dtype: 'bool' } })).toThrow(
    refusal('invalid-argument', /'x'.*no value/),
  );
});

test('any name is only a name, and the result is disposable', () => {
  const names = ['__proto__', 'dispose', 'constructor', '', '\uFEFF猫', 'a\0b'];
  const example = tl.decodeExample(tl.encodeExample(new Map(names.map((name) => [name, name]))));
  expect(valuesOf(example)).toEqual(names.map((name) => [name, 'string', [name]]));
  expect(Object.getPrototypeOf(example)).toBe(Object.prototype);
  example[Symbol.for('Symbol.dispose')]();
  expect(Object.values(example).every((t) => t.isDisposed)).toBe(true);
});

test('bytes that are not text come back whole', () => {
  const image = new Random('image').bytes(100_000);
  expect(tl.decodeExample(tl.encodeExample({ image })).image.toByteArrays().map(toHex)).toEqual([
    toHex(image),
  ]);
});

test('cut, damaged and other bytes are named', async () => {
  for (let length = 1; length < IRIS.length; length++)
    expect(() => tl.decodeExample(IRIS.subarray(0, length))).toThrow(refusal('format', /cut short/));
  const damaged = [
    [exampleOf(field(2, field(1, '0000'), field(1, '803f'))), /ends inside a number/],
    [exampleOf(field(3, field(1, '80'), '0801')), /ends inside a number/],
    [exampleOf(field(3, field(1, `${'80'.repeat(10)}01`))), /'x'.*damaged integer/],
    [hex(field(1, field(1, field(1, 'ff')))), /not UTF-8/],
    // A TensorProto, as from tf.io.serialize_tensor, and a TensorBoard event.
    [hex('0801 1204 12020802 2208 0000803f00000040'), /some other message/],
    [hex(`09000000000000f03f${field(3, toHex(Buffer.from('brain.Event:2')))}`), /some other message/],
    [await tfrecordFile([IRIS]), /readTFRecords/],
  ];
  for (const [bytes, message] of [...IMPOSTORS, ...damaged])
    expect(() => tl.decodeExample(bytes)).toThrow(refusal('format', message));
});
