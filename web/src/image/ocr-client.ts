// The page's side of the OCR worker.
import type { OcrMessage } from './ocr-worker.js';

type Result = Extract<OcrMessage, { kind: 'done' }>;
export type Progress = Extract<OcrMessage, { kind: 'downloading' | 'reading' }>;

let worker: Worker | undefined;
let isLoaded = false;

export const hasModels = () => isLoaded;

export function recognise(
  pixels: ImageData,
  signal: AbortSignal,
  onProgress: (progress: Progress) => void,
): Promise<Result> {
  const running = (worker ??= new Worker(new URL('ocr-worker.ts', import.meta.url), { type: 'module' }));
  const settled = new AbortController();
  return new Promise<Result>((resolve, reject) => {
    function stop(reason: Error): void {
      running.onmessage = running.onerror = null;
      running.terminate();
      worker = undefined;
      isLoaded = false;
      reject(reason);
    }
    const fail = (reason: string) => stop(new Error(`The text could not be read. ${reason}`));
    // Only ending the worker interrupts a model. It drops the worker's downloads too.
    signal.addEventListener('abort', () => stop(signal.reason as Error), { signal: settled.signal });
    running.onerror = () => fail('The reader did not load. Check your connection, and try again.');
    running.onmessage = ({ data }: MessageEvent<OcrMessage>) => {
      if (data.kind === 'failed') return fail(data.reason);
      isLoaded = data.kind !== 'downloading';
      if (data.kind === 'done') resolve(data);
      else onProgress(data);
    };
    onProgress(isLoaded ? { kind: 'reading' } : { kind: 'downloading', bytes: 0 });
    running.postMessage(pixels);
  }).finally(() => settled.abort());
}
