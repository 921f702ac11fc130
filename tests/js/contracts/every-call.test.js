// What must hold for every public call, whatever its family.
const tl = require('tensorlane');
const { inNewProcess } = require('../support/new-process.js');
const { perform, publicCalls } = require('./public-calls.js');

const calls = publicCalls(tl, 5);

test('the list has every function and method', () => {
  const asynchronous =
    'openNpy openNpz openSafetensors readPixels readTFRecords writeTFRecords streamNpy streamNpz streamSafetensors setThreads';
  const withoutData =
    'Tensor TensorError TensorInfo presets configure useRelaxedSimd memory release scope constructor';
  const ofTheHandle = 'dispose isDisposed keep dtype shape ndim size itemSize byteSize strides byteStrides';
  const ofSound = 'openWav streams';
  const others = [asynchronous, withoutData, ofTheHandle, ofSound, 'memoryFormat quantization']
    .join(' ')
    .split(' ');
  const names = [...Object.keys(tl), ...Object.getOwnPropertyNames(tl.Tensor.prototype)];
  expect(new Set([...calls.map(([name]) => name), ...others])).toEqual(new Set(names));
});

test('disposing the arguments and the result leaves no live bytes', () => {
  const dispose = (value) => {
    if (value instanceof tl.Tensor) value.dispose();
    else if (value && typeof value === 'object' && !ArrayBuffer.isView(value))
      Object.values(value).forEach(dispose);
  };
  // No scope is around the call, since it would hide a handle that the call forgets.
  for (const [name, makeArguments] of publicCalls(tl, 20)) {
    const values = tl.scope(makeArguments);
    const result = perform(tl, name, values);
    dispose([values, result]);
    if (name === 'allocate') tl.release(result);
    if (name === 'wrap') tl.release(values[0]);
    expect([name, tl.memory().usedBytes]).toEqual([name, 0]);
  }
});

test('a wrong argument or option gets a TensorError that names the op', () => {
  const transferred = (viewOf) => {
    const buffer = new ArrayBuffer(16);
    const view = viewOf(buffer);
    structuredClone(buffer, { transfer: [buffer] });
    return view;
  };
  const cycle = [];
  cycle.push(cycle);
  const wrongs = [
    ...[undefined, null, NaN, -7, 2 ** 53, 2n ** 70n, 'x', Symbol('x'), Object.create(null), new Map()],
    ...[[], [Symbol('x')], [[1], 2], cycle, new Array(2 ** 32 - 1), new DataView(new ArrayBuffer(3))],
    ...[DataView, Float32Array].map((View) => transferred((buffer) => new View(buffer))),
    ...[tl.tensor(['a']), tl.zeros([2], { dtype: 'int4' }), tl.zeros([0, 4])],
  ];
  const faults = [];
  for (const [name, makeArguments] of calls) {
    const attempt = (spoil) => {
      try {
        tl.scope(() => {
          const result = perform(tl, name, spoil(makeArguments()));
          if (name === 'allocate') tl.release(result);
        });
      } catch (error) {
        if (!(error instanceof tl.TensorError && error.message.startsWith(`${name}: `)))
          faults.push(`${name}: ${error}`);
      }
    };
    tl.scope(() => {
      for (const [at, value] of makeArguments().entries()) {
        if (at === 0 && !Object.hasOwn(tl, name)) continue;
        const keys = value.constructor === Object ? Object.keys(value) : [];
        for (const wrong of wrongs) {
          attempt((values) => values.with(at, wrong));
          for (const key of keys) attempt((values) => values.with(at, { ...values[at], [key]: wrong }));
        }
      }
    });
  }
  expect(faults).toEqual([]);
});

