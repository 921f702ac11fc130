export * from './fft.js';
export * from './kaldi.js';
export * from './mel.js';
export * from './resample.js';
export type * from './signal.js';
export * from './stft.js';
export * from './streams.js';
export * from './wav.js';
export * from './windows.js';
