// The page's side of the worker that reads a file.
import type { Calls } from './worker/calls.js';
import type { Reply, Request } from './worker/main.js';
import type { Job } from './worker/pieces.js';

export class Reader {
  readonly #worker = new Worker(new URL('worker/main.ts', import.meta.url), { type: 'module' });
  readonly #failure = new AbortController();

  constructor() {
    this.#worker.onerror = () =>
      this.#failure.abort(new Error('The part of this page that reads files did not load. Reload the page.'));
  }

  /** Rejects as soon as the job is cancelled, so no late answer reaches the page. */
  call<Name extends keyof Calls>(
    name: Name,
    argument: Parameters<Calls[Name]>[0],
    job: Job,
  ): Promise<Awaited<ReturnType<Calls[Name]>>> {
    const signals = [job.signal, this.#failure.signal];
    const { port1: port, port2: theirs } = new MessageChannel();
    const listening = new AbortController();
    return new Promise<Awaited<ReturnType<Calls[Name]>>>((resolve, reject) => {
      for (const signal of signals) {
        signal.throwIfAborted();
        const cancel = () => {
          port.postMessage('cancel');
          reject(signal.reason as Error);
        };
        signal.addEventListener('abort', cancel, { signal: listening.signal });
      }
      port.onmessage = ({ data }: MessageEvent<Reply>) => {
        if ('share' in data) job.report(data.share);
        else if ('error' in data) reject(new Error(data.error));
        else resolve(data.result as never);
      };
      this.#worker.postMessage({ name, argument } satisfies Request, [theirs]);
    }).finally(() => {
      listening.abort();
      port.close();
    });
  }

  close(): void {
    this.#worker.terminate();
  }
}
