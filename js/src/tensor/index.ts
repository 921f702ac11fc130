export { Tensor } from './methods/index.js';
export * from './allocate.js';
export * from './create.js';
export * from './generate.js';
export type {
  HogOptions,
  HogSize,
  OnnxPortMetadata,
  PixelFormat,
  TensorInfoChanges,
  TensorInfoOptions,
  ValidRegion,
} from './info.js';
export { TensorInfo } from './info-constructor.js';
export * from './labels.js';
export type { TensorJson } from './methods/conversions.js';
export type { CastOptions, Rounding } from './methods/copy.js';
export {
  type CommonOf,
  type Operand,
  type OutOptions,
  type ToleranceOptions,
  where,
} from './methods/elementwise.js';
export type { MatmulOf } from './methods/matmul.js';
export { fromMessage, type TensorMessage } from './methods/message.js';
export type { NormalizeOptions, QuantizeOptions } from './methods/quantize.js';
export type { NestedTo } from './methods/read.js';
export {
  concat,
  type Integers,
  type JoinedDType,
  type NestedArray,
  type PadOptions,
  type PadWidths,
  type PutOptions,
  stack,
} from './methods/rearrange.js';
export type { ReduceOptions, SumOf, VarianceOptions } from './methods/reduce.js';
export type { DiffOptions } from './methods/shifts.js';
export type { SortOptions, TopK, TopKOptions } from './methods/sort.js';
export type { Axes, DiagonalOptions, IndexSpec, SlidingWindowOptions } from './methods/views.js';
export type * from './points.js';
export type * from './storage-options.js';
export type { Numbers, RealOf } from './numbers.js';
