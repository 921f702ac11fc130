// Whatever stops a call halfway leaves the library as it was, or makes every later call say so.
const { inNewProcess } = require('../support/new-process.js');
const { overflowThenCompute, UNHARMED } = require('./overflows.js');

describe('a stack overflow', () => {
  test('at any depth of a call leaves the library working', async () => {
    const { result } = await inNewProcess(`({ tl }) => (${overflowThenCompute})(tl)`);
    expect(result).toMatchObject(UNHARMED);
    expect(result.overflows).toBeGreaterThan(1000);
  });

  test('caught 200 times in a recursion of calls leaks nothing', async () => {
    const program = ({ tl }) => {
      const a = tl.ones([20, 20]);
      const pixels = { data: new Uint8Array(32 * 32 * 4), width: 32, height: 32 };
      const recurse = () => {
        a.add(a.T).dispose();
        tl.preprocess(pixels, { width: 8, height: 8 }).tensor.dispose();
        recurse();
      };
      // Most of the stack is used up first, to keep each round short.
      const padded = (...padding) => recurse(padding.length);
      const stackBefore = globalThis.core.emscripten_stack_get_current();
      const names = new Set();
      for (let round = 0; round < 200; round++) {
        try {
          padded(...new Array(110_000 + round));
        } catch ({ name }) {
          names.add(name);
        }
      }
      return {
        names: [...names],
        stackMoved: globalThis.core.emscripten_stack_get_current() - stackBefore,
        powers: tl.tensor([2, 3]).pow(10).toArray(),
      };
    };
    const { result } = await inNewProcess(program, { before: WITH_CORE });
    expect(result).toEqual({ names: ['RangeError'], stackMoved: 0, powers: [1024, 59049] });
  });
});

/** Gives a program the module's exports as `core`, and calls `onGrowth` from inside the allocator. */
const WITH_CORE = `WebAssembly.Instance = class extends WebAssembly.Instance {
  constructor(module, imports) {
    const grow = imports?.env?.emscripten_resize_heap;
    if (grow) imports.env.emscripten_resize_heap = (bytes) => (globalThis.onGrowth?.(), grow(bytes));
    super(module, imports);
    globalThis.core ??= this.exports;
  }
}`;

describe('every later call is a clear error after', () => {
  const program = async ({ tl, input: fault }) => {
    const held = tl.ones([100]);
    const faults = {
      trap() {
        globalThis.onGrowth = () => {
          throw new WebAssembly.RuntimeError('unreachable');
        };
        tl.zeros([2 ** 24]);
      },
      timeout() {
        globalThis.onGrowth = () => {
          for (;;);
        };
        require('node:vm').runInNewContext('tl.zeros([2 ** 24])', { tl }, { timeout: 500 });
      },
      wasmStack() {
        globalThis.core._emscripten_stack_restore(16);
        held.sort();
      },
    };
    const calls = [faults[fault], () => held.add(1), () => held.get(0), () => held.data, () => tl.zeros([1])];
    const errors = calls.map((call) => {
      try {
        return call();
      } catch ({ code, message }) {
        return `${code} ${message}`;
      }
    });
    held.dispose();
    return errors.slice(1);
  };

  test.each([
    ['a trap inside the allocator', 'trap', 'RuntimeError: unreachable'],
    ['a script that the engine ended', 'timeout', 'its script was terminated'],
    [
      "an overflow of wasm's own stack, which traps",
      'wasmStack',
      'RuntimeError: memory access out of bounds',
    ],
  ])('%s', async (_, input, cause) => {
    const { result } = await inNewProcess(program, { input, before: WITH_CORE });
    const errorOf = (op) => expect.stringContaining(`internal ${op}: a call was stopped halfway (${cause})`);
    expect(result).toEqual(['add', 'get', 'data', 'zeros'].map(errorOf));
  });
});

test("static data lies above wasm's stack, which grows away from it", async () => {
  const program = ({ tl }) => {
    tl.zeros([1]);
    const heap = Buffer.from(tl.allocate('uint8', 1).buffer);
    return [globalThis.core.emscripten_stack_get_current(), heap.indexOf('do not align')];
  };
  const [stack, text] = (await inNewProcess(program, { before: WITH_CORE })).result;
  expect(text).toBeGreaterThan(stack);
});

test('an error while pixels are fetched is that call alone', async () => {
  const program = ({ tl }) => {
    const pixels = { data: new Uint8Array(256 * 256 * 4).fill(51), width: 256, height: 256 };
    const run = () => tl.scope(() => tl.fromPixels(pixels).get([-1, -1, 0]));
    run();
    const state = () => [globalThis.core.emscripten_stack_get_current(), tl.memory().usedBytes];
    const before = state();
    globalThis.isBroken = true;
    let code;
    for (let round = 0; round < 500; round++) {
      try {
        run();
      } catch (error) {
        ({ code } = error);
      }
    }
    globalThis.isBroken = false;
    return { code, before, after: state(), pixel: run() };
  };
  const before = `${WITH_CORE};
    const { copy } = Buffer.prototype;
    Buffer.prototype.copy = function (...args) {
      if (globalThis.isBroken) throw new Error('broken');
      return copy.apply(this, args);
    }`;
  const { result } = await inNewProcess(program, { before });
  expect(result).toMatchObject({ code: 'invalid-argument', after: result.before, pixel: 51 });
});
