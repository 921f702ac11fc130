// Jest runs this before each test file. A file that covered-elsewhere.js lists fails unless it runs its names.
const { join, relative } = require('node:path');
const coveredElsewhere = require('./covered-elsewhere.js');

const names = coveredElsewhere[relative(join(__dirname, '../../..'), expect.getState().testPath)];

/** A copy of the library that takes each name out of `unused` when it runs. Classes and constants need only be read. */
function watched(library, unused) {
  const watch = (name, value, traps) =>
    new Proxy(
      value,
      Object.fromEntries(
        traps.map((trap) => [trap, (...args) => (unused.delete(name), Reflect[trap](...args))]),
      ),
    );
  const copy = { ...library };
  for (const name of unused) {
    const member = Object.getOwnPropertyDescriptor(library.Tensor.prototype, name);
    const key = member?.get ? 'get' : 'value';
    const isCalled = typeof library[name] === 'function' && /^[a-z]/.test(name);
    if (member)
      Object.defineProperty(library.Tensor.prototype, name, { [key]: watch(name, member[key], ['apply']) });
    else copy[name] = watch(name, library[name], isCalled ? ['apply'] : ['get', 'construct']);
  }
  return copy;
}

if (names && !process.env.TENSORLANE_SOME_TESTS) {
  const unused = new Set(names);
  jest.doMock('tensorlane', () => watched(jest.requireActual('tensorlane'), unused));
  // For a test that runs the library in a page, and counts the calls there.
  globalThis.noteCalls = (called) => called.forEach((name) => unused.delete(name));
  afterAll(() => expect({ neverRun: [...unused] }).toEqual({ neverRun: [] }));
}
