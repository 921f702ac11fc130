// Reads a wasm module without the engine, which may lack an instruction that is in it.

const IMPORT_SECTION = 2;
const CODE_SECTION = 10;
const SIMD = 0xfd;

/** Reads on from a position in a module. */
class Reader {
  /** @param {Buffer} binary @param {number} at */
  constructor(binary, at) {
    this.binary = binary;
    this.at = at;
  }

  byte() {
    return this.binary[this.at++];
  }

  varint() {
    for (let value = 0, shift = 0; ; shift += 7) {
      const byte = this.byte();
      value |= (byte & 127) << shift;
      if (byte < 128) return value;
    }
  }

  /** Passes over a length and so many bytes, and gives where those are. */
  sized() {
    const size = this.varint();
    return { start: this.at, end: (this.at += size) };
  }
}

/** @type {(binary: Buffer, id: number) => Reader} */
function sectionOf(binary, id) {
  const reader = new Reader(binary, 8);
  while (reader.byte() !== id) {
    if (reader.sized().end >= binary.length) throw new Error(`The module has no section ${id}.`);
  }
  reader.varint();
  return reader;
}

/** @param {Buffer} binary */
export function importedFunctions(binary) {
  const reader = sectionOf(binary, IMPORT_SECTION);
  let functions = 0;
  for (let left = reader.varint(); left > 0; left--) {
    reader.sized();
    reader.sized();
    const kind = ['function', 'table', 'memory', 'global', 'tag'][reader.byte()];
    if (kind === 'function') functions++;
    else if (kind !== 'memory') reader.byte();
    const hasLimits = kind === 'table' || kind === 'memory';
    if (hasLimits && reader.byte() & 1) reader.varint();
    reader.varint();
  }
  return functions;
}

/**
 * Where the body of each function is.
 * @param {Buffer} binary
 */
export function bodiesIn(binary) {
  const reader = sectionOf(binary, CODE_SECTION);
  return Array.from({ length: reader.varint() }, () => reader.sized());
}

/** @typedef {'local' | 'number' | 'offset' | 'callee' | 'label' | 'vector'} OperandKind */

/** @type {(value: number, first: number, last: number) => boolean} */
const within = (value, first, last) => value >= first && value <= last;

/**
 * Passes over the part of an instruction that takes few values: its opcode, and an alignment, a lane or a type.
 * @param {Reader} reader
 * @returns {[kind: OperandKind, bytes?: number] | undefined} the operand that follows, a varint unless it has a size
 */
function readOperation(reader) {
  const opcode = reader.byte();
  const extended = opcode >= 0xfc ? reader.varint() : -1;
  const simd = opcode === SIMD ? extended : -1;
  if (within(opcode, 0x20, 0x22)) return ['local'];
  if (within(opcode, 0x41, 0x42)) return ['number'];
  if (within(opcode, 0x43, 0x44)) return ['vector', opcode === 0x43 ? 4 : 8];
  if (within(opcode, 0x0c, 0x0d)) return ['label'];
  if (opcode === 0x0e) return ['label', reader.binary[reader.at] + 2];
  if (opcode === 0x10) return ['callee'];
  if (opcode === 0x11) return ['callee', 2];
  if (within(simd, 12, 13)) return ['vector', 16];
  const hasLane = within(simd, 84, 91);
  const isAtomic = opcode === 0xfe;
  if (within(opcode, 0x28, 0x3e) || within(simd, 0, 11) || within(simd, 84, 93) || isAtomic) {
    reader.byte();
    if (!hasLane) return ['offset'];
    const rest = new Reader(reader.binary, reader.at);
    rest.varint();
    return ['offset', rest.at + 1 - reader.at];
  }
  if (within(opcode, 2, 9) && opcode !== 5) reader.byte();
  if (within(opcode, 0x23, 0x24) || within(simd, 21, 34)) reader.byte();
  return undefined;
}

/**
 * Cuts the code into instructions, each an operation from `start` and then an operand from `middle`. It knows the
 * common ones, and may cut a rare one in the wrong place.
 * @param {Buffer} binary
 * @returns {Generator<{ start: number, middle: number, end: number, kind?: OperandKind }>}
 */
export function* instructionsIn(binary) {
  for (const body of bodiesIn(binary)) {
    const reader = new Reader(binary, body.start);
    for (let groups = reader.varint(); groups > 0; groups--) {
      reader.varint();
      reader.byte();
    }
    while (reader.at < body.end) {
      const start = reader.at;
      const [kind, bytes] = readOperation(reader) ?? [];
      const middle = reader.at;
      if (bytes) reader.at += bytes;
      else if (kind) reader.varint();
      if (reader.at <= body.end) yield { start, middle, end: reader.at, kind };
    }
  }
}
