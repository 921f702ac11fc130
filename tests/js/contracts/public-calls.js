/**
 * One valid use of every public function and method that computes, on operands of `side` by `side` elements. It
 * refers to nothing outside itself, so that it can be sent to another process.
 * @returns {[name: string, makeArguments: () => unknown[]][]} For a method, the first argument is the tensor.
 */
function publicCalls(tl, side) {
  const shape = [side, side];
  const size = { width: side + 3, height: side - 1 };
  const floats = (extents = shape) => tl.rand(extents, { seed: 1 });
  const cast = (dtype, below, extents) => tl.scope(() => floats(extents).mul(below).astype(dtype));
  const integers = () => cast('int32', side);
  const mask = (extents) => tl.scope(() => floats(extents).gt(0.5));
  const image = () => cast('uint8', 256, [side, side, 3]);
  const boxes = () => tl.scope(() => floats([side, 4]).sort());
  const points = () => floats([side * 4, 2]);
  const matrices = () => tl.scope(() => floats([Math.ceil(side ** 2 / 32), 4, 4]).add(tl.eye(4).mul(4)));
  const tilt = () => tl.tensor([1, 0.2, 0, -0.1, 1, 2, 0.001, 0, 1], { shape: [3, 3] });
  const texts = (word = 'text') => Array.from({ length: side * 4 }, (_, i) => word + i);
  const values = () => Float32Array.from({ length: side * side }, (_, i) => i % 251);
  const pixels = () => ({ data: new Uint8Array(values().buffer), width: side, height: side });
  const quantization = { dtype: 'int8', scale: 0.01 };
  const each = (names, makeArguments) => names.split(' ').map((name) => [name, makeArguments]);
  const record = () => [{ a: floats(), b: integers() }];
  const bytesOf = (write) => tl.scope(() => write(floats()));
  class OnnxTensor {
    constructor(type, data, dims) {
      Object.assign(this, { type, data, dims });
    }
  }

  return [
    ['tensor', () => [values(), { shape, dtype: 'float64' }]],
    ['tensor', () => [Array.from(values()), { shape, padding: 'auto' }]],
    ['tensor', () => [texts(), { dtype: 'string' }]],
    ['fromBytes', () => [values(), { shape, dtype: 'float32' }]],
    ['wrap', () => [tl.allocate('float32', side * side), { shape }]],
    ['allocate', () => ['float32', side * side]],
    ...each('zeros ones', () => [shape, { dtype: 'int32' }]),
    ['full', () => [shape, 2, { dtype: 'int16' }]],
    ['arange', () => [0, side * side, 1, { dtype: 'int32' }]],
    ['linspace', () => [0, 1, side * side, { dtype: 'float32' }]],
    ['eye', () => [side]],
    ...each('rand randn', () => [shape, { seed: 2 }]),
    ...each('concat stack', () => [[floats(), integers()], 1]),
    ['where', () => [mask(), floats(), 2]],

    ...each('data rawData info T toString toArray toMessage clone nonzero', () => [floats()]),
    ...each('toArray toByteArrays toMessage clone', () => [tl.tensor(texts())]),
    ...each('is as', () => [floats(), 'float32']),
    ...each('toTypedArray astype bitcast', () => [floats(), 'int32']),
    ...each('isContiguous contiguous', () => [tl.scope(() => floats().T), 'contiguous']),
    ['item', () => [floats([1])]],
    ['get', () => [floats(), [1, 2]]],
    ['getFlat', () => [floats(), 3, 'float64']],
    ['set', () => [floats(), [1, 2], 3]],
    ['set', () => [tl.tensor(texts()), 1, 'long'.repeat(side * side)]],
    ['reshape', () => [tl.scope(() => floats().T), [-1]]],
    ['index', () => [floats(), '::-1', { start: 1 }]],
    ['slice', () => [floats(), 1, 3, { axis: 1 }]],
    ['region', () => [floats(), [0, 1], [2, 3]]],
    ['transpose', () => [floats(), [1, 0]]],
    ['squeeze', () => [floats([1, side]), 0]],
    ...each('expandDims flatten flip unstack softmax logSoftmax l2Normalize cumsum', () => [floats(), 0]),
    ['broadcastTo', () => [floats(), [2, ...shape]]],
    ['split', () => [floats(), [1, 2], 1]],
    ['take', () => [floats(), [2, 0, 1], 1]],
    ['takeAlongAxis', () => [floats(), integers(), 1]],
    ['putAlongAxis', () => [floats(), integers(), floats(), 0]],
    ['compress', () => [floats(), mask([side]), 1]],
    ['pad', () => [floats(), 2, { mode: 'reflect' }]],
    ['putAlongAxis', () => [floats(), integers(), floats(), 0, { reduce: 'max' }]],
    ['put', () => [floats(), cast('int32', side, [side]), floats(), 0, { reduce: 'add' }]],
    ...each('swapAxes moveAxis', () => [floats(), 0, 1]),
    ['diagonal', () => [floats(), { offset: 1, axes: [1, 0] }]],
    ['slidingWindow', () => [floats(), 2, { step: 2, axis: 0 }]],
    ['diff', () => [floats(), { axis: 0, n: 1 }]],
    ['roll', () => [floats(), 3]],
    ['roll', () => [floats(), [1, -2], [0, 1]]],
    ...each('tril triu cumprod', () => [floats(), 1]),
    ['toArray', () => [floats(), 2]],
    ['toJSON', () => [floats()]],
    ['randn', () => [[side + 1, side], { seed: 2, generator: 'torch' }]],
    ['tile', () => [floats(), [2, 1]]],
    ['repeat', () => [floats(), 2, 1]],
    ['copyTo', () => [floats(), tl.zeros(shape)]],
    ['copyTo', () => [floats(), values()]],
    ['copyTo', () => [tl.tensor(texts('a longer text')), tl.tensor(texts())]],
    ['assign', (t = floats()) => [t, t.T]],
    ['load', () => [tl.zeros([1], { resizable: true }), values(), shape]],
    ['load', () => [tl.tensor(['a'], { resizable: true }), texts(), [side * 4]]],
    ['setShape', () => [tl.ones([1], { resizable: true }), shape]],
    ['quantize', () => [floats(), quantization]],
    ['dequantize', () => [tl.scope(() => floats().quantize(quantization))]],
    ['normalize', () => [image(), { mean: [1, 2, 3], std: 2 }]],

    ...each('add sub mul div floorDiv mod pow minimum maximum eq ne lt le gt ge', () => [floats(), 2]),
    ...each('and or xor shiftLeft shiftRight', () => [integers(), integers(), {}]),
    ...each('add matmul', (t = floats()) => [t, t.T, { out: t }]),
    ['not', () => [mask(), {}]],
    ...each('neg abs sign square relu floor ceil round trunc isNaN isFinite', () => [floats(), {}]),
    ...each('sqrt rsqrt exp expm1 log log1p log2 log10 sin cos tanh erf sigmoid gelu', () => [floats()]),
    ...each('rsub rdiv copySign atan2 hypot logAddExp', () => [floats(), Array(side).fill(2)]),
    ...each('reciprocal isInf tan asin acos atan sinh cosh asinh acosh atanh', () => [floats()]),
    ['bitCount', () => [integers()]],
    ['fuse', () => [(t) => t.neg()]],
    ['clip', () => [floats(), 0.2, 0.7, {}]],
    ...each('equals allClose matmul', () => [floats(), integers()]),
    ...each('sum prod mean min max argmin argmax variance std norm logSumExp', () => [floats(), 0, {}]),
    ...each('any all', () => [mask(), [0], { keepDims: true }]),
    ...each('sort argsort', () => [floats(), 0, { descending: true }]),
    ['topk', () => [floats(), side - 1, { axis: 0 }]],

    ...each('inv det slogdet cholesky qr eigh svd', () => [matrices()]),
    ['solve', () => [matrices(), floats([4, 2])]],
    ['lstsq', () => [matrices(), [1, 2, 3, 4], { rcond: 1e-6 }]],
    ['pinv', () => [matrices(), { rcond: 1e-6 }]],
    ['einsum', () => ['ij,j,i->i', floats(), floats([side]), floats([side])]],

    ['searchSorted', () => [tl.linspace(0, 1, 9), floats(), { side: 'right' }]],
    ['isIn', () => [integers(), [1, 3]]],
    ['interp', () => [floats(), [0, 0.5, 1], floats([3])]],
    ['unique', () => [integers()]],
    ['hamming', () => [cast('uint8', 256), cast('uint8', 256, [2, side])]],
    ['bincount', () => [integers(), { weights: floats(), length: side }]],
    ['histogram', () => [floats(), { bins: 7, range: [0, 1] }]],
    ['quantile', () => [floats(), [0.1, 0.9], 1, { keepDims: true }]],
    ['median', () => [floats(), 0]],
    ['oneHot', () => [cast('int32', 3), 3, { dtype: 'uint8' }]],
    ['meshgrid', () => [[floats([side]), tl.arange(side)], { indexing: 'ij' }]],
    ['padSequences', () => [[floats(), floats([1, side])], { value: 1, side: 'left', length: side }]],
    ['multinomial', () => [floats(), 2, { seed: 1, replacement: false }]],
    ['filterLogits', () => [floats(), { previous: [1], repetitionPenalty: 2, topK: 4, topP: 0.9 }]],
    ['sampleLogits', () => [floats(), { seed: 1, temperature: 0.5, minP: 0.1 }]],

    ['preprocess', () => [pixels(), { ...size, fit: 'letterbox' }]],
    ['preprocess', (t = floats([1, 3, ...shape])) => [image(), { filter: 'pillow-bicubic', out: t }]],
    ['fromPixels', () => [pixels()]],
    [
      'preprocess',
      () => [
        pixels(),
        {
          ...size,
          crop: { x: -2.5, y: 1, ...size },
          border: 'edge',
          background: 9,
          filter: 'opencv-bilinear',
        },
      ],
    ],
    ['preprocess', () => [image(), { longSide: side - 1, cropOrPad: size, align: 'topLeft' }]],
    ['toImageData', () => [image(), {}]],
    ['toImageData', () => [floats(), { range: [0, 1], colormap: 'turbo' }]],
    ['resize', () => [floats(), { width: side, height: side, alignCorners: true, out: floats() }]],
    ['presetFromConfig', () => [{ image_processor_type: 'ViTImageProcessor', size: side }]],
    [
      'instanceMasks',
      () => [
        floats([2, 3]),
        floats([3, 8, 8]),
        tl.tensor([
          [0, 0, side, side],
          [1, 1, 3, 4],
        ]),
        { transform: tl.scope(() => tl.preprocess(image()).transform) },
      ],
    ],
    ['resize', () => [image(), { ...size, filter: 'pillow-lanczos' }]],
    ...each('resize resizeArgmax cropOrPad', () => [floats([side, side, 2]), size]),
    ['rot90', () => [image(), 1, { layout: 'HWC' }]],
    ['convertBoxes', () => [boxes(), 'xyxy', 'cxcywh']],
    ['boxIou', () => [boxes(), boxes()]],
    ['nms', () => [boxes(), floats([side]), { iouThreshold: 0.5 }]],
    ['boxIou', () => [floats([side, 5]), floats([side, 5])]],
    ['nms', () => [floats([side, 5]), floats([side]), { iouThreshold: 0.5 }]],
    ['linearSumAssignment', () => [floats(), { maximize: true }]],
    [
      'warp',
      () => [image(), tilt(), { ...size, filter: 'bicubic', border: 'reflect', fill: 1, layout: 'HWC' }],
    ],
    ['preprocess', () => [pixels(), { ...size, warp: tilt(), border: 'edge' }]],
    ['gridSample', () => [floats([1, 2, ...shape]), floats([1, ...shape, 2]), { alignCorners: true }]],
    ['estimateTransform', () => [points(), tl.scope(() => points().exp()), 'perspective']],
    ['rotationMatrix', () => [{ x: 1, y: 2, degrees: 30, scale: 2 }]],
    ['transformPoints', () => [points(), tilt()]],
    ['connectedComponents', () => [mask(), { connectivity: 4 }]],
    ['findContours', () => [mask(), { holes: true }]],
    ...each('convexHull minAreaRect', () => [points()]),
    ['polygonArea', () => [points(), { oriented: true }]],
    ['polygonLength', () => [points(), { closed: false }]],
    ['simplifyPolygon', () => [points(), 0.1, { closed: true }]],
    ['fillPolygon', () => [cast('int32', side, [side, 2]), size]],
    ['gaussianBlur', () => [image(), { sigma: 1, size: 5, border: 'edge' }]],
    ...each('boxBlur dilate erode', () => [floats([2, ...shape]), { size: 3, layout: 'CHW' }]),
    ['labelScores', () => [floats([side * 4]), texts(), { top: 3 }]],

    ...each('fft ifft irfft', () => [floats([...shape, 2]), { n: side + 1, axis: 0, norm: 'ortho' }]),
    ['rfft', () => [floats(), { axis: 0 }]],
    ...each('hannWindow hammingWindow blackmanWindow', () => [
      side * side,
      { periodic: false, dtype: 'float64' },
    ]),
    ['stft', () => [floats(), { fftSize: 6, hop: 4, winLength: 3, window: [1, 2, 1], padMode: 'edge' }]],
    [
      'istft',
      () => [floats([...shape, 2]), { fftSize: 2 * side - 2, hop: side - 1, length: side * (side - 2) }],
    ],
    ['melFilters', () => [{ sampleRate: 8000, fftSize: side, mels: side, minHz: 50, maxHz: 3000, norm: 2 }]],
    ['melSpectrogram', () => [floats(), { sampleRate: 8000, fftSize: 64, hop: 32, mels: 8, power: 1 }]],
    ['powerToDb', () => [floats(), { ref: 'max', amin: 1e-5, topDb: 20, axes: [0] }]],
    ['whisperFeatures', () => [floats([2, side * side]), { mels: 20, chunkLength: 1 }]],
    [
      'kaldiFbank',
      () => [
        floats([1, side * side]),
        { sampleRate: 1000, frameShift: 5, mels: 4, dither: 1, subtractMean: true },
      ],
    ],
    ['resample', () => [floats(), { from: 441, to: 160, lowpassFilterWidth: 4, rolloff: 0.9 }]],
    ['writeWav', () => [floats([2, side * side]), { sampleRate: 8000, dtype: 'int24' }]],
    [
      'readWav',
      () => [bytesOf((t) => tl.writeWav(t.flatten(), { sampleRate: 8000 })), { start: 1, stop: -1 }],
    ],

    ['toOnnx', () => [floats(), { Tensor: OnnxTensor }]],
    ['toOnnx', () => [tl.tensor(texts()), { Tensor: OnnxTensor }]],
    ['fromOnnx', () => [{ type: 'float32', dims: shape, data: values(), location: 'cpu' }]],
    ['fromOnnx', () => [{ type: 'string', dims: [side * 4], data: texts() }]],
    ['toTfjs', () => [image(), { tensor: (data) => data }]],
    ['fromTfjs', () => [{ dtype: 'float32', shape, dataSync: values }]],
    ['fromMessage', () => [{ dtype: 'float32', shape, data: values().buffer }]],
    ['fromMessage', () => [{ dtype: 'string', shape: [side * 4], data: texts() }]],
    ['writeNpy', () => [tl.scope(() => floats().T)]],
    ['readNpy', () => [bytesOf(tl.writeNpy)]],
    ...each('writeNpz writeSafetensors encodeExample', record),
    ['encodeSequenceExample', () => [{ lists: { t: floats() } }]],
    ['decodeSequenceExample', () => [bytesOf((t) => tl.encodeSequenceExample({ lists: { t } }))]],
    ['decodeExample', () => [bytesOf((t) => tl.encodeExample({ t })), { t: { dtype: 'float32', shape } }]],
  ];
}

/** Calls the function, method or getter of that name. */
function perform(tl, name, values) {
  if (Object.hasOwn(tl, name)) return tl[name](...values);
  const { get, value } = Object.getOwnPropertyDescriptor(tl.Tensor.prototype, name);
  return (get ?? value).call(...values);
}

module.exports = { perform, publicCalls };
