const fs = require('node:fs');
const { pipeline } = require('node:stream/promises');
const zlib = require('node:zlib');
const tl = require('tensorlane');
const { Random } = require('../../reference/random.js');
const { IMPOSTORS, collect, hex, refusal, tfrecordFile, toHex, useFolder } = require('./helpers.js');

const folder = useFolder();
const ABC = hex('0300000000000000 b099490e 616263 6e57f121');
const CODECS = [
  { compression: undefined, pack: (bytes) => bytes, unpack: (bytes) => bytes },
  { compression: 'gzip', pack: zlib.gzipSync, unpack: zlib.gunzipSync },
  { compression: 'zlib', pack: zlib.deflateSync, unpack: zlib.inflateSync },
];

function masked(crc) {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32LE((((crc >>> 15) | (crc << 17)) + 0xa282ead8) >>> 0);
  return bytes;
}

/** By the definition, a bit at a time. */
function crc32c(bytes) {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0x82f63b78 : 0);
  }
  return ~crc;
}

function headerFor(length) {
  const bytes = Buffer.alloc(8);
  bytes.writeBigUInt64LE(BigInt(length));
  return Buffer.concat([bytes, masked(crc32c(bytes))]);
}

const framed = (records) =>
  Buffer.concat(records.flatMap((record) => [headerFor(record.length), record, masked(crc32c(record))]));

/** Chunks that all share one buffer, as from a reader that reuses its own. */
function* inChunks(bytes, nextSize) {
  const buffer = Buffer.alloc(bytes.length);
  for (let at = 0; at < bytes.length;) {
    const size = bytes.copy(buffer, 0, at, at + nextSize());
    at += size;
    yield buffer.subarray(0, size);
  }
}

/** The records in hex, and the error that ended them, if any. */
async function outcome(source, options) {
  const records = [];
  try {
    for await (const record of tl.readTFRecords(source, options)) records.push(toHex(record));
    return { records };
  } catch (error) {
    return { records, error };
  }
}

const random = new Random('tfrecord');
const SMALL = [5, 0, 20].map((length) => random.bytes(length));
const MIXED = [
  ...Array.from({ length: 300 }, (_, i) => random.bytes(i).map((byte) => byte & 7)),
  random.bytes(300_001),
  new Uint8Array(100_000),
  random.bytes(7),
];
const MIXED_FILE = framed(MIXED);

test("checksums are those of TensorFlow's and Alink's tests", async () => {
  const descending = Uint8Array.from({ length: 32 }, (_, i) => 31 - i);
  const known = [
    [Buffer.alloc(32), 0x8a9136aa],
    [Buffer.alloc(32, 255), 0x62a8ab43],
    [descending, 0x113fdb5c],
  ];
  for (const [bytes, crc] of known) expect((await tfrecordFile([bytes])).subarray(-4)).toEqual(masked(crc));
  expect(await tfrecordFile([hex('')])).toEqual(hex('000000000000000029039807d8ea82a2'));
  expect(await tfrecordFile([Buffer.from('abc')])).toEqual(ABC);
});

