// What all readers share: sources, progress, abort, and the checks of their arguments.
const { once } = require('node:events');
const fs = require('node:fs');
const http = require('node:http');
const os = require('node:os');
const { PassThrough, Readable } = require('node:stream');
const tl = require('tensorlane');
const { Random } = require('../../reference/random.js');
const { collect, refusal, tfrecordFile, useFolder } = require('./helpers.js');

const folder = useFolder();
const VALUES = Buffer.alloc(9e6, new Random('reading').bytes(1001));
const isValues = (t) => VALUES.equals(t.toTypedArray());

function readerOf(open) {
  return async (source, options) => {
    const archive = await open(source, options);
    return (readOptions) => archive.read('a', readOptions);
  };
}

describe.each([
  ['.npy', (a) => tl.writeNpy(a), async (source, options) => (await tl.openNpy(source, options)).read],
  ['.npz', (a) => tl.writeNpz({ a }), readerOf(tl.openNpz)],
  ['compressed .npz', (a) => tl.writeNpz({ a }, { compress: true }), readerOf(tl.openNpz)],
  ['safetensors', (a) => tl.writeSafetensors({ a }), readerOf(tl.openSafetensors)],
])('%s', (_, write, open) => {
  let file;
  beforeAll(() => {
    file = tl.scope(() => write(tl.tensor(VALUES)));
  });

  test('reads bytes, a Blob and a FileHandle, twice at once, and pins nothing', async () => {
    for (const source of [file, new Blob([file]), await folder.handleOf(file)]) {
      const read = await open(source);
      const tensors = await Promise.all([read(), read()]);
      expect([...tensors.map(isValues), tl.memory().pinnedBytes]).toEqual([true, true, 0]);
      for (const t of tensors) t.dispose();
    }
  });

  test('reports progress up to the total', async () => {
    const reports = [];
    const read = await open(file, { onProgress: (progress) => reports.push(progress) });
    (await read()).dispose();
    expect(reports.length).toBeGreaterThan(2);
    expect(reports.map(({ loaded }) => loaded)).toEqual(
      reports.map(({ loaded }) => loaded).sort((a, b) => a - b),
    );
    expect(reports.at(-1)).toEqual({ loaded: 9e6, total: 9e6 });
  });

  test('an abort ends the read with its reason, and leaks nothing', async () => {
    const { usedBytes } = tl.memory();
    const reason = new Error('enough');
    const controller = new AbortController();
    const onProgress = jest.fn(() => controller.abort(reason));
    const read = await open(file);
    await expect(read({ signal: controller.signal, onProgress })).rejects.toBe(reason);
    expect([onProgress.mock.calls.length, tl.memory().usedBytes]).toEqual([1, usedBytes]);
    await expect(open(file, { signal: controller.signal })).rejects.toBe(reason);
    expect(isValues(await read())).toBe(true);
  });

  test('a file that shrinks after it was opened is refused', async () => {
    const handle = await folder.handleOf(file);
    const read = await open(handle);
    await handle.truncate(1000);
    await expect(read()).rejects.toThrow(refusal('format', /cut short/));
  });

  test('wrong arguments are named', async () => {
    await expect(open('model.bin')).rejects.toThrow(
      refusal('invalid-argument', /a Blob or a FileHandle, got 'model.bin'/),
    );
    await expect(open(file, { onprogress() {} })).rejects.toThrow(
      refusal('invalid-argument', /unknown key 'onprogress'/),
    );
    await expect(open(file, { maxHeaderBytes: NaN })).rejects.toThrow(
      refusal('invalid-argument', /maxHeaderBytes/),
    );
    await expect((await open(file))({ signal: true })).rejects.toThrow(
      refusal('invalid-argument', /AbortSignal/),
    );
    expect(() => write([1, 2])).toThrow(refusal('invalid-argument', /must be a tensor/));
    expect(() => write(tl.ones([2]).quantize({ dtype: 'int8', scale: 0.5 }))).toThrow(/dequantize\(\)/);
    const gone = tl.ones([2]);
    gone.dispose();
    expect(() => write(gone)).toThrow(refusal('disposed', /^write/));
  });
});

test('a FileHandle that has no size is not taken for an empty file', async () => {
  const handle = await fs.promises.open(os.tmpdir());
  await expect(collect(tl.readTFRecords(handle))).rejects.toThrow(
    refusal('invalid-argument', /regular file/),
  );
  await handle.close();
});

