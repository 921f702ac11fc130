const { createHash } = require('node:crypto');
const tl = require('tensorlane');
const { inNewProcess } = require('../support/new-process.js');
const { splitOps } = require('./split-ops.js');

afterAll(() => tl.setThreads(1));

test('results have the same bits on 1, 2, 3 and 8 threads, up and down and across heap growth', async () => {
  const digests = () =>
    splitOps(tl).map(([name, bytes]) => `${name} ${createHash('sha1').update(bytes).digest('hex')}`);
  const alone = digests();
  for (const threads of [2, 8, 3, 1]) {
    expect(await tl.setThreads(threads)).toEqual({ threads });
    // Held while the ops run, so that their memory is new to the workers.
    const filler = tl.allocate('uint8', tl.memory().heapBytes);
    expect(digests()).toEqual(alone);
    tl.release(filler);
  }
});

test('calls that overlap take effect in order', async () => {
  const results = await Promise.all([3, 1, 2].map(tl.setThreads));
  expect(results).toEqual([{ threads: 3 }, { threads: 1 }, { threads: 2 }]);
});

test.each([0, -1, 1.5, NaN, '2', undefined, 257])('a count of %p is refused', async (count) => {
  await expect(tl.setThreads(count)).rejects.toMatchObject({ name: 'TensorError', code: 'invalid-argument' });
});

/** Lets a program read the pool's counters, which the module exports for tests. */
const WITH_POOL = `WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(...args) { super(...args); globalThis.pool ??= this.exports; }
}`;

// These two wait for a state, however long it takes. One that never comes ends in the process's time limit.
test('idle workers go to sleep, and do not keep Node alive', async () => {
  const program = async ({ tl }) => {
    await tl.setThreads(4);
    tl.ones([2 ** 22]).sqrt();
    while (globalThis.pool.sleeping_workers() < 3) await new Promise(setImmediate);
    return globalThis.pool.sleeping_workers();
  };
  expect((await inNewProcess(program, { before: WITH_POOL })).result).toBe(3);
});

test.each(['before', 'after'])(
  'a family that is first used %s setThreads runs on the workers',
  async (input) => {
    const program = async ({ tl, input: when }) => {
      const image = tl.full([1024, 1024], 7, { dtype: 'uint8' });
      const blur = () => tl.gaussianBlur(image, { sigma: 2 });
      if (when === 'before') blur();
      await tl.setThreads(3);
      const before = globalThis.pool.shared_chunks();
      let blurred;
      while (globalThis.pool.shared_chunks() === before) blurred = blur();
      return [blurred.min().item(), blurred.max().item()];
    };
    expect((await inNewProcess(program, { input, before: WITH_POOL })).result).toEqual([7, 7]);
  },
);

test('workers see memory that grew just before their task', async () => {
  const { result } = await inNewProcess(async ({ tl }) => {
    tl.configure({ cacheBytes: 2 ** 30 });
    await tl.setThreads(3);
    let t = tl.ones([1024, 1024]);
    for (let round = 0; round < 40; round++) t = round % 2 ? t.clone() : t.add(1);
    return t.sum().item();
  });
  expect(result).toBe(21 * 2 ** 20);
});

test('forgotten tensors make way for the stacks of workers', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 8 * 2 ** 20, cacheBytes: 8 * 2 ** 20 });
    while (tl.memory().usedBytes < 6 * 2 ** 20) tl.ones([2 ** 16]);
    return tl.setThreads(4);
  });
  expect(result).toEqual({ threads: 4 });
});

test('threads start from a Node worker, which still ends by itself', async () => {
  const { result } = await inNewProcess(async () => {
    const source = `const tl = require('tensorlane');
      tl.setThreads(3).then(({ threads }) => (process.exitCode = threads * tl.full([2 ** 20], 4).sqrt().get(-1)));`;
    const worker = new (require('node:worker_threads').Worker)(source, { eval: true, execArgv: [] });
    return require('node:events').once(worker, 'exit');
  });
  expect(result).toEqual([6]);
});

describe('it falls back to one thread, with the reason', () => {
  const program = async ({ tl }) => ({
    ...(await tl.setThreads(3)),
    root: tl
      .full([2 ** 20], 4)
      .sqrt()
      .get(-1),
  });
  const withWorker = (body) =>
    `const host = require('worker_threads'); let made = 0; host.Worker = class extends host.Worker { ${body} }`;

  test.each([
    ['cannot be made', "constructor() { throw new Error('no workers here'); }", /no workers here/],
    ['crashes', "constructor(_, options) { super('throw new Error(`broken`)', options); }", /broken/],
    ['refuses the memory', "postMessage() { throw new Error('cannot clone'); }", /cannot clone/],
    ['exits', "constructor(_, options) { super('', options); }", /has exited/],
    [
      'never answers',
      'postMessage(message) { if (made++ > 0) super.postMessage(message); }',
      /did not answer/,
    ],
  ])('if a worker %s', async (_, body, reason) => {
    const { result } = await inNewProcess(program, { before: withWorker(body) });
    expect(result).toEqual({ threads: 1, reason: expect.stringMatching(reason), root: 2 });
  });
});
