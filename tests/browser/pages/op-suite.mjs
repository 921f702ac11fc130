// One call of every op that computes or moves values, for comparing engines. Inputs come from integer arithmetic, which every
// engine does alike, and sizes are odd, so that both the vector loops and their tails run.

const ROWS = 37;
const COLUMNS = 131;

/** `count` numbers in [low, high), from a linear congruential generator. */
function uniform(count, low, high, seed) {
  let state = seed;
  return Float64Array.from({ length: count }, () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return low + (high - low) * (state / 2 ** 32);
  });
}

const words = (text) => text.trim().split(/\s+/);

const UNARY = words(`neg abs sign square exp expm1 sin cos tanh erf sigmoid relu gelu floor ceil round trunc
  isNaN isFinite softmax logSoftmax l2Normalize sort argsort`);
const UNARY_ON_POSITIVES = words('sqrt rsqrt log log1p log2 log10');
const BINARY = words('add sub mul div floorDiv mod minimum maximum eq ne lt le gt ge');
const BITWISE = words('and or xor shiftLeft shiftRight');
const REDUCTIONS = words('sum mean min max argmin argmax any all variance std norm cumsum logSumExp');
const CASTS = words(`bool int8 uint8 int16 int32 int64 uint64 float16 bfloat16 float32 float64 float8e4m3fn
  float8e5m2`);
const FILTERS = words(
  'nearest bilinear bicubic area pillow-nearest pillow-bilinear pillow-bicubic pillow-lanczos',
);

