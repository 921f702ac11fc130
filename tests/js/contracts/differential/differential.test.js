// Every op against NumPy. To look at one: npm test -- tests/js/contracts/differential -t "^take "
// TENSORLANE_SEED, any text, draws other cases.

const { existsSync } = require('node:fs');
const path = require('node:path');
const { python } = require('../../../reference/python.js');
const { Random } = require('../../../reference/random.js');
const coveredElsewhere = require('./covered-elsewhere.js');
const { ops, publicNames } = require('./public-names.js');
const { failuresOf, replay, replayOverlapping, resultOf } = require('./replay.js');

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
