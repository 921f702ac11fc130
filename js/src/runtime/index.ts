export type { Freeable } from './disposal.js';
export type * from './dtypes.js';
export { TensorError, type TensorErrorCode } from './errors.js';
export * from './memory.js';
export { scope } from './scope.js';
export * from './threads.js';
