// A family's code is a part: a wasm module of its own that fills its places in the core's table of functions. Only
// that family's TypeScript refers to its bytes, so a bundler drops the two together.

import { decodeBinary, type InlinedBinary } from './binary.js';
import { explainingFailure } from './features.js';
import { runtime } from './module.js';
import { protect } from './protect.js';

export interface Part<Family extends string = string> {
  readonly family: Family;
  readonly binary: InlinedBinary;
  isLoaded?: boolean;
}

/** In the order in which they were loaded. */
export const loadedParts: WebAssembly.Module[] = [];

/** Each is told of every later part. */
export const partListeners = new Set<(part: WebAssembly.Module) => void>();

function instantiate(_op: string, part: Part): void {
  const { core, instance } = runtime();
  const module = explainingFailure(() => {
    const compiled = new WebAssembly.Module(decodeBinary(part.binary));
    new WebAssembly.Instance(compiled, { '': instance.exports });
    return compiled;
  });
  core.setPartCount(loadedParts.push(module));
  part.isLoaded = true;
  for (const listener of partListeners) listener(module);
}

export function loadPart(op: string, part: Part): void {
  if (!part.isLoaded) protect(op, instantiate, part);
}
