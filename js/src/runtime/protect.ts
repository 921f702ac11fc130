// C++ and the cache cannot be left halfway: an exception that is not C++'s own runs past the allocator's lock and the
// stack pointer. So a stack overflow is made to happen before they start, and whatever else stops them ends the
// library, since it could give wrong values from then on.

import { TensorError } from './errors.js';
import { runtime } from './module.js';
import { levelsForAnyCall } from './stack-probe.js';

/** Between calls, it is set only if one never ended. */
export let isUnfinished = false;

/** Stays undefined if the engine ended the script, as a timeout does, since that runs no `catch`. */
let interruption: { cause: unknown } | undefined;

function brokenError(op: string): TensorError {
  const cause = interruption ? String(interruption.cause) : 'its script was terminated';
  return new TensorError(
    'internal',
    `${op}: a call was stopped halfway (${cause}), so the heap can no longer be trusted; reload the page or ` +
      'restart the process',
    interruption,
  );
}

/** Runs work that changes the heap or the cache. That runs no user code, and leaves both whole if it refuses. */
export function protect<Operands extends unknown[], Result>(
  op: string,
  work: (op: string, ...operands: Operands) => Result,
  ...operands: Operands
): Result {
  if (isUnfinished) throw brokenError(op);
  runtime().probeStack(levelsForAnyCall);
  isUnfinished = true;
  try {
    const result = work(op, ...operands);
    isUnfinished = false;
    return result;
  } catch (error) {
    if (error instanceof TensorError) {
      isUnfinished = false;
      throw error;
    }
    interruption = { cause: error };
    throw brokenError(op);
  }
}

/** As {@link protect}, for work that only frees or tidies. In a broken library it is skipped, and hides no error. */
export function protectCleanup<Operand>(
  work: (op: string, operand: Operand) => void,
  operand: Operand,
): void {
  if (!isUnfinished) protect('dispose', work, operand);
}
