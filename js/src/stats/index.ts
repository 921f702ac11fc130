export * from './batching.js';
export * from './counts.js';
export * from './lookups.js';
export * from './sampling.js';
