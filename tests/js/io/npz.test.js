const tl = require('tensorlane');
const { NdArray, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { IMPOSTORS, NUMPY_DTYPES, bitsOf, hex, randomArray, refusal, watchedBlob } = require('./helpers.js');

const files = python('files');
const random = new Random('npz');
const NAMES = [
  '__proto__',
  'constructor',
  '',
  'a/b/',
  '../up',
  'x.npy',
  'naïve 猫 😀',
  '\uFEFFid',
  '\uFFFD',
  'back\\slash',
];
const MEMBERS = [
  ...NUMPY_DTYPES.map((dtype) => [dtype, randomArray(random, dtype, [3, 7])]),
  ...NAMES.map((name) => [name, randomArray(random, 'int8', [2])]),
  ['labels', new NdArray('string', [2], ['cat', '犬'])],
  ['empty', randomArray(random, 'float32', [0, 4])],
  ['scalar', randomArray(random, 'float64', [])],
  ['noise', randomArray(random, 'uint8', [150_001])],
  [
    'pattern',
    new NdArray(
      'int32',
      [70_000],
      Int32Array.from({ length: 70_000 }, (_, i) => (i * i) % 1000),
    ),
  ],
];
const withBits = (members) => members.map(([name, array]) => [name, bitsOf(array)]);

async function readAll(file, options) {
  const archive = await tl.openNpz(file, options);
  return Promise.all(archive.names.map(async (name) => [name, await archive.read(name)]));
}

/** A copy with one 32-bit field of the first directory entry changed. */
function withField(file, offset, change) {
  const copy = Buffer.from(file);
  const at = copy.indexOf(hex('504b0102')) + offset;
  copy.writeUInt32LE(change(copy.readUInt32LE(at)), at);
  return copy;
}

describe.each([false, true])('compressed: %s', (compress) => {
  test('reads what NumPy writes, under any name', async () => {
    expect(withBits(await readAll(await files.savez(MEMBERS, compress)))).toEqual(withBits(MEMBERS));
  });

  test('NumPy reads what it writes, under any name', async () => {
    const file = tl.writeNpz(new Map(MEMBERS.map(([name, array]) => [name, array.toTensor()])), { compress });
    const [, members] = await files.loadz(Buffer.from(file));
    expect(withBits(members)).toEqual(withBits(MEMBERS));
    expect(file.length < 300_000).toBe(compress);
  });

  test('a small file loads although its local sizes are Zip64 markers', async () => {
    const file = await files.savez([['a', Int32Array.of(1, 2, 3)]], compress);
    expect(file.subarray(18, 26)).toEqual(hex('ffffffff ffffffff'));
    expect((await readAll(file))[0][1].toArray()).toEqual([1, 2, 3]);
  });

  test('members that no tensor holds are listed and refused by name, and the others load', async () => {
    const members = MEMBERS.filter(([name]) => ['bool', 'float32', 'labels'].includes(name));
    const archive = await tl.openNpz(await files.savez(members, compress, true));
    const foreign = ['object', 'structured', 'complex', 'datetime', 'void'];
    expect(archive.names).toEqual(['bool', 'float32', 'labels', ...foreign]);
    for (const name of foreign) {
      const error = refusal('dtype', `member '${name}': .*${name}`);
      if (name === 'structured') expect(archive.info(name).fields).toEqual(['é中', 'b']);
      else expect(() => archive.info(name)).toThrow(error);
      await expect(archive.read(name)).rejects.toThrow(error);
    }
    for (const [name, array] of members) {
      expect(bitsOf(await archive.read(name))).toEqual(bitsOf(array));
      expect([archive.info(name).dtype, archive.info(name).shape]).toEqual([array.dtype, array.shape]);
    }
  });

  test('an archive without members goes both ways', async () => {
    expect((await tl.openNpz(await files.savez([], compress))).names).toEqual([]);
    expect(await files.loadz(Buffer.from(tl.writeNpz({}, { compress })))).toEqual([0, []]);
  });

  test('reads one member at a time', async () => {
    const noise = () => tl.tensor(random.bytes(200_000));
    const blob = watchedBlob(tl.writeNpz({ a: noise(), b: tl.ones([4]), c: noise() }, { compress }));
    expect((await (await tl.openNpz(blob)).read('b')).toArray()).toEqual([1, 1, 1, 1]);
    expect(blob.ranges.reduce((sum, [start, end]) => sum + end - start, 0)).toBeLessThan(3000);
  });

  test('a changed bit fails its member alone', async () => {
    const file = tl.writeNpz({ a: tl.tensor(random.bytes(5000)), b: tl.ones([1]) }, { compress });
    file[3000] ^= 1;
    const archive = await tl.openNpz(file);
    await expect(archive.read('a')).rejects.toThrow(refusal('format', /member 'a'.*damaged/));
    expect((await archive.read('b')).item()).toBe(1);
  });

  test.each([
    ['size', 24, () => 2e9, /cannot hold the 2000000000/],
    ['size', 24, (size) => size - 1, /cannot hold|cut short/],
    ['compressed size', 20, () => 2e9, /members claim/],
    ['compressed size', 20, (size) => size - 9, /cannot hold|inflates to \d+ bytes, and claims/],
    ['offset', 42, () => 1, /header is missing/],
    ['offset', 42, () => 2e9, /header is missing/],
    ['checksum', 16, (crc) => (crc ^ 1) >>> 0, /checksum is wrong/],
  ])('a false %s is refused', async (_, offset, change, message) => {
    const file = withField(tl.writeNpz({ a: tl.tensor(random.bytes(500)) }, { compress }), offset, change);
    const { heapBytes } = tl.memory();
    await expect(readAll(file)).rejects.toThrow(refusal('format', message));
    expect(tl.memory().heapBytes).toBe(heapBytes);
  });
});

describe('zips from other writers', () => {
  const npy = () => Buffer.from(tl.writeNpy(tl.tensor([1, 2, 3])));

  test.each([
    ['Zip64 records throughout', { zip64: true }],
    ['sizes after the data', { streamed: true }],
    [
      'a comment that imitates the end record',
      { comment: Buffer.concat([hex('504b0506'), Buffer.alloc(40)]) },
    ],
  ])('%s', async (_, options) => {
    const file = await files.make_zip(
      [
        ['a.npy', npy()],
        ['folder/', hex('')],
        ['folder/b', npy()],
      ],
      options,
    );
    expect((await readAll(file)).map(([name, t]) => [name, t.toArray()])).toEqual([
      ['a', [1, 2, 3]],
      ['folder/b', [1, 2, 3]],
    ]);
  });

  test('what the system adds to a zipped folder is left out, but an array of such a name is not', async () => {
    const appleDouble = Buffer.concat([hex('00051607 00020000'), Buffer.from('Mac OS X        ')]);
    const added = ['__MACOSX/._run', '__MACOSX/run/._a.npy', 'run/._a.npy', 'run/.DS_Store', 'Thumbs.db'];
    const members = [['run/a.npy', npy()], ...added.map((name) => [name, appleDouble]), ['._b.npy', npy()]];
    expect((await readAll(await files.make_zip(members, {}))).map(([name]) => name)).toEqual([
      'run/a',
      '._b',
    ]);
  });

  test('a name in another code page fails its member alone', async () => {
    const file = await files.make_zip(
      [
        ['caf_.npy', npy()],
        ['b.npy', npy()],
      ],
      {},
    );
    file[file.lastIndexOf('caf_') + 3] = 0x82;
    const archive = await tl.openNpz(file);
    expect(archive.names).toEqual(['caf\x82', 'b']);
    await expect(archive.read('caf\x82')).rejects.toThrow(refusal('format', /name is not UTF-8/));
    expect((await archive.read('b')).toArray()).toEqual([1, 2, 3]);
  });

  test('names that differ only by the suffix do not hide each other', async () => {
    const file = await files.make_zip(
      [
        ['a.npy', npy()],
        ['a', Buffer.from(tl.writeNpy(tl.ones([])))],
      ],
      {},
    );
    expect((await readAll(file)).map(([name, t]) => [name, t.toArray()])).toEqual([
      ['a.npy', [1, 2, 3]],
      ['a', 1],
    ]);
  });

  test('a member that is no array, or has another compression, is refused with the reason', async () => {
    const notes = await files.make_zip([['notes.txt', Buffer.from('Saved on Monday')]], {});
    await expect(readAll(notes)).rejects.toThrow(refusal('format', /'notes.txt': this is not a .npy file/));
    const bzip2 = await files.make_zip([['a.npy', npy()]], { method: 'ZIP_BZIP2' });
    await expect(readAll(bzip2)).rejects.toThrow(refusal('unsupported', /'a'.*method 12/));
    const locked = withField(tl.writeNpz({ a: tl.ones([1]) }), 8, (flags) => flags | 1);
    await expect(readAll(locked)).rejects.toThrow(refusal('unsupported', /encrypted/));
  });

  test('a member that inflates past its size is stopped', async () => {
    const file = await files.make_zip([['a.npy', Buffer.concat([npy(), Buffer.alloc(100_000)])]], {});
    await expect(readAll(withField(file, 24, () => npy().length))).rejects.toThrow(
      refusal('format', /more than the 140 bytes/),
    );
  });
});

test('more than 65,535 members go both ways', async () => {
  const one = tl.tensor([7]);
  const file = tl.writeNpz(new Map(Array.from({ length: 65_537 }, (_, i) => [`m${i}`, one])));
  const [count, [[, last]]] = await files.loadz(Buffer.from(file), ['m65536']);
  expect([count, [...last.data]]).toEqual([65_537, [7]]);
  const archive = await tl.openNpz(file);
  expect([archive.names.length, (await archive.read('m65536')).item()]).toEqual([65_537, 7]);
});

test('limits are checked before anything is inflated', async () => {
  const file = tl.writeNpz({ big: tl.zeros([250_000]), small: tl.ones([1]) }, { compress: true });
  const archive = await tl.openNpz(file, { maxInflatedBytes: 1e6 });
  expect(archive.info('big').shape).toEqual([250_000]);
  await expect(archive.read('big')).rejects.toThrow(
    refusal('limit', /'big'.*1000128 bytes.*maxInflatedBytes/),
  );
  expect((await archive.read('small')).item()).toBe(1);
  await expect(tl.openNpz(file, { maxHeaderBytes: 100 })).rejects.toThrow(refusal('limit', /directory/));
});

test('a cut file, or another kind, is named', async () => {
  const file = tl.writeNpz({ a: tl.ones([3]) });
  for (let length = 4; length < file.length; length++)
    await expect(tl.openNpz(file.subarray(0, length))).rejects.toThrow(refusal('format', /cut short/));
  for (const [other, message] of [...IMPOSTORS, [tl.writeNpy(tl.ones([3])), /readNpy/]])
    await expect(tl.openNpz(other)).rejects.toThrow(refusal('format', message));
});

test('names that would not survive, and names that are not there, are refused', async () => {
  const t = tl.ones([1]);
  expect(() => tl.writeNpz({ 'a\0b': t })).toThrow(refusal('invalid-argument', /NUL/));
  expect(() => tl.writeNpz({ '\uD800': t })).toThrow(refusal('invalid-argument', /well-formed/));
  expect(() => tl.writeNpz({ ['n'.repeat(70_000)]: t })).toThrow(refusal('limit', /name/));
  const archive = await tl.openNpz(tl.writeNpz({ a: t }));
  await expect(archive.read('toString')).rejects.toThrow(
    refusal('invalid-argument', /\('a'\), got 'toString'/),
  );
});

test.each([1, 512, 65_000])('%i zeros may follow an archive, as in Python', async (count) => {
  const file = Buffer.concat([tl.writeNpz({ a: tl.tensor([1, 2]) }), Buffer.alloc(count)]);
  expect((await files.loadz(file))[0]).toBe(1);
  expect((await (await tl.openNpz(file)).read('a')).toArray()).toEqual([1, 2]);
});
