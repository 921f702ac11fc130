// Every op against NumPy. To look at one: npm test -- tests/js/contracts/differential -t "^take "
// TENSORLANE_SEED, any text, draws other cases.

const { existsSync } = require('node:fs');
const path = require('node:path');
const { NdArray } = require('../../../reference/nd-array.js');
const { python } = require('../../../reference/python.js');
const { Random } = require('../../../reference/random.js');
const { FUSED_OPS, randomChain, randomView } = require('./chains.js');
const { difference } = require('./compare.js');
const coveredElsewhere = require('./covered-elsewhere.js');
const { ops, publicNames } = require('./public-names.js');
const { failuresOf, invoke, replay, replayOverlapping, resultOf } = require('./replay.js');

const seed = process.env.TENSORLANE_SEED ?? '';
const oracle = python('differential');

/** A copy of the library with a heap and settings of its own. */
function freshLibrary() {
  let library;
  jest.isolateModules(() => {
    library = require('tensorlane');
  });
  return library;
}

const [plain, spilling, threaded] = [freshLibrary(), freshLibrary(), freshLibrary()];

beforeAll(async () => {
  // Nothing spills from these two, so that usedBytes counts all that is alive.
  for (const tl of [plain, threaded]) tl.configure({ cacheBytes: 2 ** 30 });
  spilling.configure({ cacheBytes: 0 });
  expect(await threaded.setThreads(3)).toEqual({ threads: 3 });
});

afterAll(() => threaded.setThreads(1));

const hasSlack = (expected) => [expected, ...Object.values(expected)].some((part) => part?.near);

function expectAllRight(tl, cases, run) {
  const failures = failuresOf(tl, cases, run);
  expect({ failed: failures.length, first: failures.slice(0, 5) }).toEqual({ failed: 0, first: [] });
  expect(tl.memory()).toMatchObject({ usedBytes: 0, pinnedBytes: 0 });
}

/** The library, with `op` as a chain of that one op. Its errors are named as the op's own. */
function fusing(tl, op) {
  function fused(...values) {
    const options = values.at(-1)?.out ? [values.pop()] : [];
    const isTensor = (value) => value instanceof tl.Tensor;
    const chain = (...tensors) =>
      invoke(
        tl,
        op,
        values.map((value) => (isTensor(value) ? tensors.shift() : value)),
      );
    try {
      return tl.fuse(chain)(...values.filter(isTensor), ...options);
    } catch (error) {
      error.message = error.message.replace(/^fuse:/, `${op}:`);
      throw error;
    }
  }
  return { ...tl, [op]: fused };
}

test('the oracle has cases for the public ops, and for nothing else', async () => {
  expect(await oracle.names()).toEqual(ops.toSorted());
});

// watch-coverage.js checks that each of these files runs its names.
test.each(Object.entries(coveredElsewhere))('%s exists, and is listed with public names', (file, names) => {
  expect(existsSync(path.join(__dirname, '../../..', file))).toBe(true);
  expect(publicNames).toEqual(expect.arrayContaining(names));
});

describe.each(ops)('%s', (op) => {
  let cases;
  beforeAll(async () => {
    cases = await oracle.cases(op, seed);
    expect(cases.some(({ expected }) => !expected.refused)).toBe(true);
  });
  afterAll(() => {
    cases = undefined;
  });

  test("gives NumPy's answer, also into an out that overlaps an input", () => {
    expectAllRight(plain, cases, (each) => replay(plain, op, each));
    const random = new Random(op + seed);
    const withOut = cases.filter(({ takesOut, expected }) => takesOut && !expected.refused);
    expectAllRight(plain, withOut, (each) => replayOverlapping(plain, op, each, random));
  });

  if (FUSED_OPS.includes(op)) {
    test('gives it through fuse', () => {
      // A chain holds whole bytes.
      const isPacked = (arg) => ['int4', 'uint4', 'nf4'].includes(arg?.input?.dtype ?? arg?.special ?? arg);
      const fusable = cases.filter(({ args }) => op !== 'astype' || !args.some(isPacked));
      const tl = fusing(plain, op);
      expectAllRight(plain, fusable, (each) => replay(tl, op, each));
      const random = new Random(op + seed);
      const withOut = fusable.filter(({ takesOut, expected }) => takesOut && !expected.refused);
      expectAllRight(plain, withOut, (each) => replayOverlapping(tl, op, each, random));
    });
  }

  test('gives it with cacheBytes: 0', () => {
    expectAllRight(spilling, cases, (each) => replay(spilling, op, each));
  });

  test('gives it on three threads, in the same bits as on one', () => {
    // Where the oracle leaves some slack, one thread's result takes its place.
    const exact = (each) =>
      hasSlack(each.expected) ? { ...each, expected: resultOf(plain, op, each) } : each;
    expectAllRight(threaded, cases, (each) => replay(threaded, op, exact(each)));
  });
});

// Each op is NumPy's by the tests above, so a chain of them is the oracle here.
test.each([
  ['on one thread', plain, 400],
  ['with cacheBytes: 0', spilling, 60],
  ['on three threads', threaded, 150],
])('fuse gives random chains their own bits %s, also into an out', (name, tl, count) => {
  const random = new Random(name + seed);
  for (let left = count; left > 0; left--) {
    tl.scope(() => {
      const { inputs, chain, expected, text } = randomChain(tl, random);
      const wanted = NdArray.of(expected);
      const fused = tl.fuse(chain);
      expect([text, difference(tl, fused(...inputs), wanted)]).toEqual([text, undefined]);

      const alike = inputs.find(
        ({ dtype, shape }) => dtype === wanted.dtype && `${shape}` === `${wanted.shape}`,
      );
      const out =
        alike && random.chance()
          ? random.pick([alike, alike.flip()])
          : randomView(tl, random, expected.shape, expected.dtype);
      expect(fused(...inputs, { out })).toBe(out);
      expect([text, difference(tl, out, wanted)]).toEqual([text, undefined]);
    });
  }
  expect(tl.memory().usedBytes).toBe(0);
});
