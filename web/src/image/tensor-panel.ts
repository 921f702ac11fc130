import { preprocess, resize, scope, type Tensor, TensorError } from 'tensorlane';
import { timePerCall } from '../timing.js';
import { checked } from '../ui/checks.js';
import { byId, element, facts, reasonOf } from '../ui/dom.js';
import { formatBytes, formatList, formatTime } from '../ui/format.js';
import { type Colour, heatMap, histogram, paletteOf, type Range, rangeOf } from '../ui/plots.js';
import type { Options } from './options.js';
import { screenSize } from './picture.js';

const tinted = (middle: Colour, top: Colour) => paletteOf([[12, 12, 14], middle, top]);

const PALETTES = {
  red: tinted([200, 62, 44], [255, 226, 214]),
  green: tinted([32, 140, 96], [216, 250, 228]),
  blue: tinted([52, 108, 220], [220, 234, 255]),
  grey: tinted([130, 130, 132], [250, 250, 250]),
};

const CHANNELS = { rgb: ['red', 'green', 'blue'], bgr: ['blue', 'green', 'red'], gray: ['grey'] } as const;

/** From this enlargement on, a preview shows its pixels as squares. */
const COARSE_ZOOM = 2;

const BLACK_AND_WHITE = { data: Uint8Array.of(0, 255), width: 2, height: 1, format: 'gray' } as const;

interface Size {
  width: number;
  height: number;
}

/** What black and white become in each channel. A preview spans that, so it is as bright as the picture. */
function fullRanges({ channels, scale, mean, std }: Options): Range[] {
  const { tensor } = preprocess(BLACK_AND_WHITE, { channels, scale, mean, std });
  return tensor.squeeze(0).unstack().map(rangeOf);
}

/** Left to the browser, shrinking would skip pixels, which would look like a fault of the chosen filter. */
function drawPreview(box: HTMLElement, plane: Tensor, draw: (shrunk: Tensor) => HTMLCanvasElement): void {
  const room = screenSize(box);
  const zoom = Math.min(room.height / plane.shape[0], room.width / plane.shape[1]);
  const [height, width] = plane.shape.map((side) => Math.max(1, Math.round(side * Math.min(1, zoom))));
  box.classList.toggle('coarse', zoom >= COARSE_ZOOM);
  box.append(draw(resize(plane, { width, height, filter: 'opencv-area' })));
}

function showChannels(tensor: Tensor, options: Options): void {
  const names = CHANNELS[options.channels];
  const planes = tensor.squeeze(0).unstack(options.layout === 'NCHW' ? 0 : 2);
  const boxes = names.map(() => element('div', 'preview'));
  const rows = names.map((name, index) => {
    const preview = element('figure', '', boxes[index], element('figcaption', '', `${index} · ${name}`));
    return element('div', name, preview, histogram(planes[index], rangeOf(planes[index]), 'to'));
  });
  byId('channels').replaceChildren(...rows);
  // Only now do the boxes have a size.
  const ranges = fullRanges(options);
  names.forEach((name, index) =>
    drawPreview(boxes[index], planes[index], (shrunk) =>
      heatMap(shrunk, ranges[index], PALETTES[name], `Channel ${index}, ${name}`),
    ),
  );
}

function preprocessAndShow(pixels: ImageData, options: Options, timingMs: number): Size {
  const { tensor, transform } = preprocess(pixels, options);
  const ms = timePerCall(() => preprocess(pixels, options).tensor.dispose(), timingMs);
  byId('tensor-facts').replaceChildren(
    ...facts({ Shape: formatList(tensor.shape), Size: formatBytes(tensor.byteSize), Time: formatTime(ms) }),
  );
  showChannels(tensor, options);
  return transform.target;
}

/** Preprocesses a picture and shows the result, spending about `timingMs` on timing the call. Gives its size. */
export const showTensor = (pixels: ImageData, options: Options, timingMs: number) =>
  checked(byId('tensor-error'), () => {
    try {
      return scope(() => preprocessAndShow(pixels, options, timingMs));
    } catch (cause) {
      for (const id of ['tensor-facts', 'channels']) byId(id).replaceChildren();
      const isTooLarge = cause instanceof TensorError && ['limit', 'out-of-memory'].includes(cause.code);
      const reason = isTooLarge ? 'it would be too large for this page' : reasonOf(cause);
      throw new Error(`These options give no tensor for this picture: ${reason}.`, { cause });
    }
  });
