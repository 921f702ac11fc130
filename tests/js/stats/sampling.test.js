const tl = require('tensorlane');
const { processorsPython, python } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');

const transformers = processorsPython('logits');

describe("filterLogits against Hugging Face's processors", () => {
  const drawOptions = (random, rows, tokens) => {
    const previous = tl
      .rand([rows, random.int(1, 40)], { seed: random.int(0, 999) })
      .mul(tokens)
      .astype('int64');
    const choices = [
      { previous, repetitionPenalty: random.pick([1.1, 1.3, 0.8]) },
      { temperature: random.pick([0.1, 0.7, 1.5]) },
      { topK: random.pick([1, 2, 40, 5000]) },
      { topP: random.pick([0, 0.3, 0.8, 0.9, 0.95, 1]) },
      { minP: random.pick([0, 0.02, 0.3, 1]) },
    ];
    return Object.assign({}, ...choices.filter(() => random.chance()));
  };

  test.each([1, 2, 15, 16, 17, 100, 1000, 32_000])('gives the same bits for %d tokens', async (tokens) => {
    const random = new Random(tokens);
    for (let seed = 0; seed < (tokens > 1000 ? 12 : 40); seed++) {
      const logits = tl.randn([3, tokens], { seed }).mul(random.pick([0.01, 1, 4, 30]));
      if (random.chance(0.3)) logits.index(':', '1::3').assign(-Infinity);
      const options = drawOptions(random, 3, tokens);
      expectSameBits(
        tl.filterLogits(logits, options),
        await transformers.filtered(logits, options),
        `case ${seed}`,
      );
    }
  });

  test.each([0.5, 5])('keeps the same of 151,936 tokens with a spread of %d', async (spread) => {
    const logits = tl.randn([1, 151_936], { seed: 1 }).mul(spread);
    expectSameBits(
      tl.filterLogits(logits, { topP: 0.9 }),
      await transformers.filtered(logits, { topP: 0.9 }),
    );
  });

  // PyTorch's sort leaves open which of the tokens that tie at the edge of top-p stay.
  test.each([{ topK: 7 }, { topP: 0.5 }, { topP: 0.9 }, { topP: 0 }, { minP: 1 }])(
    'keeps the same scores among ties, with %j',
    async (options) => {
      const coarse = tl.randn([4, 1000], { seed: 2 }).round();
      for (const logits of [coarse, coarse.mul(3).astype('bfloat16').astype('float32'), tl.zeros([1, 10])]) {
        const expected = (await transformers.filtered(logits, options)).toTensor();
        expect(tl.filterLogits(logits, options).sort().equals(expected.sort())).toBe(true);
      }
    },
  );
});

test('any view and dtype of logits is its float32, and previous broadcasts', () => {
  const logits = tl.randn([2, 3, 50], { seed: 1, dtype: 'float16' });
  const options = { repetitionPenalty: 2, topP: 0.8 };
  const expected = tl.filterLogits(logits.astype('float32'), {
    ...options,
    previous: tl.tensor([1n, 7n, 7n]).tile([2, 3, 1]),
  });
  for (const previous of [[1, 7], Int32Array.of(7, 1), [[[1, 7]], [[7, 1]]]])
    expectSameBits(tl.filterLogits(logits.T.clone().T, { ...options, previous }), expected);
  expectSameBits(
    tl.filterLogits(logits, { repetitionPenalty: 2, previous: [], topK: 0 }),
    logits.astype('float32'),
  );
  expect(tl.sampleLogits(tl.zeros([0, 5])).shape).toEqual([0]);
});

test('a temperature of 0 is argmax, after the penalty', () => {
  const logits = tl.randn([300, 37], { seed: 1 }).round();
  expectSameBits(tl.sampleLogits(logits, { temperature: 0, topP: 0.1 }), logits.argmax(-1));
  const options = { temperature: 0, previous: [0], repetitionPenalty: 2 };
  expect(tl.filterLogits([4, 3, 3], options).toArray()).toEqual([-Infinity, 3, -Infinity]);
});

