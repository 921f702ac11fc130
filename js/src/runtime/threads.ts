import { shown, TensorError } from './errors.js';
import { pool } from './call.js';
import { isNode, runtime } from './module.js';
import { protect, protectCleanup } from './protect.js';
import { allocateFor } from './storage.js';
import { PoolWorker } from './worker.js';

/** What {@link setThreads} resolves to. */
export interface ThreadsResult {
  /** How many threads now share large operations, counting the calling thread. */
  threads: number;
  /** Why workers could not start, if you asked for several threads and got 1. */
  reason?: string;
}

interface Member {
  worker: PoolWorker;
  /** The address of its stack and of the flag that dismisses it. */
  seat: number;
}

const mostThreads = 256;
const stackBytes = 2 ** 20;
const members: Member[] = [];
let latestChange: Promise<unknown> = Promise.resolve();

/** Their seats are never freed, since a worker that seemed dead might still write to its stack. */
function abandon(): void {
  for (const { worker } of members.splice(0)) worker.terminate();
}

async function hire(): Promise<void> {
  const { core, module, memory } = runtime();
  const worker = new PoolWorker();
  let seat: number;
  try {
    await worker.ask((port) => {
      try {
        port.postMessage({ module, memory });
      } catch (cause) {
        const remedy = 'WebKitGTK shares it only with JSC_useSharedArrayBuffer=1 in its environment';
        throw new Error(`this engine will not share memory with a worker (${String(cause)}); ${remedy}`, {
          cause,
        });
      }
    });
    worker.followParts();
    seat = protect('setThreads', allocateFor, undefined, stackBytes, () => core.createSeat());
  } catch (error) {
    worker.terminate();
    throw error;
  }
  members.push({ worker, seat });
  pool.abandon = abandon;
  await worker.ask((port) => {
    port.postMessage({ seat });
  });
}

async function dismiss({ worker, seat }: Member): Promise<void> {
  const { core } = runtime();
  try {
    await worker.ask(() => core.dismissWorker(seat));
    // Not reached for a worker that does not answer, since it may still be using its stack.
    protectCleanup(() => core.destroySeat(seat), undefined);
  } finally {
    worker.terminate();
  }
}

async function shrinkTo(threads: number): Promise<void> {
  runtime().core.setThreadCount(threads);
  await Promise.allSettled(members.splice(threads - 1).map(dismiss));
}

async function hireUpTo(threads: number): Promise<void> {
  if (members.length + 1 >= threads) return;
  if (!isNode && !globalThis.crossOriginIsolated) {
    throw new Error(
      'the page is not cross-origin isolated; serve it with Cross-Origin-Opener-Policy: same-origin and ' +
        'Cross-Origin-Embedder-Policy: require-corp',
    );
  }
  const outcomes = await Promise.allSettled(Array.from({ length: threads - 1 - members.length }, hire));
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
}

async function change(threads: number): Promise<ThreadsResult> {
  if (members.some(({ worker }) => worker.problem)) await shrinkTo(1);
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
 * Shares large operations among `count` threads, counting the calling one. Until you call it there is one
 * thread. Operations stay synchronous, and their results do not change by a single bit. You can call it again
 * with more or fewer threads. Idle workers use no CPU and do not keep Node alive.
 *
 * It works in Node and in cross-origin-isolated pages. Where workers cannot start, it resolves to
 * `{ threads: 1, reason }`. If a worker fails later, the library goes on with one thread until the next
 * `setThreads`.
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
