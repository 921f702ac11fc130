// Programs keep working: no release drops or narrows a name of commit 4ccae66.
const { execFile } = require('node:child_process');
const { cpSync, readFileSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { promisify } = require('node:util');
const { ROOT, useProject } = require('../package/project.js');

const project = useProject({ empty: true });

// The compiler is several times slower inside Jest's sandbox.
async function breaksIn(folder) {
  const args = ['declarations.mjs', folder, 'released/declarations.json'];
  return JSON.parse((await promisify(execFile)(process.execPath, args, { cwd: __dirname })).stdout);
}

test("today's declarations keep every released one", async () => {
  expect(await breaksIn(join(ROOT, 'dist/types'))).toEqual([]);
});

test('the check finds what is dropped or narrowed, and lets what is wider pass', async () => {
  cpSync(join(ROOT, 'dist/types'), project.path('types'), { recursive: true });
  for (const [file, from, to] of [
    ['vision/index', 'fromPixels,', 'fromPixels as pixels,'],
    ['tensor/methods/message', 'toMessage(this', 'asMessage(this'],
    ['runtime/threads', 'count: number', 'count: 1 | 2'],
    ['vision/boxes', 'limit?: number', 'needed: 1; limit?: 5'],
    ['vision/source', "'bgra' | ", ''],
    ['tensor/methods/matmul', "? 'int32'", "? 'int16'"],
    ['tensor/methods/quantize', 'std: number | ', 'std: '],
    ['tensor/methods/copy', ' | Scalar | ', ' | '],
    ['tensor/info', 'TensorInfoOptions<D extends DType = DType>', 'TensorInfoOptions<D extends DType>'],
    // These two are wider.
    ['vision/boxes', 'scoreThreshold?: number', 'scoreThreshold?: number | null'],
    ['tensor/methods/views', /(?<=reshape\(shape: [^)]*)\)/, ', order?: string)'],
  ]) {
    const path = project.path('types', `${file}.d.ts`);
    const text = readFileSync(path, 'utf8');
    expect(text).toMatch(from);
    writeFileSync(path, text.replace(from, to));
  }
  expect((await breaksIn(project.path('types'))).sort()).toEqual([
    'NmsOptions.limit is narrowed',
    'NmsOptions.needed is required',
    'NormalizeOptions.std is narrowed',
    'PackedPixels.format is narrowed',
    'Tensor.assign is narrowed',
    'Tensor.toMessage is gone',
    'fromPixels is not exported',
    'setThreads is narrowed',
    'type MatmulOf is narrowed',
    'type TensorInfoOptions is changed',
  ]);
});
