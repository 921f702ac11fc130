export * from './runtime/index.js';
export * from './tensor/index.js';
export * from './interop/index.js';
export * from './files/index.js';
export * from './io/index.js';
export * from './regions/index.js';
export * from './vision/index.js';
export * from './audio/index.js';
