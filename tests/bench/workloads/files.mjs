// Files: against one plain copy of their bytes, and against themselves at ten times the count.

import { randomInput } from '../contenders.mjs';

const dispose = (result) => result.dispose();
const last = (values) => values.subarray(-1000);

/** `ours` gets a tensor of 100 MB and gives a contender, whose `read` gives the last values. */
function againstCopy(name, ours) {
  async function prepare({ tl }) {
    const { values } = randomInput([25e6]);
    const t = tl.tensor(values);
    const contenders = {
      tensorlane: ours(tl, t),
      'one plain copy': { run: () => values.slice(), read: last },
    };
    return { expected: last(values), tolerance: 0, contenders, cleanUp: () => t.dispose() };
  }
  return { name: `${name}, 100 MB of float32`, required: 1 / 3, prepare };
}

const reading = (file, read) => ({
  run: () => read(file),
  read: (t) => last(t.toTypedArray()),
  free: dispose,
});
const writing = (run) => ({ run, read: (file) => new Float32Array(file.slice(-4000).buffer) });

const bulk = [
  againstCopy('read .npy', (tl, t) => reading(tl.writeNpy(t), tl.readNpy)),
  againstCopy('write .npy', (tl, t) => writing(() => tl.writeNpy(t))),
  againstCopy('read safetensors', (tl, t) =>
    reading(tl.writeSafetensors({ t }), async (file) => (await tl.openSafetensors(file)).read('t')),
  ),
  againstCopy('write safetensors', (tl, t) => writing(() => tl.writeSafetensors({ t }))),
  againstCopy('read safetensors, off alignment', (tl, t) =>
    reading(tl.writeSafetensors({ first: tl.ones([1]), t }), async (file) =>
      (await tl.openSafetensors(file)).read('t'),
    ),
  ),
  againstCopy('write safetensors, off alignment', (tl, t) =>
    writing(() => tl.writeSafetensors({ first: tl.ones([1]), t })),
  ),
];

const bytesOf = async (stream) => new Uint8Array(await new Response(stream).arrayBuffer());

const checksum = {
  name: 'CRC-32C of 10 MB',
  required: 1,
  needs: 'node',
  async prepare({ tl }) {
    const file = await bytesOf(tl.writeTFRecords([randomInput([1e7], { dtype: 'uint8' }).values]));
    const { allocate, callAs } = await (await import('../internals.node.mjs')).loadInternals();
    const onHeap = allocate('uint8', file.length);
    onHeap.set(file);
    const contenders = {
      // It gives the start and end of each payload whose checksums are right.
      tensorlane: { run: () => callAs('scan', 'scanRecords', onHeap, file.length).payloads },
      '1 GB/s': { run: () => [12, 12 + 1e7], time: (calls) => (calls * file.length) / 1e6 },
    };
    return { expected: [12, 12 + 1e7], tolerance: 0, contenders };
  },
};

/** `prepareRun` gives a function that does the work for a count, and gives that count back. */
function tenTimes(name, count, prepareRun) {
  async function prepare({ tl }) {
    const contender = async (size, scale) => ({ run: await prepareRun(tl, size), expected: [size], scale });
    return {
      tolerance: 0,
      contenders: {
        tensorlane: await contender(10 * count, 1),
        'ten small ones': await contender(count, 10),
      },
    };
  }
  return { name: `${name}, ${10 * count} against ten times ${count}`, required: 10 / 13, prepare };
}

const exampleOf = (tl) => tl.encodeExample({ label: 1n, values: new Float32Array(16), text: 'a few words' });

function archiveRows(format, write, open) {
  function membersOf(tl, count) {
    const t = tl.ones([64]);
    return new Map(Array.from({ length: count }, (_, i) => [`layer.${i}.weight`, t]));
  }
  async function readAll(tl, file) {
    const archive = await tl[open](file);
    for (const name of archive.names) dispose(await archive.read(name));
    return [archive.names.length];
  }
  return tenTimes(`write and read ${format} members`, 500, (tl, count) => {
    const members = membersOf(tl, count);
    return () => readAll(tl, tl[write](members));
  });
}

const scaling = [
  tenTimes('read and decode Examples', 2000, async (tl, count) => {
    const file = await bytesOf(tl.writeTFRecords(Array(count).fill(exampleOf(tl))));
    return async () => {
      let read = 0;
      for await (const record of tl.readTFRecords(file)) {
        dispose(tl.decodeExample(record));
        read++;
      }
      return [read];
    };
  }),
  tenTimes('encode and write Examples', 2000, (tl, count) => {
    function* examples() {
      for (let i = 0; i < count; i++) yield exampleOf(tl);
    }
    return async () => [(await bytesOf(tl.writeTFRecords(examples()))).length / (exampleOf(tl).length + 16)];
  }),
  archiveRows('.npz', 'writeNpz', 'openNpz'),
  archiveRows('safetensors', 'writeSafetensors', 'openSafetensors'),
];

export const files = [...bulk, checksum, ...scaling];
