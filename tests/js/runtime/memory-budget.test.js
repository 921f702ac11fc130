// What whole programs take, at their real size. cache-policy.test.js looks at the same choices more closely.
const { inNewProcess } = require('../support/new-process.js');

const MiB = 2 ** 20;

test('small calls beside one large tensor do not copy it', async () => {
  const idle = await inNewProcess(({ tl }) => tl.ones([1]).item());
  const { result, peakMegabytes } = await inNewProcess(({ tl }) => {
    const t = tl.ones([125e6]);
    return [tl.scope(() => t.sum().item()), tl.memory().spills];
  });
  expect(result).toEqual([125e6, 0]);
  expect(peakMegabytes - idle.peakMegabytes).toBeLessThan(1.25 * 500);
});

test('820 MB in a heap of 1 GiB is read in slices, with small calls between, and never moves', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    tl.configure({ maxHeapBytes: 2 ** 30 });
    const table = tl.ones([1000, 205_000]);
    let total = 0;
    for (let row = 0; row < 1000; row++) {
      total += table.index(row).sum().item();
      tl.ones([100]).add(row);
    }
    return [total, tl.memory().spills];
  });
  expect(result).toEqual([205e6, 0]);
});

test('a ring of 48 frames with 7 forgotten temporaries each stays within 200 MiB', async () => {
  const { result } = await inNewProcess(({ tl }) => {
    const ring = Array.from({ length: 48 }, () => tl.zeros([2 ** 18]));
    for (let frame = 0; frame < 1000; frame++) {
      let t = ring[frame % 48];
      for (let step = 0; step < 8; step++) t = t.add(1);
      ring[frame % 48] = t;
    }
    return { value: ring[0].get(0), ...tl.memory() };
  });
  expect(result.value).toBe(21 * 8);
  expect(result.heapBytes).toBeLessThanOrEqual(200 * MiB);
});

test('after a scope with 1 GB of temporaries, a loop that forgets keeps little on the heap', async () => {
  const { result, peakMegabytes } = await inNewProcess(({ tl }) => {
    tl.scope(() => void Array.from({ length: 100 }, () => tl.ones([2.5e6])));
    const one = tl.ones([2 ** 18]);
    let most = 0;
    for (let round = 0; round < 2000; round++) most = Math.max(most, one.add(1) && tl.memory().usedBytes);
    return most;
  });
  expect(result).toBeLessThan(40 * MiB);
  // The heap itself cannot shrink from its 1 GB.
  expect(peakMegabytes).toBeLessThan(1400);
});
