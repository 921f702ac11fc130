// One worker of the thread pool, in Node or a browser. It is made from source text, so there is no file for a
// bundler to lose. It runs the same binary on the same memory, and never calls an import.

import { isNode } from './module.js';
import { loadedParts, partListeners } from './parts.js';

// Text rather than a function's source, which a compiler or minifier may tie to helpers outside it.
const workerSource = `
const port = globalThis.process?.getBuiltinModule?.('worker_threads').parentPort ?? self;
let core;
let ownSeat;
let parts = 0;
port.onmessageerror = () => port.postMessage('the worker could not receive the shared memory');
port.onmessage = ({ data: { module, memory, part, seat } }) => {
  try {
    if (module) {
      const env = new Proxy({}, { get: (_, name) => (name === 'memory' ? memory : () => 0) });
      core = new WebAssembly.Instance(module, new Proxy({}, { get: () => env })).exports;
    }
    if (part) {
      new WebAssembly.Instance(part, { '': core });
      parts++;
    }
    if (seat) core._emscripten_stack_restore((ownSeat = seat));
    if (module || seat) port.postMessage('');
    // It comes back here when it lacks a part, which is then the next message, or when it is dismissed.
    if (ownSeat && core.serve_as_worker(ownSeat, parts)) {
      ownSeat = 0;
      port.postMessage('');
    }
  } catch (error) {
    if (ownSeat) core.report_trap(ownSeat);
    ownSeat = 0;
    port.postMessage(String(error));
  }
};`;

const patienceMs = 10_000;
const notLoaded = 'the worker did not load; a Content Security Policy must allow worker-src blob:';

interface NodeWorker {
  postMessage(message: unknown): void;
  on(event: 'message' | 'error' | 'exit', listener: (value: unknown) => void): void;
  unref(): void;
  terminate(): unknown;
}

interface NodeProcess {
  getBuiltinModule(name: 'worker_threads'): { Worker: new (source: string, options: object) => NodeWorker };
}

type Port = Pick<NodeWorker, 'postMessage' | 'terminate'>;

/** `report` gets each reply: empty for success, else what went wrong. */
function spawn(report: (problem: string) => void): Port {
  if (isNode) {
    const { process } = globalThis as unknown as { process: NodeProcess };
    const worker = new (process.getBuiltinModule('worker_threads').Worker)(workerSource, {
      eval: true,
      execArgv: [],
    });
    for (const event of ['message', 'error'] as const)
      worker.on(event, (value) => {
        report(String(value));
      });
    worker.on('exit', () => report('the worker has exited'));
    worker.unref();
    return worker;
  }
  const url = URL.createObjectURL(new Blob([workerSource], { type: 'text/javascript' }));
  let worker: Worker;
  try {
    worker = new Worker(url);
  } catch (cause) {
    // WebKit throws where other engines send an error event.
    URL.revokeObjectURL(url);
    throw new Error(notLoaded, { cause });
  }
  const settle = (problem: string): void => {
    URL.revokeObjectURL(url);
    report(problem);
  };
  worker.onmessage = ({ data }) => {
    settle(String(data));
  };
  worker.onerror = (event) => {
    event.preventDefault();
    settle(event.message || notLoaded);
  };
  return worker;
}

export class PoolWorker {
  #report: ((problem: string) => void) | undefined;
  /** The first thing that went wrong, after which it is of no use. */
  problem = '';
  readonly #port = spawn((problem) => {
    this.problem ||= problem;
    this.#report?.(problem);
  });

  readonly #sendPart = (part: WebAssembly.Module): void => this.#port.postMessage({ part });

  /** Sends it every part that is loaded, now and later. It must have the core. */
  followParts(): void {
    loadedParts.forEach(this.#sendPart);
    partListeners.add(this.#sendPart);
  }

  /** Does something that the worker answers, and waits for the answer, but not for ever. */
  async ask(prompt: (port: Port) => void): Promise<void> {
    if (this.problem) throw new Error(this.problem);
    let timer: ReturnType<typeof setTimeout> | undefined;
    try {
      // The timer is also what keeps Node alive meanwhile.
      const problem = await new Promise<string>((resolve) => {
        this.#report = resolve;
        timer = setTimeout(
          resolve,
          patienceMs,
          `the worker did not answer within ${patienceMs / 1000} seconds`,
        );
        prompt(this.#port);
      });
      if (problem) throw new Error(problem);
    } finally {
      clearTimeout(timer);
    }
  }

  terminate(): void {
    this.#report?.('another worker failed');
    partListeners.delete(this.#sendPart);
    this.#port.terminate();
  }
}
