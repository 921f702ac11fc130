// A seeded random program runs on tensors and on plain arrays, which must agree after every step.
const tl = require('tensorlane');
const { Random } = require('../../reference/random.js');
const { collect } = require('../support/new-process.js');

/** In the model, a tensor is a list of positions in an Int32Array that its views share. */
const valuesOf = ({ store, positions }) => positions.map((position) => store[position]);
const ownModel = (values) => ({ store: Int32Array.from(values), positions: values.map((_, i) => i) });

function write({ store, positions }, values) {
  positions.forEach((position, i) => (store[position] = values[i]));
}

class Program {
  /** Each is { t, store, positions }. */
  handles = [];
  /** Each is { array, store }: the whole storage, pinned. */
  arrays = [];

  constructor(seed) {
    this.random = new Random(seed);
  }

  create() {
    // Both sides of the size below which a tensor lives in JavaScript.
    const length = this.random.pick([1, 15, 16, 17, 40, 300]);
    const values = Array.from({ length }, () => this.random.int(-99, 99));
    this.handles.push({ t: tl.tensor(values, { dtype: 'int32' }), ...ownModel(values) });
  }

  view({ t, store, positions }) {
    const start = this.random.int(0, positions.length - 1);
    const step = this.random.int(1, 3);
    const stepped = positions.filter((_, i) => i >= start && (i - start) % step === 0);
    this.handles.push(
      this.random.chance()
        ? { t: t.slice(start, undefined, { step }), store, positions: stepped }
        : { t: t.flip(0), store, positions: positions.toReversed() },
    );
  }

  compute(a) {
    const alike = this.handles.filter(({ positions }) => positions.length === a.positions.length);
    const [b, out] = [this.random.pick(alike), this.random.pick(alike)];
    const right = valuesOf(b);
    const sums = valuesOf(a).map((value, i) => (value + right[i]) | 0);
    if (this.random.chance()) return this.handles.push({ t: a.t.add(b.t), ...ownModel(sums) });
    a.t.add(b.t, { out: out.t });
    write(out, sums);
  }

  set({ t, store, positions }) {
    const at = this.random.int(0, positions.length - 1);
    t.set(at, (store[positions[at]] = this.random.int(-99, 99)));
  }

  pin({ t, store }) {
    this.arrays.push({ array: t.rawData.subarray(), store });
  }

  writeThroughArray() {
    if (this.arrays.length === 0) return;
    const { array, store } = this.random.pick(this.arrays);
    const at = this.random.int(0, store.length - 1);
    array[at] = store[at] = this.random.int(-99, 99);
  }

  wrapArray() {
    if (this.arrays.length === 0) return;
    const { array, store } = this.random.pick(this.arrays);
    this.handles.push({ t: tl.wrap(array), store, positions: [...store.keys()] });
  }

  forgetArray() {
    this.arrays.shift();
  }

  forget(handle) {
    this.handles = this.handles.filter((other) => other !== handle);
    handle.store.hasForgottenHandle = true;
  }

  dispose(handle) {
    this.handles = this.handles.filter((other) => other !== handle);
    handle.t.dispose();
    const { store } = handle;
    // Disposing the last tensor ends the validity of its arrays.
    if (store.hasForgottenHandle || this.handles.some((other) => other.store === store)) return;
    this.arrays = this.arrays.filter((entry) => entry.store !== store);
  }

  step() {
    if (this.handles.length < 3) return this.create();
    const growing = ['create', 'view', 'compute', 'compute', 'set', 'pin', 'writeThroughArray', 'wrapArray'];
    const shrinking = ['dispose', 'dispose', 'forget', 'forgetArray'];
    const choices = this.handles.length > 12 ? shrinking : [...growing, ...shrinking];
    this[this.random.pick(choices)](this.random.pick(this.handles));
  }

  /** Reading pages a tensor in, so it reads just one, and the rest stay where the program left them. */
  check() {
    const handle = this.random.pick(this.handles);
    if (handle) expect(handle.t.toArray().join()).toBe(valuesOf(handle).join());
    for (const { array, store } of this.arrays) expect(array.join()).toBe(store.join());
  }
}

test.each([
  ['the adaptive cache', undefined],
  ['a cache of a few tensors', 2000],
  ['no cache', 0],
])('tensors agree with plain arrays, with %s', async (name, cacheBytes) => {
  tl.configure({ cacheBytes });
  const spillsBefore = tl.memory().spills;
  const holder = { program: new Program(name) };
  for (let step = 1; step <= 3000; step++) {
    holder.program.step();
    holder.program.check();
    if (step % 1000 === 0) await collect();
  }
  expect(tl.memory().spills > spillsBefore).toBe(cacheBytes !== undefined);

  holder.program = undefined;
  await collect();
  expect(tl.memory().pinnedBytes).toBe(0);
  if (cacheBytes === 0) expect(tl.memory().usedBytes).toBe(0);
});
