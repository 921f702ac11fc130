const { join } = require('node:path');
const { ROOT, tool, useProject } = require('./project.js');

const project = useProject();

/** Compiles only if the declarations load, are precise, and refuse the lines marked as errors. */
const USAGE = `
  import { tensor, TensorError, zeros, type Tensor } from 'tensorlane';

  const floats: Tensor<'float32'> = tensor([1, 2]).add(tensor([3, 4]));
  const values: Float32Array = floats.toTypedArray();
  const bytes: Uint8Array = zeros([2], { dtype: 'uint8' }).data;
  const counts: BigInt64Array = floats.astype('int64').data;
  export const isShapeError = (error: unknown) => error instanceof TensorError && error.code === 'shape';
  export { values, bytes, counts };
  floats.take([[0], [1]] as const, null).sort(null).softmax(null);

  // @ts-expect-error: the array's type follows the dtype
  export const wrong: Int32Array = floats.data;
  // @ts-expect-error: no such dtype
  floats.astype('float31');
  // @ts-expect-error: no such option
  zeros([2], { dtipe: 'uint8' });
`;

const USAGE_OF_DTYPES = `
  import { TensorInfo, zeros, type Tensor } from 'tensorlane';

  declare const output: Tensor;
  // @ts-expect-error: the dtype is not known yet
  export const unchecked: Float32Array = output.data;
  export const checked: Float32Array = output.as('float32').data;
  export const first: bigint | boolean = output.is('int64') ? output.get(0) : output.is('bool') && output.item();
  // @ts-expect-error: only the branch that passed the test is narrowed
  export const other: Float32Array | null = output.is('float32') ? null : output.data;
  declare const either: Tensor<'uint8'> | Tensor<'string'>;
  export const text: string = either.is('uint8') ? String(either.data[0]) : either.item();

  const frame = new TensorInfo({ shape: [4, 6], pixelFormat: 'rgb888' });
  export const pixels: Uint8Array = zeros(frame.autoPadding().with({ shape: [2, 2] })).rawData;
  export const depths: Int16Array = zeros(frame.with({ pixelFormat: 's16' })).data;
  export const floats: Float32Array = zeros(frame.with({ dtype: 'float32' })).data;
  export const ids: Int32Array = zeros(new TensorInfo({ shape: [1], dtype: 'int32' })).data;
  export const port: TensorInfo = TensorInfo.fromOnnx({});
  export const values: () => unknown = output.toArray.bind(output);
  export const sizeOf = (value: unknown) => (value instanceof TensorInfo ? value.size : 0);
  // @ts-expect-error: a new shape leaves the dtype as it is
  export const changed: TensorInfo<'int8'> = frame.with({ shape: [1, 1] });
  // @ts-expect-error: neither a dtype nor a pixel format
  new TensorInfo({ shape: [1] });
`;

const USAGE_OF_GENERICS = `
  import { concat, tensor, where, type DType, type FloatDType, type Tensor } from 'tensorlane';

  export function layerNorm<D extends FloatDType>(t: Tensor<D>, gain: Tensor<D>): Tensor<D> {
    const centred = t.sub(t.mean(-1, { keepDims: true }));
    return centred.div(centred.square().sum(-1, { keepDims: true }).add(1e-5).sqrt()).mul(gain);
  }
  export function attend<D extends 'float32' | 'float64'>(q: Tensor<D>, k: Tensor<D>, mask: Tensor): Tensor<D> {
    return where(mask, q.matmul(k.T).clip(-9, 9), -Infinity).softmax().matmul(concat([k, k], 1));
  }
  export const total = <D extends DType>(t: Tensor<D>): number | bigint => t.sum().item();
  // @ts-expect-error: an integer dtype would not stay
  export const grown = <D extends DType>(t: Tensor<D>): Tensor<D> => t.exp();

  const matrix = tensor([[1, 2]]).add([3, 4]);
  export const rows: number[][] = matrix.toArray(2).map((row) => row.map((x) => x + 1));
  export const counts: bigint[] = matrix.gt(0).sum(0).toArray(1);
  export const share: number = Number(matrix.gt(0).sum()) / matrix.size;
  export const applied: Tensor<'float32'> = matrix.matmul([1, 2]).assign([3]);
  export const views: Tensor<'float32'>[] = [...matrix];
  export const scaled = matrix.normalize({ mean: matrix.mean(0), std: matrix.std(0) });
  // @ts-expect-error: rank 2 gives rows
  export const flat: number[] = matrix.toArray(2);
`;

const USAGE_WITH_DOM = `
  import { fromPixels, preprocess, presets, readPixels, toImageData, zeros } from 'tensorlane';

  declare const image: ImageData;
  declare const video: HTMLVideoElement;
  declare const file: File;
  const levels = zeros([3, 8, 8], { dtype: 'int8' });
  export const inputs: [Float32Array, Uint8Array, Int8Array] = [
    preprocess(image, presets.yolo).tensor.data,
    preprocess(image, { ...presets.clip, dtype: 'uint8' }).tensor.data,
    preprocess(image, { ...presets.yolo, width: 8, height: 8, out: levels }).tensor.data,
  ];
  export const stated: number[] = [presets.yolo.width, ...presets.imagenet.mean];
  export const shown: ImageData = toImageData(fromPixels(image));
  export const frames = [readPixels(video), readPixels(file)].map(async (each) => fromPixels(await each));
`;

