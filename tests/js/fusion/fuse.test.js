// What fuse takes and refuses. Its values are checked in contracts/differential.

const tl = require('tensorlane');
const { inNewProcess } = require('../support/new-process.js');

const { fuse, tensor, where } = tl;
const t = tensor([1, -2, 3]);
const integers = (values) => tensor(values, { dtype: 'int32' });

test('numbers and arrays reach the function as they are, on every call', () => {
  const scale = fuse((a, k, offsets) => (k > 0 ? a.mul(k * 2) : a.neg()).add(offsets));
  expect(scale(t, 2, [0, 0, 1]).toArray()).toEqual([4, -8, 13]);
  expect(scale(t, 0, 10).toArray()).toEqual([9, 12, 7]);
});

test.each([3, 17, 1500])('a plain array of %i may be an operand, a mask or a row', (length) => {
  const counts = Array.from({ length }, (_, i) => i);
  const isEven = counts.map((i) => i % 2 === 0);
  const chain = (a) => where(isEven, a.mul(counts), a.add([counts, counts]).add(a.shape[0]));
  const row = counts.map((i) => (isEven[i] ? 2 * i : 2 + i + length));
  expect(fuse(chain)(tl.full([length], 2)).toArray()).toEqual([row, row]);
  const pairs = (k) => counts.map((i) => [i, k * i]);
  const sum = fuse((a) => ((first) => first.add(pairs(first.shape[1])))(a.add(pairs(1))));
  expect(sum(tensor([0, 1])).toArray()).toEqual(counts.map((i) => [2 * i, 3 * i + 1]));
});

test('a tensor that was used may still be read by an op that writes to another', () => {
  const [used, other] = [tl.full([100], 3), tl.zeros([100])];
  const f = fuse((a) => a.add(used).add(used.mul(2, { out: other })));
  expect(f(tensor([1])).toArray()).toEqual(Array(100).fill(10));
});

test('tensors from outside take part, on either side', () => {
  const weights = tensor([[1], [10]]);
  const f = fuse((a) => where(weights.gt(1), weights.mul(a), a.sub(weights.sum())));
  expect(f(t).toArray()).toEqual([
    [-10, -13, -8],
    [10, -20, 30],
  ]);
});

test('a step reads its operands as they were when it was written', () => {
  const f = fuse((a) => {
    const factors = [1, 1, 1];
    const first = tl.scope(() => a.mul(factors).add(tl.full([100, 1], 5)));
    factors.fill(2);
    return first.mul(factors);
  });
  expect(f(t).index(99).toArray()).toEqual([12, 6, 16]);
});

test('placeholders know their shape and dtype', () => {
  const seen = [];
  fuse((a, b) => {
    const sum = a.add(b).gt(0);
    seen.push(a.dtype, b.shape, sum.as('bool').dtype, sum.shape, sum.ndim, sum.size, `${sum}`);
    return sum;
  })(t, tl.zeros([2, 1]));
  expect(seen).toEqual(['float32', [2, 1], 'bool', [2, 3], 2, 6, 'Tensor(placeholder)']);
});

test('a fused function inside another joins its chain', () => {
  const double = fuse((a) => a.mul(2));
  expect(fuse((a) => double(a.add(1)).add(double(t)))(t).toArray()).toEqual([6, -6, 14]);
});

test('a function that returns its argument gives a copy', () => {
  const copy = fuse((a) => a.astype('float32'))(t);
  copy.set(0, 9);
  expect([t.get(0), copy.toArray()]).toEqual([1, [9, -2, 3]]);
});

test('empty tensors, and chains of thousands of ops, work', () => {
  const many = fuse((a) => Array.from({ length: 3000 }).reduce((sum) => sum.add(1), a));
  expect(many(t).toArray()).toEqual([3001, 2998, 3003]);
  expect(many(tl.zeros([2, 0])).shape).toEqual([2, 0]);
});