describe.each(CODECS)('compression: $compression', ({ compression, pack, unpack }) => {
  test('"abc", fed a byte at a time', async () => {
    expect(
      await outcome(
        inChunks(pack(ABC), () => 1),
        { compression },
      ),
    ).toEqual({ records: ['616263'] });
  });

  test('reads the same however the chunks fall', async () => {
    const file = pack(MIXED_FILE);
    const sizes = [() => file.length, () => 4096, () => random.int(0, 700), () => random.pick([1, 2, 3, 50])];
    for (const size of sizes)
      expect(await outcome(inChunks(file, size), { compression })).toEqual({ records: MIXED.map(toHex) });
  });

  test('reads from every kind of source', async () => {
    const file = pack(framed(SMALL));
    const handle = await folder.handleOf(file);
    const path = folder.newPath();
    fs.writeFileSync(path, file);
    const stream = new Blob([file]).stream();
    const notIterable = { getReader: () => stream.getReader() };
    for (const source of [
      file,
      new Blob([file]),
      handle,
      fs.createReadStream(path),
      new Blob([file]).stream(),
      notIterable,
    ])
      expect(await outcome(source, { compression })).toEqual({ records: SMALL.map(toHex) });
  });

  test('writes what zlib and the definition expect', async () => {
    async function* slowly() {
      yield* MIXED;
    }
    const path = folder.newPath();
    await pipeline(tl.writeTFRecords(slowly(), { compression }), fs.createWriteStream(path));
    expect(unpack(fs.readFileSync(path)).equals(MIXED_FILE)).toBe(true);
    expect(unpack(await tfrecordFile(MIXED, { compression })).equals(MIXED_FILE)).toBe(true);
    const none = await tfrecordFile([], { compression });
    expect([unpack(none).length, await outcome(none, { compression })]).toEqual([0, { records: [] }]);
  });

  test('writing and reading take only what is asked for, and leaving closes the source', async () => {
    let [made, isClosed] = [0, false];
    function* endless() {
      try {
        for (; ; made++) yield random.bytes(1000);
      } finally {
        isClosed = true;
      }
    }
    let read = 0;
    let mostAhead = 0;
    for await (const record of tl.readTFRecords(tl.writeTFRecords(endless(), { compression }), {
      compression,
    })) {
      read += record.length / 1000;
      mostAhead = Math.max(mostAhead, made - read);
      if (read === 2000) break;
    }
    await new Promise(setImmediate);
    expect(mostAhead).toBeLessThan(700);
    expect(isClosed).toBe(true);
  });

  test('a cut file gives its good records, then the number and offset of the next', async () => {
    // Stored blocks keep each byte of the records at a known place.
    const file = pack(framed(SMALL), { level: 0 });
    const start = file.indexOf(framed(SMALL));
    const offsets = [0, 21, 37, 73];
    for (let length = 1; length < file.length; length++) {
      const whole = offsets.filter((offset) => offset > 0 && offset <= length - start).length;
      const { records, error } = await outcome(file.subarray(0, length), { compression });
      expect(records).toEqual(SMALL.slice(0, whole).map(toHex));
      if (!compression && offsets.includes(length)) expect(error).toBeUndefined();
      else expect(error).toEqual(refusal('format', `record ${whole} at offset ${offsets[whole]}.*cut short`));
    }
  });

  test('both checksums are verified', async () => {
    for (let at = 37; at < 73; at++) {
      const file = framed(SMALL);
      file[at] ^= 0x10;
      expect(await outcome(pack(file), { compression })).toEqual({
        records: SMALL.slice(0, 2).map(toHex),
        error: refusal('format', `record 2 at offset 37.*checksum of its ${at < 49 ? 'length' : 'data'}`),
      });
    }
  });

  test('the wrong option is refused, naming the right one', async () => {
    const message = compression ? `pass \\{ compression: '${compression}' \\}` : 'leave out compression';
    for (const other of CODECS.filter((codec) => codec.compression !== compression))
      expect((await outcome(pack(ABC), { compression: other.compression })).error).toEqual(
        refusal('format', message),
      );
    for (const [file, looks] of IMPOSTORS)
      expect((await outcome(file, { compression })).error).toEqual(refusal('format', looks));
  });
});

test.each([0, 1, 9])('zlib files of level %i that were joined are refused after the first', async (level) => {
  const part = zlib.deflateSync(ABC, { level });
  for (const size of [1, 7, 1000]) {
    const chunks = inChunks(Buffer.concat([part, part]), () => size);
    expect(await outcome(chunks, { compression: 'zlib' })).toEqual({
      records: ['616263'],
      error: refusal('format', 'other bytes follow its end'),
    });
  }
});

test('gzip files that were joined read as one', async () => {
  const file = Buffer.concat([framed(SMALL), hex(''), ABC].map((part) => zlib.gzipSync(part)));
  for (const size of [1, 7, 1000]) {
    expect(
      await outcome(
        inChunks(file, () => size),
        { compression: 'gzip' },
      ),
    ).toEqual({ records: [...SMALL.map(toHex), '616263'] });
  }
});

test.each(CODECS.slice(1))(
  '$compression data that does not end as it should is never taken for whole',
  async ({ compression, pack }) => {
    const flushedOnly = pack(ABC, { finishFlush: zlib.constants.Z_SYNC_FLUSH });
    const wrongSum = pack(ABC);
    wrongSum[wrongSum.length - (compression === 'gzip' ? 8 : 1)] ^= 1;
    const followed = [100, 3e6].map((length) => Buffer.concat([pack(ABC), Buffer.alloc(length, 1)]));
    for (const file of [flushedOnly, wrongSum, ...followed]) {
      expect(await outcome(file, { compression })).toEqual({
        records: ['616263'],
        error: refusal('format', `record 1 at offset 19 of the inflated data: the ${compression} data is`),
      });
    }
  },
);

