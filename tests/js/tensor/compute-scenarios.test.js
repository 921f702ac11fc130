// Small cases that other tensor libraries have got wrong.

const tl = require('tensorlane');

const { ones, tensor } = tl;

test('a column broadcasts along the rows', () => {
  const rows = tensor([1, 2, 3, 4, 5, 6], { shape: [2, 3] });
  expect(rows.mul(tensor([[10], [100]])).toArray()).toEqual([
    [10, 20, 30],
    [400, 500, 600],
  ]);
});

test('100,000 failing calls use up neither the stack nor the heap', () => {
  const [row, other] = [ones([100]), ones([99])];
  const failing = [
    () => row.add(other),
    () => row.take([0, 100]),
    () => tl.stack([row, other]),
    () => row.pad(-1),
  ];
  const before = tl.memory();
  let refused = 0;
  for (let i = 0; i < 100_000; i++) {
    try {
      failing[i % failing.length]();
    } catch (error) {
      if (error instanceof tl.TensorError) refused++;
    }
  }
  expect(refused).toBe(100_000);
  expect(tl.memory()).toEqual(before);
  expect(row.add(row).take([0, 99]).toArray()).toEqual([2, 2]);
});

test.each([[[1, 5, -2, -1]], [[1.5]], [[NaN]]])('shape %p is refused', (shape) => {
  for (const make of [tl.zeros, tl.rand, tl.randn, (extents) => ones([1]).broadcastTo(extents)]) {
    expect(() => make(shape)).toThrow(tl.TensorError);
  }
});
