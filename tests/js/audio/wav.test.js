const tl = require('tensorlane');
const { NdArray, processorsPython } = require('../../reference/python.js');
const { Random } = require('../../reference/random.js');
const { IMPOSTORS, hex, refusal, useFolder } = require('../io/helpers.js');
const { expectRefusal } = require('../support/refusal.js');
const { expectSameBits } = require('../support/same-bits.js');
const { inAnyView, noise } = require('./signals.js');

const soundfile = processorsPython('wav_files');
const folder = useFolder();

/** Little-endian numbers, each as [value, bytes]. */
const fields = (...pairs) =>
  Buffer.concat(
    pairs.map(([value, bytes]) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer, 0, bytes)),
  );

function chunk(name, body, { size = body.length, isPadded = true } = {}) {
  const pad = Buffer.alloc(isPadded ? body.length % 2 : 0);
  return Buffer.concat([Buffer.from(name), fields([size, 4]), Buffer.from(body), pad]);
}

function riff(chunks, { kind = 'RIFF', size } = {}) {
  return chunk(kind, Buffer.concat([Buffer.from('WAVE'), ...chunks]), { size, isPadded: false });
}

function format({ tag = 1, channels = 2, rate = 8000, bits = 16, frameBytes = (channels * bits) / 8 } = {}) {
  return chunk(
    'fmt ',
    fields([tag, 2], [channels, 2], [rate, 4], [rate * frameBytes, 4], [frameBytes, 2], [bits, 2]),
  );
}

const PCM = new Random('samples').bytes(400);
const DATA = chunk('data', PCM);
const PLAIN = riff([format(), DATA]);

/** Both readers must give what soundfile reads in `like`. */
async function expectRead(file, like = file) {
  const { samples, sampleRate } = await soundfile.read(like);
  const opened = await tl.openWav(new Blob([file]));
  expect([opened.channels, opened.frames, opened.sampleRate]).toEqual([...samples.shape, sampleRate]);
  for (const wav of [tl.readWav(file), await opened.read()]) {
    expect(wav.sampleRate).toBe(sampleRate);
    expectSameBits(wav.samples, samples);
  }
}

