const { readFileSync } = require('node:fs');
const { splitOps } = require('../js/runtime/split-ops.js');
const { useProject } = require('./project.js');

const PROGRAMS = {
  'op-suite.mjs': readFileSync(require.resolve('../browser/pages/op-suite.mjs'), 'utf8'),
  'bytes.mjs': `
    import * as tl from 'tensorlane';
    import { runSuite } from './op-suite.mjs';
    console.log(JSON.stringify(await runSuite(tl)));`,
  'threads.mjs': `
    import { createHash } from 'node:crypto';
    import * as tl from 'tensorlane';
    ${splitOps}
    const { threads } = await tl.setThreads(2);
    // The heap grows while the worker is running.
    const sums = [20, 22, 24, 26].map((power) => tl.ones([2 ** power]).add(1).sum().item());
    const digests = splitOps(tl).map(([name, bytes]) => [name, createHash('sha256').update(bytes).digest('hex')]);
    console.log(JSON.stringify({ threads, sums, digests }));`,
};

const project = useProject();
beforeAll(() => project.write(PROGRAMS));

describe.each([
  // Without these variables, the one reports crashes to its makers and the other looks for updates.
  ['Bun', ['DO_NOT_TRACK=1', process.env.TENSORLANE_BUN, '--no-install']],
  ['Deno', ['DENO_NO_UPDATE_CHECK=1', process.env.TENSORLANE_DENO, 'run', '--cached-only']],
])('%s', (_, command) => {
  const outputOf = (program) => JSON.parse(project.run('env', [...command, program]));

  test("gives Node's bytes for every op", () => {
    expect(outputOf('bytes.mjs')).toEqual(JSON.parse(project.node('bytes.mjs')));
  });

  test('gives them on two threads across heap growth, and ends by itself', () => {
    expect(outputOf('threads.mjs')).toEqual({
      threads: 2,
      sums: [2 ** 21, 2 ** 23, 2 ** 25, 2 ** 27],
      digests: JSON.parse(project.node('threads.mjs')).digests,
    });
  });
});

test("Deno's open files are sources, also for reads at the same time", () => {
  project.write({
    'files.mjs': `
      import * as tl from 'tensorlane';
      const table = tl.arange(3e6).astype('int32').reshape([3, 1e6]);
      await Deno.writeFile('table.npz', tl.streamNpz({ table }));
      await Deno.writeFile('one.tfrecord', tl.writeTFRecords([Uint8Array.of(7)]));
      using file = await Deno.open('table.npz');
      const { read } = await tl.openNpz(file);
      const parts = await Promise.all([0, 1, 2].map((start) => read('table', { start })));
      const records = await Array.fromAsync(tl.readTFRecords(await Deno.open('one.tfrecord')));
      const folder = await tl.openNpy(await Deno.open('.')).catch((error) => error.code);
      console.log(JSON.stringify([parts.map((part, start) => part.equals(table.slice(start))), records[0][0], folder]));`,
  });
  const command = ['DENO_NO_UPDATE_CHECK=1', process.env.TENSORLANE_DENO, 'run', '--cached-only', '-RW'];
  expect(JSON.parse(project.run('env', [...command, 'files.mjs']))).toEqual([
    [true, true, true],
    7,
    'invalid-argument',
  ]);
});
