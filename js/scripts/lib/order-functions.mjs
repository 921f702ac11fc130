// gzip finds a repeat only within 32 kB, and codes a near one in fewer bits. So the build puts each function of a
// module after those that it resembles most. Binaryen can sort functions by name, so this names each by its place.
import { bodiesIn, importedFunctions } from './wasm-code.mjs';

/** Functions resemble each other by the runs of so many bytes that both have. */
const RUN = 6;

/** What is left of a resemblance after each further byte of code. */
const FADING = 1 - 1 / 24_000;

/** How strongly a run counts less for being common, and a function for being long. Found by trial. */
const DAMPING = 0.85;

/** @type {(value: number) => number[]} */
const varint = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...varint(value >>> 7)]);

/** @param {ArrayLike<number>} bytes */
const sized = (bytes) => [...varint(bytes.length), ...Array.from(bytes)];

/**
 * The positions of the bodies, each followed by the one that shares most with those just before.
 * @param {Buffer[]} bodies
 */
function chain(bodies) {
  /** @type {Map<number, { holders: number[], seenAt: number }>} */
  const runs = new Map();
  const runsOf = bodies.map((body, k) => {
    const keys = new Set(Array.from({ length: body.length - RUN + 1 }, (_, at) => body.readUIntLE(at, RUN)));
    return Array.from(keys, (key) => {
      const run = runs.get(key) ?? { holders: [], seenAt: -Infinity };
      runs.set(key, run);
      run.holders.push(k);
      return run;
    });
  });
  const shares = runsOf.map(({ length }) => length ** -DAMPING);
  const scores = new Float64Array(bodies.length);
  const waiting = new Set(bodies.keys());
  /** @type {number[]} */
  const order = [];
  for (let position = 0; waiting.size > 0;) {
    let [next] = waiting;
    for (const k of waiting) if (scores[k] > scores[next]) next = k;
    waiting.delete(next);
    order.push(next);
    position += bodies[next].length;
    for (const k of waiting) scores[k] *= FADING ** bodies[next].length;
    for (const run of runsOf[next]) {
      // A run that many functions have is near wherever they go.
      const gain = (1 - FADING ** (position - run.seenAt)) / run.holders.length ** DAMPING;
      for (const k of run.holders) scores[k] += gain * shares[k];
      run.seenAt = position;
    }
  }
  return order;
}

/**
 * Gives the functions of a module without names such names as sort in the better order.
 * @param {Buffer} binary
 */
export function withOrderingNames(binary) {
  const imported = importedFunctions(binary);
  const order = chain(bodiesIn(binary).map(({ start, end }) => binary.subarray(start, end)));
  const names = order.flatMap((_, k) => [
    ...varint(imported + k),
    ...sized(Buffer.from(`f${String(order.indexOf(k)).padStart(6, '0')}`)),
  ]);
  const section = [...sized(Buffer.from('name')), 1, ...sized([...varint(order.length), ...names])];
  return Buffer.concat([binary, Buffer.from([0, ...sized(section)])]);
}
