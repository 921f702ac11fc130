import core from '../generated/core.wasm';

/** A wasm module as the bundler inlines it: js/scripts/lib/inline-wasm.mjs describes the code. */
export interface InlinedBinary {
  byteLength: number;
  /** Where each stream of operands starts in the text. The forms come before them. */
  starts: number[];
  text: string;
}

/** The core also has the code in which every module is written. */
interface InlinedCore extends InlinedBinary {
  code: {
    firstCharacter: number;
    radix: number;
    shortForms: number;
    shortBytes: number;
    forms: [stream: number, operandBytes: number, ...operation: number[]][];
    bytes: number[];
  };
}

/** It calls no helper, since most of its work is done before the engine would inline one. */
export function decodeBinary({ byteLength, starts, text }: InlinedBinary): Uint8Array<ArrayBuffer> {
  const { firstCharacter, radix, shortForms, shortBytes, forms, bytes } = (core as InlinedCore).code;
  const binary = new Uint8Array(byteLength);
  const cursors = Int32Array.from(starts);
  for (let at = 0, next = 0; at < byteLength;) {
    let rank = text.charCodeAt(next++) - firstCharacter;
    if (rank >= shortForms)
      rank = shortForms + (rank - shortForms) * radix + text.charCodeAt(next++) - firstCharacter;
    const form = forms[rank];
    for (let k = 2; k < form.length; k++) binary[at++] = form[k];
    let from = cursors[form[0]];
    for (const end = at + form[1]; at < end; at++) {
      rank = text.charCodeAt(from++) - firstCharacter;
      if (rank >= shortBytes)
        rank = shortBytes + (rank - shortBytes) * radix + text.charCodeAt(from++) - firstCharacter;
      binary[at] = bytes[rank];
    }
    cursors[form[0]] = from;
  }
  return binary;
}
