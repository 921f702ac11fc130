import core from '../generated/core.wasm';

/** A wasm module as the bundler inlines it: js/scripts/lib/inline-wasm.mjs describes the code. */
export interface InlinedBinary {
  byteLength: number;
  text: string;
}

/** The core also has the code in which every module is written. */
interface InlinedCore extends InlinedBinary {
  code: { firstCharacter: number; radix: number; shortCodes: number; bytesByRank: number[] };
}

export function decodeBinary({ byteLength, text }: InlinedBinary): Uint8Array<ArrayBuffer> {
  const { firstCharacter, radix, shortCodes, bytesByRank } = (core as InlinedCore).code;
  const binary = new Uint8Array(byteLength);
  for (let at = 0, next = 0; at < byteLength; at++) {
    let rank = text.charCodeAt(next++) - firstCharacter;
    if (rank >= shortCodes)
      rank = shortCodes + (rank - shortCodes) * radix + text.charCodeAt(next++) - firstCharacter;
    binary[at] = bytesByRank[rank];
  }
  return binary;
}
