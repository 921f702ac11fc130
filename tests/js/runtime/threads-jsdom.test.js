/** @jest-environment jsdom */
const tl = require('tensorlane');

test("threads are Node's under a simulated window", async () => {
  expect(await tl.setThreads(2)).toEqual({ threads: 2 });
  expect(
    tl
      .full([2 ** 20], 4)
      .sqrt()
      .sum()
      .item(),
  ).toBe(2 ** 21);
  expect(await tl.setThreads(1)).toEqual({ threads: 1 });
});