describe('reading', () => {
  const CONTAINERS = [
    {},
    { format: 'WAVEX' },
    { format: 'RF64' },
    { endian: 'BIG' },
    { tags: { title: 'Odd', artist: 'x' } },
  ];

  test.each(['PCM_U8', 'PCM_16', 'PCM_24', 'PCM_32', 'FLOAT', 'DOUBLE', 'ULAW', 'ALAW'])(
    "gives soundfile's samples of %s, in each of its containers",
    async (subtype) => {
      const random = new Random(subtype);
      for (const container of CONTAINERS) {
        for (const shape of [
          [1, 0],
          [1, 1],
          [1, 333],
          [2, 1000],
          [3, 77],
          [6, 5],
        ]) {
          const rate = random.pick([8000, 44_100, 192_000]);
          await expectRead(
            await soundfile.write(noise(random, shape, 'float64'), rate, { subtype, ...container }),
          );
        }
      }
    },
  );

  test.each([
    ['A-law', 6],
    ['µ-law', 7],
    ['8-bit PCM', 1],
  ])('every code of %s', (_, tag) =>
    expectRead(riff([format({ tag, channels: 1, bits: 8 }), chunk('data', [...Array(256).keys()])])),
  );

  test('12 bits in 16, and 20 in 24', async () => {
    await expectRead(riff([format({ bits: 12, frameBytes: 4 }), DATA]));
    await expectRead(riff([format({ bits: 20, frameBytes: 6 }), chunk('data', PCM.subarray(4))]));
  });

  test('big-endian and extensible, with the tag where libsndfile has it and where SoX has it', async () => {
    const like = await soundfile.write(noise(new Random('sox'), [1, 100]), 8000, {
      subtype: 'PCM_24',
      endian: 'BIG',
    });
    for (const tag of ['00000001', '00010000']) {
      const extension = hex(`0016 0018 00000004 ${tag} 00001000800000aa00389b71`);
      const file = Buffer.concat([
        like.subarray(0, 16),
        hex('00000028 fffe'),
        like.subarray(22, 36),
        extension,
        like.subarray(36),
      ]);
      file.writeUInt32BE(file.length - 8, 4);
      await expectRead(file, like);
    }
  });

  const ds64 = (riffBytes, dataBytes) =>
    chunk('ds64', fields([riffBytes, 8], [dataBytes, 8], [0, 8], [0, 4]));
  const unsized = (size) => chunk('data', PCM, { size });

  test.each([
    [
      'chunks before, between and after',
      riff([
        chunk('JUNK', Buffer.alloc(28)),
        format(),
        chunk('bext', Buffer.alloc(70_000, 7)),
        DATA,
        chunk('id3 ', 'ID3'),
      ]),
    ],
    ['an odd chunk', riff([format(), chunk('LIST', 'INFOx'), DATA])],
    [
      'an odd chunk without its pad byte',
      riff([format(), chunk('LIST', 'INFOx', { isPadded: false }), DATA]),
    ],
    ['a thousand chunks', riff([...Array(1000).fill(chunk('note', 'abc')), format(), DATA])],
    ['the samples before their format', riff([DATA, format()])],
    ['an ID3 tag after the end', Buffer.concat([PLAIN, Buffer.from('TAG'.padEnd(128))])],
    ['an ID3 tag before the end', riff([format(), DATA, Buffer.from('TAG'.padEnd(128))])],
    ['zeros after the samples', riff([format(), DATA, Buffer.alloc(9001)])],
    ['zeros before a last chunk', riff([format(), DATA, Buffer.alloc(9001), chunk('LIST', 'INFO')])],
    [
      'a last chunk that is cut short',
      riff([format(), DATA, chunk('id3 ', Buffer.alloc(99))]).subarray(0, -50),
    ],
    ['a last frame that is not whole', riff([format(), chunk('data', [...PCM, 1, 2, 3])])],
    ['a wrong size of the whole', riff([format(), DATA], { size: 444 })],
    ["ffmpeg's unknown length", riff([format(), unsized(0xffffffff)], { size: 0xffffffff })],
    ["SoX's unknown length", riff([format(), unsized(0x7ffff000)], { size: 0x7ffff024 })],
    ["arecord's unknown length", riff([format(), unsized(0x80000000)], { size: 0x80000024 })],
    ['sizes that were never filled in', riff([format(), unsized(0)], { size: 0 })],
    ['the header of no samples, and then samples', riff([format(), unsized(0)], { size: 36 })],
    [
      'RF64 of unknown length',
      riff([ds64(0, 0), format(), unsized(0xffffffff)], { kind: 'RF64', size: 0xffffffff }),
    ],
    [
      'BW64',
      riff([ds64(484, 400), format(), unsized(0xffffffff), chunk('axml', '<a/>')], {
        kind: 'BW64',
        size: 0xffffffff,
      }),
    ],
  ])('%s', (_, file) => expectRead(file, PLAIN));

  test('a chunk after no samples is not taken for them', () => {
    expect(tl.readWav(riff([format(), chunk('data', []), chunk('LIST', 'INFO')])).samples.shape).toEqual([
      2, 0,
    ]);
  });

  test('bytes at any place in their buffer, and on the heap', async () => {
    const { samples } = await soundfile.read(PLAIN);
    const shifted = Uint8Array.of(0, ...PLAIN).subarray(1);
    const onHeap = tl.allocate('uint8', PLAIN.length);
    onHeap.set(PLAIN);
    for (const bytes of [shifted, shifted.slice().buffer, new DataView(shifted.buffer, 1), onHeap])
      expectSameBits(tl.readWav(bytes).samples, samples);
    tl.release(onHeap);
  });
});

describe('a long file', () => {
  let file;
  beforeAll(async () => {
    file = await soundfile.write(noise(new Random('long'), [3, 300_001]), 48_000, { subtype: 'PCM_24' });
  });

  test("gives soundfile's ranges, from bytes, a Blob and a FileHandle", async () => {
    const opened = await Promise.all(
      [file, new Blob([file]), await folder.handleOf(file)].map((source) => tl.openWav(source)),
    );
    for (const range of [
      {},
      { start: 1, stop: 2 },
      { start: -5 },
      { start: 123_456, stop: 1e9 },
      { start: 9, stop: 3 },
    ]) {
      const { samples } = await soundfile.read(file, range);
      expectSameBits(tl.readWav(file, range).samples, samples);
      for (const { read } of opened) expectSameBits((await read(range)).samples, samples);
    }
  });

  test('reports progress, and an abort leaks nothing', async () => {
    const reports = [];
    const opened = await tl.openWav(file, { onProgress: (progress) => reports.push(progress) });
    (await opened.read()).dispose();
    expect(reports.length).toBeGreaterThan(2);
    expect(reports.at(-1)).toEqual({ loaded: 9 * 300_001, total: 9 * 300_001 });

    const before = tl.memory().usedBytes;
    const [controller, reason] = [new AbortController(), new Error('enough')];
    await expect(
      opened.read({ signal: controller.signal, onProgress: () => controller.abort(reason) }),
    ).rejects.toBe(reason);
    expect(tl.memory().usedBytes).toBeLessThanOrEqual(before);
  });

  test('that is cut short after it was opened is refused', async () => {
    let size = file.length;
    const read = async (buffer, offset, length, at) => ({
      bytesRead: file.copy(buffer, offset, at, Math.max(at, Math.min(at + length, size))),
    });
    const opened = await tl.openWav({ read, stat: async () => ({ size }) });
    size = 2e6;
    await expect(opened.read()).rejects.toThrow(refusal('format', /cut short since it was opened/));
  });
});

