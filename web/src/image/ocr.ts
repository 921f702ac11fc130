// Shows the reading of a picture: its progress, and then its lines.
import type { Line } from '../../../js/examples/read-text.mjs';
import { byId, element, latestOnly } from '../ui/dom.js';
import { formatBytes, formatNumber, formatTime } from '../ui/format.js';
import { hasModels, type Progress, recognise } from './ocr-client.js';

/** The size of the models and their runtime, from vite.config.mjs. */
declare const OCR_BYTES: number;

const STALLED_AFTER_MS = 5000;

export interface Reader {
  /** Reads a picture and outlines its lines. Those on show stay until it has succeeded. */
  read: (pixels: ImageData) => Promise<void>;
  /** Stops reading, and takes the lines away. */
  clear: () => void;
}

let stallTimer: number | undefined;

/** With a `progress`, the work is under way and can be cancelled. */
function showStatus(text: string, progress?: number): void {
  clearTimeout(stallTimer);
  const isBusy = progress !== undefined;
  const [bar, cancel, start] = [
    byId('ocr-progress', HTMLProgressElement),
    byId('ocr-cancel'),
    byId('read-text'),
  ];
  if (!isBusy && document.activeElement === cancel) start.focus();
  bar.hidden = cancel.hidden = !isBusy;
  bar.value = progress ?? 0;
  // A disabled button would lose the keyboard's focus.
  start.setAttribute('aria-disabled', String(isBusy));
  // A status that was written again with every chunk or frame would flood a screen reader.
  if (byId('ocr-status').textContent !== text) byId('ocr-status').textContent = text;
}

const showIdle = () =>
  showStatus(hasModels() ? '' : `Reading downloads PaddleOCR (${formatBytes(OCR_BYTES)}).`);

function showProgress(progress: Progress): void {
  if (progress.kind === 'reading') return showStatus('Reading…', 1);
  const share = progress.bytes / OCR_BYTES;
  showStatus('Loading the models…', share);
  stallTimer = window.setTimeout(
    () => showStatus('The download has stalled. Wait, or cancel and try again.', share),
    STALLED_AFTER_MS,
  );
}

function outlineOf({ corners }: Line, { width, height }: ImageData): HTMLElement {
  const [[x, y], [endX, endY], , [belowX, belowY]] = corners;
  const outline = element('div', '');
  Object.assign(outline.style, {
    left: `${(100 * x) / width}%`,
    top: `${(100 * y) / height}%`,
    width: `${(100 * Math.hypot(endX - x, endY - y)) / width}%`,
    height: `${(100 * Math.hypot(belowX - x, belowY - y)) / height}%`,
    rotate: `${Math.atan2(endY - y, endX - x)}rad`,
  });
  return outline;
}

/** A line's outline and its row in the list. Pointing at one, or tapping it, marks both. */
function drawLine(line: Line, pixels: ImageData): [HTMLElement, HTMLElement] {
  const confidence = element('span', 'note', `${formatNumber(100 * line.confidence, 2)}% sure`);
  const pair: [HTMLElement, HTMLElement] = [
    outlineOf(line, pixels),
    element('li', '', element('span', '', line.text), confidence),
  ];
  const mark = (isMarked: boolean) => pair.forEach((each) => each.classList.toggle('marked', isMarked));
  for (const each of pair) {
    each.addEventListener('mouseenter', () => mark(true));
    each.addEventListener('mouseleave', () => mark(false));
  }
  return pair;
}

function showLines(pairs: [HTMLElement, HTMLElement][]): void {
  byId('boxes').replaceChildren(...pairs.map(([outline]) => outline));
  byId('lines').replaceChildren(...pairs.map(([, row]) => row));
}

export function startReader(): Reader {
  const nextReading = latestOnly();

  function cancel(): void {
    nextReading();
    showIdle();
  }

  async function read(pixels: ImageData): Promise<void> {
    if (!byId('ocr-progress').hidden) return;
    const signal = nextReading();
    try {
      const { lines, ms } = await recognise(pixels, signal, showProgress);
      showLines(lines.map((line) => drawLine(line, pixels)));
      const found = lines.length === 1 ? '1 line' : `${lines.length || 'no'} lines`;
      showStatus(`Found ${found} of text in ${formatTime(ms)}.`);
    } catch (error) {
      showIdle();
      throw error;
    }
  }

  byId('ocr-cancel').addEventListener('click', cancel);
  return {
    read,
    clear() {
      cancel();
      showLines([]);
    },
  };
}
