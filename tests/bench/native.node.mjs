// A native library as a contender. It runs in Python, on one thread, and times itself.

import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { oraclePython } from '../../js/scripts/lib/toolchain.mjs';

// It reads the input, then answers each count of calls with their time in ms, and a count of 0 with the result.
const scriptOf = ({ values, shape, setUp, work }) => `
import sys, time
import numpy as np
dtype = '${values.constructor.name.replace('Array', '').toLowerCase()}'
x = np.frombuffer(sys.stdin.buffer.read(${values.byteLength}), dtype).reshape(${JSON.stringify(shape)}).copy()
${setUp}
for calls in map(int, sys.stdin.buffer):
    start = time.perf_counter()
    for _ in range(calls):
        ${work}
    print(1000 * (time.perf_counter() - start) if calls else np.float32(${work}).tobytes().hex(), flush=True)
`;

/** Times the expression `work` on `x`, the NumPy array of these values. `close` ends the process. */
export async function inPython(name, program) {
  const python = spawn(await oraclePython(name), ['-c', scriptOf(program)], {
    stdio: ['pipe', 'pipe', 'inherit'],
    env: { ...process.env, OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' },
  });
  const replies = createInterface({ input: python.stdout })[Symbol.asyncIterator]();
  python.stdin.write(program.values);
  async function ask(calls) {
    python.stdin.write(`${calls}\n`);
    return (await replies.next()).value;
  }
  return {
    run: async () => new Float32Array(new Uint8Array(Buffer.from(await ask(0), 'hex')).buffer),
    time: async (calls) => Number(await ask(calls)),
    close: () => python.stdin.end(),
  };
}
