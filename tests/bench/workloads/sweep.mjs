// Ops against a plain loop where a library is weakest: on short axes, tiny batches, every dtype and plain arrays. There
// are hundreds of rows, so they run only when the filter names the sweep.

import * as tables from './sweep-ops.mjs';
import { floats, versus, wholes } from './versus.mjs';

const SIZE = 36_000;

/** The loop for a dtype that JavaScript lacks, or has only as bigints, works on the class that holds its values. */
const CLASSES = {
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: Float64Array,
  float16: Float32Array,
  bfloat16: Float32Array,
  float32: Float32Array,
  float64: Float64Array,
};
const DTYPES = Object.keys(CLASSES);
const isInteger = (dtype) => dtype.includes('int');
const product = (extents) => extents.reduce((a, b) => a * b, 1);

/** Integers are from 1 to 4, and floats from 0.25 to 2.25, where every op is defined. */
function operandsOf(tl, hold, { shape, axis = 0, dtype = 'float32' }) {
  const size = product(shape);
  const Same = CLASSES[dtype];
  const Real = Same === Float64Array ? Same : Float32Array;
  const [t, u] = [1, 2].map((seed) => {
    const values = isInteger(dtype)
      ? wholes(Int32Array, size, 4, seed).map((x) => x + 1)
      : floats(size, seed).map((x) => x + 1.25);
    return hold(tl.tensor(values, { shape, dtype }));
  });
  const [a, b] = [t, u].map((each) => Same.from(each.toTypedArray('float64')));
  const [outer, inner] = [product(shape.slice(0, axis)), product(shape.slice(axis + 1))];
  function indices(limit) {
    const places = wholes(Int32Array, size, limit, 3);
    return [hold(tl.tensor(places, { shape })), places];
  }
  return { tl, hold, t, u, a, b, Same, Real, axis, outer, length: shape[axis], inner, indices };
}

function rows(table, cases, more = () => ({})) {
  return Object.keys(tables[table]).flatMap((op) =>
    cases.map((given) => {
      const { shape, axis, dtype = 'float32', note = axis === undefined ? '' : `, axis ${axis}` } = given;
      const name = `${op}, ${shape.join('×')} ${dtype}${note}`;
      async function make(tl, hold) {
        const fresh = await import(`./sweep-ops.mjs?${encodeURIComponent(name)}`);
        const operands = operandsOf(tl, hold, given);
        return fresh[table][op]({ ...operands, ...more(operands) });
      }
      const row = versus(name, undefined, make, { tolerance: dtype.endsWith('float16') ? 2 ** -7 : 1e-3 });
      return { ...row, needs: 'node' };
    }),
  );
}

const shortRows = [1, 2, 3, 4, 8].map((length) => ({ shape: [SIZE / length, length], axis: 1 }));
const inEach = (dtypes, shape, axis) => dtypes.map((dtype) => ({ shape, axis, dtype }));

export const sweep = [
  ...rows('alongAnAxis', [
    ...shortRows,
    { shape: [SIZE / 3, 3], axis: 0 },
    { shape: [3, SIZE / 3], axis: 0 },
    { shape: [SIZE / 6, 2, 3], axis: 1 },
    ...inEach(DTYPES, [SIZE / 24, 24], 1),
  ]),
  ...rows('onEachElement', inEach(DTYPES, [SIZE])),
  ...rows('onIntegers', inEach(DTYPES.filter(isInteger), [SIZE])),
  ...rows('onShortRows', shortRows, ({ u, hold }) => ({
    first: hold(u.index(0)),
    column: hold(hold(u.slice(0, 1, { axis: 1 })).clone()),
  })),
  ...rows(
    'onMatrices',
    [2, 3].map((side) => ({ shape: [SIZE / side ** 2, side, side] })),
    ({ t: { shape } }) => ({ outer: shape[0], side: shape[1], length: shape[1] ** 2 }),
  ),
  ...rows('onBoxes', [{ shape: [SIZE / 4, 4] }], () => ({ outer: SIZE / 4, length: 4 })),
  ...rows('onFloats', [{ shape: [SIZE] }]),
  ...rows('withPlainArrays', [{ shape: [SIZE], note: ', from plain arrays' }], ({ b }) => ({
    list: Array.from(b),
    places: wholes(Array, SIZE, SIZE, 3),
    pairs: Array.from({ length: SIZE / 2 }, (_, i) => [b[2 * i], b[2 * i + 1]]),
  })),
];
