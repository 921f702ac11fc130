const fs = require('node:fs');
const { python } = require('../reference/python.js');
const { fixturePath } = require('../tensorflow/rows.js');
const { BROWSERS, useBrowser } = require('./harness.js');

const files = python('files');

/** Reads each format as a page gets it, and gives back what it writes from that. */
async function convert(given) {
  const fileOf = (name) => new File([new Uint8Array(given[name])], name);
  const npy = await (await tl.openNpy(fileOf('npy'))).read();
  const npz = await (await tl.openNpz(fileOf('npz'))).read('é');
  // From the heap, whose shared memory TextDecoder refuses.
  const onHeap = tl.allocate('uint8', given.safetensors.length);
  onHeap.set(given.safetensors);
  const weights = await (await tl.openSafetensors(onHeap)).read('猫');

  const compression = 'gzip';
  const examples = [];
  for await (const record of tl.readTFRecords(fileOf('tfrecord').stream(), { compression }))
    examples.push(tl.encodeExample(tl.decodeExample(record)));
  const written = tl
    .writeTFRecords(examples, { compression })
    .pipeThrough(new DecompressionStream(compression));

  const page = await (await fetch('/index.html')).blob();
  return {
    npy: [...tl.writeNpy(npy)],
    npz: [...tl.writeNpz({ é: npz }, { compress: true })],
    safetensors: [...tl.writeSafetensors({ 猫: weights })],
    tfrecord: [...new Uint8Array(await new Response(written).arrayBuffer())],
    refusal: await tl.openNpz(page).catch((error) => error.message),
  };
}

/** Saves a table as a page would, and reads its last row from the Blob. */
async function saveLargeTable() {
  const table = tl.rand([3000, 1000], { seed: 1 });
  let [isWriting, turns] = [false, 0];
  const timer = setInterval(() => (turns += isWriting));
  const onProgress = ({ loaded, total }) => (isWriting = loaded < total);
  const blob = await new Response(tl.streamNpz({ table }, { compress: true, onProgress })).blob();
  clearInterval(timer);
  const last = await (await tl.openNpz(blob)).read('table', { start: -1 });
  return { hasYielded: turns > 0, isSame: last.equals(table.slice(-1)) };
}

describe.each(BROWSERS)('files in %s', (name) => {
  const browser = useBrowser(name);

  test('timers run while an archive is compressed', async () => {
    expect(await browser.evaluate(saveLargeTable)).toEqual({ hasYielded: true, isSame: true });
  });

  test("Python's files pass through a page unchanged", async () => {
    const values = Float32Array.from({ length: 100 }, (_, i) => i / 4);
    const given = {
      npy: [...(await files.save(values))],
      npz: [...(await files.savez([['é', values]], true))],
      safetensors: [...(await files.save_safetensors([['猫', values]], null))],
      tfrecord: [...fs.readFileSync(fixturePath('gzip'))],
    };
    const { npz, ...result } = await browser.evaluate(convert, given);
    expect(result).toEqual({
      npy: given.npy,
      safetensors: given.safetensors,
      tfrecord: [...fs.readFileSync(fixturePath())],
      refusal: expect.stringMatching(/looks like HTML/),
    });
    const [, [[member, array]]] = await files.loadz(Buffer.from(npz));
    expect([member, array.data]).toEqual(['é', values]);
  });
});
