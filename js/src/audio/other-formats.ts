// Names the sound formats that are not read.

import { latin1 } from '../files/bytes.js';
import { refuseFormat } from '../files/refusals.js';
import { formatBySignature, headBytes } from '../files/signatures.js';
import { TensorError } from '../runtime/errors.js';

/* eslint-disable no-control-regex -- Signatures are binary. */
const containers: [RegExp, string][] = [
  [/^\xFF[\xF0\xF1\xF8\xF9]/, 'AAC'],
  [/^(ID3|\xFF[\xE2-\xFD])/, 'MP3'],
  [/^OggS/, 'Ogg'],
  [/^\x1A\x45\xDF\xA3/, 'WebM or Matroska'],
  [/^fLaC/, 'FLAC'],
  [/^.{4}ftyp/s, 'MP4 or M4A'],
  [/^FORM.{4}AIF/s, 'AIFF'],
  [/^caff/, 'CAF'],
  [/^\.snd/, 'Sun AU'],
  [/^0&\xB2u/, 'WMA'],
  [/^#!AMR/, 'AMR'],
  [/^riff/, 'Wave64'],
];

/** By a WAV file's format tag. */
const codecs: Partial<Record<number, string>> = {
  2: 'ADPCM',
  17: 'IMA ADPCM',
  49: 'GSM',
  80: 'MP2',
  85: 'MP3',
};

const remedy = "decode it with a browser's decodeAudioData(), or convert it with ffmpeg";

/** Refuses a file that starts with these bytes. */
export function refuseContainer(op: string, head: Uint8Array): never {
  const text = latin1(head.subarray(0, headBytes));
  const sound = containers.find(([signature]) => signature.test(text))?.[1];
  const seen = sound ? `${sound}; ${remedy}` : formatBySignature(head);
  const cause = seen
    ? `it looks like ${seen}`
    : `it lacks RIFF and WAVE at its start; if it is sound, ${remedy}`;
  refuseFormat(op, `this is not a WAV file: ${cause}`);
}

export function refuseCodec(op: string, tag: number): never {
  const codec = codecs[tag] ?? `format ${tag}`;
  throw new TensorError('unsupported', `${op}: the WAV file is compressed as ${codec}; ${remedy}`);
}
