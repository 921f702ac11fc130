export * from './assignment.js';
export * from './boxes.js';
export * from './filters.js';
export * from './image-data.js';
export * from './instance-masks.js';
export * from './preprocess.js';
export * from './preset-from-config.js';
export * from './presets.js';
export * from './read-pixels.js';
export * from './reframe.js';
export * from './resize.js';
export {
  fromPixels,
  type PackedPixels,
  type PixelBytes,
  type PixelSource,
  type SharpInfo,
  type SharpPixels,
  type YuvPixels,
  type YuvPlane,
} from './source.js';
export type { PixelRegion, Rotation, Transform } from './transform.js';
export * from './warp.js';
