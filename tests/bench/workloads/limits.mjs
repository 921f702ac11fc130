// The rows that are nearest to their targets, against what the machine takes for only a part of their work.

import { oddSizes, roundSizes } from './compute.mjs';
import { preprocessOdd } from './images.mjs';
import { jobs } from './jobs.mjs';

/** Ours as in the row whose name starts so, against `makeFloor()`. Most have no target. */
function against(start, floorName, makeFloor, required = 0) {
  const row = [preprocessOdd, ...jobs, ...roundSizes, ...oddSizes].find(({ name }) => name.startsWith(start));
  async function prepare(peers) {
    const prepared = await row.prepare(peers);
    return {
      ...prepared,
      contenders: { tensorlane: prepared.contenders.tensorlane, [floorName]: makeFloor() },
    };
  }
  return { name: row.name, required, needs: 'node', prepare };
}

const bytesOf = (length) => globalThis.Buffer.alloc(length, 1);

function fill(length) {
  const bytes = bytesOf(length);
  return { run: () => [bytes.fill(2).at(-1)], expected: [2] };
}

function scan(length) {
  const bytes = bytesOf(length).fill(2, length - 1);
  return { run: () => [bytes.indexOf(2)], expected: [length - 1] };
}

/** Two rows of every three are copied, as a bilinear filter needs, and the result is written once. */
function moveLetterbox() {
  const rowBytes = 4 * 1919;
  const [image, rows, result] = [
    bytesOf(1079 * rowBytes),
    bytesOf(2 * rowBytes + 32),
    fill(4 * 3 * 640 * 640),
  ];
  function run() {
    for (let at = 0; at < image.length; at += 3 * rowBytes) image.copy(rows, at % 32, at, at + 2 * rowBytes);
    return result.run();
  }
  return { ...result, run };
}

/** Runs `work`, if any, and copies an array of each of these lengths. */
function copies(lengths, work) {
  const pairs = lengths.map((length) => [bytesOf(length), bytesOf(length).fill(0)]);
  function run() {
    work?.run();
    return pairs.map(([from, to]) => (from.copy(to), to.at(-1)));
  }
  return { run, expected: lengths.map(() => 1) };
}

/** Seven vectors are multiplied and seven are added, over and over. None waits for another, and none is loaded. */
const CHAINS = 14;
const UNROLLED = 4;

/** A wasm function of a number of rounds. The products stay 1 and the sums 0, and it returns their total. */
function arithmeticLoop() {
  const [I32, F32, V128, LOOP, END, BR_IF, GET, SET, TEE] = [0x7f, 0x7d, 0x7b, 3, 11, 13, 32, 33, 34];
  const [I32_CONST, I32_SUB, TO_FLOAT] = [0x41, 0x6b, 0xb2];
  const [SPLAT, FIRST_LANE, ADD, MUL] = [
    [0xfd, 0x13],
    [0xfd, 0x1f, 0],
    [0xfd, 0xe4, 1],
    [0xfd, 0xe6, 1],
  ];
  const chains = Array.from({ length: CHAINS }, (_, i) => i + 1);
  const round = chains.map((local) => [GET, local, GET, local, local % 2 ? MUL : ADD, SET, local]);
  const body = [
    [1, CHAINS, V128],
    chains.map((local) => [I32_CONST, local % 2, TO_FLOAT, SPLAT, SET, local]),
    [LOOP, 0x40, Array(UNROLLED).fill(round), GET, 0, I32_CONST, 1, I32_SUB, TEE, 0, BR_IF, 0, END],
    [chains.map((local) => [GET, local, local > 1 ? ADD : []]), FIRST_LANE, END],
  ];
  const sized = (...parts) => {
    const bytes = parts.flat(Infinity);
    return [(bytes.length & 0x7f) | 0x80, bytes.length >> 7, bytes];
  };
  const binary = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0],
    [1, sized(1, 0x60, 1, I32, 1, F32)], // Its type,
    [3, sized(1, 0)],
    [7, sized(1, 1, 'f'.charCodeAt(0), 0, 0)], // its export,
    [10, sized(1, sized(body))], // and its code.
  ];
  return new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(binary.flat(Infinity)))).exports.f;
}

function arithmetic(side) {
  const loop = arithmeticLoop();
  const rounds = Math.round((2 * side ** 3) / (4 * CHAINS * UNROLLED));
  return { run: () => [loop(rounds)], expected: [CHAINS / 2] };
}

export const limits = [
  against('uint8 to float32', 'a native fill of the result', () => fill(4 * 1080 * 1920 * 4), 0.8),
  against('argmax', 'a native scan of the input', () => scan(4 * 21 * 512 * 512)),
  against('preprocess', 'a native copy of its rows and fill of the result', moveLetterbox),
  against('a 1919×1079 frame', 'its native copies and fill alone', () =>
    copies([4 * 3 * 640 * 640], moveLetterbox()),
  ),
  against('a text map', 'a native copy of the input', () => copies([4 * 960 * 960])),
  against('five elementwise ops', 'its three native copies alone', () => copies(Array(3).fill(4 * 2 ** 20))),
  ...[64, 1023].map((side) =>
    against(`matmul, ${side}²`, 'its SIMD arithmetic alone', () => arithmetic(side)),
  ),
];
