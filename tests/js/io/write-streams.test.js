const fs = require('node:fs');
const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { NUMPY_DTYPES, bitsOf, collect, randomArray, refusal, useFolder } = require('./helpers.js');

const files = python('files');
const folder = useFolder();
const fileOf = async (stream) => Buffer.concat(await collect(stream));

// These come first, since forgotten tensors would leave the heap while they count its bytes.
describe.each([
  ['streamNpy', (t, options) => tl.streamNpy(t, options)],
  ['streamNpz', (t, options) => tl.streamNpz({ t }, { compress: true, ...options })],
  ['streamSafetensors', (t, options) => tl.streamSafetensors({ t }, options)],
])('%s', (op, stream) => {
  const total = 4e6;
  const inScope = (options) => tl.scope(() => stream(tl.rand([total / 4], { seed: 1 }), options));
  let before;
  beforeEach(() => (before = tl.memory().usedBytes));
  afterEach(() => expect(tl.memory().usedBytes).toBe(before));

  test('reports progress, and outlives the handle that it was given', async () => {
    const seen = [];
    const file = await fileOf(inScope({ onProgress: (progress) => seen.push(progress) }));
    expect(file.length).toBeGreaterThan(total / 2);
    expect(seen.length).toBeGreaterThan(10);
    expect(seen.every(({ loaded }, i) => loaded > (seen[i - 1]?.loaded ?? 0))).toBe(true);
    expect(seen.at(-1)).toEqual({ loaded: total, total });
  });

  test('returns to the event loop by itself', async () => {
    let now = 0;
    const clock = jest.spyOn(Date, 'now').mockImplementation(() => (now += 10));
    let turns = 0;
    const timer = setInterval(() => turns++);
    await collect(inScope()).finally(() => (clearInterval(timer), clock.mockRestore()));
    expect(turns).toBeGreaterThan(3);
  });

  test('works only as far as it is read, and frees its hold when cancelled', async () => {
    let done = 0;
    const reader = inScope({ onProgress: ({ loaded }) => (done = loaded) }).getReader();
    await reader.read();
    const pending = reader.read();
    await reader.cancel();
    await pending;
    expect(done).toBeLessThan(total / 4);
  });

  test("fails with the signal's reason, or the error of onProgress", async () => {
    const controller = new AbortController();
    const onProgress = ({ loaded }) => loaded > total / 2 && controller.abort(new Error('enough'));
    await expect(collect(inScope({ signal: controller.signal, onProgress }))).rejects.toThrow('enough');
    await expect(collect(inScope({ signal: controller.signal }))).rejects.toThrow('enough');
    await expect(collect(inScope({ onProgress: () => JSON.parse('{') }))).rejects.toThrow(/JSON/);
  });

  test('ends and frees its hold at an abort, even if nothing reads it', async () => {
    const controller = new AbortController();
    const reader = inScope({ signal: controller.signal }).getReader();
    await reader.read();
    controller.abort(new Error('enough'));
    await expect(reader.closed).rejects.toThrow('enough');
  });

  test('refuses bad input in the call', () =>
    tl.scope(() => {
      expect(() => stream(tl.zeros([2], { dtype: 'nf4' }))).toThrow(refusal('dtype', `^${op}.*nf4`));
      expect(() => stream([1])).toThrow(refusal('invalid-argument', `^${op}.*tensor`));
      expect(() => stream(tl.ones([1]), { level: 9 })).toThrow(
        refusal('invalid-argument', "unknown key 'level'"),
      );
      const quantized = tl.zeros([2], { dtype: 'int8', quantization: { scale: 2 } });
      expect(() => stream(quantized)).toThrow(refusal('dtype', /quantized/));
    }));
});

/** Every dtype, and views that take several pieces, with rows that are smaller and larger than one. */
function samples() {
  const random = new Random('streams');
  const block = randomArray(random, 'float32', [2, 3, 250_001]).toTensor();
  return {
    ...Object.fromEntries(
      NUMPY_DTYPES.map((dtype) => [dtype, randomArray(random, dtype, [3, 5]).toTensor()]),
    ),
    scalar: tl.tensor(1.5),
    empty: tl.zeros([2, 0]),
    block,
    turned: block.T,
    flipped: block.flip().expandDims(1),
    repeated: block.index(0, 0, 7).broadcastTo([600_000]),
  };
}

test('streamNpy gives the bytes of writeNpy', async () => {
  for (const t of [...Object.values(samples()), tl.tensor(['é', '猫😀', '']).flip()])
    expect((await fileOf(tl.streamNpy(t))).equals(tl.writeNpy(t))).toBe(true);
});

test('uncompressed, streamNpz gives the bytes of writeNpz', async () => {
  const tensors = samples();
  expect((await fileOf(tl.streamNpz(tensors))).equals(tl.writeNpz(tensors))).toBe(true);
});

test('empty tensors can be aborted too', async () => {
  const controller = new AbortController();
  const options = { signal: controller.signal, onProgress: () => controller.abort() };
  await expect(fileOf(tl.streamNpz({ a: tl.zeros([0]) }, { ...options, compress: true }))).rejects.toThrow(
    /abort/,
  );
});

test('streamSafetensors gives the bytes of writeSafetensors', async () => {
  for (const tensors of [samples(), {}]) {
    const options = { metadata: { format: 'pt' } };
    const file = await fileOf(tl.streamSafetensors(tensors, options));
    expect(file.equals(tl.writeSafetensors(tensors, options))).toBe(true);
  }
});

describe.each([false, true])('streamNpz, compressed: %s', (compress) => {
  test('is read by NumPy and by openNpz', async () => {
    const tensors = { ...samples(), 'é 猫': tl.tensor(['a', 'naïve']) };
    const file = await fileOf(tl.streamNpz(tensors, { compress }));
    const [, members] = await files.loadz(file);
    expect(members.map(([name]) => name)).toEqual(Object.keys(tensors));
    const archive = await tl.openNpz(file);
    const same = (a, b) => JSON.stringify(bitsOf(a)) === JSON.stringify(bitsOf(b));
    for (const [name, array] of members)
      expect([name, same(array, tensors[name]), same(await archive.read(name), array)]).toEqual([
        name,
        true,
        true,
      ]);
    expect(await files.loadz(await fileOf(tl.streamNpz({}, { compress })))).toEqual([0, []]);
  });
});

test('an archive may pass 4 GiB, in a small heap', async () => {
  const path = folder.newPath();
  const tensors = { large: tl.zeros([2 ** 18]).broadcastTo([4100, 2 ** 18]), after: tl.tensor([1, 2]) };
  const { heapBytes } = tl.memory();
  const handle = await fs.promises.open(path, 'w+');
  // Chunks of zeros are left as holes, so that the file takes no room.
  const zeros = Buffer.alloc(2 ** 20);
  let at = 0;
  for await (const chunk of tl.streamNpz(tensors)) {
    if (!zeros.subarray(0, chunk.length).equals(chunk)) await handle.write(chunk, 0, chunk.length, at);
    at += chunk.length;
  }
  expect(tl.memory().heapBytes - heapBytes).toBeLessThan(2 ** 24);
  expect(await files.zip_summary(path)).toEqual([
    ['large.npy', 4100 * 2 ** 20 + 128],
    ['after.npy', 136],
  ]);
  expect((await (await tl.openNpz(handle)).read('after')).toArray()).toEqual([1, 2]);
  await handle.close();
});
