// A file as a stream, which is made only as fast as it is read and never holds the event loop for long.

import { ByteQueue, pieceBytes, piecesOf } from '../files/bytes.js';
import { type ReadProgress, Watcher } from '../files/watcher.js';
import type { Tensor } from '../runtime/handle.js';
import { scope } from '../runtime/scope.js';
import { callAs } from './call.js';

/** Options of `streamNpy`, `streamNpz` and `streamSafetensors`. */
export interface WriteStreamOptions {
  /** Aborts the stream, which then fails with the signal's reason. */
  signal?: AbortSignal | undefined;
  /**
   * Called with `{ loaded, total }` as the tensors are written. Both count the tensors' bytes before any
   * compression.
   */
  onProgress?: ((progress: ReadProgress) => void) | undefined;
}

/** The bytes of a file in order, and between them numbers, which tell how many more of the tensors' bytes are done. */
export type FileSteps = Iterable<Uint8Array | number>;

/** Few enough to be deflated in a few milliseconds. */
const stepBytes = 2 ** 16;

/** The steps that write elements which C++ has prepared. */
export function* stepsOfElements(op: string, elements: Tensor): FileSteps {
  for (let done = 0; done < elements.byteSize;) {
    const piece = callAs<Uint8Array>(op, 'nextFilePiece', elements, done);
    done += piece.length;
    for (const bytes of piecesOf(piece, stepBytes)) yield* [bytes, bytes.length];
  }
  // Many empty tensors take time too.
  if (elements.size === 0) yield 0;
}

/**
 * `prepare` runs at once, so that bad input throws from the call. The stream owns the handles that it gives, so the
 * caller may dispose its own.
 */
export function streamFile(
  op: string,
  options: WriteStreamOptions,
  prepare: () => { held: Tensor[]; steps: FileSteps },
): ReadableStream<Uint8Array<ArrayBuffer>> {
  let file!: ReturnType<typeof prepare>;
  scope(() => {
    file = prepare();
    for (const t of file.held) t.keep();
  });
  const steps = file.steps[Symbol.iterator]();
  const total = file.held.reduce((sum, t) => sum + t.byteSize, 0);
  const watcher = new Watcher(options, total, { alwaysYields: true });
  const { signal } = options;
  let controller!: ReadableStreamDefaultController<Uint8Array<ArrayBuffer>>;
  let isOver = false;

  function end(): void {
    isOver = true;
    signal?.removeEventListener('abort', abort);
    for (const t of file.held) t.dispose();
  }
  function fail(reason: unknown): void {
    end();
    controller.error(reason);
  }
  const abort = (): void => fail(signal?.reason);

  async function giveChunk(): Promise<void> {
    const chunk = new ByteQueue();
    let step = steps.next();
    for (; !step.done; step = steps.next()) {
      if (typeof step.value === 'number') await watcher.advance(step.value);
      else chunk.push(op, step.value);
      if (isOver) return;
      if (chunk.length >= pieceBytes) break;
    }
    if (chunk.length > 0) controller.enqueue(chunk.bytes.slice());
    if (!step.done) return;
    end();
    controller.close();
  }

  return new ReadableStream<Uint8Array<ArrayBuffer>>(
    {
      start(given) {
        controller = given;
        signal?.addEventListener('abort', abort);
        if (signal?.aborted) abort();
      },
      pull: () => giveChunk().catch(fail),
      cancel: end,
    },
    { highWaterMark: 0 },
  );
}
