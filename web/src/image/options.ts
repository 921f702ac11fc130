// The form's choices as options of `preprocess`.
import { type Filter, type PerChannel, type Preset, presets } from 'tensorlane';
import { byId } from '../ui/dom.js';
import { setChoices, valueOf } from '../ui/forms.js';
import type { Colour } from '../ui/plots.js';
import { type Config, describeSizing, type Normalisation, type Sizing } from './config.js';

type Channels = NonNullable<Preset['channels']>;

export type Options = Preset & { channels: Channels };

const FILTERS: Filter[] = [
  'nearest',
  'bilinear',
  'bicubic',
  'area',
  'pillow-nearest',
  'pillow-bilinear',
  'pillow-bicubic',
  'pillow-lanczos',
  'opencv-nearest',
  'opencv-bilinear',
  'opencv-bicubic',
  'opencv-area',
];

const scale = 1 / 255;

/** Statistics are in RGB order. */
const NORMALISATIONS: Record<string, Normalisation> = {
  '0 to 255': {},
  '0 to 1': { scale },
  '−1 to 1': { scale, mean: 0.5, std: 0.5 },
  ImageNet: { scale, mean: presets.imagenet.mean, std: presets.imagenet.std },
  CLIP: { scale, mean: presets.clip.mean, std: presets.clip.std },
};

const FROM_CONFIG = 'As in the config';

const field = (form: HTMLFormElement, name: string) => form.elements.namedItem(name) as HTMLInputElement;

export function fillOptions(form: HTMLFormElement): void {
  setChoices(form, 'filter', FILTERS, 'bilinear');
  setChoices(form, 'normalisation', Object.keys(NORMALISATIONS), 'ImageNet');
}

/** Sets every control that a config speaks of. What the controls cannot say becomes a further choice. */
export function applyConfig(form: HTMLFormElement, { sizing, filter, channels }: Config): void {
  const isStretch = Object.keys(sizing).sort().join() === 'height,width';
  byId('config-fit').hidden = isStretch;
  byId('config-sizing').textContent = `In the config: ${describeSizing(sizing)}.`;
  setChoices(form, 'normalisation', [...Object.keys(NORMALISATIONS), FROM_CONFIG], FROM_CONFIG);
  const size = isStretch ? { width: sizing.width, height: sizing.height, fit: 'stretch' } : { fit: 'config' };
  const values = { ...size, filter, channels: channels ?? 'rgb', layout: 'NCHW' };
  for (const [name, value] of Object.entries(values)) field(form, name).value = String(value);
}

/** Under a config's rule the size follows from the picture, so its fields only report it. */
export function showSize(form: HTMLFormElement, size?: { width: number; height: number }): void {
  for (const name of ['width', 'height'] as const) {
    const input = field(form, name);
    input.readOnly = valueOf(form, 'fit') === 'config';
    if (input.readOnly && size) input.value = String(size[name]);
  }
}

/** `preprocess` takes a value for each channel in the order of its output. Grey gets their average. */
function forChannels(values: PerChannel | undefined, channels: Channels): PerChannel | undefined {
  if (typeof values !== 'object') return values;
  if (values.length === 1) return values[0];
  const [red, green, blue] = values;
  if (channels === 'gray') return Number(((red + green + blue) / 3).toFixed(3));
  return channels === 'bgr' ? [blue, green, red] : values;
}

function readSizing(form: HTMLFormElement, config?: Config): Sizing {
  const fit = valueOf(form, 'fit');
  if (config && fit === 'config') return config.sizing;
  const [width, height] = ['width', 'height'].map((name) => Number(valueOf(form, name)));
  return { width, height, fit: fit as Sizing['fit'] };
}

export function readOptions(form: HTMLFormElement, config?: Config): Options {
  const channels = valueOf(form, 'channels') as Channels;
  const sizing = readSizing(form, config);
  const name = valueOf(form, 'normalisation');
  const { scale, mean, std } = config && name === FROM_CONFIG ? config.normalisation : NORMALISATIONS[name];
  return {
    ...sizing,
    fill: forChannels(sizing.fill, channels),
    filter: valueOf(form, 'filter') as Filter,
    layout: valueOf(form, 'layout') as Options['layout'],
    channels,
    scale,
    mean: forChannels(mean, channels),
    std: forChannels(std, channels),
  };
}

export function withBackground(options: Options, colour?: Colour): Options {
  if (!colour) return options;
  const [red, green, blue] = colour;
  // The grey that `preprocess` makes of a pixel of this colour.
  const grey = Math.round(0.299 * red + 0.587 * green + 0.114 * blue);
  return {
    background: options.channels === 'gray' ? grey : forChannels(colour, options.channels),
    ...options,
  };
}
