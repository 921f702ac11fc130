// A row with two contenders: one call of ours, and the same work done another way.

import { randomInput } from '../contenders.mjs';

/** Seeded float32 values from -1 to 1. */
export const floats = (count, seed = 1) => randomInput([count], { seed }).values;

/** Seeded whole numbers from 0 up to `limit`, in an array of this class. */
export const wholes = (Class, count, limit, seed = 1) =>
  Class.from(floats(count, seed), (value) => Math.min(Math.floor(((value + 1) / 2) * limit), limit - 1));

/** Of several results, the one that is checked. */
const principal = (result) => result.indices ?? result.counts ?? result;

/** The check subtracts, so it cannot compare infinities. */
const finite = (value) => Math.max(-3e38, Math.min(Number(value), 3e38));

function numbersIn(result) {
  if (Array.isArray(result)) return result.flatMap(numbersIn);
  if (typeof result !== 'object') return [Number(result)];
  const values = principal(result);
  return Array.from(ArrayBuffer.isView(values) ? values : values.toTypedArray('float64'), finite);
}

const contender = (run) => ({ run, read: numbersIn, free: (result) => result.dispose?.() });

/**
 * `make(tl, hold)` returns our call and its rival, or a promise of them. `hold(tensor)` returns an input that is freed
 * after the row.
 */
export function versus(name, required, make, { rival = 'plain loop', tolerance = 0 } = {}) {
  async function prepare({ tl }) {
    const held = [];
    const [ours, theirs] = await make(tl, (t) => (held.push(t), t));
    const answer = theirs();
    const expected = numbersIn(answer);
    answer.dispose?.();
    return {
      expected,
      tolerance,
      contenders: { tensorlane: contender(ours), [rival]: contender(theirs) },
      cleanUp: () => held.forEach((t) => t.dispose()),
    };
  }
  return { name, required, prepare };
}
