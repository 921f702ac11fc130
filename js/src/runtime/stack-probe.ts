// Asks the engine whether its stack has room for a call, in tens of nanoseconds and without touching that room.

/** A count below 2^14, in two bytes. */
const count = (value: number): number[] => [(value & 127) | 128, value >> 7];
const sized = (bytes: number[]): number[] => count(bytes.length).concat(bytes);
const repeated = (byte: number, times: number): number[] => new Array<number>(times).fill(byte);

/**
 * Each level takes 16 kB or more. V8 wants 40 kB free to compile a function on its first use, and the deepest calls
 * take a few kB.
 */
export const levelsForAnyCall = 5;

/**
 * Gives a function that throws the engine's own error unless the stack has room for so many levels. It recurses, in frames that are
 * large because they have room for the 1,000 vectors that a call would return if it were ever made.
 */
export function createStackProbe(): (levels: number) => void {
  const body = [
    [0],
    // (if (i32.lt_s (local.get $left) (i32.const 0)) (then (call_indirect (type $vectors) (i32.const 0)) (return)))
    [32, 0, 65, 0, 72, 4, 64, 65, 0, 17, 1, 0, 15, 11],
    // (if (local.get $left) (then (call $probe (i32.sub (local.get $left) (i32.const 1)))))
    [32, 0, 4, 64, 32, 0, 65, 1, 107, 16, 0, 11],
    // So many nops keep V8 from inlining the recursion, which would merge the frames.
    repeated(1, 1000),
    [11],
  ].flat();
  const binary = [
    [0, 97, 115, 109, 1, 0, 0, 0],
    // (type (func (param $left i32))) (type $vectors (func (result v128 ...)))
    [1, ...sized([2, 96, 1, 127, 0, 96, 0, ...sized(repeated(123, 1000))])],
    // (func $probe (export "p")) (table (export "t") 1 funcref)
    [3, 2, 1, 0, 4, 4, 1, 112, 0, 1, 7, 9, 2, 1, 112, 0, 0, 1, 116, 1, 0],
    [10, ...sized([1, ...sized(body)])],
  ].flat();
  const { exports } = new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(binary)));
  const probe = exports.p as (left: number) => void;
  return (levels) => probe(levels - 1);
}
