// Seeded damage to sound files. A parser may give tensors or a TensorError, and nothing else.
const tl = require('tensorlane');
const { Random } = require('../../reference/random.js');
const { bitsOf, collect, hex, npyWith, tfrecordFile, toHex } = require('./helpers.js');

const ROUNDS = Number(process.env.TENSORLANE_MUTATIONS ?? 500);
const TOKENS = [
  '0',
  '9',
  '-',
  '99999999999',
  '1e99',
  ',',
  '(',
  ')',
  '[',
  ']',
  '{',
  '}',
  "'",
  '"',
  '>',
  'U',
  'S',
  'True',
  'null',
];

function mutate(random, original) {
  let bytes = Buffer.from(original);
  for (let left = random.pick([1, 1, 1, 2, 5]); left > 0 && bytes.length > 0; left--) {
    const at = random.int(0, bytes.length - 1);
    const end = Math.min(bytes.length, at + random.pick([1, 2, 4, 8]));
    const splice = (removed, added) =>
      Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + removed)]);
    const token = Buffer.from(random.pick(TOKENS));
    bytes = random.pick([
      () => bytes.fill(bytes[at] ^ (1 << random.int(0, 7)), at, at + 1),
      () => bytes.fill(random.pick([0, 0x7f, 0x80, 0xff]), at, end),
      () => bytes.fill(random.bytes(8), at, end),
      () => splice(token.length, token),
      () => splice(token.length, token),
      () => splice(0, token),
      () => splice(end - at, Buffer.alloc(0)),
      () => bytes.subarray(0, at),
    ])();
  }
  return bytes;
}

/** Reads every element, so that a tensor that reaches outside its storage would show. */
function consume(t) {
  const bits = bitsOf(t);
  t.dispose();
  return bits;
}

async function members(opening) {
  const archive = await opening;
  const all = [];
  for (const name of archive.names) all.push([archive.info(name).shape, consume(await archive.read(name))]);
  return all;
}

const numbers = () =>
  tl.tensor(
    [
      [1, -2, 3],
      [4, 5, 6],
    ],
    { dtype: 'int16' },
  );
const words = () => tl.tensor(['é', '猫😀', '']);
const ramp = () => tl.tensor(Uint8Array.from({ length: 300 }, (_, i) => i % 23));
const example = () => tl.encodeExample({ a: numbers(), b: words(), c: Float32Array.of(1, 2) });
const SPEC = { a: { dtype: 'int16', shape: [2, -1] }, b: { dtype: 'string' }, c: { dtype: 'float16' } };

// The chunks ds64, an odd note, fmt and data.
const RF64 = [
  '52463634 ffffffff 57415645',
  '64733634 1c000000 7200000000000000 0800000000000000 0200000000000000 00000000',
  '6e6f7465 01000000 7800',
  '666d7420 28000000 feff 0200 401f0000 007d0000 0400 1000 1600 1000 03000000 0100000000001000800000aa00389b71',
  '64617461 ffffffff 0100 0200 0300 0400',
].join('');

// Where `isChecked`, checksums cover the values, so any that are read must be the original ones.
const PARSERS = [
  {
    name: '.npy of numbers',
    write: () => tl.writeNpy(numbers()),
    read: (file) => [consume(tl.readNpy(file))],
  },
  {
    name: '.npy of strings',
    write: () => tl.writeNpy(words()),
    read: async (file) => [consume(await (await tl.openNpy(file)).read())],
  },
  {
    name: '.npy of records',
    write: () =>
      npyWith(
        "{'descr': [('a', '>i2', (2,)), ('', '|V2'), ('b', [('c', '<c8'), ('d', '<U1')], (2,))], 'fortran_order': True, 'shape': (3, 2)}",
        Buffer.alloc(180),
      ),
    read: (file) => [consume(tl.readNpy(file, { field: ['b', 'c'], complex: 'pairs', start: 1 }))],
  },
  {
    name: 'SequenceExample',
    write: () => tl.encodeSequenceExample({ context: { a: words() }, lists: { b: numbers(), c: words() } }),
    read(file) {
      const { context, lists } = tl.decodeSequenceExample(file);
      return [...Object.values(context), ...Object.values(lists).flat()].map(consume);
    },
  },
  ...[false, true].map((compress) => ({
    name: `.npz, compressed: ${compress}`,
    write: () => tl.writeNpz({ a: ramp(), b: words() }, { compress }),
    read: (file) => members(tl.openNpz(file)),
    isChecked: true,
  })),
  {
    name: 'safetensors',
    write: () =>
      tl.writeSafetensors(
        { a: numbers(), b: tl.zeros([0, 2]), c: tl.tensor(true) },
        { metadata: { k: 'v' } },
      ),
    read: (file) => members(tl.openSafetensors(file)),
  },
  ...['uint8', 'int24', 'float32'].map((dtype) => ({
    name: `WAV of ${dtype}`,
    write: () => tl.writeWav(numbers().div(8), { sampleRate: 8000, dtype }),
    read: (file) => [consume(tl.readWav(file).samples)],
  })),
  {
    name: 'RF64 with an extensible format',
    write: () => hex(RF64),
    read: async (file) => [consume((await (await tl.openWav(file)).read()).samples)],
  },
  ...[undefined, SPEC].map((spec) => ({
    name: `Example, ${spec ? 'with' : 'without'} a spec`,
    write: example,
    read: (file) => Object.values(tl.decodeExample(file, spec)).map(consume),
  })),
  ...[undefined, 'gzip', 'zlib'].map((compression) => ({
    name: `TFRecord, compression: ${compression}`,
    write: () => tfrecordFile([example(), tl.scope(() => tl.writeNpy(ramp()))], { compression }),
    read: async (file) => (await collect(tl.readTFRecords(file, { compression }))).map(toHex),
    isChecked: true,
  })),
];

test.each(PARSERS)('$name', async ({ name, write, read, isChecked }) => {
  const random = new Random(name);
  const file = await write();
  const original = await read(file);
  const before = tl.memory();
  let refused = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const mutant = mutate(random, file);
    let values;
    try {
      values = await read(mutant);
    } catch (cause) {
      if (!(cause instanceof tl.TensorError) || cause.code === 'out-of-memory')
        throw new Error(`On ${toHex(mutant)}`, { cause });
      refused++;
    }
    if (values && isChecked) expect(original).toEqual(expect.arrayContaining(values));
  }
  expect(refused).toBeGreaterThan(ROUNDS / 2);
  expect(tl.memory().usedBytes).toBe(before.usedBytes);
  expect(tl.memory().heapBytes - before.heapBytes).toBeLessThan(4e6);
});
