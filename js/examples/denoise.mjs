// Removes the noise from speech with GTCRN: node js/examples/denoise.mjs gtcrn.onnx noisy.wav [clean.wav]
// The file is read a second at a time, and the model hears one frame at a time, as it would from a microphone.
import { open, readFile, writeFile } from 'node:fs/promises';
import * as ort from 'onnxruntime-web';
import { concat, fromOnnx, hannWindow, openWav, streams, toOnnx, writeWav, zeros } from 'tensorlane';

const RATE = 16_000;
const FRAMES = { fftSize: 512, hop: 256, window: hannWindow(512).sqrt() };

/** What the model remembers from frame to frame. It gives each back under its name and `_out`. */
const CACHES = { conv_cache: [2, 1, 16, 16, 33], tra_cache: [2, 3, 1, 1, 16], inter_cache: [2, 1, 33, 16] };

/**
 * A function from the next noisy frames to the clean ones, both `[257, frames, 2]`.
 * @param {string} path
 */
async function loadModel(path) {
  const session = await ort.InferenceSession.create(await readFile(path));
  const names = ['mix', ...Object.keys(CACHES)];
  if (!names.every((name) => session.inputNames.includes(name)))
    throw new Error(`it is not the streaming GTCRN, whose inputs are ${names.join(', ')}`);
  /** @type {Record<string, ort.Tensor>} */
  const caches = {};
  for (const [name, shape] of Object.entries(CACHES)) caches[name] = toOnnx(zeros(shape), ort);

  /** @param {import('tensorlane').Tensor} spectrum */
  return async (spectrum) => {
    const frames = [zeros([257, 0, 2])];
    for (const frame of spectrum.unstack(1)) {
      const outputs = await session.run({ mix: toOnnx(frame.reshape([1, 257, 1, 2]), ort), ...caches });
      for (const name of Object.keys(CACHES)) caches[name] = outputs[`${name}_out`];
      frames.push(fromOnnx(outputs.enh).as('float32').squeeze(0));
    }
    return concat(frames, 1);
  };
}

/**
 * The clean speech, as one channel at 16 kHz.
 * @param {import('tensorlane').WavFile} file
 * @param {Awaited<ReturnType<typeof loadModel>>} enhance
 * @param {(share: number) => void} onProgress
 */
async function denoise(file, enhance, onProgress) {
  const resample = streams.resample({ from: file.sampleRate, to: RATE });
  const stft = streams.stft(FRAMES);
  const istft = streams.istft({ ...FRAMES, length: Math.ceil((file.frames * RATE) / file.sampleRate) });
  const parts = [];
  for (let start = 0; start < file.frames; start += file.sampleRate) {
    onProgress(start / file.frames);
    const { samples } = await file.read({ start, stop: start + file.sampleRate });
    parts.push(istft.push(await enhance(stft.push(resample.push(samples.mean(0))))));
  }
  const last = concat([stft.push(resample.flush()), stft.flush()], 1);
  parts.push(istft.push(await enhance(last)), istft.flush());
  onProgress(1);
  return concat(parts);
}

/**
 * Ends the program with a line about the file at fault.
 * @param {string} what
 * @returns {(error: Error) => never}
 */
const giveUp = (what) => (error) => {
  console.error(`Cannot ${what}: ${error.message.split('\n')[0]}`);
  process.exit(1);
};

const [modelPath, noisyPath, given] = process.argv.slice(2);
if (!noisyPath) {
  console.error('Usage: node js/examples/denoise.mjs gtcrn.onnx noisy.wav [clean.wav]');
  process.exit(1);
}
const cleanPath = given ?? noisyPath.replace(/(\.wav)?$/i, '-clean.wav');

ort.env.logLevel = 'fatal';
const handle = await open(noisyPath).catch(giveUp(`read ${noisyPath}`));
const file = await openWav(handle).catch(giveUp(`read ${noisyPath}`));
const enhance = await loadModel(modelPath).catch(giveUp(`load ${modelPath}`));

// The cursor goes back, so that the next line replaces this one.
const showProgress = (/** @type {number} */ share) =>
  process.stderr.write(`Denoising: ${Math.floor(100 * share)}%\r`);
const clean = await denoise(file, enhance, showProgress).catch(giveUp(`denoise ${noisyPath}`));
await handle.close();
await writeFile(cleanPath, writeWav(clean, { sampleRate: RATE })).catch(giveUp(`write ${cleanPath}`));
console.log(`Wrote ${(clean.size / RATE).toFixed(1)} s of speech to ${cleanPath}`);
