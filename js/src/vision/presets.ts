import type { Filter } from './resize.js';

/** The options of `preprocess` for torchvision's resize, centre crop and normalisation. */
export interface ClassifierPreset {
  /** What the shorter side is resized to. */
  readonly shortSide: number;
  /** Of the centre crop. */
  readonly width: number;
  /** Of the centre crop. */
  readonly height: number;
  /** One of Pillow's. */
  readonly filter: Filter;
  /** 1 / 255. */
  readonly scale: number;
  /** Of red, green and blue, after scaling. */
  readonly mean: readonly number[];
  /** Likewise. */
  readonly std: readonly number[];
}

/** The options of `preprocess` for a detector's letterbox. */
export interface LetterboxPreset {
  /** Of the result. */
  readonly width: number;
  /** Of the result. */
  readonly height: number;
  /** The picture keeps its aspect ratio. */
  readonly fit: 'letterbox';
  /** The padding, in pixel units. */
  readonly fill: number;
  /** 1 / 255. */
  readonly scale: number;
}

/**
 * The preprocessing that well-known models were trained with, to pass to `preprocess` or to spread.
 *
 * @example
 * preprocess(frame, { ...presets.yolo, width: 320, height: 320 });
 */
export const presets: {
  /** torchvision's `Resize(256)`, `CenterCrop(224)`, `ToTensor` and `Normalize` with ImageNet's statistics. */
  readonly imagenet: ClassifierPreset;
  /** OpenAI CLIP's transform: bicubic `Resize(224)`, `CenterCrop(224)`, `ToTensor` and `Normalize`. */
  readonly clip: ClassifierPreset;
  /** A bilinear letterbox of 640 by 640, filled with 114, from 0 to 1. */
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
