// The check that `npm run lint` makes of includes and imports.
const { execFileSync } = require('node:child_process');
const { ROOT } = require('./project.js');

test('uses that point upward, sideways or in a circle are found, and no others', () => {
  const sources = {
    'cpp/core/a.h': '#include "kernels/simd/simd.h"',
    'cpp/ops/a.cpp': '#include "core/a.h"\n#include "vision/a.h"\n#include <emscripten/bind.h>',
    'cpp/vision/a.h': '#include "ops/a.h"\n#include "vision/kernels/a.h"\n#include "io/npy.h"',
    'cpp/vision/kernels/a.h': '#include "ops/a.h"',
    'js/src/runtime/a.ts': "import type { T } from '../tensor/a.js';",
    'js/src/tensor/a.ts': "import { b } from './b.js';\nimport part from '../generated/io.wasm';",
    'js/src/tensor/b.ts': "export { a } from './a.js';",
    'js/src/io/a.ts': "import { a } from '../tensor/a.js';\nimport part from '../generated/io.wasm';",
  };
  const script = `
    import { wrongDirections } from './js/scripts/lib/layers.mjs';
    console.log(wrongDirections(new Map(${JSON.stringify(Object.entries(sources))})).join('\\n'));`;
  const output = execFileSync(process.execPath, ['--input-type=module', '--eval', script], { cwd: ROOT });
  expect(String(output).trim().split('\n')).toEqual([
    'cpp/core/a.h may not use cpp/kernels/simd/simd.h',
    'cpp/ops/a.cpp may not use cpp/vision/a.h',
    'cpp/ops/a.cpp may not use cpp/bindings/emscripten',
    'cpp/vision/a.h may not use cpp/io/npy.h',
    'cpp/vision/kernels/a.h may not use cpp/ops/a.h',
    'js/src/runtime/a.ts may not use js/src/tensor/a.ts',
    'js/src/tensor/a.ts may not use js/src/generated/io.wasm',
    'a circle: js/src/tensor/a.ts → js/src/tensor/b.ts → js/src/tensor/a.ts',
  ]);
});
