// A chain of five elementwise ops: fused, and as it is with and without freeing. Also the powers that need no logarithm.

import { filling, isNode, natively, race, randomInput, tensorlane } from '../contenders.mjs';
import { fiveOpsLoop } from './job-loops.mjs';

const COUNT = 2 ** 20;

const fiveOps = (a, b) => a.mul(2).add(b).sub(0.5).relu().mul(b);

const inputs = (count) => [1, 2].map((seed) => randomInput([count], { seed }).values);

export const fiveOpsJob = {
  name: 'five elementwise ops on 2²⁰ floats, fused',
  required: 1.3,
  async prepare({ tl }) {
    const [a, b] = inputs(COUNT);
    const fused = tl.fuse(fiveOps);
    const python = await natively(
      'oracles',
      { values: Float32Array.from([...a, ...b]), shape: [2, COUNT] },
      { setUp: 'a, b = x', work: 'np.maximum(a * 2 + b - 0.5, 0) * b' },
    );
    const result = new Float32Array(COUNT);
    const contenders = {
      tensorlane: filling(result, () => tl.scope(() => fused(tl.tensor(a), tl.tensor(b)).copyTo(result))),
      'plain loop': filling(result, () => fiveOpsLoop(a, b, result)),
      'native NumPy': python,
    };
    return { expected: fiveOpsLoop(a, b, new Float32Array(COUNT)), contenders, cleanUp: python?.close };
  },
};

/** `contenders(tl, x, y, loop)` get the inputs as tensors. */
const onHeap = (name, required, count, contenders) => ({
  name,
  required,
  prepare({ tl }) {
    const [a, b] = inputs(count);
    const [x, y] = [tl.tensor(a), tl.tensor(b)];
    const loop = () => fiveOpsLoop(a, b, new Float32Array(count));
    return {
      expected: loop(),
      contenders: contenders(tl, x, y, loop),
      cleanUp: () => (x.dispose(), y.dispose()),
    };
  },
});

const fusedOnHeap = (count, required) =>
  onHeap(`five ops on ${count} floats on the heap, fused`, required, count, (tl, x, y, loop) => {
    const fused = tl.fuse(fiveOps);
    return { tensorlane: tensorlane(() => fused(x, y)), 'plain loop': { run: loop } };
  });

const againstUnfused = (count) =>
  onHeap(`five ops on ${count} floats, fused and not`, undefined, count, (tl, x, y) => {
    const fused = tl.fuse(fiveOps);
    return {
      tensorlane: tensorlane(() => fused(x, y)),
      'not fused': tensorlane(() => tl.scope(() => fiveOps(x, y))),
    };
  });

const nextTask = () =>
  isNode ? new Promise((resolve) => setImmediate(resolve)) : globalThis.scheduler.postTask(() => undefined);

/** What is forgotten is paid for later, so a run has many turns. */
const forgetting = (name, prepareWork) => ({
  name: `not freeing, in a loop that yields: ${name}`,
  required: 0.65,
  prepare({ tl }) {
    const TURNS = 64;
    const work = prepareWork(tl);
    const looping = (turn) => ({
      scale: 1 / TURNS,
      async run() {
        for (let left = TURNS - 1; left > 0; left--) await nextTask(turn());
        return turn();
      },
    });
    return {
      expected: work(),
      contenders: { tensorlane: looping(work), freeing: looping(() => tl.scope(work)) },
    };
  },
});

const power = (exponent, loop) =>
  race({
    name: `pow by ${exponent}, 1024²`,
    required: 1,
    inputs: () => [{ values: inputs(COUNT)[0].map((value) => value + 1.5), shape: [COUNT] }],
    ops: {
      tensorlane: (t) => t.pow(exponent),
      'plain loop': (values) => loop(values, new Float32Array(COUNT)),
    },
  });

export const chains = [
  fusedOnHeap(COUNT, 2),
  fusedOnHeap(COUNT - 1, 2),
  againstUnfused(COUNT),
  againstUnfused(2 ** 16),
  forgetting('five ops', (tl) => {
    const [a, b] = inputs(COUNT);
    return () => fiveOps(tl.tensor(a), tl.tensor(b)).toTypedArray();
  }),
  forgetting('a letterbox', (tl) => {
    const frame = {
      data: randomInput([1079, 1919, 4], { dtype: 'uint8' }).values,
      width: 1919,
      height: 1079,
    };
    return () => tl.preprocess(frame, tl.presets.yolo).tensor.toTypedArray();
  }),
  power(-1, (x, out) => {
    for (let i = 0; i < x.length; i++) out[i] = 1 / x[i];
    return out;
  }),
  power(0.5, (x, out) => {
    for (let i = 0; i < x.length; i++) out[i] = Math.sqrt(x[i]);
    return out;
  }),
  power(3, (x, out) => {
    for (let i = 0; i < x.length; i++) out[i] = x[i] * x[i] * x[i];
    return out;
  }),
];
