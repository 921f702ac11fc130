// The image processors of transformers 5 that `preprocess` can reproduce: their defaults, and which options their
// size settings mean. The arithmetic of each rule is in cpp/vision/resized_size.cpp.

import type { PreprocessOptions } from './preprocess.js';
import type { ProcessorConfig, Settings, Size, SizeSetting } from './processor-config.js';

type Placing = Pick<
  PreprocessOptions,
  'width' | 'height' | 'fit' | 'shortSide' | 'longSide' | 'multipleOf' | 'cropOrPad' | 'align'
>;

/** @internal */
export interface Processor {
  readonly defaults: Settings;
  /** All padding in these is zero after the normalisation. */
  readonly place: (config: ProcessorConfig) => Placing & { pads?: boolean };
}

const sizeOf = (config: ProcessorConfig): SizeSetting =>
  config.size('size', config.flag('default_to_square'));

/** The options for a size that has one of these sets of keys. */
function resizing(config: ProcessorConfig, size: SizeSetting, ...forms: string[]): Placing {
  if (!forms.includes(Object.keys(size).sort().join(' and ')))
    config.unsupported('size', `it takes ${forms.join(', or ')}`);
  const { width, height, shortest_edge: shortSide, longest_edge: longSide, max_width, max_height } = size;
  if (max_width) return { width: max_width, height: max_height, fit: 'inside' };
  return width ? { width, height } : { ...(shortSide && { shortSide }), ...(longSide && { longSide }) };
}

const EXACT = 'height and width';
const SHORT = 'shortest_edge';
const CAPPED = 'longest_edge and shortest_edge';
const INSIDE = 'max_height and max_width';

/** transformers pads a picture that is smaller than its crop, but with the odd pixel on the other side. */
function cropped(config: ProcessorConfig, placing: Placing, key: string, crop: Size): Placing {
  const least = placing.fit || placing.longSide ? {} : placing;
  if (
    crop.width > (least.width ?? least.shortSide ?? 0) ||
    crop.height > (least.height ?? least.shortSide ?? 0)
  )
    config.unsupported(key, 'the resized picture can be smaller than the crop');
  return { ...placing, cropOrPad: crop };
}

/** Without a `pad_size`, a picture is padded to the largest of its batch, which is itself. */
function padded(config: ProcessorConfig, placing: Placing): ReturnType<Processor['place']> {
  if (!config.flag('do_pad') || !config.has('pad_size')) return placing;
  const size = config.rectangle('pad_size');
  if (placing.cropOrPad) config.unsupported('pad_size', 'it follows a centre crop');
  const most = placing.longSide ?? Infinity;
  if (size.width < (placing.width ?? most) || size.height < (placing.height ?? most))
    config.unsupported('pad_size', 'the resized picture can be larger');
  return { ...placing, cropOrPad: size, align: 'topLeft', pads: true };
}

const centreCropped = (config: ProcessorConfig, placing: Placing): Placing =>
  config.flag('do_center_crop')
    ? cropped(config, placing, 'crop_size', config.rectangle('crop_size'))
    : placing;

const resized = (config: ProcessorConfig, ...forms: string[]): Placing =>
  config.flag('do_resize') ? resizing(config, sizeOf(config), ...forms) : {};

const anyResize = (config: ProcessorConfig): Placing => resized(config, EXACT, SHORT, CAPPED, INSIDE);
const unpadded: Processor['place'] = (config) => centreCropped(config, anyResize(config));
const plain: Processor['place'] = (config) => padded(config, unpadded(config));
const sam: Processor['place'] = (config) =>
  padded(config, centreCropped(config, resized(config, 'longest_edge')));
const rtDetr: Processor['place'] = (config) => padded(config, resized(config, EXACT, CAPPED, INSIDE));

const clip: Processor['place'] = (config) =>
  config.flag('use_square_size')
    ? config.unsupported('use_square_size', 'give size a height and a width instead')
    : plain(config);

const owlVit: Processor['place'] = (config) =>
  config.has('rescale') && config.flag('rescale') !== config.flag('do_rescale')
    ? config.unsupported('rescale', 'call it do_rescale')
    : plain(config);

const detr: Processor['place'] = (config) => {
  if (config.has('pad_size') && !config.flag('pad_and_return_pixel_mask'))
    config.unsupported('pad_and_return_pixel_mask', 'call it do_pad');
  if (!config.flag('do_resize')) return padded(config, {});
  const size = config.size('size', false);
  // An old file has two numbers.
  const cap = config.isNumber('size') && { longest_edge: config.side('max_size') };
  return padded(config, resizing(config, { ...size, ...cap }, EXACT, CAPPED, INSIDE));
};