/** No case may give a NaN: its sign and payload are the one thing in which engines may differ. */
function* cases(tl) {
  const matrix = (dtype, low, high, seed) =>
    tl.tensor(uniform(ROWS * COLUMNS, low, high, seed), { shape: [ROWS, COLUMNS] }).astype(dtype);

  for (const dtype of ['float16', 'float32', 'float64']) {
    const signed = matrix(dtype, -9, 9, 1);
    const positive = matrix(dtype, 0.5, 40, 2);
    for (const op of UNARY) yield [`${op} ${dtype}`, signed[op]()];
    for (const op of UNARY_ON_POSITIVES) yield [`${op} ${dtype}`, positive[op]()];
    yield [`pow ${dtype}`, positive.pow(signed)];
    yield [`prod ${dtype}`, matrix(dtype, 0.9, 1.1, 3).prod(1)];
    for (const op of REDUCTIONS) {
      for (const axis of [0, 1]) yield [`${op} ${dtype} along ${axis}`, signed[op](axis)];
    }
    yield [`sum of all ${dtype}`, signed.sum()];
    yield [`matmul ${dtype}`, signed.matmul(positive.T)];
    yield [`topk ${dtype}`, signed.topk(5).values];
    for (const target of CASTS) yield [`${dtype} to ${target}`, signed.mul(30).astype(target)];
  }

  for (const dtype of ['int8', 'int32', 'int64', 'float32', 'float64']) {
    const [left, right] = [matrix(dtype, -100, 100, 4), matrix(dtype, 1, 7, 5)];
    for (const op of dtype.startsWith('int') ? [...BINARY, ...BITWISE] : BINARY) {
      yield [`${op} ${dtype}`, left[op](right)];
      yield [`${op} ${dtype}, transposed and broadcast`, left.T[op](right.index(':', 0))];
    }
  }
  yield ['matmul int8', matrix('int8', -128, 128, 6).matmul(matrix('int8', -128, 128, 7).T)];
  yield ['subnormals', matrix('float32', -1e-37, 1e-37, 8).mul(1e-3)];

  const values = matrix('float32', -3, 3, 9);
  const quantized = values.quantize({ dtype: 'int8', scale: 0.03, zeroPoint: 4 });
  yield ['quantize', quantized];
  yield ['dequantize', quantized.dequantize()];
  yield ['normalize', values.normalize({ mean: 0.1, std: 0.7 })];
  yield ['where', tl.where(values.gt(0), values, values.clip(-1, 1))];
  yield ['linspace', tl.linspace(-1, 7, 333)];
  yield ['rand', tl.rand([999], { seed: 7 })];
  yield ['randn', tl.randn([999], { seed: 7 })];
  yield ['torch randn', tl.randn([999], { seed: 7, generator: 'torch' })];
  for (const op of words('tan atan sinh cosh asinh')) yield [op, values.astype('float64')[op]()];
  for (const op of words('atan2 hypot logAddExp')) yield [op, values.astype('float64')[op](values.flip())];
  yield ['pinv', tl.pinv(values.astype('float64'))];
  yield ['eigh', tl.eigh(tl.einsum('ik,jk', values, values).astype('float64')).vectors];
  yield ['quantile', tl.quantile(values, [0.1, 0.7], 1)];
  yield ['sampleLogits', tl.sampleLogits(values, { seed: 7, topP: 0.9 })];

  const image = { data: Uint8ClampedArray.from(uniform(97 * 61 * 4, 0, 255, 10)), width: 97, height: 61 };
  const pixels = tl.fromPixels(image);
  for (const filter of FILTERS) {
    const options = {
      width: 48,
      height: 48,
      fit: 'letterbox',
      filter,
      scale: 1 / 255,
      mean: 0.45,
      std: 0.22,
    };
    yield [`preprocess ${filter}`, tl.preprocess(image, options).tensor];
    yield [`resize ${filter}`, tl.resize(pixels, { width: 150, height: 33, filter })];
  }

  const [y, u, v] = [97 * 61, 49 * 31, 49 * 31].map((count, plane) => ({
    data: Uint8Array.from(uniform(count, 0, 256, 12 + plane)),
    rowStride: plane === 0 ? 97 : 49,
  }));
  const turned = { width: 40, height: 40, fit: 'cover', rotate: 90, channels: 'gray', dtype: 'float16' };
  const { tensor: fromYuv, transform } = tl.preprocess({ y, u, v, width: 97, height: 61 }, turned);
  yield ['preprocess YUV', fromYuv];
  yield ['toSource', transform.toSource(values.slice(0, 4).T)];
  yield ['resize float32', tl.resize(values.expandDims(2), { width: 50, height: 90, filter: 'bicubic' })];
  yield ['resizeArgmax', tl.resizeArgmax(pixels.astype('float32'), { width: 150, height: 33 })];
  yield ['cropOrPad', tl.cropOrPad(pixels, { width: 120, height: 33 })];
  yield ['rot90', tl.rot90(pixels, 1)];
  yield ['toImageData', tl.tensor(tl.toImageData(pixels).data)];

  const order = values.argsort(1);
  yield ['take', values.take(order.index(0), 1)];
  yield ['takeAlongAxis', values.takeAlongAxis(order, 1)];
  yield ['compress', values.compress(values.index(0).gt(0), 1)];
  yield ['nonzero', values.gt(1).nonzero()];
  yield ['pad', values.pad(3, { mode: 'reflect' })];
  yield ['tile and repeat', values.tile([2, 1]).repeat(2, 1)];
  yield ['concat and stack', tl.stack([tl.concat([values, values], 1)], 2)];
  yield ['arange', tl.arange(0, 9, 0.07, { dtype: 'float32' })];
  yield ['int4', values.mul(2).astype('int4')];

  yield ['writeNpy', tl.tensor(tl.writeNpy(values.T))];
  yield ['writeNpz', tl.tensor(tl.writeNpz({ values, order }, { compress: true }))];
  yield ['writeSafetensors', tl.tensor(tl.writeSafetensors({ values, order }))];
  yield ['encodeExample', tl.tensor(tl.encodeExample({ values, label: 'é' }))];

  for (const dtype of ['float32', 'float64']) {
    const wave = matrix(dtype, -1, 1, 15).flatten();
    const frames = { fftSize: 400, hop: 160 };
    for (const n of [131, 840, 20_000]) {
      yield [`rfft and irfft of ${n} ${dtype}`, tl.irfft(tl.rfft(wave, { n }))];
      yield [`fft and ifft of ${n} ${dtype}`, tl.ifft(tl.fft(tl.stack([wave, wave.flip()], 1), { n }))];
    }
    for (const name of ['hannWindow', 'hammingWindow', 'blackmanWindow'])
      yield [`${name} ${dtype}`, tl[name](401, { dtype })];
    yield [`stft and istft ${dtype}`, tl.istft(tl.stft(wave, frames), frames)];
    yield [
      `melSpectrogram ${dtype}`,
      tl.powerToDb(tl.melSpectrogram(wave, { ...frames, sampleRate: 16_000, mels: 41 })),
    ];
    yield [`whisperFeatures ${dtype}`, tl.whisperFeatures(wave)];
    yield [`kaldiFbank ${dtype}`, tl.kaldiFbank(wave, { dither: 0.1, useEnergy: true })];
    yield [
      `resample ${dtype}`,
      tl.resample(wave, { from: 44_100, to: 16_001, resamplingMethod: 'sincInterpKaiser' }),
    ];
    yield [`writeWav and readWav ${dtype}`, tl.readWav(tl.writeWav(wave, { sampleRate: 8000 })).samples];
  }
  yield ['melFilters', tl.melFilters({ sampleRate: 22_050, fftSize: 401, mels: 41 })];

  const boxes = tl.convertBoxes(
    tl.tensor(uniform(800, 5, 60, 11), { shape: [200, 4] }).astype('float32'),
    'xywh',
    'xyxy',
  );
  yield ['boxIou', tl.boxIou(boxes, boxes)];
  yield ['nms', tl.nms(boxes, values.flatten().slice(0, 200), { iouThreshold: 0.4 })];

  const corners = boxes.reshape([-1, 2]);
  const tilt = tl
    .estimateTransform(corners, corners.add(corners.sqrt()), 'perspective')
    .matmul(tl.rotationMatrix({ x: 40, y: 30, degrees: 21 }));
  yield ['estimateTransform and rotationMatrix', tilt];
  for (const filter of ['nearest', 'bilinear', 'bicubic']) {
    yield [`warp ${filter}`, tl.warp(pixels, tilt, { width: 140, height: 70, filter })];
    yield [
      `gridSample ${filter}`,
      tl.gridSample(values.expandDims([0, 1]), boxes.sin().reshape([1, 20, 20, 2]), { filter }),
    ];
  }
  yield [
    'warp YUV',
    tl.preprocess({ y, u, v, width: 97, height: 61 }, { warp: tilt, width: 40, height: 40 }).tensor,
  ];
  for (const name of ['gaussianBlur', 'boxBlur', 'dilate'])
    yield* [pixels, values].map((t) => [`${name} ${t.dtype}`, tl[name](t, { size: 11 })]);
  yield ['centroids', tl.connectedComponents(values.gt(1)).centroids];
  yield ['rectangles', tl.stack(tl.findContours(values.gt(1)).map((contour) => tl.minAreaRect(contour)))];
  const overlaps = tl.boxIou(...[0, 80].map((start) => boxes.reshape([-1, 5]).slice(start, start + 80)));
  yield ['rotated boxIou', overlaps];
  yield ['linearSumAssignment', tl.linearSumAssignment(overlaps, { maximize: true }).columns];
}

async function sha256(array) {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', array));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
}

/** The dtype, the shape and a digest of the bytes of each case's result, by name. */
export async function runSuite(tl) {
  const results = {};
  for (const [name, tensor] of cases(tl)) {
    results[name] = `${tensor.dtype} [${tensor.shape}] ${await sha256(tensor.toTypedArray())}`;
  }
  return results;
}