describe('draws', () => {
  const DRAWS = 60_000;

  /** Pearson's test. Each seed is fixed, so a pass is for good. */
  async function expectDistributed(draws, probabilities) {
    const counts = tl.bincount(draws, { length: probabilities.length }).toArray();
    expect(counts.filter((count, k) => count > 0 && probabilities[k] === 0)).toEqual([]);
    const terms = probabilities.flatMap((p, k) =>
      p > 0 ? (counts[k] - p * draws.size) ** 2 / (p * draws.size) : [],
    );
    const chance = await python('scipy.special').chdtrc(
      terms.length - 1,
      terms.reduce((a, b) => a + b),
    );
    expect(chance).toBeGreaterThan(0.001);
  }

  const WEIGHTS = [0, 5, 1, 0, 2, 0.25, 0];
  const shares = WEIGHTS.map((weight) => weight / 8.25);
  const rows = (values) => tl.tensor(values).broadcastTo([DRAWS, values.length]);

  test('of multinomial follow the weights, along a row and across rows', async () => {
    await expectDistributed(tl.multinomial(WEIGHTS, DRAWS, { seed: 1, replacement: true }), shares);
    await expectDistributed(tl.multinomial(rows(WEIGHTS), 1, { seed: 2 }), shares);
    await expectDistributed(
      tl.multinomial(
        WEIGHTS.map((weight) => weight * 3e307),
        DRAWS,
        { seed: 3, replacement: true },
      ),
      shares,
    );
  });

  test('without replacement follow the weights that are left', async () => {
    const [first, second] = tl.multinomial(rows(WEIGHTS), 2, { seed: 4 }).T;
    const pairs = shares.flatMap((p, i) => shares.map((q, j) => (i === j ? 0 : (p * q) / (1 - p))));
    await expectDistributed(first.mul(WEIGHTS.length).add(second), pairs);
  });

  test.each([{}, { temperature: 2, topK: 20 }, { topP: 0.8, minP: 0.2 }])(
    "of sampleLogits follow the softmax of Hugging Face's scores, with %j",
    async (options) => {
      const logits = tl.randn([1, 41], { seed: 5 });
      const scores = (await transformers.filtered(logits, options)).toTensor();
      const probabilities = await python('scipy.special').softmax(scores.astype('float64'));
      await expectDistributed(tl.sampleLogits(logits.broadcastTo([DRAWS, 41]), { ...options, seed: 6 }), [
        ...probabilities.data,
      ]);
    },
  );

  test('of consecutive seeds follow it too', async () => {
    const logits = tl.tensor(WEIGHTS).log();
    const draws = Array.from({ length: 5000 }, (_, seed) => tl.sampleLogits(logits, { seed }).item());
    await expectDistributed(tl.tensor(Int32Array.from(draws)), shares);
  });

  test("are NumPy's search for rand() among the running sums, however many pieces there are", async () => {
    const np = python('numpy');
    const uniform = tl.rand([DRAWS], { seed: 7, dtype: 'float64' });
    const expected = (await np.searchsorted(await np.cumsum(shares), uniform, 'right'))
      .toTensor()
      .astype('int32');
    expectSameBits(tl.multinomial(WEIGHTS, DRAWS, { seed: 7, replacement: true }), expected);
    expectSameBits(
      tl.multinomial(rows(WEIGHTS).slice(0, DRAWS / 3), 3, { seed: 7, replacement: true }).flatten(),
      expected,
    );
    expectSameBits(tl.sampleLogits(rows(WEIGHTS).log(), { seed: 7 }), expected);
  });

  test('differ without a seed', () => {
    const flat = tl.ones([20, 1000]);
    expect(tl.sampleLogits(flat).equals(tl.sampleLogits(flat))).toBe(false);
    expect(tl.multinomial(flat, 2).equals(tl.multinomial(flat, 2))).toBe(false);
  });
});

test.each([
  [
    'invalid-argument',
    'the row at [1] has NaN',
    () =>
      tl.filterLogits([
        [1, 2],
        [NaN, 2],
      ]),
  ],
  ['invalid-argument', 'the row has NaN, Infinity', () => tl.sampleLogits([1, Infinity])],
  ['invalid-argument', 'nothing but -Infinity', () => tl.sampleLogits([-Infinity])],
  ['invalid-argument', 'topP must be from 0 to 1, got 90', () => tl.filterLogits([1], { topP: 90 })],
  ['invalid-argument', 'minP must be from 0 to 1, got NaN', () => tl.filterLogits([1], { minP: NaN })],
  ['invalid-argument', 'temperature', () => tl.filterLogits([1], { temperature: -1 })],
  ['invalid-argument', 'topK', () => tl.filterLogits([1], { topK: -1 })],
  [
    'invalid-argument',
    'repetitionPenalty must be positive',
    () => tl.filterLogits([1], { repetitionPenalty: 0, previous: [0] }),
  ],
  ['invalid-argument', 'as previous', () => tl.filterLogits([1], { repetitionPenalty: 1.2 })],
  ['invalid-argument', "unknown key 'seed'", () => tl.filterLogits([1], { seed: 1 })],
  ['index', 'previous must be from 0 to 1, got 2', () => tl.filterLogits([1, 2], { previous: [2] })],
  ['shape', 'filterLogits: ', () => tl.filterLogits(tl.ones([2, 3]), { previous: [[0], [0], [0]] })],
  ['shape', 'got shape [2, 0]', () => tl.sampleLogits(tl.zeros([2, 0]))],
  [
    'invalid-argument',
    'the row at [1] has the weight -1; for logits',
    () =>
      tl.multinomial(
        [
          [1, 1],
          [1, -1],
        ],
        1,
      ),
  ],
  ['invalid-argument', 'the weight NaN', () => tl.multinomial([1, NaN], 1)],
  ['invalid-argument', 'has 0 weights above zero', () => tl.multinomial([0, 0], 1)],
  [
    'invalid-argument',
    'has 2 weights above zero, and needs 3; or pass replacement',
    () => tl.multinomial([1, 0, 1], 3),
  ],
  ['invalid-argument', 'count', () => tl.multinomial([1], -1)],
])('is a %s error with "%s"', (code, message, action) => {
  expectRefusal(action, code, message);
});
