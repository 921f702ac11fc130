// Records what a program tells the cache, and replays that on a policy alone. A program is recorded with a KiB for
// each MiB, so that nothing spills and a trace of many gigabytes takes milliseconds.
const { join } = require('node:path');
const esbuild = require('esbuild');

const SCALE = 1024;
const MiB = 2 ** 20;

/** The library from its source, with its cache in sight. */
async function bundleWithCache() {
  const { inlineWasm } = await import('../../../js/scripts/lib/inline-wasm.mjs');
  const contents = ['index', 'runtime/cache', 'runtime/cache-policy', 'runtime/cell']
    .map((file) => `export * from './${file}.ts';`)
    .join('');
  const { outputFiles } = await esbuild.build({
    stdin: { contents, resolveDir: join(__dirname, '../../../js/src') },
    bundle: true,
    format: 'cjs',
    target: 'es2022',
    define: { 'import.meta.url': 'undefined' },
    plugins: [inlineWasm()],
    write: false,
  });
  return new Function('module', outputFiles[0].text);
}

/** `program` gets `ones(mebibytes)`, `scope`, and `mark(name)`, which ends a phase. */
function record(library, program) {
  const { cache, ones, scope } = library;
  const trace = [];
  const events = ['admit', 'use', 'forget', 'stopHolding', 'trim'];
  let isInside = false;
  for (const event of events) {
    cache[event] = (cell, ...rest) => {
      const wasInside = isInside;
      if (!wasInside) trace.push({ event, cell, isHolding: cache.isHolding });
      isInside = true;
      Object.getPrototypeOf(cache)[event].call(cache, cell, ...rest);
      isInside = wasInside;
    };
  }
  program({
    ones: (mebibytes) => ones([(mebibytes * MiB) / SCALE / 4]),
    scope,
    mark: (name) => trace.push({ event: 'mark', name }),
  });
  if (cache.spills > 0) throw new Error('The program is too large to record.');
  return trace;
}

/** For each phase, in MiB: what was `spilled` and `reloaded`, and the `peak` and `last` use of the heap. */
function replay({ CachePolicy, Cell }, trace, heapMebibytes) {
  const cells = new Map();
  const onHeap = new Set();
  const phases = {};
  let [call, used, phase] = [1, 0, { spilled: 0, reloaded: 0, peak: 0 }];

  function leave(cell) {
    if (onHeap.delete(cell)) used -= cell.byteLength / MiB;
  }
  const policy = new CachePolicy(
    (cell) => (leave(cell), (phase.spilled += cell.byteLength / MiB), true),
    () => heapMebibytes * MiB,
  );
  function enter(cell) {
    while (used + cell.byteLength / MiB > heapMebibytes) {
      if (!policy.makeRoom(call)) throw new Error('The heap is full.');
    }
    onHeap.add(cell);
    used += cell.byteLength / MiB;
    phase.peak = Math.max(phase.peak, used);
    policy.admit(cell);
  }

  for (const { event, cell: recorded, isHolding, name } of trace) {
    if (event === 'admit') cells.set(recorded, new Cell(recorded.byteLength * SCALE));
    const cell = cells.get(recorded);
    policy.isHolding = isHolding;
    if (event === 'admit' || event === 'use') {
      cell.lastCall = call;
      if (event === 'use' && !onHeap.has(cell)) phase.reloaded += cell.byteLength / MiB;
      if (onHeap.has(cell)) policy.use(cell);
      else enter(cell);
    }
    if (event === 'forget') (policy.forget(cell), leave(cell));
    if (event === 'stopHolding' && policy.holds(cell)) policy.stopHolding(cell);
    if (event === 'trim') policy.trim(call++);
    if (event === 'mark') {
      phases[name] = { ...phase, last: used };
      phase = { spilled: 0, reloaded: 0, peak: used };
    }
  }
  return phases;
}

let bundled;

/** Records a program, in a library of its own whose cache starts empty, and replays it. */
async function phasesOf(program, heapMebibytes = 1024) {
  const module = {};
  (await (bundled ??= bundleWithCache()))(module);
  return replay(module.exports, record(module.exports, program), heapMebibytes);
}

module.exports = { phasesOf };
