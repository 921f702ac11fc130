// Batches of tiny matrix products, and products under useRelaxedSimd().

import { race, randomInput } from '../contenders.mjs';
import { oddSizes, roundSizes } from './compute.mjs';

const inputsOf = (shapes, dtype) => () =>
  shapes.map((shape, i) => randomInput(shape, { dtype, seed: i + 1 }));

/** A loop for any extents. An operand with one matrix is used for the whole batch. */
const anyExtents = (count, rows, depth, columns) => (a, b) => {
  const result = new (a instanceof Uint8Array ? Int32Array : Float32Array)(count * rows * columns);
  const aStep = a.length > rows * depth ? rows * depth : 0;
  const bStep = b.length > depth * columns ? depth * columns : 0;
  for (let n = 0, at = 0; n < count; n++) {
    for (let row = 0; row < rows; row++) {
      for (let column = 0; column < columns; column++) {
        let sum = 0;
        for (let k = 0, i = n * aStep + row * depth, j = n * bStep + column; k < depth; k++, j += columns)
          sum += a[i + k] * b[j];
        result[at++] = sum;
      }
    }
  }
  return result;
};

/** Written out, as a graphics library would. */
function threeByThree(a, b) {
  const result = new Float32Array(a.length);
  const step = b.length > 9 ? 9 : 0;
  for (let n = 0, j = 0; n < a.length; n += 9, j += step) {
    const b0 = b[j], b1 = b[j + 1], b2 = b[j + 2], b3 = b[j + 3], b4 = b[j + 4], b5 = b[j + 5], b6 = b[j + 6], b7 = b[j + 7], b8 = b[j + 8]; // prettier-ignore
    for (let i = n; i < n + 9; i += 3) {
      const x = a[i], y = a[i + 1], z = a[i + 2]; // prettier-ignore
      result[i] = x * b0 + y * b3 + z * b6;
      result[i + 1] = x * b1 + y * b4 + z * b7;
      result[i + 2] = x * b2 + y * b5 + z * b8;
    }
  }
  return result;
}

function dotsOfThree(a, b) {
  const result = new Float32Array(a.length / 3);
  for (let n = 0, i = 0; n < result.length; n++, i += 3)
    result[n] = a[i] * b[i] + a[i + 1] * b[i + 1] + a[i + 2] * b[i + 2];
  return result;
}

function tiny(a, b, { loop, dtype } = {}) {
  const count = (a.length > 2 ? a : b)[0];
  return race({
    name: `matmul, ${a.join('×')} by ${b.join('×')}${dtype ? `, ${dtype}` : ''}${loop ? ', loop written out' : ''}`,
    required: 1,
    inputs: inputsOf([a, b], dtype),
    ops: {
      tensorlane: (x, y) => x.matmul(y),
      'plain loop': loop ?? anyExtents(count, ...a.slice(-2), b.at(-1)),
    },
  });
}

export const tinyProducts = [
  tiny([10_000, 3, 3], [10_000, 3, 3], { loop: threeByThree }),
  tiny([10_000, 3, 3], [3, 3], { loop: threeByThree }),
  tiny([10_000, 1, 3], [10_000, 3, 1], { loop: dotsOfThree }),
  tiny([9_999, 2, 2], [9_999, 2, 2]),
  tiny([4, 4], [9_999, 4, 1]),
  tiny([9_999, 1, 17], [9_999, 17, 1]),
  tiny([9_999, 5, 7], [9_999, 7, 2]),
  tiny([9_999, 3, 3], [9_999, 3, 3], { dtype: 'uint8' }),
];

let relaxedCopy;

/** useRelaxedSimd() cannot be undone, so these rows load the library a second time, with a heap of its own. */
async function loadRelaxed() {
  const tl = await import(new URL('../../../dist/index.mjs?relaxed', import.meta.url).href);
  if (!tl.useRelaxedSimd()) throw new Error('This engine has no relaxed SIMD.');
  return tl;
}

const underRelaxedSimd = ({ prepare, ...workload }) => ({
  ...workload,
  required: 1,
  prepare: async (peers) => prepare({ ...peers, tl: await (relaxedCopy ??= loadRelaxed()) }),
});

const bytes = (n) =>
  race({
    name: `matmul, ${n}², uint8`,
    inputs: inputsOf(
      [
        [n, n],
        [n, n],
      ],
      'uint8',
    ),
    tolerance: 0,
    reference: anyExtents(1, n, n, n),
    ops: { tensorlane: (a, b) => a.matmul(b), onnxruntime: { op: 'MatMulInteger', output: 'int32' } },
  });

export const relaxedProducts = [
  ...[...roundSizes, ...oddSizes].filter(({ name }) => /^(matmul|matrix times)/.test(name)),
  bytes(511),
].map(underRelaxedSimd);
