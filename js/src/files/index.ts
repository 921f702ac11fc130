export type { Bytes } from './bytes.js';
export type { ByteStream, FileHandleLike, FileSource, FsFileLike } from './source.js';
export type { ReadOptions, ReadProgress } from './watcher.js';
