export type { Freeable } from './disposal.js';
export type {
  AnyTypedArray,
  ComputeDType,
  DType,
  DTypeOfArray,
  DTypeOfScalar,
  FloatDType,
  FloatOf,
  Nested,
  Promote,
  Scalar,
  TypedArrayOf,
  ValueOf,
} from './dtypes.js';
export { TensorError, type TensorErrorCode } from './errors.js';
export * from './memory.js';
export { scope } from './scope.js';
export * from './threads.js';
