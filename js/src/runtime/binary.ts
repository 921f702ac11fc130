/** A wasm module as the bundler inlines it: js/scripts/lib/inline-wasm.mjs describes the code. */
export interface InlinedBinary {
  firstCharacter: number;
  radix: number;
  shortCodes: number;
  bytesByRank: number[];
  byteLength: number;
  text: string;
}

export function decodeBinary(inlined: InlinedBinary): Uint8Array<ArrayBuffer> {
  const { firstCharacter, radix, shortCodes, bytesByRank, byteLength, text } = inlined;
  const binary = new Uint8Array(byteLength);
  for (let at = 0, next = 0; at < byteLength; at++) {
    let rank = text.charCodeAt(next++) - firstCharacter;
    if (rank >= shortCodes)
      rank = shortCodes + (rank - shortCodes) * radix + text.charCodeAt(next++) - firstCharacter;
    binary[at] = bytesByRank[rank];
  }
  return binary;
}
