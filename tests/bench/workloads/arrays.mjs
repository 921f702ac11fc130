// Linear algebra, sampling and counting. Every contender goes from an ordinary array to an ordinary array.

import { natively, randomInput } from '../contenders.mjs';
import { hammingLoop, solveLoop, topPLoop } from './array-loops.mjs';

const doubles = (shape, seed) => Float64Array.from(randomInput(shape, { seed }).values);

const ours = (tl, work) => ({ run: () => tl.scope(() => work().toTypedArray()) });

async function numpyTs(peers, work, ...inputs) {
  const np = await peers.numpyTs();
  return {
    run() {
      const arrays = inputs.map(([values, shape]) => {
        const array = np.zeros(shape, 'float64');
        array.data.set(values);
        return array;
      });
      const results = work(np, ...arrays);
      const values = results[0].data.slice();
      for (const array of [...arrays, ...results]) array.dispose();
      return values;
    },
  };
}

const solve = (count, n) => ({
  name: `solve, ${count} of ${n}×${n} float64`,
  required: 1,
  async prepare(peers) {
    const { tl } = peers;
    const [a, b] = [doubles([count, n, n], 1), doubles([count, n], 2)];
    const loop = () => solveLoop(a, b, n);
    const contenders = {
      tensorlane: ours(tl, () =>
        tl.solve(tl.tensor(a, { shape: [count, n, n] }), tl.tensor(b, { shape: [count, n, 1] })),
      ),
      'plain loop': { run: loop },
      'numpy-ts':
        count === 1 && (await numpyTs(peers, (np, x, y) => [np.linalg.solve(x, y)], [a, [n, n]], [b, [n]])),
    };
    return { expected: loop(), tolerance: 1e-6, contenders };
  },
});

/** All contenders work out the vectors too, and are checked by the values. */
const decomposition = (name, n, ops) => ({
  name: `${name}, ${n}×${n} float64`,
  required: 1.5,
  async prepare(peers) {
    const { tl } = peers;
    const random = doubles([n, n], 1);
    const a = random.map(
      (value, i) => value + (name === 'eigh' ? random[(i % n) * n + Math.floor(i / n)] : 0),
    );
    const ml = await peers.mlMatrix();
    const fromMl = () => ops.ml(ml, ml.Matrix.from1DArray(n, n, a));
    const run = () =>
      tl.scope(() => Object.values(tl[name](tl.tensor(a, { shape: [n, n] }))).map((t) => t.toTypedArray()));
    const contenders = {
      tensorlane: { run, read: (parts) => parts.find(({ length }) => length === n) },
      'ml-matrix': { run: fromMl },
      'numpy-ts': await numpyTs(peers, ops.np, [a, [n, n]]),
    };
    return { expected: fromMl(), tolerance: 1e-8, contenders };
  },
});

const TOKENS = 151_936;

const topP = (kind, spread) => ({
  name: `top-p of ${TOKENS} logits, ${kind}`,
  job: 'top-p',
  required: 2,
  async prepare({ tl }) {
    const logits = tl.scope(() => tl.randn([TOKENS], { seed: 1 }).mul(spread).toTypedArray());
    const read = (scores) => scores.map((score) => Math.max(score, -1000));
    const loop = () => topPLoop(logits, 0.9);
    const contenders = {
      tensorlane: { ...ours(tl, () => tl.filterLogits(logits, { topP: 0.9 })), read },
      'plain loop': { run: loop, read },
    };
    const setUp = 'import torch, transformers; warp = transformers.TopPLogitsWarper(0.9)';
    const work = 'warp(None, torch.from_numpy(x)).numpy()';
    const python = await natively('processors', { values: logits, shape: [1, TOKENS] }, { setUp, work });
    contenders['native transformers'] = python && { ...python, read };
    return { expected: read(loop()), tolerance: 0, contenders, cleanUp: python?.close };
  },
});

