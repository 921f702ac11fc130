// Programs that forget tensors, hold many, or fill the heap. Each has a process of its own.
const { configure } = require('tensorlane');
const { inNewProcess } = require('../support/new-process.js');

const MiB = 2 ** 20;

describe('one synchronous loop stays under 400 MB resident', () => {
  test.each([
    { count: 10_000, size: MiB / 4 },
    { count: 5_000_000, size: 16 },
  ])('forgetting $count results of $size elements', async (input) => {
    const { result, peakMegabytes } = await inNewProcess(
      ({ tl, input: { count, size } }) => {
        const one = tl.ones([size]);
        let total = one;
        for (let i = 1; i < count; i++) total = total.add(one);
        return total.get(size - 1);
      },
      { input },
    );
    expect(result).toBe(input.count);
    expect(peakMegabytes).toBeLessThan(400);
  });

  test('forgetting the middle of a chain 50,000 times', async () => {
    const { peakMegabytes } = await inNewProcess(({ tl }) => {
      const image = tl.ones([224, 224, 3], { dtype: 'uint8' });
      for (let i = 0; i < 50_000; i++) image.transpose([2, 0, 1]).astype('float32').dispose();
    });
    expect(peakMegabytes).toBeLessThan(400);
  });
});

test('a live working set of 600 MiB keeps its values, and stops spilling', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 2 ** 30 });
    const held = Array.from({ length: 150 }, (_, i) => tl.full([2 ** 20], i));
    const spillsByPass = Array.from({ length: 6 }, () => {
      const before = tl.memory().spills;
      for (const t of held) t.add(1, { out: t });
      return tl.memory().spills - before;
    });
    const wrong = held.filter((t, i) => t.toTypedArray().some((value) => value !== i + 6)).length;
    return { wrong, spillsByPass };
  });
  expect(result.wrong).toBe(0);
  expect(result.spillsByPass.slice(3)).toEqual([0, 0, 0]);
});

test('code that disposes does not spill', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    const input = tl.ones([4 * 2 ** 20]);
    return Array.from({ length: 12 }, () => {
      const before = tl.memory().spills;
      tl.scope(() => void input.add(1).mul(2).sub(3).neg().abs().square());
      return tl.memory().spills - before;
    });
  });
  expect(result).toEqual(new Array(12).fill(0));
});

describe('a camera loop that takes data and forgets it', () => {
  test('runs on if it yields', async () => {
    const { result } = await inNewProcess(async ({ tl }) => {
      tl.configure({ maxHeapBytes: 256 * 2 ** 20 });
      let total = 0;
      for (let frame = 0; frame < 1000; frame++) {
        total += tl.full([480, 640, 3], 2).data[frame];
        await new Promise(setImmediate);
      }
      return total;
    });
    expect(result).toBe(2000);
  });

  test('is told why if it never yields, and the library recovers', async () => {
    const { result } = await inNewProcess(async ({ tl }) => {
      tl.configure({ maxHeapBytes: 64 * 2 ** 20 });
      const frame = () => tl.full([480, 640, 3], 2).data[0];
      try {
        for (let count = 0; count < 1000; count++) frame();
      } catch ({ code, message }) {
        const { pinnedBytes } = tl.memory();
        await new Promise((resolve) => setTimeout(resolve, 200));
        return { code, message, pinnedBytes, afterwards: frame() };
      }
    });
    expect(result).toMatchObject({ code: 'out-of-memory', afterwards: 2 });
    for (const part of [`pinnedBytes is ${result.pinnedBytes}`, 'dispose()', 'toTypedArray()']) {
      expect(result.message).toContain(part);
    }
  });
});

test('a full heap spills what it can, then names the cause, leaks nothing and works on', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 32 * 2 ** 20 });
    const floats = (mebibytes) => [mebibytes * 2 ** 18];
    const [a, b] = [tl.full(floats(12), 1), tl.full(floats(20), 2)];
    const errors = [() => b.add(b), () => tl.zeros(floats(40)), () => tl.tensor(new Uint8Array(2 ** 26))]
      .concat(() => tl.zeros([65536, 65536]))
      .map((attempt) => {
        try {
          return attempt();
        } catch ({ code, message }) {
          return `${code} ${message}`;
        }
      });
    const values = [tl.scope(() => a.add(a).get(-1)), b.get(-1)];
    for (const t of [a, b]) t.dispose();
    return { errors, values, usedBytes: tl.memory().usedBytes };
  });
  expect(result).toEqual({
    errors: [
      expect.stringMatching(/^out-of-memory add: .* 20971520 bytes; the heap's limit is 33554432 bytes/),
      expect.stringMatching(/^out-of-memory zeros: .* 41943040 bytes/),
      expect.stringMatching(/^out-of-memory tensor: .* 67108864 bytes/),
      expect.stringMatching(/^limit zeros: 17179869184 bytes/),
    ],
    values: [2, 2],
    usedBytes: 0,
  });
});

