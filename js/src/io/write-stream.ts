// A file as a stream, which is made only as fast as it is read and never holds the event loop for long.

import { ByteQueue, pieceBytes, piecesOf } from '../files/bytes.js';
import { type ReadProgress, Watcher } from '../files/watcher.js';
import type { Tensor } from '../runtime/handle.js';
import { scope } from '../runtime/scope.js';
import { callAs } from './call.js';

/** Options of `streamNpy`, `streamNpz` and `streamSafetensors`. */
export interface StreamOptions {
  /** Ends the stream, which then fails with the signal's reason. */
  signal?: AbortSignal | undefined;
  /** Called as the tensors are written. It counts their bytes before any compression. */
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
}

/**
 * `prepare` runs at once, so that bad input throws from the call. The stream owns the handles that it gives, so the
 * caller may dispose its own.
 */
export function streamFile(
  op: string,
  options: StreamOptions,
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
  let isOver = false;
  const end = (): void => {
    isOver = true;
    for (const t of file.held) t.dispose();
  };

  async function nextChunk(): Promise<Uint8Array<ArrayBuffer>> {
    const chunk = new ByteQueue();
    watcher.check();
    while (!isOver && chunk.length < pieceBytes) {
      const step = steps.next();
      if (step.done) end();
      else if (typeof step.value === 'number') await watcher.advance(step.value);
      else chunk.push(op, step.value);
    }
    return chunk.bytes.slice();
  }

  let isCancelled = false;
  return new ReadableStream<Uint8Array<ArrayBuffer>>(
    {
      async pull(controller) {
        const chunk = await nextChunk().catch((error: unknown) => {
          end();
          throw error;
        });
        if (isCancelled) return;
        if (chunk.length > 0) controller.enqueue(chunk);
        if (isOver) controller.close();
      },
      cancel() {
        isCancelled = true;
        end();
      },
    },
    { highWaterMark: 0 },
  );
}
