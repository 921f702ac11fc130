// Draws what the worker found out about one tensor.
import { fromMessage, scope, type Tensor, toImageData } from 'tensorlane';
import { element, facts } from '../ui/dom.js';
import { formatCount, formatCountOf } from '../ui/format.js';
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

const POOLINGS: Record<keyof Cells, string> = { mean: 'Mean', min: 'Min', max: 'Max' };
const CHANNEL_NAMES: Record<number, string> = { 1: 'grey', 3: 'RGB', 4: 'RGBA' };

function scaleOf({ range, facts: { Min, Max }, layout: { images }, isBytes }: Summary): Scale {
  const { low, high } = range;
  if (images) {
    // Colours in one of their usual ranges are shown as they are. Any others were normalized, and grey may be labels.
    const full = low >= 0 && high <= 1 ? 1 : isBytes && images.channels > 1 ? 255 : undefined;
    return full
      ? { range: { low: 0, high: full }, labels: ['0', String(full)], stops: BRIGHTNESS }
      : { range, labels: [Min, Max], stops: BRIGHTNESS };
  }
  if (low >= 0 || high <= 0) return { range, labels: [Min, Max], stops: ONE_SIDED };
  // With both signs, zero gets the neutral colour.
  const [limit, label] = -low > high ? [-low, Min.slice(1)] : [high, Max];
  return { range: { low: -limit, high: limit }, labels: [`-${label}`, label], stops: SIGNED };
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

function drawing(summary: Summary): HTMLElement[] {
  const { layout, cells, isAllFinite } = summary;
  const scale = scaleOf(summary);
  const frame = element('div', layout.width ? 'fitted' : 'stretched');
  frame.style.setProperty('--width', `${layout.width ?? 0}px`);
  frame.style.setProperty('--rows', String(cells.mean.shape[1]));
  function draw(pooling: keyof Cells): void {
    scope(() => frame.replaceChildren(...canvasesOf(fromMessage(cells[pooling]), summary, scale)));
    for (const canvas of frame.children) shrinking.observe(canvas);
  }
  draw('mean');

  const ramp = element('div', 'ramp');
  ramp.style.background = `linear-gradient(to right, ${scale.stops.map((stop) => `rgb(${stop.join()})`).join()})`;
  const figure = element('figure', 'heat', frame, ramp, scaleLabels(scale.labels, captionOf(layout)));

  const block = layout.block.map(formatCount).join(' × ');
  const isPooled = block !== '1 × 1';
  const notes = [
    isPooled &&
      (layout.images ? `Each pixel here is the mean of ${block}.` : `Each cell stands for ${block} values.`),
    !isAllFinite && `${layout.images ? 'A clear pixel' : 'A grey cell'} has no finite value.`,
  ].filter(Boolean);
  const key = element('div', 'plot-key', element('p', 'note', notes.join(' ')));
  if (isPooled && !layout.images) key.append(poolingChoice(draw));
  return notes.length > 0 ? [figure, key] : [figure];
}

export function drawSummary(summary: Summary): HTMLElement[] {
  const { Min, Max } = summary.facts;
  const { counts, total } = summary.histogram;
  const caption = `histogram of ${formatCountOf(total, 'value')}, √count`;
  return [
    element('dl', 'facts', ...facts(summary.facts)),
    ...drawing(summary),
    histogramOf(counts, scaleLabels([Min, Max], caption)),
  ];
}
