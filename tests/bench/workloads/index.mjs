import { againstLoops } from './against-loops.mjs';
import { arrays } from './arrays.mjs';
import { audio } from './audio.mjs';
import { calls } from './calls.mjs';
import { chains } from './chains.mjs';
import { oddSizes, roundSizes } from './compute.mjs';
import { files } from './files.mjs';
import { geometry, opencvFilters } from './geometry.mjs';
import { againstPillow, imageThreads, preprocessOdd, preprocessRound, turnedFrames } from './images.mjs';
import { jobs } from './jobs.mjs';
import { limits } from './limits.mjs';
import { outputs } from './outputs.mjs';
import { awkwardViews, tenTimes, threads } from './own.mjs';
import { relaxedProducts, tinyProducts } from './products.mjs';
import { rearrange } from './rearrange.mjs';
import { math, reductions } from './reductions.mjs';
import { search } from './search.mjs';
import { sweep } from './sweep.mjs';

/** The benchmark's tables. `jobs` and `main` each get a geometric mean. */
export const groups = {
  jobs,
  main: [preprocessRound, ...roundSizes],
  chains,
  'odd sizes': [preprocessOdd, ...oddSizes],
  limits,
  calls,
  'against a loop': againstLoops,
  files,
  audio,
  geometry,
  outputs,
  rearrange,
  search,
  arrays,
  math,
  reductions,
  views: [...awkwardViews, ...turnedFrames],
  'tiny products': tinyProducts,
  'relaxed SIMD': relaxedProducts,
  'ten times': tenTimes,
  Pillow: againstPillow,
  OpenCV: opencvFilters,
  threads: [...threads, ...imageThreads],
};

/** The workloads whose "group: name" matches, each with its group. The sweep must be named. */
export function select(pattern) {
  const filter = new RegExp(pattern, 'i');
  return Object.entries(/sweep/i.test(pattern) ? { ...groups, sweep } : groups)
    .flatMap(([group, workloads]) => workloads.map((workload) => ({ ...workload, group })))
    .filter(({ group, name }) => filter.test(`${group}: ${name}`));
}
