// Reads a call's result from the tape (see cpp/bindings/call.cpp), and takes over the storage that comes with it.

import type { AnyTypedArray } from './dtypes.js';
import { Origin, Tag } from '../generated/tables.js';
import { internals } from './handle.js';
import { adopt } from './cache.js';
import { Cell, copyWords } from './cell.js';
import { copyOut, copyOver, cover, slots, words } from './heap.js';
import { Layout, type LayoutSlots } from './info-slots.js';
import { runtime } from './module.js';
import { cells, currentCall } from './tape-writer.js';
import { readUtf8 } from './text.js';

let at = 0;

const next = (): number => slots[at++];

/** For a value below 2^31. The engine then keeps it, and all that is counted with it, out of floating point. */
const nextSmall = (): number => next() | 0;

function readLayout(): LayoutSlots {
  const layout = new Array<number>(nextSmall());
  const tape = slots;
  const first = at;
  for (let i = 0; i < layout.length; i++) layout[i] = tape[first + i];
  at += layout.length;
  return layout as unknown as LayoutSlots;
}

function readCell(): Cell {
  const origin: Origin = nextSmall();
  if (origin === Origin.Argument) return cells[nextSmall()];
  if (origin === Origin.Heap) return adopt(next(), next(), currentCall);
  const cell = new Cell(nextSmall());
  cell.words = copyWords(words, 2 * at, (cell.byteLength + 3) >> 2);
  at += (cell.byteLength + 7) >> 3;
  return cell;
}

/** Where the array of the running call goes, if not into a new one. */
export const receiver: { bytes: Uint8Array | undefined } = { bytes: undefined };

function readArray(op: string): AnyTypedArray | void {
  const [dtype, address, length, block] = [next(), next(), next(), next()];
  try {
    return receiver.bytes ? copyOver(receiver.bytes, address) : copyOut(op, address, length, dtype);
  } finally {
    if (block !== 0) runtime().core.heapRelease(block);
  }
}

function readString(): string {
  const length = next();
  const text = readUtf8(at * 8, length);
  at += (length + 7) >> 3;
  return text;
}

/** By their addresses in the static data. */
const keys = new Map<number, string>();

function readKey(): string {
  const [address, length] = [nextSmall(), nextSmall()];
  let key = keys.get(address);
  if (key === undefined) keys.set(address, (key = readUtf8(address, length)));
  return key;
}

function read(op: string): unknown {
  const tag: Tag = nextSmall();
  switch (tag) {
    case Tag.Tensor: {
      const cell = readCell();
      at++;
      return internals.create(cell, readLayout());
    }
    case Tag.Number:
      return next();
    case Tag.Boolean:
      return next() !== 0;
    case Tag.BigInt:
      return (BigInt(next()) << 32n) + BigInt(next());
    case Tag.String:
      return readString();
    case Tag.Array:
      return readArray(op);
    case Tag.Layout:
      return new Layout(readLayout());
    case Tag.List: {
      const list: unknown[] = [];
      for (let left = next(); left > 0; left--) list.push(read(op));
      return list;
    }
    case Tag.Record: {
      const record: Record<string, unknown> = {};
      for (let left = next(); left > 0; left--) record[readKey()] = read(op);
      return record;
    }
    default:
      return undefined;
  }
}

/** The result tape starts with its length in slots. */
export function readResult(op: string, address: number): unknown {
  at = address >>> 3;
  cover(at + 1);
  cover(at + nextSmall());
  return read(op);
}