test('no call ignores an option', () => {
  const ignoring = [];
  for (const [name, makeArguments] of calls) {
    const isRefused = (change) =>
      tl.scope(() => {
        const values = makeArguments();
        try {
          const result = perform(tl, name, change(values));
          if (name === 'allocate') tl.release(result);
          return false;
        } catch (error) {
          return error instanceof tl.TensorError && error.message.startsWith(`${name}: `);
        } finally {
          if (name === 'wrap') tl.release(values[0]);
        }
      });
    const { get, value: method = tl[name] } =
      Object.getOwnPropertyDescriptor(tl.Tensor.prototype, name) ?? {};
    if (get) continue;
    const count = method.length + (Object.hasOwn(tl, name) ? 0 : 1);
    const unknown = { unheardOf: 1 };
    // Either the last argument holds the options, or they are one too many.
    const amongOptions = (values) =>
      values.at(-1)?.constructor === Object ? values.with(-1, { ...values.at(-1), ...unknown }) : values;
    const atLength = (length) => (values) => [...Array.from({ length }, (_, at) => values[at]), unknown];
    const given = tl.scope(() => {
      const values = makeArguments();
      if (name === 'wrap') tl.release(values[0]);
      return values.length;
    });
    const takesOptions = /\boptions\)/.test(String(method).split('{')[0]);
    const changes = takesOptions ? [atLength(count - 1)] : [atLength(Math.max(count, given))];
    if (takesOptions && given === count) changes.push(amongOptions);
    if (!changes.every(isRefused)) ignoring.push(name);
  }
  expect(ignoring).toEqual([]);
});

test('a method of something that is no tensor throws a TensorError', () => {
  for (const [name, makeArguments] of calls.filter(([name]) => !Object.hasOwn(tl, name))) {
    tl.scope(() => {
      const [t, ...rest] = makeArguments();
      for (const wrong of [undefined, { ...t }, new Proxy(t, {})])
        expect(() => perform(tl, name, [wrong, ...rest])).toThrow(tl.TensorError);
    });
  }
});

test('near a full heap a call gives its usual result, or fails and changes nothing', async () => {
  const program = ({ tl }) => {
    tl.configure({ maxHeapBytes: 4 * 2 ** 20 });
    const digest = (root) => {
      const hash = require('node:crypto').createHash('sha1');
      const add = (value) => {
        if (value instanceof tl.Tensor) add(value.toMessage().message);
        else if (value instanceof ArrayBuffer) hash.update(new Uint8Array(value));
        else if (ArrayBuffer.isView(value)) hash.update(value);
        else if (value && typeof value === 'object') Object.values(value).forEach(add);
        else hash.update(String(value));
      };
      add(root);
      return hash.digest('hex');
    };
    /** Pins all of the heap but `room` bytes in one piece. */
    const fillBut = (room) => {
      const [gap, ...pins] = [tl.allocate('uint8', room)];
      for (let size = 2 ** 21; size >= 512; size /= 2) {
        try {
          pins.push(tl.allocate('uint8', size));
        } catch {
          // A smaller one may fit.
        }
      }
      tl.release(gap);
      return pins;
    };
    const outcomes = { faults: [], refused: 0, completed: 0 };
    for (const [name, makeArguments] of publicCalls(tl, 48)) {
      const run = (room) =>
        tl.scope(() => {
          const values = makeArguments();
          const before = digest(values);
          const pins = room === undefined ? [] : fillBut(room);
          let result;
          try {
            result = perform(tl, name, values);
          } catch (error) {
            return (pins.forEach(tl.release), error.code === 'out-of-memory' && digest(values) === before);
          }
          pins.forEach(tl.release);
          const outcome = digest([result, values]);
          if (name === 'allocate') tl.release(result);
          if (name === 'wrap') tl.release(values[0]);
          return outcome;
        });
      const usual = run();
      for (const room of [0, 10_000, 20_000, 40_000, 300_000]) {
        const outcome = run(room);
        if (outcome === true) outcomes.refused++;
        else if (outcome === usual) outcomes.completed++;
        else outcomes.faults.push(`${name} with ${room} bytes of room`);
      }
    }
    return outcomes;
  };
  // Each refusal would otherwise start a full collection, by way of a large buffer.
  const before = `const { perform, publicCalls } = require('../contracts/public-calls.js');
    ArrayBuffer = new Proxy(ArrayBuffer, { construct: (Real, [size]) => new Real(size < 2 ** 27 ? size : 0) })`;
  const { result } = await inNewProcess(program, { before });
  expect(result.faults).toEqual([]);
  expect(Math.min(result.refused, result.completed)).toBeGreaterThan(200);
});
