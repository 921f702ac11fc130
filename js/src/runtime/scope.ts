import { TensorError } from './errors.js';
import { cache } from './cache.js';
import type { Cell } from './cell.js';
import { heapOriginOf } from './heap-arrays.js';
import { stopHolding } from './storage.js';
import { tagOf } from './typed-arrays.js';
import { internals, type Tensor } from './handle.js';

/** The tensors in a result, and the cells behind its heap arrays. */
function findSurvivors(result: unknown): Set<Tensor | Cell | undefined> {
  const survivors = new Set<Tensor | Cell | undefined>();
  // A Set visits what is added while it is iterated, and each object once, so cycles and depth are no trouble.
  const reached = new Set<unknown>([result]);
  const reach = (values: Iterable<unknown>): void => {
    for (const value of values) if (typeof value === 'object' && value !== null) reached.add(value);
  };
  for (const value of reached) {
    if (typeof value !== 'object' || value === null) continue;
    if (Array.isArray(value)) reach(value);
    else if (internals.isTensor(value)) survivors.add(value);
    else if (ArrayBuffer.isView(value)) survivors.add(heapOriginOf(value)?.cell);
    else if (tagOf(value) === 'Set' || tagOf(value) === 'Map') reach(value as Iterable<unknown>);
    else if (tagOf(value) === 'Object') reach(Object.values(value));
  }
  return survivors;
}

function refuseAsync(): never {
  throw new TensorError(
    'invalid-argument',
    'scope: the function is asynchronous, and its tensors would be freed while it waits; use `using` or dispose()',
  );
}

/**
 * Runs `fn` and returns its result, then disposes the tensors that it made, even if it throws. `fn` must be
 * synchronous.
 *
 * Tensors marked with `keep()` survive. So do tensors, and arrays from `data` or `rawData`, in the result: at
 * any depth in arrays, Maps, Sets and the `Object.values` of ordinary objects. Call `keep()` on a tensor that
 * you store anywhere else, such as in a `#private` field, a closure or an Error.
 *
 * A scope holds on to its tensors until it ends, so put it inside a long loop, not around one.
 *
 * @example
 * const best = scope(() => logits.softmax().argmax().item());
 */
export function scope<T>(fn: () => T): T {
  if (typeof fn !== 'function')
    throw new TensorError('invalid-argument', `scope: expected a function, got ${typeof fn}`);
  if (tagOf(fn) === 'AsyncFunction') refuseAsync();
  const outer = internals.scope;
  const made = (internals.scope = new Set<Tensor>());
  cache.isHolding = true;
  try {
    const result = fn();
    const promise = result as Partial<PromiseLike<unknown>> | null | undefined;
    if (typeof promise?.then === 'function') {
      // It will most likely reject on a disposed tensor, which would be a second report of this one fault.
      promise.then(undefined, () => undefined);
      refuseAsync();
    }
    const survivors = findSurvivors(result);
    for (const tensor of made) {
      if (survivors.has(tensor) || survivors.has(internals.cell(tensor, 'scope')))
        internals.moveToScope(tensor, outer);
    }
    return result;
  } finally {
    internals.scope = outer;
    cache.isHolding = outer !== undefined;
    for (const tensor of made) tensor.dispose();
    if (!outer) stopHolding();
  }
}
