import { tracing } from '../runtime/call.js';
import { shown } from '../runtime/errors.js';
import { internals, type Tensor } from '../runtime/handle.js';
import { tagOf } from '../runtime/typed-arrays.js';
import type { OutOptions } from '../tensor/methods/elementwise.js';
import { refusal } from './placeholder.js';
import { Trace } from './trace.js';

/** What `fuse` returns: a function with the arguments of yours, and after them an optional `{ out }`. */
export type Fused<Arguments extends unknown[], Result extends Tensor> = (
  ...values: [...Arguments, options?: OutOptions]
) => Result;

type Chain = (...values: unknown[]) => unknown;

function traced(trace: Trace, chain: Chain, values: unknown[]): Tensor {
  tracing.current = trace;
  try {
    const result = chain(
      ...values.map((value) => (internals.isTensor(value) ? trace.standInFor(value) : value)),
    );
    if (internals.isTensor(result)) return result;
    throw refusal(`the function must return one tensor, got ${shown(result)}`);
  } finally {
    tracing.current = undefined;
  }
}

function runFused(chain: Chain, values: unknown[]): unknown {
  const options = tagOf(values.at(-1)) === 'Object' ? { ...(values.pop() as OutOptions) } : undefined;
  const stray = options && Object.keys(options).find((key) => key !== 'out');
  if (stray !== undefined)
    throw refusal(`unknown key '${stray}'; an object at the end is the options, which have only 'out'`);
  for (const [i, value] of values.entries()) {
    if (typeof value === 'object' && value !== null && !Array.isArray(value) && !internals.isTensor(value))
      throw refusal(
        `argument ${i + 1} must be a number or a tensor, which tensor() makes, got ${shown(value)}`,
      );
  }
  if (tracing.current) {
    if (options?.out) throw refusal('a fused function takes no { out } inside another');
    return chain(...values);
  }
  const trace = new Trace();
  try {
    return trace.run(traced(trace, chain, values), options) ?? options?.out;
  } finally {
    trace.end();
  }
}

/**
 * Makes a chain of elementwise ops faster. Written plainly, each op stores a whole tensor for the next one to read.
 * Fused, all of them run on one small tile after another, and only the last result is stored. It has the same bits.
 *
 * `chain` takes tensors and numbers, and returns one tensor. It runs on every call, with placeholders in place of the
 * tensors. They have a `shape` and a `dtype` but no values, and work in elementwise ops, `astype` and `where`. Any other
 * use is refused.
 *
 * @example
 * const blend = fuse((a: Tensor, b: Tensor, share: number) => a.mul(1 - share).add(b.mul(share)));
 * blend(tensor([0, 4]), tensor([8, 8]), 0.25).toArray(); // [2, 5]
 */
export function fuse<Result extends Tensor, Arguments extends unknown[] = Tensor[]>(
  chain: (...values: Arguments) => Result,
): Fused<Arguments, Result> {
  if (typeof chain !== 'function') throw refusal(`expected a function, got ${shown(chain)}`);
  if (tagOf(chain) === 'AsyncFunction') throw refusal('the function must not be asynchronous');
  return (...values) => runFused(chain as Chain, values) as Result;
}
