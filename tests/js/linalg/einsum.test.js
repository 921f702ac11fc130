// The differential test has einsum's values.
const tl = require('tensorlane');
const { inNewProcess } = require('../support/new-process.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');

test('a product has the bits of matmul, with or without a batch', () => {
  const [q, k] = [1, 2].map((seed) => tl.randn([2, 40, 3, 33], { seed }));
  expectSameBits(tl.einsum('bqhd,bkhd->bhqk', q, k), q.swapAxes(1, 2).matmul(k.moveAxis(1, -1)));
  const [a, b] = [q.index(0, ':', 0), k.index(0, ':', 0).T];
  expectSameBits(tl.einsum('jk,ij', b, a), a.matmul(b));
});

test('a result never shares its storage', () => {
  const t = tl.ones([5, 5]);
  for (const equation of ['ij', 'ji', 'ii->i', '...']) tl.einsum(equation, t).assign(0);
  tl.einsum('i,', t.index(0, ':1'), t.index(1, 1)).assign(0);
  expect(t.sum().item()).toBe(25);
});

test('no step makes a product that the answer does not need', async () => {
  // In any other order, each of these would need from 400 MB to terabytes.
  const program = ({ tl }) => {
    tl.configure({ maxHeapBytes: 2 ** 24 });
    const n = 10_000;
    const ones = (...shapes) => shapes.map((shape) => tl.ones(shape, { dtype: 'float64' }));
    const chain = [...Array(7).fill([n, 2]), ...Array(6).fill([2, n])];
    return [
      tl.einsum('ij,jk,k->i', ...ones([n, 2], [2, n], [n])),
      tl.einsum('i,j,i,j', ...ones([n], [n], [n], [n])),
      tl.einsum('i,j->', ...ones([n], [n])),
      tl.einsum('bi,bj,ik,jk->b', ...ones([2, n], [2, n], [n, 2], [n, 2])),
      tl.einsum('ab,cd,ef,gh,ij,kl,mn,bc,de,fg,hi,jk,lm->a', ...ones(...chain)),
    ].map((t) => t.max().item());
  };
  const { result } = await inNewProcess(program);
  expect(result).toEqual([2e4, 1e8, 1e8, 2e8, expect.closeTo(2 ** 7 * 1e24, -12)]);
});

test.each([
  ['invalid-argument', "'ij,jk' is for 2 operands, got 1", 'ij,jk', [2, 2]],
  ['shape', "'ijk' does not suit shape [2, 2]", 'ijk', [2, 2]],
  ['shape', "'i' does not suit shape [2, 2]", 'i', [2, 2]],
  ['shape', "'...ijk' does not suit shape [2, 2]", '...ijk', [2, 2]],
  ['shape', "'j' has length 4 in operand 1, of shape [4, 5], but 3 before", 'ij,jk', [2, 3], [4, 5]],
  ['shape', "'...' has length 3 in operand 1, of shape [3], but 2 before", '...,...', [2], [3]],
  ['shape', "'i' has length 3 in operand 0, of shape [1, 3], but 1 before", 'ii', [1, 3]],
  ['invalid-argument', "'i1' must be made of letters", 'i1', [2, 2]],
  ['invalid-argument', "at most one '...'", '...i...', [2, 2]],
  ['invalid-argument', "the result of 'i->j'", 'i->j', [2]],
  ['invalid-argument', "the result of 'i->ii'", 'i->ii', [2]],
  ['invalid-argument', "must keep their '...'", '...i->i', [2, 2]],
  ['limit', 'the most is 64', ','.repeat(64), ...Array(65).fill([])],
  ['shape', 'the highest rank is 8', 'abcde,fghij', [1, 1, 1, 1, 1], [1, 1, 1, 1, 1]],
])('is a %s error with "%s"', (code, message, equation, ...shapes) => {
  expectRefusal(() => tl.einsum(equation, ...shapes.map((shape) => tl.ones(shape))), code, message);
});
