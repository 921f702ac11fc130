const tl = require('tensorlane');
const { python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');

const reference = python('reductions');
const sizeOf = (shape) => shape.reduce((a, b) => a * b, 1);
const bytesOf = (t) => Buffer.from(t.toTypedArray().buffer);

function randomTensor(shape, dtype = 'float32', low = -100, high = 100) {
  const values = new Random(`${shape} ${dtype}`).floats(sizeOf(shape), low, high);
  return tl.tensor(values, { shape }).astype(dtype, { overflow: 'wrap' });
}

/** Every subset of the axes. */
function axisSets(rank) {
  const axes = [...Array(rank).keys()];
  return Array.from({ length: 2 ** rank }, (_, mask) => axes.filter((axis) => mask & (1 << axis)));
}

const casesOf = (t, names) =>
  names.flatMap((name) =>
    axisSets(t.ndim)
      .filter((axes) => name !== 'cumsum' || axes.length === 1)
      .map((axes) => [name, axes]),
  );

const run = (t, name, axes) => t[name](name === 'cumsum' ? axes[0] : axes);

/** Views with the values of `t` in other layouts. */
function layoutsOf(t) {
  const { shape, dtype } = t;
  const axes = [...shape.keys()];
  const within = (extent, spec) =>
    tl
      .zeros(shape.map(extent), { dtype })
      .index(...shape.map(spec))
      .assign(t);
  return {
    transposed: t.T.clone().T,
    rotated: t
      .transpose([...axes.slice(1), 0])
      .clone()
      .transpose([axes.length - 1, ...axes.slice(0, -1)]),
    reversed: t.flip(axes).clone().flip(axes),
    padded: within(
      (n) => n + 1,
      () => '1:',
    ),
    stepped: within(
      (n) => 2 * n,
      () => '::2',
    ),
  };
}

/** The largest error, relative to the expected value or to `floor`, whichever is larger. */
function worstError(actual, expected, floor) {
  const values = actual.toTypedArray('float64');
  return expected.data.reduce((worst, want, i) => {
    const error = Object.is(values[i], want)
      ? 0
      : Math.abs(values[i] - want) / Math.max(Math.abs(want), floor);
    return Math.max(worst, error);
  }, 0);
}

/** Checks each op over every set of axes. */
async function expectAsNumPy(t, names, tolerance, floor = 1) {
  const cases = casesOf(t, names);
  const expected = await reference.each(t, cases);
  const wrong = cases.flatMap(([name, axes], i) => {
    const result = run(t, name, axes);
    const error = worstError(result, expected[i], floor);
    const isRight = error <= tolerance && String(result.shape) === String(expected[i].shape);
    return isRight ? [] : [`${name} over [${axes}]: shape [${result.shape}], error ${error}`];
  });
  expect(wrong).toEqual([]);
}

/** The cases in which a view of `t` gives other bits than `t` does. */
function differingLayouts(t, names) {
  const views = Object.entries(layoutsOf(t));
  return casesOf(t, names).flatMap(([name, axes]) => {
    const expected = bytesOf(run(t, name, axes));
    return views
      .filter(([, view]) => !bytesOf(run(view, name, axes)).equals(expected))
      .map(([layout]) => `${name} over [${axes}], ${layout}`);
  });
}

module.exports = { bytesOf, differingLayouts, expectAsNumPy, randomTensor };