test('an operand in the middle of the heap is moved aside for a result that fits beside it', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 32 * 2 ** 20 });
    const [before, operand] = [10, 12].map((mebibytes) => tl.ones([mebibytes * 2 ** 18]));
    before.dispose();
    return operand.add(operand).get(-1);
  });
  expect(result).toBe(2);
});

test('to pin a spilled tensor, even the result of its last call is spilled', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 28 * 2 ** 20, cacheBytes: 12 * 2 ** 20 });
    const operand = tl.ones([10 * 2 ** 18]);
    const sum = operand.add(1);
    // Any call spills the operand, and the pinned array then takes its place.
    tl.tensor(0);
    tl.configure({ cacheBytes: 28 * 2 ** 20 });
    const pinned = tl.allocate('uint8', 10 * 2 ** 20);
    const { spills } = tl.memory();
    const first = operand.data[0];
    tl.release(pinned);
    return { spills, values: [first, sum.get(0)] };
  });
  expect(result).toMatchObject({ spills: 1, values: [1, 2] });
});

test('the cache takes at most three quarters of a small heap', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 16 * 2 ** 20 });
    return Array.from({ length: 100 }, () => tl.ones([2 ** 16]) && tl.memory().usedBytes);
  });
  expect(Math.max(...result)).toBe(12 * 2 ** 20);
});

test('tensors above 2 GiB in the heap work like any other', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    const filler = [0, 1].map(() => tl.allocate('uint8', 2 ** 30 + 2 ** 20));
    const t = tl.tensor(new Float32Array(2 ** 20).fill(3));
    t.data[5] = 4;
    const sum = tl.wrap(t.data.subarray(4, 7)).add(t.slice(0, 3));
    return [t.data.byteOffset > 2 ** 31, sum.toArray(), t.neg().toTypedArray()[5], filler.length];
  });
  expect(result).toEqual([true, [6, 7, 6], -4, 2]);
});

test('100,000 failing calls use up neither the stack nor the heap', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    Error.stackTraceLimit = 0;
    const [a, b] = [tl.ones([20, 3]), tl.ones([40, 5])];
    const before = tl.memory();
    let failures = 0;
    for (let i = 0; i < 100_000; i++) {
      try {
        a.add(b);
      } catch (error) {
        if (error.code === 'shape') failures++;
      }
    }
    return { failures, before, after: tl.memory(), sum: a.add(a).get([0, 0]) };
  });
  expect(result).toMatchObject({ failures: 100_000, after: result.before, sum: 2 });
});

test('the heap is halved until the engine accepts it', async () => {
  const stingy = `const Real = WebAssembly.Memory;
    WebAssembly.Memory = function (limits) {
      if (limits.maximum > 1024) throw new RangeError('too much');
      return new Real(limits);
    }`;
  const { result } = await inNewProcess(
    ({ tl }) => {
      try {
        tl.zeros([2 ** 25]);
      } catch ({ message }) {
        return message;
      }
    },
    { before: stingy },
  );
  expect(result).toContain(`limit is ${64 * MiB} bytes`);
});

test('configure refuses what it cannot honour', async () => {
  expect(() => configure({ cacheByte: 0 })).toThrow(/unknown key 'cacheByte'/);
  expect(() => configure({ cacheBytes: -1 })).toThrow(/cacheBytes must be an integer/);
  expect(() => configure({ maxHeapBytes: 2 ** 33 })).toThrow(/maxHeapBytes must be an integer/);
  require('tensorlane').zeros([1]);
  expect(() => configure({ maxHeapBytes: 2 ** 30 })).toThrow(/before any other call/);
});

describe('the collector is told about the heap', () => {
  const recordBuffers = `globalThis.buffers = [];
    globalThis.ArrayBuffer = new Proxy(ArrayBuffer, {
      construct: (target, [bytes]) => (buffers.push(bytes), new target(bytes)),
    })`;

  test('by ballast of the size of each pinned cell, which goes with the cell', async () => {
    const { result } = await inNewProcess(async ({ tl, collect }) => {
      const counted = async () => (await collect(), process.memoryUsage().arrayBuffers);
      const t = tl.zeros([4 * 2 ** 20]);
      const before = await counted();
      t.data.fill(1);
      const pinned = await counted();
      t.dispose();
      return [pinned - before, (await counted()) - before].map((bytes) =>
        Math.abs(Math.round(bytes / 2 ** 20)),
      );
    });
    expect(result).toEqual([16, 0]);
  });

  test('by a large allocation whenever pinned bytes take a quarter of the headroom', async () => {
    const { result } = await inNewProcess(
      ({ tl }) => {
        tl.configure({ maxHeapBytes: 64 * 2 ** 20 });
        return Array.from({ length: 40 }, () => tl.allocate('uint8', 2 ** 20)) && globalThis.buffers;
      },
      { before: recordBuffers },
    );
    // A quarter of 64 is 16; then 16 + 48 / 4 = 28; then 28 + 36 / 4 = 37.
    const pinsBefore = (at) => result.slice(0, at).filter((bytes) => bytes === MiB).length;
    expect(result.flatMap((bytes, at) => (bytes === 128 * MiB ? [pinsBefore(at)] : []))).toEqual([
      16, 28, 37,
    ]);
  });
});
