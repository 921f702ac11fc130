import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const require = createRequire(import.meta.url);

// Its own loader would fetch() a path.
export const loadKissfft = () =>
  require('kissfft-wasm/lib/kissfft.js')({
    wasmBinary: readFileSync(require.resolve('kissfft-wasm/lib/kissfft.wasm')),
  });
