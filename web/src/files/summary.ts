// Draws what the worker found out about one tensor.
import { fromMessage, scope, type Tensor, toImageData, where } from 'tensorlane';
import { element, facts } from '../ui/dom.js';
import { formatCount, formatCountOf, formatEnds, formatRounded } from '../ui/format.js';
import {
  canvasOf,
  type Colour,
  heatMap,
  histogramOf,
  paletteOf,
  type Range,
  scaleLabels,
} from '../ui/plots.js';
import type { Cells } from './worker/pooling.js';
import type { Summary } from './worker/summary.js';

interface Scale {
  range: Range;
  labels: [string, string];
  stops: Colour[];
}

const SIGNED: Colour[] = [
  [24, 58, 140],
  [92, 150, 232],
  [246, 244, 238],
  [240, 134, 96],
  [150, 32, 26],
];
const ONE_SIDED: Colour[] = [
  [16, 22, 48],
  [38, 96, 212],
  [84, 204, 170],
  [252, 246, 200],
];
const BRIGHTNESS: Colour[] = [
  [0, 0, 0],
  [255, 255, 255],
];

const LONGEST_LABEL = 11;
const POOLINGS: Record<keyof Cells, string> = { mean: 'Mean', min: 'Min', max: 'Max' };
const CHANNEL_NAMES: Record<number, string> = { 1: 'grey', 3: 'RGB', 4: 'RGBA' };

/** The least and the greatest value. They stand in full among the facts, so a scale may round a long one. */
function endsOf({ range, facts: { Min, Max } }: Summary): [string, string] {
  const [low, high] = formatEnds(range.low, range.high);
  const shorter = (full: string, rounded: string) =>
    full.length > LONGEST_LABEL && rounded.startsWith('≈') ? rounded : full;
  return [shorter(Min, low), shorter(Max, high)];
}

function imageScale(summary: Summary, channels: number): Scale {
  const { range, isBytes } = summary;
  const { low, high } = range;
  const between = (low: number, high: number): Scale => ({
    range: { low, high },
    labels: formatEnds(low, high),
    stops: BRIGHTNESS,
  });
  // Colours in one of their usual ranges are shown as they are. Any others were normalized, and grey may be labels.
  if (low >= 0 && high <= 1) return between(0, 1);
  if (isBytes && (channels > 1 || low === high)) return between(0, 255);
  if (low === high) return between(Math.min(low, 0), Math.max(high, 0));
  return { range, labels: endsOf(summary), stops: BRIGHTNESS };
}

/** With both signs, zero gets the neutral colour. Such values cancel in a mean, so the scale fits the cells. */
function heatScale(summary: Summary, cells: Tensor): Scale {
  const { range } = summary;
  const ends = endsOf(summary);
  if (range.low >= 0 || range.high <= 0) return { range, labels: ends, stops: ONE_SIDED };
  const [largest, end] =
    -range.low > range.high ? [-range.low, ends[0].replace('-', '')] : [range.high, ends[1]];
  const limit = Number(where(cells.isFinite(), cells.abs(), 0).max().item()) || largest;
  const label = limit === largest ? end : formatRounded(limit);
  return { range: { low: -limit, high: limit }, labels: [label.replace(/^≈?/, '$&-'), label], stops: SIGNED };
}

function canvasesOf(cells: Tensor, { layout: { images, interleaved } }: Summary, { range, stops }: Scale) {
  if (!images) return [heatMap(cells.squeeze([0, 3]), range, paletteOf(stops), 'Heat map')];
  const [, rows, columns] = cells.shape;
  const batch = interleaved > 1 ? cells : cells.reshape([images.shown, -1, rows, columns]).moveAxis(1, 3);
  return batch
    .unstack()
    .map((image, index) =>
      canvasOf(toImageData(image, { range: [range.low, range.high] }), `Image ${index}`),
    );
}

function captionOf({ rows, columns, images }: Summary['layout']): string {
  const size = `${rows} × ${columns}`;
  if (!images) return `heat map, ${size}`;
  const { count, shown, channels } = images;
  const kind = `${CHANNEL_NAMES[channels]} image`;
  return `${shown < count ? `first ${shown} of ` : ''}${count > 1 ? formatCountOf(count, kind) : kind}, ${size}`;
}

/** A spike that a mean would smooth away shows in the least or the greatest value of its cell. */
function poolingChoice(draw: (pooling: keyof Cells) => void): HTMLElement {
  const labels = Object.entries(POOLINGS).map(([value, text]) => {
    const input = element('input', '');
    Object.assign(input, { type: 'radio', name: 'pooling', checked: value === 'mean' });
    input.addEventListener('change', () => draw(value as keyof Cells));
    return element('label', '', input, text);
  });
  const group = element('form', 'segments', ...labels);
  group.setAttribute('role', 'radiogroup');
  group.setAttribute('aria-label', 'What a cell shows of its values');
  return group;
}

/** A canvas is drawn for the room that it had. If that shrinks, the browser must blend its cells, not skip some. */
const shrinking = new ResizeObserver((changes) => {
  for (const { target, contentRect } of changes) {
    if (!target.isConnected) shrinking.unobserve(target);
    const isShrunk = contentRect.width * devicePixelRatio + 1 < (target as HTMLCanvasElement).width;
    target.classList.toggle('shrunk', isShrunk);
  }
});

const isPooled = ({ block }: Summary['layout']) => block.some((side) => side > 1);

/** Call it in a scope. */
function figureParts(summary: Summary, cells: Tensor): HTMLElement[] {
  const { layout } = summary;
  const scale = layout.images ? imageScale(summary, layout.images.channels) : heatScale(summary, cells);
  const canvases = canvasesOf(cells, summary, scale);
  for (const canvas of canvases) shrinking.observe(canvas);
  const frame = element('div', layout.width ? 'fitted' : 'stretched', ...canvases);
  frame.classList.toggle('smooth', layout.images !== undefined && isPooled(layout));
  frame.style.setProperty('--width', `${layout.width ?? 0}px`);
  frame.style.setProperty('--rows', String(cells.shape[1]));
  const ramp = element('div', 'ramp');
  ramp.style.background = `linear-gradient(to right, ${scale.stops.map((stop) => `rgb(${stop.join()})`).join()})`;
  return [frame, ramp, scaleLabels(scale.labels, captionOf(layout))];
}

function drawing(summary: Summary): HTMLElement[] {
  const { layout, cells, isAllFinite } = summary;
  const figure = element('figure', 'heat');
  const draw = (pooling: keyof Cells) =>
    scope(() => figure.replaceChildren(...figureParts(summary, fromMessage(cells[pooling]))));
  draw('mean');

  const block = layout.block.map(formatCount).join(' × ');
  const notes = [
    isPooled(layout) &&
      (layout.images ? `Each dot is the mean of ${block} pixels.` : `Each cell stands for ${block} values.`),
    !isAllFinite && `${layout.images ? 'A clear dot' : 'A grey cell'} has no finite value.`,
  ].filter(Boolean);
  const key = element('div', 'plot-key', element('p', 'note', notes.join(' ')));
  if (isPooled(layout) && !layout.images) key.append(poolingChoice(draw));
  return notes.length > 0 ? [figure, key] : [figure];
}

export function drawSummary(summary: Summary): HTMLElement[] {
  const { counts, total } = summary.histogram;
  const caption = `histogram of ${formatCountOf(total, 'value')}, √count`;
  return [
    element('dl', 'facts', ...facts(summary.facts)),
    ...drawing(summary),
    histogramOf(counts, scaleLabels(endsOf(summary), caption)),
  ];
}
