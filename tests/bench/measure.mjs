// Times the contenders of one workload against each other. It runs unchanged in Node and in a browser.

/**
 * @typedef {object} Contender
 * @property {() => unknown} run does the work once and returns the result, or a promise of it
 * @property {(result: any) => ArrayLike<number>} [read] the result's values, for the check; by default itself
 * @property {(result: any) => void} [free] releases a result, and is timed with `run`
 * @property {() => unknown} [before] runs before each batch, and is not timed
 * @property {(calls: number) => number} [time] times `calls` runs itself, in ms: for work in another process
 * @property {boolean} [isNative] it is shown, but is no peer: JavaScript cannot call it
 * @property {number} [scale] multiplies its time, to stand for more work than it does
 * @property {ArrayLike<number>} [expected] if it is not that of the workload
 * @property {number} [tolerance] likewise
 */

/**
 * @typedef {object} Workload
 * @property {string} name
 * @property {number} [required] the least acceptable ratio of the fastest other contender's time to ours
 * @property {string} [job] what it has in common with another row that counts as the same job
 * @property {'node' | 'threads'} [needs]
 * @property {(peers: object) => Promise<{ expected: ArrayLike<number>, tolerance?: number,
 *   contenders: Record<string, Contender | undefined>, cleanUp?: () => unknown }>} prepare
 *   makes the inputs; ours is the contender named `tensorlane`
 */

const OURS = 'tensorlane';
const BATCH_MS = 20;
const WARM_UP_MS = 150;

/** A contender this many times slower than the best so far cannot change the ratio, and gets few rounds. */
const HOPELESS = 8;

async function timeBatch({ run, free, before, time }, calls) {
  await before?.();
  if (time) return (await time(calls)) / calls;
  const start = performance.now();
  for (let call = 0; call < calls; call++) {
    const pending = run();
    const result = pending instanceof Promise ? await pending : pending;
    free?.(result);
  }
  return (performance.now() - start) / calls;
}

/** Throws unless every value is within `tolerance` of the expected one, relative to the larger of it and 1. */
async function check(contender, workload) {
  const { expected = workload.expected, tolerance = workload.tolerance ?? 1e-5 } = contender;
  await contender.before?.();
  const result = await contender.run();
  const values = contender.read ? await contender.read(result) : result;
  if (values.length !== expected.length) throw new Error(`${values.length} values, not ${expected.length}`);
  for (let i = 0; i < expected.length; i++) {
    const isClose =
      Math.abs(Number(values[i]) - expected[i]) <= tolerance * Math.max(1, Math.abs(expected[i]));
    if (!isClose) throw new Error(`value ${i} is ${values[i]}, not ${expected[i]}`);
  }
  contender.free?.(result);
}

/** Runs a contender until the engine has optimised it, and returns the calls that fill a batch. */
async function warmUp(contender) {
  let calls = 1;
  for (let spent = 0; spent < WARM_UP_MS;) {
    const each = await timeBatch(contender, calls);
    spent += each * calls;
    calls = Math.min(calls * 8, Math.ceil(BATCH_MS / each));
  }
  return calls;
}

function quantile(samples, fraction) {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (sorted.length - 1) * fraction;
  return sorted[Math.floor(at)] + (at % 1) * (sorted[Math.ceil(at)] - sorted[Math.floor(at)]);
}

function summarise(samples) {
  const median = quantile(samples, 0.5);
  const spread = (quantile(samples, 0.75) - quantile(samples, 0.25)) / median;
  return { median, spread, best: Math.min(...samples) };
}

/**
 * Checks each contender, then times them in turn for `rounds` rounds, so that drift in the machine hits all alike.
 * A peer that fails the check is reported and not timed; if ours fails, the benchmark stops.
 */
export async function measure({ name, job, required, prepare }, peers, rounds) {
  const prepared = await prepare(peers);
  const entries = [];
  const failures = {};
  for (const [contenderName, contender] of Object.entries(prepared.contenders)) {
    if (!contender) continue;
    try {
      await check(contender, prepared);
      entries.push({ contenderName, contender, calls: await warmUp(contender), samples: [] });
    } catch (error) {
      if (contenderName === OURS) throw new Error(`${name}: ${error.message}`, { cause: error });
      failures[contenderName] = String(error.message ?? error).split('\n')[0];
    }
  }

  const isPeer = ({ contenderName, contender }) => contenderName !== OURS && !contender.isNative;
  for (let round = 0; round < rounds; round++) {
    const bestPeer = Math.min(...entries.filter(isPeer).flatMap(({ samples }) => samples));
    for (const entry of round % 2 === 0 ? entries : entries.toReversed()) {
      if (round >= 3 && isPeer(entry) && Math.min(...entry.samples) > HOPELESS * bestPeer) continue;
      entry.samples.push((await timeBatch(entry.contender, entry.calls)) * (entry.contender.scale ?? 1));
    }
  }
  await prepared.cleanUp?.();

  const times = Object.fromEntries(entries.map((entry) => [entry.contenderName, summarise(entry.samples)]));
  const { [OURS]: ours, ...others } = times;
  const peerNames = entries.filter(isPeer).map(({ contenderName }) => contenderName);
  const [rival] = peerNames.sort((a, b) => others[a].median - others[b].median);
  return {
    name,
    job,
    required,
    ours,
    others,
    failures,
    rival,
    ratio: rival && others[rival].median / ours.median,
  };
}
