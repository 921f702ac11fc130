/** How far a read or a write has come. */
export interface ReadProgress {
  /** The number of bytes read or written so far. */
  loaded: number;
  /** The total number of bytes, or `undefined` when reading from a stream, whose length is not known. */
  total: number | undefined;
}

/** Options to follow or abort a read that may take long. */
export interface ReadOptions {
  /** Aborts the read, which then rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called after each chunk with `{ loaded, total }`, in bytes. */
  onProgress?: (progress: ReadProgress) => void;
}

export const readKeys = ['signal', 'onProgress'] as const;

const millisecondsPerTurn = 40;

type Watching = { [Key in keyof ReadOptions]: ReadOptions[Key] | undefined };

/** Reports the progress of one read or write, and ends it when it is aborted. */
export class Watcher {
  readonly #options: Watching;
  readonly #yields: boolean;
  readonly #total: number | undefined;
  #loaded = 0;
  #turnStart = Date.now();

  /** Unless it `alwaysYields`, work that nobody watches runs through without a pause. */
  constructor(options: Watching, total?: number, { alwaysYields = false } = {}) {
    this.#yields = alwaysYields || (options.signal ?? options.onProgress) !== undefined;
    this.#options = options;
    this.#total = total;
  }

  check(): void {
    this.#options.signal?.throwIfAborted();
  }

  async advance(bytes: number): Promise<void> {
    const { onProgress } = this.#options;
    this.check();
    this.#loaded += bytes;
    onProgress?.({ loaded: this.#loaded, total: this.#total });
    // Reading from memory never returns to the event loop by itself, so nothing could paint or abort.
    if (this.#yields && Date.now() - this.#turnStart > millisecondsPerTurn) {
      await new Promise((resolve) => setTimeout(resolve));
      this.#turnStart = Date.now();
    }
    this.check();
  }

  /** Waits for something that may never come, such as a stalled download's next chunk. */
  until<T>(pending: T | PromiseLike<T>): Promise<T> {
    const { signal } = this.#options;
    if (!signal) return Promise.resolve(pending);
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason as Error);
      signal.addEventListener('abort', abort);
      if (signal.aborted) abort();
      void Promise.resolve(pending)
        .then(resolve, reject)
        .then(() => signal.removeEventListener('abort', abort));
    });
  }
}
