import type { Filter } from './resize.js';

/**
 * Options of `preprocess` for an image classifier: resize, crop the centre and normalise, as torchvision
 * does.
 */
export interface ClassifierPreset {
  /** The length that the image's shorter side is resized to, in pixels. */
  readonly shortSide: number;
  /** The width of the centre crop, in pixels. */
  readonly width: number;
  /** The height of the centre crop, in pixels. */
  readonly height: number;
  /** How pixels are interpolated when resizing: one of the `pillow-` filters. */
  readonly filter: Filter;
  /** The factor for each pixel value: 1 / 255, which maps bytes to the range from 0 to 1. */
  readonly scale: number;
  /** The mean of red, green and blue, which is subtracted after scaling. */
  readonly mean: readonly number[];
  /** The standard deviation of red, green and blue, after scaling. Each value is divided by it. */
  readonly std: readonly number[];
}

/** Options of `preprocess` for an object detector: scale the image to fit, and pad the rest (a letterbox). */
export interface LetterboxPreset {
  /** The width of the result, in pixels. */
  readonly width: number;
  /** The height of the result, in pixels. */
  readonly height: number;
  /** Scales the image to fit inside the result, keeping its aspect ratio, and pads the rest. */
  readonly fit: 'letterbox';
  /** The grey level of the padding, from 0 to 255. */
  readonly fill: number;
  /** The factor for each pixel value: 1 / 255, which maps bytes to the range from 0 to 1. */
  readonly scale: number;
}

/**
 * Ready-made options of `preprocess` that match how well-known models were trained. Pass one as it is, or
 * spread it to change an option.
 *
 * @example
 * preprocess(frame, { ...presets.yolo, width: 320, height: 320 });
 */
export const presets: {
  /**
   * For ImageNet classifiers: resizes the shorter side to 256 pixels, crops the centre 224 by 224, and
   * normalises with ImageNet's mean and standard deviation. In torchvision it is `Resize(256)`,
   * `CenterCrop(224)`, `ToTensor` and `Normalize`.
   */
  readonly imagenet: ClassifierPreset;
  /**
   * For OpenAI's CLIP: resizes the shorter side to 224 pixels (bicubic), crops the centre 224 by 224, and
   * normalises with CLIP's mean and standard deviation. In torchvision it is `Resize(224)`,
   * `CenterCrop(224)`, `ToTensor` and `Normalize`.
   */
  readonly clip: ClassifierPreset;
  /**
   * For YOLO detectors: scales the image to fit 640 by 640 pixels (bilinear), pads the rest with grey 114,
   * and maps the values to the range from 0 to 1.
   */
  readonly yolo: LetterboxPreset;
} = Object.freeze({
  imagenet: Object.freeze({
    shortSide: 256,
    width: 224,
    height: 224,
    filter: 'pillow-bilinear',
    scale: 1 / 255,
    mean: Object.freeze([0.485, 0.456, 0.406]),
    std: Object.freeze([0.229, 0.224, 0.225]),
  }),
  clip: Object.freeze({
    shortSide: 224,
    width: 224,
    height: 224,
    filter: 'pillow-bicubic',
    scale: 1 / 255,
    mean: Object.freeze([0.48145466, 0.4578275, 0.40821073]),
    std: Object.freeze([0.26862954, 0.26130258, 0.27577711]),
  }),
  yolo: Object.freeze({ width: 640, height: 640, fit: 'letterbox', fill: 114, scale: 1 / 255 }),
});