const binarySearch = (count, bytes) => ({
  name: `top 10 of ${count} binary codes of ${bytes} bytes`,
  required: 3,
  async prepare({ tl }) {
    const [codes, query] = [[count, bytes], [bytes]].map(
      (shape, seed) => randomInput(shape, { dtype: 'uint8', seed: seed + 1 }).values,
    );
    const loop = () => hammingLoop(codes, query, 10);
    const nearest = () =>
      tl.hamming(tl.tensor(codes, { shape: [count, bytes] }), query).topk(10, { largest: false });
    const contenders = { tensorlane: ours(tl, () => nearest().indices), 'plain loop': { run: loop } };
    const setUp = `query = np.uint8([${query}]).view(np.uint64)`;
    const work = "np.bitwise_count(x.view(np.uint64) ^ query).sum(1, np.int16).argsort(kind='stable')[:10]";
    const python = await natively('oracles', { values: codes, shape: [count, bytes] }, { setUp, work });
    contenders['native NumPy'] = python;
    return { expected: loop(), tolerance: 0, contenders, cleanUp: python?.close };
  },
});

/** A workload with no target, against a loop alone. */
const againstLoop = (name, makeInputs, work, loop) => ({
  name,
  async prepare({ tl }) {
    const inputs = makeInputs();
    const contenders = {
      tensorlane: ours(tl, () => work(tl, ...inputs)),
      'plain loop': { run: () => loop(...inputs) },
    };
    return { expected: loop(...inputs), tolerance: 1e-4, contenders };
  },
});

const labels = (count, classes, seed) =>
  randomInput([count], { dtype: 'uint8', seed }).values.map((value) => value % classes);
const floats = (shape, seed) => randomInput(shape, { seed }).values;

export const searchJobs = [topP('peaked', 5), topP('flat', 0.5), binarySearch(50_000, 48)];

export const arrays = [
  solve(10_000, 4),
  solve(10_000, 5),
  solve(1, 256),
  decomposition('svd', 128, {
    ml: ({ SVD }, a) => new SVD(a).diagonal,
    np(np, a) {
      const { u, s, vt } = np.linalg.svd(a, false);
      return [s, u, vt];
    },
  }),
  decomposition('eigh', 128, {
    ml: ({ EVD }, a) => new EVD(a, { assumeSymmetric: true }).realEigenvalues,
    np: (np, a) => Object.values(np.linalg.eigh(a)),
  }),
  againstLoop(
    'confusion matrix of 1024² labels, 21 classes',
    () => [labels(2 ** 20, 21, 1), labels(2 ** 20, 21, 2)],
    (tl, truth, guess) =>
      tl.bincount(tl.tensor(truth).astype('int16').mul(21).add(tl.tensor(guess)), { length: 441 }),
    (truth, guess) => {
      const counts = new Int32Array(441);
      for (let i = 0; i < truth.length; i++) counts[truth[i] * 21 + guess[i]]++;
      return counts;
    },
  ),
  againstLoop(
    'sums of 10000×384 into 64 rows, by put',
    () => [floats([10_000, 384], 1), labels(10_000, 64, 2)],
    (tl, rows, groups) =>
      tl.zeros([64, 384]).put(groups, tl.tensor(rows, { shape: [-1, 384] }), 0, { reduce: 'add' }),
    (rows, groups) => {
      const sums = new Float32Array(64 * 384);
      for (let row = 0; row < groups.length; row++)
        for (let i = 0, to = groups[row] * 384; i < 384; i++) sums[to + i] += rows[row * 384 + i];
      return sums;
    },
  ),
  againstLoop(
    'histogram of 1024² values, 256 bins',
    () => [floats([2 ** 20], 1).map((value) => Math.round(value * 4096) / 4097)],
    (tl, values) => tl.histogram(tl.tensor(values), { bins: 256, range: [-1, 1] }).counts,
    (values) => {
      const counts = new Int32Array(256);
      for (let i = 0; i < values.length; i++)
        if (Math.abs(values[i]) <= 1) counts[Math.min((values[i] + 1) * 128, 255) | 0]++;
      return counts;
    },
  ),
  againstLoop(
    'median of 1024² values',
    () => [floats([2 ** 20], 1)],
    (tl, values) => tl.median(tl.tensor(values)),
    (values, sorted = values.toSorted()) => [(sorted[2 ** 19 - 1] + sorted[2 ** 19]) / 2],
  ),
  againstLoop(
    'atan2, 1024²',
    () => [floats([2 ** 20], 1), floats([2 ** 20], 2)],
    (tl, y, x) => tl.tensor(y).atan2(tl.tensor(x)),
    (y, x) => {
      const angles = new Float32Array(y.length);
      for (let i = 0; i < y.length; i++) angles[i] = Math.atan2(y[i], x[i]);
      return angles;
    },
  ),
];
