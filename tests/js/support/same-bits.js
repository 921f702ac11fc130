const { NdArray } = require('../../reference/nd-array.js');

/** Compares two tensors or NdArrays bit for bit, so that -0 and 0 differ. `what` names the case in a failure. */
function expectSameBits(actual, expected, what = '') {
  const [ours, theirs] = [actual, expected].map((t) => (t instanceof NdArray ? t : NdArray.of(t)));
  const describe = ({ dtype, shape }) => `${what}: ${dtype} [${shape}]`;
  const differs = (value, i) => !Object.is(value, theirs.data[i]);
  const at = ours.bytes.equals(theirs.bytes) ? undefined : ours.data.findIndex(differs);
  const outcome = at === undefined ? 'the same' : `${ours.data[at]} at ${at}, not ${theirs.data[at]}`;
  expect(`${describe(ours)}, ${outcome}`).toBe(`${describe(theirs)}, the same`);
}

module.exports = { expectSameBits };