test.each([
  [/^fuse: sum cannot be fused.*before it or after it/, (a) => a.sub(a.sum())],
  [/^fuse: softmax cannot be fused/, (a) => a.neg().softmax()],
  [/^fuse: reshape cannot be fused/, (a) => a.reshape([3, 1])],
  [/^fuse: matmul cannot be fused/, (a) => t.matmul(a)],
  [/^fuse: concat cannot be fused/, (a) => tl.concat([a, a])],
  [/^fuse: get cannot be fused/, (a) => a.mul(a.get(0))],
  [/^fuse: data cannot be fused/, (a) => a.data],
  [/^fuse: assign cannot be fused/, (a) => a.assign(0)],
  [/^fuse: iterator cannot be fused/, (a) => [...a][0]],
  [/^fuse: operators .* use methods/, (a) => a + 1],
  [/^fuse: operators .* use methods/, (a) => (a > 0 ? a : a.neg())],
  [/^fuse: add takes no options in a fused function/, (a) => a.add(1, { out: a })],
  [/^fuse: add takes no options in a fused function/, (a) => a.add(1, a)],
  [/^fuse: add takes no options in a fused function/, (a) => a.add(1, 5)],
  [/^fuse: unknown key 'k'/, (a) => fuse((b, { k }) => b.mul(k))(a, { k: 2 })],
  [/^fuse: a fused function takes no { out } inside another/, (a) => fuse((b) => b)(a, { out: a })],
  [/^fuse: the function must return one tensor, got undefined/, (a) => void a.neg()],
  [/^fuse: the function must return one tensor, got .*Array/, (a) => [a, a]],
  [/^fuse: the function must not be asynchronous/, async (a) => a],
  [/^fuse: add: .*\[3\].*\[2\]/, (a) => a.neg().add([1, 2])],
  [/^fuse: and: not defined for dtype float32/, (a) => a.and(a)],
  [/^fuse: mul: .* must be a number, an array of numbers or a tensor/, (a) => a.mul('2')],
  [/^fuse: astype: a chain holds whole bytes, not int4/, (a) => a.astype('int4')],
  [
    /^fuse: the function used a tensor, and then wrote to it/,
    (a, w = tl.ones([3])) => a.mul(w).add(w.assign(2)),
  ],
])('%p is the reason given', (reason, chain) => {
  const before = tl.memory().usedBytes;
  expect(() => tl.scope(() => fuse(chain)(tl.ones([3])))).toThrow(reason);
  expect(tl.memory().usedBytes).toBe(before);
  expect(t.add(1).toArray()).toEqual([2, -1, 4]);
});

test('wrong arguments are refused', () => {
  const negate = fuse((a) => a.neg());
  expect(() => negate(new Float32Array(3))).toThrow(
    /^fuse: argument 1 must be a number or a tensor, which tensor\(\)/,
  );
  expect(() => negate(t, { into: t })).toThrow(/^fuse: unknown key 'into'/);
  expect(() => negate(t, { out: tl.zeros([4]) })).toThrow(/^fuse: .*\[4\]/);
  const gone = tensor([1]);
  gone.dispose();
  expect(() => negate(gone)).toThrow(/^fuse: the tensor was disposed/);
});

test('a placeholder is of no use after its call, even in another', () => {
  let kept;
  fuse((a) => (kept = a.neg()))(t);
  for (const use of [
    () => kept.toArray(),
    () => kept.shape,
    () => t.add(kept),
    () => fuse((a) => a.add(kept))(t),
  ])
    expect(use).toThrow(/^fuse: \w+ got a placeholder that was kept/);
});

test('a zero divisor that the chain itself makes, in its last tile, leaves out unchanged', () => {
  const divisors = tl.full([50_001], 3, { dtype: 'int32' });
  const out = tl.full([50_001], -1, { dtype: 'int32' });
  const divide = fuse((a, b) => a.floorDiv(b.sub(1)));
  divisors.set(-1, 1);
  expect(() => divide(integers([8]), divisors, { out })).toThrow(/^fuse: integer division by zero/);
  expect(out.max().item()).toBe(-1);
  divisors.set(-1, 3);
  expect(
    divide(integers([8]), divisors, { out })
      .min()
      .item(),
  ).toBe(4);
});

test('it makes no temporary of the full size, and needs no eval', async () => {
  const { result } = await inNewProcess(
    ({ tl }) => {
      tl.configure({ maxHeapBytes: 64 * 2 ** 20 });
      const a = tl.ones([14 * 2 ** 20]);
      tl.fuse((x) => x.astype('float64').mul(3).add(x).astype('float32'))(a, { out: a });
      return [a.min().item(), a.max().item()];
    },
    { flags: ['--disallow-code-generation-from-strings'] },
  );
  expect(result).toEqual([4, 4]);
});