const USAGE_WITH_NODE = `
  import { open, readFile, writeFile } from 'node:fs/promises';
  import { decodeExample, encodeExample, openSafetensors, readNpy, writeNpz, writeSafetensors } from 'tensorlane';
  import { decodeSequenceExample, encodeSequenceExample, openNpy, streamNpz, zeros, type Tensor } from 'tensorlane';

  using scratch = zeros([2]);
  export const loaded = [readNpy(await readFile('a.npy')), await openSafetensors(await open('a.safetensors'))];

  interface Row { pixels: Tensor; name: string; raw: DataView }
  declare const row: Row;
  const decoded = decodeExample(encodeExample(row), { pixels: row.pixels.info });
  export const saved = [encodeExample(decoded), writeNpz(decoded), writeSafetensors(new Map([['a', scratch]]))];
  const sequence = decodeSequenceExample(await readFile('a.pb'), { lists: { ids: { dtype: 'int32' } } });
  export const ids: Int32Array = sequence.lists.ids[0].data;
  export const again = [encodeSequenceExample(sequence), encodeSequenceExample(decodeSequenceExample(saved[0]))];
  await writeFile('b.npz', streamNpz(decoded, { compress: true, signal: AbortSignal.timeout(9) }));
  export const fields: readonly string[] | undefined = (await openNpy(await open('a.npy'))).info.fields;
  export const infos = await openSafetensors(saved[2]).then(({ names, info }) => names.map(info));
  // @ts-expect-error: the spec has no such list
  sequence.lists.frames;
  // @ts-expect-error: not every member is a tensor
  writeNpz(row);
`;

const USAGE_WITH_RUNTIMES = `
  import * as transformers from '@huggingface/transformers';
  import * as ort from 'onnxruntime-web';
  import { fromOnnx, preprocess, presets, TensorInfo, toImageData, toOnnx, zeros } from 'tensorlane';

  declare const session: ort.InferenceSession;
  declare const image: transformers.RawImage;
  const { tensor } = preprocess(image, presets.clip);
  TensorInfo.fromOnnx(session.inputMetadata[0]).check(tensor);
  const feed: ort.Tensor = toOnnx(tensor, ort);
  const theirs: transformers.Tensor = toOnnx(tensor, transformers);
  export const values: Float32Array[] = [fromOnnx(feed).as('float32').data, fromOnnx(theirs).as('float32').data];
  const { data, width, height } = toImageData(zeros([2, 2]));
  export const images = [new transformers.RawImage(data, width, height, 4), transformers.RawImage.fromTensor(theirs)];
  // @ts-expect-error: the result has the runtime's own type
  toOnnx(tensor, transformers).reshape([1]);
`;

beforeAll(() =>
  project.write({
    'use.mts': USAGE,
    'use.cts': USAGE,
    'dtypes.mts': USAGE_OF_DTYPES,
    'generics.mts': USAGE_OF_GENERICS,
    'dom.mts': USAGE_WITH_DOM,
    'node.mts': USAGE_WITH_NODE,
    'runtimes.mts': USAGE_WITH_RUNTIMES,
  }),
);

/** Type-checks strictly, declaration files included, and returns what tsc has to say. */
function diagnostics(files, options) {
  const compilerOptions = { strict: true, noEmit: true, target: 'ES2022', types: [], ...options };
  project.write({
    'tsconfig.json': JSON.stringify({
      files,
      compilerOptions: { skipDefaultLibCheck: true, ...compilerOptions },
    }),
  });
  const { status, stdout } = project.attempt(tool('tsc'), []);
  return { status, stdout };
}

const CLEAN = { status: 0, stdout: '' };

describe.each([
  ['node16', 'node16'],
  ['bundler', 'esnext'],
])('under %s resolution', (moduleResolution, module) => {
  const files = ['use.mts', 'use.cts', 'dtypes.mts', 'generics.mts'];

  test('the types need nothing but ES2022', () => {
    expect(diagnostics(files, { module, moduleResolution, lib: ['ES2022'] })).toEqual(CLEAN);
  });

  test("the types accept the DOM's", () => {
    expect(diagnostics([...files, 'dom.mts'], { module, moduleResolution, lib: ['ES2022', 'DOM'] })).toEqual(
      CLEAN,
    );
  });
});

test("the types accept Node's, and `using`", () => {
  const options = { module: 'node16', lib: ['ESNext'], types: ['node'], skipLibCheck: true };
  expect(diagnostics(['node.mts'], { ...options, typeRoots: [join(ROOT, 'node_modules/@types')] })).toEqual(
    CLEAN,
  );
});

test('the types accept those of ONNX Runtime and transformers.js', () => {
  const inRoot = (path) => [join(ROOT, 'node_modules', path)];
  const paths = {
    '@huggingface/transformers': inRoot('@huggingface/transformers/types/transformers.d.ts'),
    'onnxruntime-web': inRoot('onnxruntime-common/dist/esm/index.d.ts'),
  };
  const options = {
    module: 'esnext',
    moduleResolution: 'bundler',
    lib: ['ESNext', 'DOM'],
    skipLibCheck: true,
    paths,
  };
  expect(diagnostics(['runtimes.mts'], options)).toEqual(CLEAN);
});
