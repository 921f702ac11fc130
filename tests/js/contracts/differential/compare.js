const { NdArray } = require('../../../reference/nd-array.js');

const { abs } = Math;
const { is } = Object;

const isFloat = (dtype) => dtype.includes('float');

/** An expected array as numbers. The cast of a 16-bit or 8-bit float has differential cases of its own. */
function numbersOf(tl, array) {
  if (!isFloat(array.dtype) || array.data.BYTES_PER_ELEMENT >= 4) return array.data;
  return tl.fromBytes(array.bytes, { dtype: array.dtype, shape: array.shape }).toTypedArray('float32');
}

function arrayDifference(tl, tensor, expected, slack) {
  const [got, wanted] = [tensor, expected].map(({ dtype, shape }) => `${dtype} [${shape}]`);
  if (got !== wanted) return `got ${got}, expected ${wanted}`;
  const actual = NdArray.of(tensor);
  if (actual.dtype !== 'string' && actual.bytes.equals(expected.bytes)) return undefined;

  // Other bits may still be right: a NaN's sign and payload are free.
  const [ours, theirs] = [numbersOf(tl, actual), numbersOf(tl, expected)];
  for (let i = 0; i < theirs.length; i++) {
    const allowed = slack?.[slack.length === 1 ? 0 : i];
    if (is(ours[i], theirs[i]) || (isFloat(actual.dtype) && abs(ours[i] - theirs[i]) <= allowed)) continue;
    const [a, b] = [ours[i], theirs[i]].map((value) => (is(value, -0) ? '-0' : value));
    return `element ${i} is ${a}, expected ${b}${allowed ? ` ± ${allowed}` : ''}`;
  }
  return undefined;
}

/** How a result differs from NumPy's, in words, or undefined if it does not. */
function difference(tl, result, expected) {
  if (expected instanceof NdArray) return arrayDifference(tl, result, expected);
  if (expected.near) return arrayDifference(tl, result, expected.near, expected.slack.data);
  if (typeof expected !== 'object') return result === expected ? undefined : `got ${result}`;
  if (result.length !== expected.length) return `got ${result.length} tensors, expected ${expected.length}`;
  return Object.keys(expected)
    .map((key) => difference(tl, result[key], expected[key]))
    .find(Boolean);
}

/** How an error differs from a refusal that names the op and what it got. */
function refusalDifference(op, error, { refused, mentions }) {
  const { name, code, message } = error;
  const fits = name === 'TensorError' && code === refused && message.startsWith(`${op}: `);
  return fits && message.includes(mentions) ? undefined : `threw ${code} "${message}"`;
}

module.exports = { difference, refusalDifference };
