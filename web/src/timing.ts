/** Browsers round their clocks to as much as a millisecond, so a round repeats the call for at least this long. */
const ROUND_MS = 8;

/** Milliseconds per call, in one round of calls. */
export function timeRound(call: () => unknown, leastMs = ROUND_MS): number {
  const start = performance.now();
  let calls = 0;
  let elapsed;
  do {
    call();
    calls++;
    elapsed = performance.now() - start;
  } while (elapsed < leastMs);
  return elapsed / calls;
}

/** Milliseconds per call, in the fastest of the rounds that start within the budget. */
export function timePerCall(call: () => unknown, budgetMs: number): number {
  const deadline = performance.now() + budgetMs;
  let fastest = Infinity;
  do fastest = Math.min(fastest, timeRound(call));
  while (performance.now() < deadline);
  return fastest;
}
