// Runs the recipes of docs/audio.md, and js/examples/denoise.mjs. Models are stand-ins, and Python gives the answers.
const { execFile } = require('node:child_process');
const { readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const tl = require('tensorlane');
const { processorsPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { message } = require('../interop/runtime-cases.js');
const { useFolder } = require('../io/helpers.js');
const { recipe } = require('../support/doc-recipes.js');
const { expectWithin, noise } = require('./signals.js');

const [oracle, soundfile] = [processorsPython('speech'), processorsPython('wav_files')];
const folder = useFolder();

/** A stereo file of noise, and its channels' mean. */
async function recording(frames, rate) {
  const stereo = noise(new Random(rate), [2, frames]);
  const file = await soundfile.write(stereo, rate, { subtype: 'FLOAT' });
  return { file, mono: stereo.toTensor().mean(0) };
}

test('the Whisper recipe gives the features of each 30 seconds', async () => {
  const { file, mono } = await recording(31 * 22_050, 22_050);
  const session = { inputNames: ['input_features'], run: async (feeds) => tl.fromOnnx(feeds.input_features) };
  let start = 0;
  for await (const features of recipe('encodeWindows', 'audio.md')(session, new Blob([file]))) {
    const window = mono.slice(start, (start += 30 * 22_050)).expandDims(0);
    const wave = await oracle.resample(window, { from: 22_050, to: 16_000 });
    expectWithin(features, await oracle.whisper_features(wave, {}), 1e-4, start);
  }
  expect(start).toBe(60 * 22_050);
});

describe('the denoiser', () => {
  /** It has GTCRN's inputs. Its gain is what it remembers: 0 at first, and then exp(-gain) of the frame before. */
  function standIn() {
    const node = (op, inputs, output) => [
      1,
      message(...inputs.map((name) => [1, name]), [2, output], [4, op]),
    ];
    const port = (field) => (name) => [field, message([1, name], [2, message([1, message([1, 1])])])];
    const caches = ['conv_cache', 'tra_cache', 'inter_cache'];
    const graph = message(
      node('ReduceMax', ['conv_cache'], 'largest'),
      node('Squeeze', ['largest'], 'gain'),
      node('Mul', ['mix', 'gain'], 'enh'),
      ...caches.flatMap((name) => [
        node('Neg', [name], `-${name}`),
        node('Exp', [`-${name}`], `${name}_out`),
      ]),
      [2, 'gain'],
      ...['mix', ...caches].map(port(11)),
      ...['enh', ...caches.map((name) => `${name}_out`)].map(port(12)),
    );
    return message([1, 8], [7, graph], [8, message([2, 11])]);
  }

  function saved(bytes) {
    const path = folder.newPath();
    writeFileSync(path, bytes);
    return path;
  }

  const denoise = (...paths) =>
    new Promise((resolve) => {
      const program = [join(__dirname, '../../../js/examples/denoise.mjs'), ...paths];
      execFile(process.execPath, program, (error, stdout, stderr) =>
        resolve({ status: error?.code ?? 0, stdout, stderr }),
      );
    });

  test("gives PyTorch's wave for a stereo file of another rate, and shows progress", async () => {
    const { file, mono } = await recording(100_001, 44_100);
    const noisy = saved(file);
    expect(await denoise(saved(standIn()), noisy)).toEqual({
      status: 0,
      stdout: `Wrote 2.3 s of speech to ${noisy}-clean.wav\n`,
      stderr: [0, 44, 88, 100].map((share) => `Denoising: ${share}%\r`).join(''),
    });

    const wave = await oracle.resample(mono, { from: 44_100, to: 16_000 });
    const frames = {
      fftSize: 512,
      hop: 256,
      window: (await oracle.window('hannWindow', 512, {})).data.map(Math.sqrt),
    };
    const spectrum = (await oracle.stft(wave, frames)).toTensor();
    const gains = [0];
    while (gains.length < spectrum.shape[1]) gains.push(Math.exp(-gains.at(-1)));
    const expected = await oracle.istft(spectrum.mul(tl.tensor(gains).expandDims(1)), {
      ...frames,
      length: wave.shape[0],
    });
    const { samples, sampleRate } = await soundfile.read(readFileSync(`${noisy}-clean.wav`));
    expect(sampleRate).toBe(16_000);
    expectWithin(samples.toTensor().index(0), expected, 2 ** -15);
  });

  test('says in one line what is wrong with its arguments', async () => {
    const [model, sound] = [saved(standIn()), saved((await recording(100, 16_000)).file)];
    const failures = [
      [[model], /^Usage: /],
      [[model, folder.newPath()], /^Cannot read .*ENOENT/],
      [[model, saved('OggS and so on')], /^Cannot read .*looks like Ogg/],
      [[sound, sound], /^Cannot load /],
      [[model, sound], /Cannot denoise .*has 100 samples/],
    ];
    for (const [paths, line] of failures) {
      const { status, stderr } = await denoise(...paths);
      expect([status, stderr.split('\n')]).toEqual([1, [expect.stringMatching(line), '']]);
    }
  });
});