const convNext: Processor['place'] = (config) => {
  if (config.flag('do_center_crop')) config.unsupported('do_center_crop', 'it crops by crop_pct');
  const { shortSide: side } = resized(config, SHORT);
  if (!side) return {};
  const square = { width: side, height: side };
  if (side >= 384) return square;
  return cropped(config, { shortSide: Math.floor(side / config.positive('crop_pct')) }, 'crop_pct', square);
};

const dpt: Processor['place'] = (config) => {
  const divisor = config.flag('do_pad') && config.has('size_divisor') ? config.side('size_divisor') : 1;
  if (!config.flag('do_resize')) return { fit: 'letterbox', multipleOf: divisor, pads: true };
  const { width = 0, height = 0 } = resized(config, EXACT);
  const multipleOf = config.side('ensure_multiple_of');
  const keepsRatio = config.flag('keep_aspect_ratio');
  if (multipleOf % divisor === 0) return { width, height, multipleOf, ...(keepsRatio && { fit: 'closest' }) };
  if (keepsRatio || width % multipleOf !== 0 || height % multipleOf !== 0)
    config.unsupported('size_divisor', 'it pads a size that ensure_multiple_of has rounded');
  const raised = (side: number): number => Math.ceil(side / divisor) * divisor;
  return { width, height, cropOrPad: { width: raised(width), height: raised(height) }, pads: true };
};

/**
 * By the name without `ImageProcessor`. It is a function so that a bundler can drop it.
 * @internal
 */
export function knownProcessors(): Map<string, Processor> {
  const [BILINEAR, BICUBIC] = [2, 3];
  const halves = { image_mean: 0.5, image_std: 0.5 };
  const imageNet = { image_mean: [0.485, 0.456, 0.406], image_std: [0.229, 0.224, 0.225] };
  const openAi = {
    image_mean: [0.48145466, 0.4578275, 0.40821073],
    image_std: [0.26862954, 0.26130258, 0.27577711],
  };
  const byShortSide = { default_to_square: false };
  const crop = { do_center_crop: true, crop_size: 224 };
  const likeClip = { ...openAi, ...byShortSide, ...crop, resample: BICUBIC, size: 224 };
  const likeDetr = {
    ...imageNet,
    size: { shortest_edge: 800, longest_edge: 1333 },
    max_size: 1333,
    do_pad: true,
    pad_and_return_pixel_mask: true,
  };
  const mobileNet = { ...halves, ...byShortSide, ...crop, size: 256 };
  const rows: [string, Processor['place'], Settings][] = [
    ['Beit', unpadded, { ...halves, resample: BICUBIC, size: 224, crop_size: 224 }],
    ['Bit', plain, likeClip],
    ['Blip', plain, { ...openAi, resample: BICUBIC, size: 384 }],
    ['ChineseCLIP', plain, likeClip],
    ['CLIP', clip, likeClip],
    ['ConditionalDetr', detr, likeDetr],
    ['ConvNext', convNext, { ...halves, ...byShortSide, resample: BICUBIC, size: 384, crop_pct: 224 / 256 }],
    ['DeformableDetr', detr, likeDetr],
    ['DeiT', plain, { ...halves, ...crop, resample: BICUBIC, size: 256 }],
    ['Detr', detr, likeDetr],
    ['DPT', dpt, { ...halves, resample: BICUBIC, size: 384, ensure_multiple_of: 1 }],
    ['GroundingDino', detr, likeDetr],
    ['MobileNetV1', plain, mobileNet],
    ['MobileNetV2', unpadded, mobileNet],
    ['OwlViT', owlVit, { ...openAi, resample: BICUBIC, size: 768, crop_size: 768 }],
    ['RTDetr', rtDetr, { ...imageNet, ...byShortSide, size: [640, 640], do_normalize: false }],
    ['Sam', sam, { ...imageNet, size: { longest_edge: 1024 }, do_pad: true, pad_size: 1024 }],
    ['Segformer', anyResize, { ...imageNet, size: 512 }],
    ['Siglip', plain, { ...halves, ...byShortSide, resample: BICUBIC, size: [224, 224] }],
    ['ViT', plain, { ...halves, size: 224 }],
  ];
  const steps = { do_resize: true, do_rescale: true, do_normalize: true };
  const common = { ...steps, resample: BILINEAR, rescale_factor: 1 / 255, default_to_square: true };
  return new Map(rows.map(([name, place, own]) => [name, { place, defaults: { ...common, ...own } }]));
}
