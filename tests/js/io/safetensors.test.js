const fs = require('node:fs');
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const {
  IMPOSTORS,
  bitsOf,
  hex,
  randomArray,
  refusal,
  safetensorsWith,
  toHex,
  useFolder,
  watchedBlob,
} = require('./helpers.js');

const files = python('files');
const folder = useFolder();
const random = new Random('safetensors');
const entry = (dtype, shape, start, end) => ({ dtype, shape, data_offsets: [start, end] });

const DTYPES = {
  bool: 'BOOL',
  uint8: 'U8',
  int8: 'I8',
  float8e4m3fn: 'F8_E4M3',
  float8e5m2: 'F8_E5M2',
  int16: 'I16',
  uint16: 'U16',
  float16: 'F16',
  bfloat16: 'BF16',
  int32: 'I32',
  uint32: 'U32',
  float32: 'F32',
  int64: 'I64',
  uint64: 'U64',
  float64: 'F64',
};
const MEMBERS = [
  ...Object.keys(DTYPES).flatMap((dtype) =>
    [[], [0, 2], [3, 5]].map((shape) => [
      `${dtype} ${shape.length} ${shape}`,
      randomArray(random, dtype, shape),
    ]),
  ),
  ...['__proto__', 'constructor', '', '"\\\n\0', '猫 😀'].map((name) => [
    name,
    randomArray(random, 'uint8', [20_001]),
  ]),
  ['wide', randomArray(random, 'float32', [20_001])],
];

test('reads every dtype that Python writes, under any name', async () => {
  const archive = await tl.openSafetensors(
    await files.save_safetensors(MEMBERS, { format: 'pt', note: 'é' }),
  );
  expect(archive.names.toSorted()).toEqual(MEMBERS.map(([name]) => name).sort());
  expect(archive.metadata).toEqual({ format: 'pt', note: 'é' });
  for (const [name, array] of MEMBERS) {
    expect(bitsOf(await archive.read(name))).toEqual(bitsOf(array));
    expect([archive.info(name).dtype, archive.info(name).shape]).toEqual([array.dtype, array.shape]);
  }
});

test('Python reads every dtype that it writes, under any name', async () => {
  const file = tl.writeSafetensors(
    Object.fromEntries(MEMBERS.map(([name, array]) => [name, array.toTensor()])),
  );
  const read = await files.load_safetensors(Buffer.from(file));
  expect(new Map(read.map(([name, dtype, shape, bytes]) => [name, [dtype, shape, toHex(bytes)]]))).toEqual(
    new Map(MEMBERS.map(([name, { dtype, shape, bytes }]) => [name, [DTYPES[dtype], shape, toHex(bytes)]])),
  );
});

test('3 uint8 and 2 float32 values are each aligned, without gaps, and Python opens them', async () => {
  const tensors = {
    a: tl.tensor(Uint8Array.of(1, 2, 3)),
    b: tl
      .tensor([
        [5, 0],
        [4, 0],
      ])
      .index('::-1', 0),
  };
  const file = Buffer.from(tl.writeSafetensors(tensors, { metadata: { by: 'naïve' } }));
  const dataStart = 8 + file.readUInt32LE(0);
  const { a, b } = JSON.parse(file.subarray(8, dataStart));
  expect([dataStart % 8, b.data_offsets, a.data_offsets, file.length - dataStart]).toEqual([
    0,
    [0, 8],
    [8, 11],
    11,
  ]);

  const path = folder.newPath();
  fs.writeFileSync(path, file);
  const [metadata, members] = await files.open_safetensors(path);
  expect(metadata).toEqual({ by: 'naïve' });
  expect(members.map(([name, { data }]) => [name, ...data])).toEqual([
    ['a', 1, 2, 3],
    ['b', 4, 5],
  ]);
});

test('unaligned bfloat16 loads as its values', async () => {
  const header = { a: entry('U8', [1], 0, 1), b: entry('BF16', [3], 1, 7) };
  for (const padding of ['', ' ']) {
    const archive = await tl.openSafetensors(
      safetensorsWith(JSON.stringify(header) + padding, hex('09 803f 20c0 807f')),
    );
    expect((await archive.read('b')).toArray()).toEqual([1, -2.5, Infinity]);
  }
});

test('__proto__ in the metadata is only a name', async () => {
  const archive = await tl.openSafetensors(
    tl.writeSafetensors({}, { metadata: new Map([['__proto__', 'x']]) }),
  );
  expect([archive.names, Object.entries(archive.metadata)]).toEqual([[], [['__proto__', 'x']]]);
});

test('a tensor that we cannot hold is refused by name, and the others load', async () => {
  const header = {
    complex: entry('C64', [1], 0, 8),
    packed: entry('F4', [2], 8, 9),
    future: entry('constructor', [5], 9, 10),
    deep: entry('U8', Array(9).fill(1), 10, 11),
    plain: entry('U8', [], 11, 12),
  };
  const archive = await tl.openSafetensors(safetensorsWith(header, Buffer.alloc(12, 7)));
  expect(archive.names).toEqual(Object.keys(header));
  for (const name of ['complex', 'packed', 'future'])
    await expect(archive.read(name)).rejects.toThrow(refusal('dtype', `'${name}'.*${header[name].dtype}`));
  expect(() => archive.info('deep')).toThrow(refusal('shape', /rank is 9/));
  expect((await archive.read('plain')).item()).toBe(7);
});

