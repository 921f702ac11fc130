export * from './decompose.js';
export * from './einsum.js';
export * from './solve.js';