test.each([
  ['RF64', 'RF64', [chunk('ds64', fields([6e9 + 72, 8], [6e9, 8], [1.5e9, 8], [0, 4]))], []],
  ['RIFF of unknown length', 'RIFF', [], []],
  ['RIFF whose sizes wrapped around', 'RIFF', [], [(6e9 + 36) % 2 ** 32, 6e9 % 2 ** 32]],
])('of 6 GB of %s, only the header and the range are read', async (_, kind, first, sizes) => {
  const [riffBytes = 0xffffffff, dataBytes = 0xffffffff] = sizes;
  const head = riff([...first, format(), chunk('data', [], { size: dataBytes })], { kind, size: riffBytes });
  const size = head.length + 6e9;
  let asked = 0;
  async function read(buffer, offset, length, at) {
    asked += length;
    for (let i = 0; i < length; i++)
      buffer[offset + i] = head[at + i] ?? PCM[at + i - size + PCM.length] ?? 0;
    return { bytesRead: length };
  }
  const opened = await tl.openWav({ read, stat: async () => ({ size }) });
  expect(opened.frames).toBe(1.5e9);
  expectSameBits((await opened.read({ start: -100 })).samples, (await soundfile.read(PLAIN)).samples);
  expect(asked).toBeLessThan(10_000);
  await expect(opened.read()).rejects.toThrow(refusal('limit', /^openWav: /));
});

describe('what cannot be read is refused with its cause', () => {
  async function expectBothRefuse(file, code, message) {
    expectRefusal(() => tl.readWav(file), code, message);
    await expect(tl.openWav(new Blob([file]))).rejects.toThrow(refusal(code, message));
  }

  test('a file that is cut anywhere', async () => {
    for (let length = 0; length < PLAIN.length; length++)
      await expectBothRefuse(
        PLAIN.subarray(0, length),
        'format',
        length < 12 ? /not a WAV file/ : /cut short/,
      );
  });

  test.each([
    [
      'more samples than there are',
      riff([format(), chunk('data', PCM, { size: 4000 })]),
      /400 of its 4000 bytes/,
    ],
    ['fewer samples than there are', riff([format(), chunk('data', PCM, { size: 40 })]), /sizes disagree/],
    ...[
      ['silence', Buffer.alloc(9000)],
      ['what looks like a name', Buffer.from('}~}|{z{|')],
    ].map(([what, next]) => [
      `fewer samples than there are, and then ${what}`,
      riff([format(), chunk('data', [...PCM, ...next, ...PCM], { size: 400 })]),
      /sizes disagree/,
    ]),
    ['no format', riff([DATA]), /before its fmt chunk/],
    ['no samples', riff([format()]), /before its data chunk/],
    ['two formats', riff([format(), format({ rate: 16_000 }), DATA]), /two fmt chunks/],
    ['two runs of samples', riff([DATA, DATA, format()]), /two data chunks/],
    ['no channels', riff([format({ channels: 0 }), DATA]), /0 channels/],
    ['a rate of zero', riff([format({ rate: 0 }), DATA]), /at 0 Hz/],
    ['no bits', riff([format({ bits: 0 }), DATA]), /of 0 bits/],
    ['floats of 16 bits', riff([format({ tag: 3 }), DATA]), /format 3, 2 channels of 16 bits/],
    ['frames of another size', riff([format({ frameBytes: 6 }), DATA]), /in frames of 6 bytes/],
    [
      'an extensible format without its extension',
      riff([format({ tag: 0xfffe }), DATA]),
      /fmt chunk is damaged/,
    ],
    ['a short format', riff([chunk('fmt ', [1, 0, 2, 0]), DATA]), /fmt chunk is damaged/],
  ])('a header with %s', (_, file, message) => expectBothRefuse(file, 'format', message));

  const written = (options) => soundfile.write(noise(new Random('other'), [1, 4000]), 8000, options);

  test.each([
    ['MP3', 'MP3'],
    ['OGG', 'Ogg'],
    ['FLAC', 'FLAC'],
    ['AIFF', 'AIFF'],
    ['CAF', 'CAF'],
    ['W64', 'Wave64'],
    ['AU', 'Sun AU'],
  ])('%s', async (format, name) =>
    expectBothRefuse(await written({ format }), 'format', new RegExp(`like ${name};.*decodeAudioData`)),
  );

  test.each([
    ['WebM', '\x1A\x45\xDF\xA3\x9F\x42\x86\x81\x01'],
    ['MP4', '\0\0\0\x1CftypM4A \0\0\x02\0'],
    ['MP3', 'ID3\x04\0\0\0\0\0\x23'],
    ['AAC', '\xFF\xF1\x60\x40'],
  ])('the start of %s', (name, start) =>
    expectBothRefuse(Buffer.from(start, 'latin1'), 'format', new RegExp(`like ${name}.*decodeAudioData`)),
  );

  test.each([
    ['IMA_ADPCM', 'IMA ADPCM'],
    ['MS_ADPCM', 'ADPCM'],
    ['GSM610', 'GSM'],
  ])('%s in a WAV file', async (subtype, name) =>
    expectBothRefuse(await written({ subtype }), 'unsupported', new RegExp(`compressed as ${name};`)),
  );

  test('a format without a name here, such as AC-3', () =>
    expectBothRefuse(hex('0b77 a1f3 5440 43e1 06f4'), 'format', /lacks RIFF and WAVE.*decodeAudioData/));

  test('a file that is no sound', async () => {
    for (const [file, message] of IMPOSTORS) await expectBothRefuse(file, 'format', message);
    expectRefusal(() => tl.readNpy(PLAIN), 'format', 'use readWav()');
  });

  test('a wrong option', async () => {
    expectRefusal(
      () => tl.readWav(PLAIN, { start: 0.5 }),
      'invalid-argument',
      'readWav: start must be an integer',
    );
    await expect(tl.openWav(PLAIN, { start: 1 })).rejects.toThrow(
      refusal('invalid-argument', /^openWav: .*start/),
    );
    await expect((await tl.openWav(PLAIN)).read({ end: 1 })).rejects.toThrow(
      refusal('invalid-argument', /end/),
    );
  });
});

