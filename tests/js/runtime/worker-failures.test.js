// A worker that traps or dies costs at most one call.
const { inNewProcess } = require('../support/new-process.js');

/** Runs in a worker before its own script. With an empty table it traps in its first task, holding a chunk. */
function breakWorker(diesSilently) {
  const { Instance } = WebAssembly;
  WebAssembly.Instance = function (...args) {
    const { exports } = new Instance(...args);
    const table = exports.__indirect_function_table;
    for (let i = 0; i < table.length; i++) table.set(i, null);
    return { exports: diesSilently ? { ...exports, report_trap: () => process.exit() } : exports };
  };
}

/** The first worker is broken. `workers` has those that have not been told to end. */
const withWorkers = (prelude = '') => `
  const host = require('worker_threads');
  let prelude = ${JSON.stringify(prelude)};
  globalThis.workers = new Set();
  host.Worker = class extends host.Worker {
    constructor(source, options) { super(prelude + source, options); prelude = ''; workers.add(this); }
    terminate() { workers.delete(this); return super.terminate(); }
  }`;

describe.each([
  ['traps', false],
  ['dies without a word', true],
])('a worker that %s in a task', (_, diesSilently) => {
  const before = withWorkers(`(${breakWorker})(${diesSilently});`);

  test('leaves that call its result, and threads can be started again', async () => {
    const program = async ({ tl }) => {
      const t = tl.full([2 ** 22], 9);
      const range = () =>
        tl.scope(() => {
          const roots = t.sqrt();
          return `${roots.min().item()} to ${roots.max().item()}`;
        });
      await tl.setThreads(3);
      const ranges = new Set();
      while (globalThis.workers.size > 0) ranges.add(range());
      const again = await tl.setThreads(3);
      ranges.add(range());
      return { ranges: [...ranges], again, workers: globalThis.workers.size };
    };
    const { result } = await inNewProcess(program, { before });
    expect(result).toEqual({ ranges: ['3 to 3'], again: { threads: 3 }, workers: 2 });
  });
});

test('a call that lost a part of what it wrote to out says so, and is not run twice', async () => {
  const program = async ({ tl }) => {
    const t = tl.zeros([2 ** 22]);
    await tl.setThreads(2);
    for (let rounds = 1; ; rounds++) {
      try {
        t.add(1, { out: t });
      } catch ({ code, message }) {
        return {
          code,
          message,
          extra: t.max().item() - rounds,
          next: tl
            .ones([2 ** 22])
            .sum()
            .item(),
        };
      }
    }
  };
  const { result } = await inNewProcess(program, { before: withWorkers(`(${breakWorker})(false);`) });
  expect(result).toEqual({
    code: 'internal',
    message: expect.stringContaining('add: a worker failed during the call'),
    extra: 0,
    next: 2 ** 22,
  });
});

test('a worker that dies between calls costs none, and the next setThreads replaces it', async () => {
  const program = async ({ tl }) => {
    await tl.setThreads(2);
    const [first] = globalThis.workers;
    await first.terminate();
    const sum = tl
      .ones([2 ** 22])
      .sum()
      .item();
    return { sum, again: await tl.setThreads(2), workers: globalThis.workers.size };
  };
  const { result } = await inNewProcess(program, { before: withWorkers() });
  expect(result).toEqual({ sum: 2 ** 22, again: { threads: 2 }, workers: 1 });
});

test('after setThreads(1) a copy of the library can be collected, as between the files of a test runner', async () => {
  const program = async ({ collect }) => {
    const path = require.resolve('tensorlane');
    const source = require('node:fs').readFileSync(path, 'utf8');
    const load = new Function('module', source);
    for (let file = 0; file < 20; file++) {
      const module = {};
      load(module);
      const tl = module.exports;
      await tl.setThreads(2);
      tl.ones([2 ** 23])
        .sqrt()
        .dispose();
      await tl.setThreads(1);
      await collect();
    }
  };
  // Twenty heaps that stayed would be 1,300 MB.
  expect((await inNewProcess(program)).peakMegabytes).toBeLessThan(400);
});
