// Heat maps and histograms of tensors. Call these inside a scope: they leave their tensors to it.
import { histogram as countInto, type Tensor, toImageData, where } from 'tensorlane';
import { element } from './dom.js';
import { formatEnds } from './format.js';

export type Colour = readonly [number, number, number];

export interface Range {
  low: number;
  high: number;
}

const LEVELS = 255;
const NOT_FINITE: Colour = [128, 128, 128];
export const BINS = 64;

/** A palette that runs evenly through some colours, with one more entry for what is not a finite number. */
export function paletteOf(stops: readonly Colour[]): number[][] {
  const ramp = Array.from({ length: LEVELS }, (_, level) => {
    const position = (level / (LEVELS - 1)) * (stops.length - 1);
    const stop = Math.min(Math.floor(position), stops.length - 2);
    return stops[stop].map((from, i) => Math.round(from + (stops[stop + 1][i] - from) * (position - stop)));
  });
  return [...ramp, [...NOT_FINITE]];
}

export const rangeOf = (values: Tensor): Range => ({
  low: Number(values.min().item()),
  high: Number(values.max().item()),
});

/** Floats as whole steps from 0 to `count - 1` across the range. Halving first keeps its width finite. */
function toSteps(values: Tensor, { low, high }: Range, count: number): Tensor<'uint8'> {
  const fraction = values
    .mul(0.5)
    .sub(low / 2)
    .div(high / 2 - low / 2 || 1);
  return fraction
    .mul(count)
    .clip(0, count - 1)
    .astype('uint8');
}

export function showPixels(canvas: HTMLCanvasElement, pixels: ImageData): void {
  canvas.width = pixels.width;
  canvas.height = pixels.height;
  canvas.getContext('2d')?.putImageData(pixels, 0, 0);
}

export function canvasOf(pixels: ImageData, label: string): HTMLCanvasElement {
  const canvas = element('canvas', '');
  canvas.setAttribute('role', 'img');
  canvas.setAttribute('aria-label', label);
  showPixels(canvas, pixels);
  return canvas;
}

export function heatMap(matrix: Tensor, range: Range, palette: number[][], label: string): HTMLCanvasElement {
  const levels = where(matrix.isFinite(), toSteps(matrix, range, LEVELS), LEVELS);
  return canvasOf(toImageData(levels, { palette }), label);
}

/** The labels under a horizontal scale. */
export const scaleLabels = ([left, right]: readonly [string, string], caption: string): HTMLElement =>
  element('figcaption', '', ...[left, caption, right].map((text) => element('span', '', text)));

const scaleEnds = ({ low, high }: Range, caption: string) => scaleLabels(formatEnds(low, high), caption);

/** Counts every value in the range. One that is too wide for a float is halved first. */
export function countBins(values: Tensor, { low, high }: Range, bins = BINS): number[] {
  if (!Number.isFinite(low) || !Number.isFinite(high)) return Array<number>(bins).fill(0);
  if (!Number.isFinite(high - low)) return countBins(values.mul(0.5), { low: low / 2, high: high / 2 }, bins);
  return countInto(values, { bins, range: [low, high] }).counts.toArray(1);
}

function svgElement(tag: string, attributes: Record<string, string>): SVGElement {
  const made = document.createElementNS('http://www.w3.org/2000/svg', tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  return made;
}

/** Heights go by the root of the count, so that one flat colour does not hide the rest. */
export function histogramOf(counts: readonly number[], labels: HTMLElement): HTMLElement {
  const most = Math.max(1, ...counts);
  const steps = counts.map((count) => `V${(100 - 98 * Math.sqrt(count / most)).toFixed(1)}h1`);
  const plot = svgElement('svg', {
    viewBox: `0 0 ${counts.length} 100`,
    preserveAspectRatio: 'none',
    role: 'img',
    'aria-label': 'Histogram',
  });
  plot.append(svgElement('path', { d: `M0 100${steps.join('')}V100` }));
  return element('figure', 'histogram', plot, labels);
}

export const histogram = (values: Tensor, range: Range, caption: string) =>
  histogramOf(countBins(values, range), scaleEnds(range, caption));