describe('writing', () => {
  const EDGES = [1, -1, 1.5, -3, Infinity, -Infinity, NaN, 2 ** -16, 3 * 2 ** -16, -0];

  test.each([
    ['uint8', 1],
    [undefined, 2],
    ['int24', 3],
    ['int32', 4],
  ])("%s gives the bytes of Python's wave module, rounded and clipped", async (dtype, width) => {
    const random = new Random(width);
    for (const shape of [
      [1, 0],
      [1, 10],
      [2, 2501],
      [5, 12],
    ]) {
      const samples = noise(random, shape, random.pick(['float32', 'float64']));
      samples.data.set(EDGES.slice(0, samples.data.length));
      const file = tl.writeWav(inAnyView(random, samples), { sampleRate: 22_050, dtype });
      expect(Buffer.from(file).equals(await soundfile.write_integers(samples, 22_050, width))).toBe(true);
    }
  });

  test.each([
    ['float32', 'FLOAT'],
    ['float64', 'DOUBLE'],
  ])('%s keeps every sample for soundfile', async (dtype, subtype) => {
    const samples = noise(new Random(dtype), [2, 1500], dtype);
    samples.data.set([7, -Infinity]);
    const read = await soundfile.read(
      Buffer.from(tl.writeWav(samples.toTensor(), { sampleRate: 96_000, dtype })),
      { dtype },
    );
    expect(read).toEqual({ samples, sampleRate: 96_000, subtype });
  });

  test('an odd number of bytes gets its pad byte, and a typed array is one channel', async () => {
    const file = Buffer.from(tl.writeWav(Float32Array.of(0, 0.5, -1), { sampleRate: 8000, dtype: 'uint8' }));
    expect(file).toEqual(riff([format({ channels: 1, bits: 8 }), chunk('data', [128, 192, 0])]));
    expect((await soundfile.read(file)).samples).toEqual(
      new NdArray('float32', [1, 3], Float32Array.of(0, 0.5, -1)),
    );
  });

  test('what was read is written back unchanged', () => {
    const { samples, sampleRate } = tl.readWav(PLAIN);
    expect(Buffer.from(tl.writeWav(samples, { sampleRate }))).toEqual(PLAIN);
  });
});
