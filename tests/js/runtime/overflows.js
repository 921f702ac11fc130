/**
 * Overflows the stack in the middle of calls, and then computes. It refers to nothing outside itself, so that it can
 * be sent to a page or another process.
 */
function overflowThenCompute(tl) {
  const a = tl.ones([20, 20]);
  const pixels = { data: new Uint8Array(32 * 32 * 4).fill(51), width: 32, height: 32 };
  const steps = [
    () => a.add(a.T).dispose(),
    () => a.mul(2).dispose(),
    () => tl.preprocess(pixels, { width: 8, height: 8 }).tensor.dispose(),
    () => tl.scope(() => a.sort().sum().item()),
    () => tl.release(tl.allocate('uint8', 100)),
    () => tl.readNpy(tl.writeNpy(a)).dispose(),
    () => a.matmul(tl.zeros([3])),
  ];
  const errors = new Set();
  let overflows = 0;
  for (const step of steps) {
    // From the very end of the stack upwards, so that it runs out at every depth of the call.
    let left;
    const descend = () => {
      try {
        descend();
      } catch {
        left = 3;
      }
      if (left === 0) return;
      try {
        step();
        left--;
      } catch (error) {
        if (error.code === 'shape') left--;
        else overflows++;
        if (error.code === 'internal') left = 0;
        errors.add(error.code);
      }
    };
    // The first round also meets functions that are not compiled yet.
    for (let round = 0; round < 3; round++) descend();
  }
  return {
    overflows,
    codes: [...errors].filter(Boolean),
    powers: tl
      .tensor([2, 3, 0.5])
      .pow(tl.tensor([10, 4, -3]))
      .toArray(),
    sum: a.add(a.T).sum().item(),
    pixel: tl.fromPixels(pixels).get([31, 31, 2]),
  };
}

const UNHARMED = { codes: ['shape'], powers: [1024, 81, 8], sum: 800, pixel: 51 };

module.exports = { overflowThenCompute, UNHARMED };
