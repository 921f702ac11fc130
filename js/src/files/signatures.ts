// Tells a file's format by its first bytes, for the error about a file of the wrong one.

import { latin1 } from './bytes.js';

/* eslint-disable no-control-regex -- Signatures are binary. */
const signatures: [RegExp, string][] = [
  [/^(\xEF\xBB\xBF)?\s*<[!?a-z][\s\w-]{2}/i, 'HTML or XML, such as an error page; check its URL'],
  [/^version http/, 'a Git LFS pointer; fetch the real file with git lfs pull'],
  [/^\x93NUMPY/, 'a .npy file; use readNpy() or openNpy()'],
  [/^PK(\x03\x04|\x05\x06)/, 'a zip archive, such as a .npz file or a PyTorch checkpoint'],
  [/^.{4}\0{4}\{\s*["}]/s, 'a safetensors file; use openSafetensors()'],
  [/^\s*[{[]\s*["{[]/, 'JSON'],
  [/^\x1F\x8B/, 'gzip data'],
  [/^x[\x01\x5E\x9C\xDA]/, 'zlib data'],
  [/^(RIFF|RIFX|RF64|BW64).{4}WAVE/s, 'a WAV file; use readWav() or openWav()'],
  [/^GGUF/, 'a GGUF file'],
  [/^\x89HDF/, 'an HDF5 file'],
  [/^\x80[\x02-\x05][\x8A\x95(\]c}]/, 'a Python pickle, which is never run'],
];

/** Enough of a file's start to tell what it is. */
export const headBytes = 64;

/** What a file that starts with these bytes looks like, if anything. */
export function formatBySignature(head: Uint8Array): string | undefined {
  if (head.length === 0) return 'an empty file';
  const text = latin1(head.subarray(0, headBytes));
  return signatures.find(([signature]) => signature.test(text))?.[1];
}
