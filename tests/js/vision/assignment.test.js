const { linearSumAssignment, tensor, zeros } = require('tensorlane');
const { NdArray, opencvPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { inAnyView } = require('./images.js');

const oracle = opencvPython('shapes');
const pairsOf = ({ rows, columns }) => [rows.toArray(), columns.toArray()];

test("the pairs are SciPy's, with ties, forbidden pairs, either side longer, and any view", async () => {
  const random = new Random('assignment');
  let infeasible = 0;
  for (let round = 0; round < 400; round++) {
    const shape = [0, 1].map(() => random.pick([1, 2, 3, 5, 8, 40]));
    const maximize = random.chance();
    const forbidden = random.pick([0, 0, 0.3, 0.8]);
    const values = random
      .floats(shape[0] * shape[1], -3, 3)
      .map((value) =>
        random.chance(forbidden) ? (maximize ? -Infinity : Infinity) : round % 2 ? value : Math.round(value),
      );
    const cost = new NdArray('float32', shape, values);
    const expected = await oracle.assignment(cost, maximize);
    const solve = () => linearSumAssignment(inAnyView(random, cost), { maximize });
    if (expected) {
      expect(pairsOf(solve())).toEqual(expected);
    } else {
      expectRefusal(solve, 'invalid-argument', 'infeasible');
      infeasible++;
    }
  }
  expect(infeasible).toBeGreaterThan(10);
});

test('it takes integers and plain arrays, and gives int32', async () => {
  const cost = [
    [4, 1, 3],
    [2, 0, 5],
    [3, 2, 2],
  ];
  for (const given of [cost, tensor(cost, { dtype: 'uint8' }), cost.map((row) => Int32Array.from(row))]) {
    const result = linearSumAssignment(given);
    expect(pairsOf(result)).toEqual(await oracle.assignment(cost, false));
    expect([result.rows.dtype, result.columns.dtype]).toEqual(['int32', 'int32']);
  }
});

test('an empty side gives no pairs', () => {
  for (const cost of [[], [[], []], zeros([0, 7]), zeros([1e9, 0])])
    expect(pairsOf(linearSumAssignment(cost))).toEqual([[], []]);
});

test('refusals name their cause', () => {
  const refuses = (cost, options, message) =>
    expectRefusal(() => linearSumAssignment(cost, options), 'invalid-argument', message);
  refuses(
    [
      [1, 2],
      [3, 4],
      [NaN, 5],
    ],
    {},
    'cost has NaN at [2, 0]',
  );
  refuses([[1, -Infinity]], {}, 'cost has -Infinity at [0, 1]; to forbid a pair, use Infinity');
  refuses(
    [[1, Infinity]],
    { maximize: true },
    'cost has Infinity at [0, 1]; to forbid a pair, use -Infinity',
  );
  refuses(
    [
      [1, Infinity],
      [2, Infinity],
    ],
    {},
    'leave no column free for row 1',
  );
  expectRefusal(() => linearSumAssignment([1, 2]), 'shape', '[rows, columns], got [2]');
});
