// Runs the code of docs/recipes.md. A stand-in model gives known outputs, and Python the answers.
const ort = require('onnxruntime-web');
const tl = require('tensorlane');
const { processorsPython } = require('../../reference/python.js');
const { recipe } = require('../support/doc-recipes.js');
const { expectSameBits } = require('../support/same-bits.js');

const oracle = processorsPython('embeddings');

/** A session that answers with one output, and keeps the dtype and values of its last `inputs`. */
const sessionGiving = (name, output) => ({
  async run(feeds) {
    this.inputs = Object.fromEntries(
      Object.entries(feeds).map(([key, feed]) => [key, tl.fromOnnx(feed).toArray()]),
    );
    return { [name]: tl.toOnnx(output, ort) };
  },
});

test("a decoding step draws from the last row, by Hugging Face's scores", async () => {
  const logits = tl.randn([1, 3, 500], { seed: 1 }).mul(2);
  const tokens = logits.index(0, -1).topk(3).indices.toArray();
  const session = sessionGiving('logits', logits);
  const rules = {
    previous: tl.tensor([tokens]),
    repetitionPenalty: 1.1,
    temperature: 0.7,
    topK: 50,
    topP: 0.9,
  };
  for (let seed = 0; seed < 40; seed++) {
    const expected = await processorsPython('logits').drawn(logits.index(':', -1), rules, seed + 3);
    expect(await recipe('nextToken')(session, tokens, seed)).toBe(expected);
  }
  expect(session.inputs).toEqual({ input_ids: [tokens.map(BigInt)], attention_mask: [[1n, 1n, 1n]] });
});

test.each(['float32', 'float16'])(
  'pooling leaves out the padding, and survives 512 rows of %s near 200',
  async (dtype) => {
    const lengths = [512, 2, 77];
    const hidden = tl.randn([3, 512, 24], { seed: 1 }).mul(20).add(200).astype(dtype);
    const session = sessionGiving('last_hidden_state', hidden);
    const pooled = await recipe('embed')(
      session,
      lengths.map((length) => Array(length).fill(101)),
    );
    expect([pooled.dtype, pooled.shape]).toEqual(['float32', [3, 24]]);
    expect(pooled.allClose((await oracle.pooled(hidden, lengths)).toTensor(), { rtol: 1e-5, atol: 0 })).toBe(
      true,
    );
    const starts = Object.values(session.inputs).map((rows) => rows[1].slice(0, 3));
    expect(starts).toEqual([
      [101n, 101n, 0n],
      [1n, 1n, 0n],
      [0n, 0n, 0n],
    ]);
  },
);

test.each([3000, 7])("binary search among %d packs NumPy's bits, and finds its neighbours", async (count) => {
  const [embeddings, query] = [tl.randn([count, 384], { seed: 1 }), tl.randn([384], { seed: 2 })];
  const expected = await oracle.binary_search(embeddings, query, 10);
  const codes = recipe('toCodes')(embeddings);
  expectSameBits(codes, expected.codes);
  expect(recipe('nearest')(embeddings, codes, query)).toEqual(expected.nearest);
});
