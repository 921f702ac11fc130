import { shown, TensorError } from './errors.js';
import { spillAllBut } from './cache.js';
import { isNode, runtime } from './module.js';
import { PoolWorker } from './worker.js';

/** What {@link setThreads} achieved. */
export interface ThreadsResult {
  /** The threads that now share large ops, the caller included. */
  threads: number;
  /** Why that is 1, if more were asked for. */
  reason?: string;
}

interface Member {
  worker: PoolWorker;
  /** The address of its stack and of the flag that dismisses it. */
  seat: number;
}

const mostThreads = 256;
const pool: Member[] = [];
let latestChange: Promise<unknown> = Promise.resolve();

async function hire(): Promise<void> {
  const { core, module, memory } = runtime();
  const worker = new PoolWorker();
  let seat: number;
  try {
    await worker.ask((port) => {
      port.postMessage({ module, memory });
    });
    worker.followParts();
    seat = core.createSeat();
    if (seat === 0 && spillAllBut()) seat = core.createSeat();
    if (seat === 0) throw new Error("the heap has no room for the worker's stack");
  } catch (error) {
    worker.terminate();
    throw error;
  }
  pool.push({ worker, seat });
  await worker.ask((port) => {
    port.postMessage({ seat });
  });
}

async function dismiss({ worker, seat }: Member): Promise<void> {
  const { core } = runtime();
  await worker.ask(() => {
    core.dismissWorker(seat);
  });
  // Not reached for a worker that does not answer, since it may still be using its stack.
  core.destroySeat(seat);
  worker.terminate();
}

async function shrinkTo(threads: number): Promise<void> {
  runtime().core.setThreadCount(threads);
  await Promise.allSettled(pool.splice(threads - 1).map(dismiss));
}

async function hireUpTo(threads: number): Promise<void> {
  if (pool.length + 1 >= threads) return;
  if (!isNode && !globalThis.crossOriginIsolated) {
    throw new Error(
      'the page is not cross-origin isolated; serve it with Cross-Origin-Opener-Policy: same-origin and ' +
        'Cross-Origin-Embedder-Policy: require-corp',
    );
  }
  const outcomes = await Promise.allSettled(Array.from({ length: threads - 1 - pool.length }, hire));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

async function change(threads: number): Promise<ThreadsResult> {
  try {
    await hireUpTo(threads);
  } catch (error) {
    await shrinkTo(1);
    return { threads: 1, reason: (error as Partial<Error>).message ?? String(error) };
  }
  await shrinkTo(threads);
  return { threads };
}

/**
 * Shares large ops among `count` threads, the caller included. Calls stay synchronous, and results are the same to
 * the bit. It can be called again, up or down. Idle workers use no CPU and do not keep Node alive.
 *
 * It works in Node and in cross-origin-isolated pages. Where workers cannot start, it resolves to one thread with
 * the reason.
 */
export async function setThreads(count: number): Promise<ThreadsResult> {
  if (!Number.isInteger(count) || count < 1 || count > mostThreads) {
    throw new TensorError(
      'invalid-argument',
      `setThreads: the count must be an integer from 1 to ${mostThreads}, got ${shown(count)}`,
    );
  }
  const result = latestChange.then(() => change(count));
  latestChange = result.catch(() => undefined);
  return result;
}
