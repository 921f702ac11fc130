// A call that finds the heap full is run again after a spill, so decoding must not have changed its input by then.
const tl = require('tensorlane');
const { npyWith, refusal } = require('./helpers.js');

tl.configure({ maxHeapBytes: 8 * 2 ** 20 });

const bigEndian = (descr, shape, item) =>
  npyWith(`{'descr': '>${descr}', 'fortran_order': True, 'shape': ${shape}}`, Buffer.alloc(1e6, item, 'hex'));

test.each([
  ['numbers', bigEndian('i4', '(250, 1000)', '00000061'), 0x61],
  ['strings', bigEndian('U5', '(50, 1000)', '0000732b'), '猫'.repeat(5)],
])('big-endian %s in Fortran order load whenever the heap fills', (_, file, value) => {
  const { spills } = tl.memory();
  for (let heldBytes = 2e6; heldBytes < 6.6e6; heldBytes += 5e5) {
    tl.scope(() => {
      tl.zeros([heldBytes], { dtype: 'uint8' });
      expect(tl.readNpy(file).get([-1, -1])).toBe(value);
    });
  }
  expect(tl.memory().spills).toBeGreaterThan(spills);
});

test('a tensor that does not fit is refused, and nothing leaks', async () => {
  const file = await tl.openNpy(
    npyWith("{'descr': '|u1', 'fortran_order': False, 'shape': (9000000,)}", Buffer.alloc(9e6)),
  );
  await expect(file.read()).rejects.toThrow(refusal('out-of-memory', /^openNpy/));
  expect(tl.memory().usedBytes).toBe(0);
});
