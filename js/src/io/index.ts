export type { EntryOptions, TensorArchive } from './archive.js';
export type { Named } from './named.js';
export * from './example.js';
export type { Compression } from './inflate.js';
export { type NpyFile, type NpyOptions, openNpy, readNpy, writeNpy } from './npy.js';
export * from './npz.js';
export * from './safetensors.js';
export * from './tfrecord.js';