describe('TFRecord', () => {
  test('progress counts the bytes of the file, with a total unless it is a stream', async () => {
    const file = await tfrecordFile([VALUES.subarray(0, 1e6)], { compression: 'gzip' });
    for (const [source, total] of [
      [file, file.length],
      [[file], undefined],
    ]) {
      const onProgress = jest.fn();
      await collect(tl.readTFRecords(source, { compression: 'gzip', onProgress }));
      expect(onProgress).toHaveBeenLastCalledWith({ loaded: file.length, total });
    }
  });

  test('an abort comes before the next record', async () => {
    const controller = new AbortController();
    const records = tl.readTFRecords(await tfrecordFile([Buffer.of(1), Buffer.of(2)]), {
      signal: controller.signal,
    });
    await records.next();
    controller.abort();
    await expect(records.next()).rejects.toBe(controller.signal.reason);
  });

  test.each([0, 5])('an abort after %d ms ends and cancels a stalled stream', async (delay) => {
    const cancel = jest.fn();
    const signal = delay === 0 ? AbortSignal.abort() : AbortSignal.timeout(delay);
    const error = await collect(tl.readTFRecords(new ReadableStream({ cancel }), { signal })).catch(
      (thrown) => thrown,
    );
    expect(error).toBe(signal.reason);
    expect(cancel).toHaveBeenCalled();
  });

  test('an abort or a cancel destroys a stalled Node stream', async () => {
    const chunks = new PassThrough();
    const signal = AbortSignal.timeout(5);
    await expect(collect(tl.readTFRecords(chunks, { signal }))).rejects.toMatchObject({
      name: 'TimeoutError',
    });
    const records = new PassThrough({ objectMode: true });
    const reader = tl.writeTFRecords(records).getReader();
    const pending = reader.read();
    await new Promise(setImmediate);
    await reader.cancel();
    expect([chunks.destroyed, records.destroyed, (await pending).done]).toEqual([true, true, true]);
  });

  test('a server can still answer an upload that is refused', async () => {
    const server = http.createServer((request, response) =>
      collect(tl.readTFRecords(request)).catch((error) => response.writeHead(400).end(error.code)),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const upload = http.request({ host: '127.0.0.1', port: server.address().port, method: 'POST' });
    try {
      upload.write('This is no record, and more is to come.');
      expect((await once(upload, 'response'))[0].statusCode).toBe(400);
    } finally {
      upload.destroy();
      server.close();
    }
  });

  test('a Node stream of records must keep them apart', async () => {
    const records = [Buffer.of(1), Buffer.of(), Buffer.of(2)];
    expect(await tfrecordFile(Readable.from(records))).toEqual(await tfrecordFile(records));
    expect(() => tl.writeTFRecords(Readable.from(records, { objectMode: false }))).toThrow(
      refusal('invalid-argument', /object mode/),
    );
  });

  test('a timer can abort a read that never waits', async () => {
    const record = await tfrecordFile([VALUES.subarray(0, 1e5)]);
    function* endless() {
      for (const start = Date.now(); Date.now() - start < 10_000;) yield record;
    }
    const drain = async () => {
      for await (const bytes of tl.readTFRecords(endless(), { signal: AbortSignal.timeout(1) })) void bytes;
    };
    await expect(drain()).rejects.toMatchObject({ name: 'TimeoutError' });
  });

  test('wrong arguments are refused at the call', () => {
    expect(() => tl.readTFRecords('train.tfrecord')).toThrow(refusal('invalid-argument', /or a stream/));
    expect(() => tl.readTFRecords([], { compression: 'GZIP' })).toThrow(
      refusal('invalid-argument', /'gzip' or 'zlib'/),
    );
    expect(() => tl.writeTFRecords(Buffer.of(1))).toThrow(
      refusal('invalid-argument', /array, iterable or stream/),
    );
  });
});

// Last, since the budget stays fixed.
test('a tensor that spills while it is being read, or before it is written, stays whole', async () => {
  const file = tl.writeNpy(tl.tensor(VALUES));
  tl.configure({ cacheBytes: 0 });
  const t = await (await tl.openNpy(file)).read({ onProgress: () => tl.ones([100]).dispose() });
  expect(tl.memory().usedBytes).toBe(0);
  expect(Buffer.from(tl.writeNpy(t)).equals(file)).toBe(true);
});