test('what the format cannot hold is refused', () => {
  for (const t of [tl.tensor(['a']), tl.zeros([2], { dtype: 'int4' })])
    expect(() => tl.writeSafetensors({ t })).toThrow(
      refusal('dtype', `'t': safetensors has no dtype ${t.dtype}`),
    );
  expect(() => tl.writeSafetensors({ __metadata__: tl.ones([1]) })).toThrow(
    refusal('invalid-argument', /metadata/),
  );
  expect(() => tl.writeSafetensors({}, { metadata: { step: 3 } })).toThrow(
    refusal('invalid-argument', /'step'/),
  );
});

test('headers are accepted and refused as by the reference reader', async () => {
  const whole = entry('F32', [2], 0, 8);
  const cases = [
    [{ a: whole }],
    [{ b: entry('F32', [], 4, 8), a: entry('F32', [1], 0, 4), none: entry('I8', [0], 4, 4) }],
    [{ a: { ...whole, more: 1 }, __metadata__: null }],
    [` ${JSON.stringify({ a: whole })}\n `],
    [{ a: whole, b: whole }, /overlaps/],
    [{ a: whole, none: entry('I8', [0], 4, 4) }, /'none': it overlaps/],
    [{ a: entry('F32', [1], 4, 8) }, /'a': it leaves a gap/],
    [{ a: entry('F32', [1], 0, 4) }, /no tensor claims/],
    [{ a: entry('F32', [1e9], 0, 4e9) }, /cut short/],
    [{ a: entry('F32', [1e9], 0, 8) }, /take 4000000000 bytes, but its data_offsets span 8/],
    [{ a: entry('C64', [2], 0, 8) }, /take 16 bytes/],
    [{ a: entry('F32', [2 ** 32, 2 ** 32, 2], 0, 8) }, /take .* bytes/],
    [{ a: entry('F32', [2], 8, 0) }, /backwards/],
    [{ a: entry('F32', [-1, -2], 0, 8) }, /whole numbers/],
    [{ a: entry('F32', [0.5, 4], 0, 8) }, /whole numbers/],
    [{ a: entry('F32', [2], '0', 8) }, /data_offsets/],
    [{ a: whole, b: null }, /'b': its entry/],
    [{ a: whole, __metadata__: { step: 3 } }, /object of strings/],
    [`{"a":${JSON.stringify(entry('F32', [], 0, 4))},"a":${JSON.stringify(entry('F32', [], 4, 8))}}`, /gap/],
    ['{"a":', /not JSON/],
    ['[]', /no JSON header/],
  ].map(([header, message]) => [safetensorsWith(header, Buffer.alloc(8)), message]);
  cases.push([safetensorsWith({ a: whole }, Buffer.alloc(8)).fill(0xff, 10, 11), /not UTF-8/]);

  expect(await files.accepts_safetensors(cases.map(([file]) => file))).toEqual(
    cases.map(([, message]) => !message),
  );
  for (const [file, message] of cases) {
    if (message) await expect(tl.openSafetensors(file)).rejects.toThrow(refusal('format', message));
    else expect((await tl.openSafetensors(file)).names).toContain('a');
  }
});

test('a cut file, or another kind, is named', async () => {
  const tensors = { a: tl.ones([3]) };
  const file = tl.writeSafetensors(tensors);
  for (let length = 1; length < file.length; length++)
    await expect(tl.openSafetensors(file.subarray(0, length))).rejects.toThrow(
      refusal('format', /cut short/),
    );
  const others = [
    [tl.writeNpz(tensors), /zip archive/],
    [tl.writeNpy(tensors.a), /\.npy/],
    [hex('47475546 03000000 2301'), /GGUF/],
  ];
  for (const [other, message] of [...IMPOSTORS, ...others])
    await expect(tl.openSafetensors(other)).rejects.toThrow(refusal('format', message));
});

test('a header past the limit is refused unread', async () => {
  const handle = await folder.handleOf(hex('01e1f50500000000 7b'));
  await handle.truncate(200e6);
  await expect(tl.openSafetensors(handle)).rejects.toThrow(
    refusal('limit', /100000001 bytes.*maxHeaderBytes/),
  );
  const blob = watchedBlob(tl.writeSafetensors({}, { metadata: { note: 'x'.repeat(1000) } }));
  await expect(tl.openSafetensors(blob, { maxHeaderBytes: 1000 })).rejects.toThrow(
    refusal('limit', /limit of 1000/),
  );
  expect(blob.ranges).toEqual([[0, 64]]);
});

test('of a sparse 5 GB file, only the header and the range asked for are read', async () => {
  const start = safetensorsWith({
    huge: entry('F32', [1.25e9], 0, 5e9),
    small: entry('I16', [2], 5e9, 5e9 + 4),
  });
  const handle = await folder.handleOf(start);
  await handle.write(hex('ffff0300'), 0, 4, start.length + 5e9);
  const read = jest.spyOn(handle, 'read');

  const archive = await tl.openSafetensors(handle);
  expect([archive.names, archive.info('huge').shape]).toEqual([['huge', 'small'], [1.25e9]]);
  expect((await archive.read('small')).toArray()).toEqual([-1, 3]);
  const ranges = read.mock.calls.map(([, , length, position]) => [position, position + length]);
  expect(ranges).toEqual([
    [0, 64],
    [8, start.length],
    [start.length + 5e9, start.length + 5e9 + 4],
  ]);
  await expect(archive.read('huge')).rejects.toThrow(refusal('limit', /'huge': 5000000000 bytes/));
});
