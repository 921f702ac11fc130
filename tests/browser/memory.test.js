const { overflowThenCompute, UNHARMED } = require('../js/runtime/overflows.js');
const { ENGINES, useBrowser } = require('./harness.js');

describe.each(ENGINES)('in %s', (name) => {
  const browser = useBrowser(name);

  test('a stack overflow at any depth of a call leaves the library working', async () => {
    const result = await browser.evaluate(`(${overflowThenCompute})(tl)`);
    expect(result).toMatchObject(UNHARMED);
    expect(result.overflows).toBeGreaterThan(1000);
  });

  test('data survives growth, without cross-origin isolation', async () => {
    const result = await browser.evaluate(() => {
      const t = tl.tensor([1, 2, 3]);
      const { data } = t;
      tl.zeros([50 * 2 ** 20]).dispose();
      data[0] = 10;
      t.add(1, { out: t });
      return [crossOriginIsolated, ...data];
    });
    expect(result).toEqual([false, 11, 3, 4]);
  });

  test('a camera loop that takes data and forgets it runs on, with most of the heap held', async () => {
    const total = await browser.evaluate(async () => {
      globalThis.held = tl.allocate('uint8', 700 * 2 ** 20);
      let sum = 0;
      // Together the frames are over four times the room that is left.
      for (let frame = 0; frame < 400; frame++) {
        sum += tl.full([480, 640, 3], 2).data[frame];
        await new Promise((resolve) => setTimeout(resolve, 16));
      }
      return sum;
    });
    expect(total).toBe(800);
  });

  test('one that never yields gets the error, and the library recovers', async () => {
    const result = await browser.evaluate(async () => {
      tl.configure({ maxHeapBytes: 64 * 2 ** 20 });
      const frame = () => tl.full([480, 640, 3], 2).data[0];
      let code;
      try {
        for (let count = 0; count < 1000; count++) frame();
      } catch (error) {
        ({ code } = error);
      }
      for (let wait = 0; wait < 300 && tl.memory().pinnedBytes > 2 ** 25; wait++) {
        await new Promise((resolve) => setTimeout(resolve, 100));
      }
      return [code, frame()];
    });
    expect(result).toEqual(['out-of-memory', 2]);
  });

  test('each MiB that spills makes young garbage, so that the buffers are collected early', async () => {
    const { arrays, spills, heapBytes } = await browser.evaluate(() => {
      const one = tl.ones([2 ** 18]);
      const RealArray = Array;
      let count = 0;
      globalThis.Array = new Proxy(Array, {
        construct: (target, args) => ((count += args[0] === 8000 ? 1 : 0), new target(...args)),
      });
      for (let i = 0; i < 500; i++) one.add(one);
      globalThis.Array = RealArray;
      return { arrays: count, ...tl.memory() };
    });
    expect(spills).toBeGreaterThan(450);
    expect(arrays).toBe(spills);
    expect(heapBytes).toBeLessThan(64 * 2 ** 20);
  });
});
