import { filterLogits, fuse, hamming, randn, type Tensor, tensor } from 'tensorlane';
import { hammingLoop, topPLoop } from '../../../tests/bench/workloads/array-loops.mjs';
import { fiveOpsLoop } from '../../../tests/bench/workloads/job-loops.mjs';
import { type Job, noise, randomBytes } from './job.js';

const topP: Job = {
  name: 'A language model’s top-p',
  detail: 'The likeliest 90% of 151,936 tokens',
  prepare() {
    const logits = randn([151_936], { seed: 1 }).mul(5).toTypedArray();
    return {
      ours: () => filterLogits(logits, { topP: 0.9 }).toTypedArray(),
      plain: () => topPLoop(logits, 0.9),
      tolerance: 0,
    };
  },
};

const search: Job = {
  name: 'A search of embeddings',
  detail: 'The nearest 10 of 50,000 codes of 384 bits',
  prepare() {
    const [codes, query] = [randomBytes(50_000 * 48), randomBytes(48, 2)];
    function ours() {
      const distances = hamming(tensor(codes, { shape: [-1, 48] }), query);
      return distances.topk(10, { largest: false }).indices.toTypedArray();
    }
    return { ours, plain: () => hammingLoop(codes, query, 10), tolerance: 0 };
  },
};

const arithmetic: Job = {
  name: 'A chain of arithmetic',
  detail: 'Five fused ops on 1024 × 1024 floats',
  prepare() {
    const [a, b, ours, plain] = [1, 2, 3, 4].map((seed) => noise(2 ** 20, seed));
    const fiveOps = fuse((x: Tensor, y: Tensor) => x.mul(2).add(y).sub(0.5).relu().mul(y));
    return {
      ours: () => (fiveOps(tensor(a), tensor(b)).copyTo(ours), ours),
      plain: () => fiveOpsLoop(a, b, plain) as Float32Array,
      tolerance: 1e-5,
    };
  },
};

export const ARRAY_JOBS = [topP, search, arithmetic];
