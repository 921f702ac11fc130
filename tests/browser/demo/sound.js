const {
  appendFileSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');
const tl = require('tensorlane');
const { expectClose, expectWithin, voice } = require('../../js/audio/signals.js');
const { ROOT } = require('../../package/project.js');
const { opencvPython, processorsPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { pixelsOf } = require('./looks.js');
const { MARKUP, drop, factsOf, scratch, shows, textsOf, useDemo } = require('./site.js');

const speech = processorsPython('speech');
const soundfile = processorsPython('soundfile');

const tone = (hz, rate, seconds) =>
  Float32Array.from({ length: rate * seconds }, (_, i) => 0.25 * Math.sin((2 * Math.PI * hz * i) / rate));

const wav = (samples, sampleRate, dtype = 'float32') => tl.writeWav(samples, { sampleRate, dtype });

const atRate = (wave, from, to = 16_000) => speech.resample(wave, { from, to });

/** Python's features of a wave, for each choice of the form, and how near the page's must be. */
const KINDS = {
  Whisper: async (wave, rate) => [
    await speech.whisper_features(await atRate(wave, rate), { mels: 80 }),
    1e-4,
  ],
  Kaldi: async (wave, rate) => {
    const loud = wave.map((sample) => sample * 32_768);
    return [await speech.kaldi_fbank(await atRate(loud, rate), { mels: 80 }), 1e-4];
  },
  'Your own': async (wave, rate) => {
    const options = { sampleRate: 22_050, fftSize: 2048, hop: 512, mels: 128 };
    const power = await speech.mel_spectrogram(await atRate(wave, rate, 22_050), options);
    return [await speech.power_to_db(power, {}), 1e-4];
  },
};

const choose = (page, name) => page.getByRole('radio', { name, exact: true }).check();
const press = (page, name) => page.getByRole('button', { name, exact: true }).click();
const codeOf = (page) => page.locator('#sound-code pre').textContent();

async function openFile(page, name) {
  await page.setInputFiles('#sound-file', scratch.path(name));
  await shows(page, '#sound-name', name);
}

async function saved(page) {
  const [download] = await Promise.all([page.waitForEvent('download'), press(page, 'Save as .npy')]);
  return tl.readNpy(readFileSync(await download.path()));
}

/** Keeps the page's stream in `window.stream`. It arrives once `window.answer` is settled, as after a prompt. */
const watchMicrophone = (page) =>
  page.evaluate(() => {
    const open = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getUserMedia = async (wanted) => {
      await window.answer;
      return (window.stream = await open(wanted));
    };
  });

/** Runs the page's code as a module of Node's, beside the files that the test made. */
async function featuresInNode(page) {
  const save =
    "(await import('node:fs')).writeFileSync('copied.npy', (await import('tensorlane')).writeNpy(features));";
  scratch.write({ 'copied.mjs': `${await codeOf(page)}\n${save}` });
  scratch.node('copied.mjs');
  return tl.readNpy(readFileSync(scratch.path('copied.npy')));
}

/** A site that runs code as its only script. */
const siteOf = (code, { files, ...options }) => ({
  files: {
    ...files,
    '/index.html': `<!doctype html><title>Copied</title>
      <script type="importmap">{ "imports": { "tensorlane": "/tensorlane/index.mjs" } }</script>
      <script type="module" src="/app.mjs"></script>`,
    '/app.mjs': code,
  },
  ...options,
});

describe('Sound', () => {
  // The browser needs this name as it starts, and opens the file when a page first listens.
  const folder = mkdtempSync(join(tmpdir(), 'tensorlane-'));
  const microphoneFile = join(folder, 'microphone.wav');
  afterAll(() => rmSync(folder, { recursive: true }));
  const { browser, onView } = useDemo([`--use-file-for-fake-audio-capture=${microphoneFile}`]);
  const ALLOWED = { context: { permissions: ['microphone'] } };

  /** Its period is 10 ms, so all of Kaldi's frames are alike wherever the recording starts. */
  const chord = tone(500, 48_000, 1).map((sample, i) => sample + 0.05 * Math.sin((Math.PI * i) / 8));

  beforeAll(() => {
    writeFileSync(microphoneFile, wav(chord, 48_000, 'int16'));
    mkdirSync(scratch.path('node_modules'), { recursive: true });
    symlinkSync(ROOT, scratch.path('node_modules/tensorlane'), 'junction');
  });

  async function featuresInBrowser(page, name) {
    const files = { [`/${encodeURIComponent(name)}`]: readFileSync(scratch.path(name)) };
    const code = `${await codeOf(page)}\nglobalThis.values = [...features.toTypedArray()].join();`;
    return browser.withPage(siteOf(code, { files }), async (app) =>
      (await app.waitForFunction(() => globalThis.values)).jsonValue(),
    );
  }

  test('opens with a sample that can be played, and whose code needs no file', () =>
    onView('sound', async (page) => {
      expect(await factsOf(page, '#features-facts')).toEqual({
        Shape: '[80, 3000]',
        Size: '960 kB',
        'Time, with resampling': expect.stringMatching(/^≈?[\d.]+ ms$/),
      });
      await shows(page, '#features-remark', 'fills 600 of the 3,000 frames');
      expect((await featuresInNode(page)).equals(await saved(page))).toBe(true);
      await press(page, 'Play');
      await page.waitForFunction(() => document.querySelector('#playhead').offsetLeft > 10);
      await press(page, 'Stop');
      await page.waitForFunction(() => document.getAnimations().length === 0);
    }));

  test("gives Python's features of a stereo file, draws them, and its code gives them too", () =>
    onView('sound', async (page) => {
      const name = "it's 100% #1 tensor(.wav";
      const [left, right] = [voice(new Random('left'), 44_100), tone(2000, 44_100, 1)];
      writeFileSync(scratch.path(name), wav(tl.tensor([left, right]), 44_100));
      await openFile(page, name);
      await shows(page, '#sound-name', /1\ss · stereo · 44,100\sHz/);

      const mixed = left.map((sample, i) => (sample + right[i]) / 2);
      for (const [kind, oracle] of Object.entries(KINDS)) {
        await choose(page, kind);
        const features = await saved(page);
        expectClose(features, ...(await oracle(mixed, 44_100)), kind);
        await choose(page, 'Node');
        expect((await featuresInNode(page)).equals(features)).toBe(true);
      }

      // What is drawn, against matplotlib's picture of librosa's values. A value may fall to the next shade.
      const [decibels] = await KINDS['Your own'](mixed, 44_100);
      const picture = await opencvPython('colormaps').colored(decibels, 'inferno', null);
      const { data: drawn } = await pixelsOf(page.locator('#bands'));
      expectWithin(tl.tensor(drawn, { shape: picture.shape }).flip(0), picture, 5);
      const ends = (await textsOf(page, '#lowest, #highest')).map((text) => Number(text.replace('≈', '')));
      expect(ends).toEqual([Math.min, Math.max].map((end) => expect.closeTo(end(...decibels.data), 1)));

      await page.getByRole('combobox', { name: 'Channel' }).selectOption('Left');
      await choose(page, 'Browser');
      await shows(page, '#sound-code', 'samples.index(0)');
      const features = await saved(page);
      expectClose(features, ...(await KINDS['Your own'](left, 44_100)));
      expect(await featuresInBrowser(page, name)).toBe([...features.toTypedArray()].join());
    }));

  test('marks each pitch beside the band that a tone of it lights', () =>
    onView('sound', async (page) => {
      await drop(page, `${MARKUP}.wav`, wav(tone(2000, 16_000, 0.5), 16_000));
      await shows(page, '#sound-name', `${MARKUP}.wav`);
      for (const kind of Object.keys(KINDS)) {
        await choose(page, kind);
        const bandsApart = await page.evaluate(() => {
          const canvas = document.querySelector('#bands');
          const column = canvas.getContext('2d').getImageData(canvas.width >> 1, 0, 1, canvas.height).data;
          const greens = column.filter((_, i) => i % 4 === 1);
          const mark = [...document.querySelectorAll('#pitches li')].find((li) => li.textContent === '2 kHz');
          const [box, plot] = [mark, canvas].map((each) => each.getBoundingClientRect());
          const marked = ((box.y + box.height / 2 - plot.y) / plot.height) * canvas.height;
          return Math.abs(greens.indexOf(Math.max(...greens)) + 0.5 - marked);
        });
        expect(bandsApart).toBeLessThan(0.75);
      }
    }));

  test('shows any part of an hour-long file, and says when the file is gone', () =>
    onView('sound', async (page) => {
      // Silence that takes no room on the disk, and then a last second of sound.
      const [path, ending] = [scratch.path('hour.wav'), voice(new Random('hour'), 48_000)];
      const file = Buffer.from(wav(tl.tensor([ending, ending]), 48_000));
      const [header, second] = [file.subarray(0, -384_000), file.subarray(-384_000)];
      header.writeUInt32LE(header.length - 8 + 3600 * second.length, 4);
      header.writeUInt32LE(3600 * second.length, header.length - 4);
      writeFileSync(path, header);
      truncateSync(path, header.length + 3599 * second.length);
      appendFileSync(path, second);

      await openFile(page, 'hour.wav');
      await shows(page, '#sound-name', /1\sh · stereo/);
      await shows(page, '#sound-remark', 'This part is silent');
      await page.getByRole('slider').press('End');
      await shows(page, '#wave figcaption', /^59\xA0min 30\xA0s.*1\xA0h$/);
      const part = new Float32Array(30 * 48_000);
      part.set(ending, 29 * 48_000);
      const features = await saved(page);
      expectClose(features, ...(await KINDS.Whisper(part, 48_000)));
      await choose(page, 'Node');
      expect((await featuresInNode(page)).equals(features)).toBe(true);

      rmSync(path);
      await page.getByRole('slider').press('Home');
      await shows(page, '#sound-error', 'Cannot read hour.wav any more');
      expect(await page.locator('[data-stale]').count()).toBe(3);
    }));

  test("takes other formats through the browser's decoder, and of a long file the start", () =>
    onView('sound', async (page) => {
      const wave = voice(new Random('flac'), 48_000);
      await soundfile.write(scratch.path('voice.flac'), wave, 48_000, 'PCM_24');
      await openFile(page, 'voice.flac');
      const features = await saved(page);
      const [stored] = await soundfile.read(scratch.path('voice.flac'));
      expectClose(features, ...(await KINDS.Whisper(stored, 48_000)));
      expect(await featuresInBrowser(page, 'voice.flac')).toBe([...features.toTypedArray()].join());

      await soundfile.write(scratch.path('long.flac'), tone(500, 4000, 720), 4000);
      await openFile(page, 'long.flac');
      await shows(page, '#sound-remark', 'Only the start of this long file');
      await shows(page, '#sound-name', /· (9\smin ≈?5\d|10\smin)/);
    }));

  test('says what is wrong with a file or a setting, and dims what is out of date', () =>
    onView('sound', async (page) => {
      const good = wav(tone(440, 8000, 0.1), 8000);
      const refused = [
        ['empty.wav', [], 'the file is empty.'],
        ['notes.mp3', 'Some words, and no sound.', 'it holds no sound that this browser can decode.'],
        ['header.wav', wav(new Float32Array(0), 8000), 'it has a header, but no sound.'],
        ['cut.wav', good.subarray(0, 999), 'the file is cut short'],
      ];
      for (const [name, bytes, reason] of refused) {
        await drop(page, name, bytes);
        await shows(page, '#sound-error', `Cannot open ${name}: ${reason}`);
      }
      expect(await textsOf(page, '#sound-name, #sound-status')).toEqual([
        expect.stringMatching(/^Sample/),
        '',
      ]);

      await choose(page, 'Kaldi');
      await drop(page, 'short.wav', wav(Float32Array.of(0.5), 8000));
      await shows(page, '#sound-error', /^This sound is shorter than one frame/);
      const odd = [
        [tone(440, 8000, 0.1).fill(NaN, 99, 100), '#features-remark', 'NaN'],
        [new Float32Array(800), '#sound-remark', 'This part is silent.'],
      ];
      for (const [wave, ...remark] of odd) {
        await drop(page, 'odd.wav', wav(wave, 8000));
        await shows(page, ...remark);
        expect(await page.locator('#bands').isVisible()).toBe(remark[0] === '#sound-remark');
        expect(await textsOf(page, '#sound-error')).toEqual(['']);
      }

      const opacities = () =>
        page.$$eval('#sound-panels > *', (panels) =>
          panels.map((each) => getComputedStyle(each).opacity < 0.5),
        );
      await choose(page, 'Your own');
      await page.getByLabel('FFT size').fill('8');
      await shows(page, '#settings-error', 'FFT size must be a whole number from 16 to 4096.');
      expect(await opacities()).toEqual([false, true, true]);
      await page.getByLabel('FFT size').fill('128');
      const filters = await speech.mel_filters({ sampleRate: 22_050, fftSize: 128, mels: 128 });
      const empty = Array.from({ length: 128 }, (_, band) =>
        filters.data.subarray(65 * band, 65 * band + 65),
      ).filter((row) => !row.some(Boolean));
      await shows(page, '#features-remark', `leaves ${empty.length} of the bands empty`);
      expect(await opacities()).toEqual([false, false, false]);
    }));

  test('keeps what it shows when the microphone is refused', () =>
    onView(
      'sound',
      async (page) => {
        await press(page, 'Start the microphone');
        await shows(page, '#sound-error', 'This page may not use the microphone.');
        expect(await textsOf(page, '#sound-name, #microphone')).toEqual([
          expect.stringMatching(/^Sample/),
          'Start the microphone',
        ]);
      },
      { context: { permissions: [] } },
    ));

  test("follows the microphone with Python's features, and switches it off when the view is left", () =>
    onView(
      'sound',
      async (page) => {
        await watchMicrophone(page);
        await press(page, 'Start the microphone');
        await choose(page, 'Kaldi');
        await shows(page, '#sound-name', 'Microphone');
        await drop(page, 'empty.wav', []);
        await shows(page, '#sound-error', 'Cannot open');
        await shows(page, '#features-facts', /\[[2-9]\d\d, 80\]/);
        expect(await page.evaluate(() => window.stream.active)).toBe(true);

        // A busy machine drops some sound, hence the median. The device's noise covers the quiet bands.
        const heard = tl.median(await saved(page), 0).toArray();
        const [{ data }] = await KINDS.Kaldi(chord, 48_000);
        const loud = [...data.subarray(800, 880).entries()].filter(([, level]) => level > 18);
        expect(loud.length).toBeGreaterThan(5);
        expect(loud.map(([band]) => heard[band])).toEqual(loud.map(([, level]) => expect.closeTo(level, 1)));

        const code = await codeOf(page);
        await page.click('nav a[href="#memory"]');
        await page.waitForFunction(() => !window.stream.active);
        await shows(page, '#microphone', 'Start the microphone', { state: 'attached' });

        const logged = browser.withPage(siteOf(code, ALLOWED), async (app) => {
          const message = await app.waitForEvent('console');
          return message.args()[0].jsonValue();
        });
        expect(await logged).toEqual([expect.any(Number), 80]);
      },
      ALLOWED,
    ));

  test('lets go of a microphone that is allowed too late, and says when one goes away', () =>
    onView(
      'sound',
      async (page) => {
        await watchMicrophone(page);
        await page.evaluate(() => void (window.answer = new Promise((resolve) => (window.allow = resolve))));
        await press(page, 'Start the microphone');
        await shows(page, '#sound-status', 'Waiting for the microphone');
        await page.click('nav a[href="#memory"]');
        await shows(page, '[aria-current=page]', 'Memory');
        await page.evaluate(() => window.allow());
        await page.waitForFunction(() => window.stream?.active === false);

        await page.goBack();
        await press(page, 'Start the microphone');
        await shows(page, '#sound-name', 'Microphone');
        await page.evaluate(() => window.stream.getTracks()[0].stop());
        await shows(page, '#sound-error', 'The microphone was disconnected.');
        expect(await textsOf(page, '#microphone, #sound-status')).toEqual(['Start the microphone', '']);
      },
      ALLOWED,
    ));
});
