import type { Line } from '../../../js/examples/read-text.mjs';
import { byId, element } from '../ui/dom.js';
import { formatBytes } from '../ui/format.js';
import type { OcrMessage } from './ocr-worker.js';

/** The size of the models and their runtime, from vite.config.mjs. */
declare const OCR_BYTES: number;

let worker: Worker | undefined;
let hasModels = false;

function showStatus(text: string, progress?: number): void {
  const bar = byId('ocr-progress', HTMLProgressElement);
  bar.hidden = progress === undefined;
  bar.value = progress ?? 0;
  byId('ocr-status').textContent = text;
}

/** Takes away the last picture's text. */
export function clearText(): void {
  byId('boxes').replaceChildren();
  byId('lines').replaceChildren();
  showStatus(hasModels ? '' : `Reading runs PaddleOCR, a ${formatBytes(OCR_BYTES)} download.`);
}

function showLines(lines: Line[], { width, height }: ImageData): void {
  for (const { text, confidence, corners } of lines) {
    const [[x, y], [endX, endY], , [belowX, belowY]] = corners;
    const outline = element('div', '', element('span', '', text));
    Object.assign(outline.style, {
      left: `${(100 * x) / width}%`,
      top: `${(100 * y) / height}%`,
      width: `${(100 * Math.hypot(endX - x, endY - y)) / width}%`,
      height: `${(100 * Math.hypot(belowX - x, belowY - y)) / height}%`,
      rotate: `${Math.atan2(endY - y, endX - x)}rad`,
    });
    outline.style.setProperty('--length', String(text.length));
    byId('boxes').append(outline);
    byId('lines').append(
      element('li', '', element('span', '', text), element('span', 'note', confidence.toFixed(2))),
    );
  }
}

function recognise(pixels: ImageData, signal: AbortSignal): Promise<{ lines: Line[]; ms: number }> {
  const running = (worker ??= new Worker(new URL('ocr-worker.ts', import.meta.url), { type: 'module' }));
  const settled = new AbortController();
  return new Promise<{ lines: Line[]; ms: number }>((resolve, reject) => {
    function stop(reason: Error): void {
      running.terminate();
      worker = undefined;
      hasModels = false;
      reject(reason);
    }
    const fail = (message: string) => stop(new Error(`The text could not be read: ${message}`));
    // A model cannot be interrupted, and the next picture should not wait for it.
    signal.addEventListener('abort', () => stop(signal.reason as Error), { signal: settled.signal });
    running.onerror = (event) => fail(event.message || 'the OCR worker did not load.');
    running.onmessage = ({ data }: MessageEvent<OcrMessage>) => {
      if (data.kind === 'failed') return fail(data.message);
      hasModels = data.kind !== 'downloading';
      if (data.kind === 'done') return resolve(data);
      // The bar has the detail: a status that changed with every chunk would flood a screen reader.
      if (data.kind === 'downloading') showStatus('Loading the models…', data.bytes / OCR_BYTES);
      else showStatus('Reading…', 1);
    };
    running.postMessage(pixels);
  }).finally(() => settled.abort());
}

/** Reads a picture and draws its lines over it, unless the signal says that another has taken its place. */
export async function showText(pixels: ImageData, signal: AbortSignal): Promise<void> {
  signal.throwIfAborted();
  clearText();
  showStatus('Starting…', 0);
  const { lines, ms } = await recognise(pixels, signal).finally(clearText);
  signal.throwIfAborted();
  showLines(lines, pixels);
  const found = lines.length === 1 ? '1 line' : `${lines.length || 'no'} lines`;
  showStatus(`Found ${found} of text in ${(ms / 1000).toFixed(1)} s.`);
}