test.each(CODECS.slice(1))(
  '$compression data that is cut or damaged gives the records that zlib can save',
  async ({ compression, pack, unpack }) => {
    const records = MIXED.slice(0, 60);
    const file = pack(framed(records));
    const savedFrom = (length) => {
      const { length: size } = unpack(file.subarray(0, length), { finishFlush: zlib.constants.Z_SYNC_FLUSH });
      let end = 0;
      return records.filter((record) => (end += 16 + record.length) <= size).length;
    };
    for (let at = 100; at < file.length - 20; at += 37) {
      // Damage may also cost the 16 bytes before it.
      const cases = [
        [file.subarray(0, at), savedFrom(at)],
        [Buffer.from(file).fill(0xff, at, at + 8), savedFrom(at - 16)],
      ];
      for (const [broken, least] of cases) {
        const { records: read, error } = await outcome(broken, { compression });
        expect(read).toEqual(records.slice(0, Math.max(least, read.length)).map(toHex));
        expect(error).toEqual(refusal('format', `record ${read.length} at`));
      }
    }
  },
);

test('records are copies that own their buffers', async () => {
  const records = await collect(tl.readTFRecords(MIXED_FILE));
  expect(records.map((record) => record.buffer.byteLength)).toEqual(MIXED.map((record) => record.length));
});

test('the heap does not grow with the file, even when that is one chunk', async () => {
  const { heapBytes } = tl.memory();
  const block = framed([random.bytes(10_000)]);
  const count = Math.ceil((heapBytes + 20e6) / block.length);
  let read = 0;
  for await (const record of tl.readTFRecords([Buffer.alloc(count * block.length, block)]))
    read += record.length / 10_000;
  expect(read).toBe(count);
  expect(tl.memory().heapBytes - heapBytes).toBeLessThan(2e6);
});

test('a length past the limit is refused at once, and one that lies allocates nothing', async () => {
  function* stalled(length) {
    yield Buffer.concat([ABC, headerFor(length)]);
    throw new Error('read too far');
  }
  for (const length of [2 ** 30 + 1, 2 ** 32 + 3, 2n ** 63n + 3n]) {
    expect(await outcome(stalled(length))).toEqual({
      records: ['616263'],
      error: refusal('limit', /record 1 at offset 19.*maxRecordBytes/),
    });
  }
  expect((await outcome(ABC, { maxRecordBytes: 2 })).error).toEqual(
    refusal('limit', /3 bytes, past the limit of 2/),
  );
  expect(await outcome(ABC, { maxRecordBytes: 3 })).toEqual({ records: ['616263'] });
  expect((await outcome(headerFor(1e9), { maxRecordBytes: Infinity })).error).toEqual(
    refusal('format', /12 of the 1000000016 bytes/),
  );
  const { error } = await outcome(zlib.gzipSync(MIXED_FILE), { compression: 'gzip', maxInflatedBytes: 1e5 });
  expect(error).toEqual(refusal('limit', /maxInflatedBytes/));
});

test("a source's own error passes through, after the records before it", async () => {
  const failure = new Error('connection lost');
  async function* failing(bytes) {
    yield bytes;
    throw failure;
  }
  expect(await outcome(failing(ABC))).toEqual({ records: ['616263'], error: failure });
  await expect(tfrecordFile(failing(ABC))).rejects.toBe(failure);
  await expect(tfrecordFile([ABC, 'text'])).rejects.toThrow(
    refusal('invalid-argument', /each record must be bytes/),
  );
});

test.each(['gzip', 'zlib'])(
  'zeros may follow %s data, and gzip may go on after them',
  async (compression) => {
    const padded = Buffer.concat([
      await tfrecordFile([Buffer.of(7)], { compression }),
      Buffer.alloc(300_000),
    ]);
    const members = compression === 'gzip' ? 2 : 1;
    const records = await collect(tl.readTFRecords(Array(members).fill(padded), { compression }));
    expect(records).toEqual(Array(members).fill(Uint8Array.of(7)));
    await expect(collect(tl.readTFRecords([padded, Buffer.from('more')], { compression }))).rejects.toThrow(
      /damaged/,
    );
  },
);
