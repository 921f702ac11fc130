/**
 * Runs an op of each kind that shares its work among threads, at sizes that do not divide evenly. It refers to
 * nothing outside itself, so that it can be sent to a page.
 * @returns {[name: string, bytes: Uint8Array][]}
 */
function splitOps(tl) {
  return tl.scope(() => {
    const a = tl.randn([701, 1031], { seed: 1 });
    const b = tl.randn([1031, 211], { seed: 2 });
    const bytes = tl.rand([601, 803, 3], { seed: 3 }).mul(256).astype('uint8');
    const size = { width: 333, height: 257 };
    const turn = tl.rotationMatrix({ x: 200, y: 150, degrees: 25, scale: 0.7 });
    const results = {
      add: a.add(a.flip(1)),
      exp: a.exp(),
      tanh: a.astype('float64').tanh(),
      softmax: a.softmax(),
      sum: a.sum(),
      'sum of axis 0': a.sum(0),
      'sum of axis 1': a.sum(1),
      variance: a.variance(0),
      argmax: a.argmax(0),
      transpose: a.T.contiguous(),
      cast: a.astype('float16'),
      quantize: a.quantize({ dtype: 'int4', scale: 0.3 }),
      dequantize: a.quantize({ dtype: 'nf4', scale: 3 }).dequantize(),
      normalize: bytes.normalize({ mean: [1, 2, 3], std: [4, 5, 6] }),
      sort: a.sort(),
      matmul: a.matmul(b),
      'matrix times vector': a.matmul(b.index(':', 0)),
      'put with a sum': a.clone().put(bytes.index(':', 0, 0), a.slice(0, 601), 0, { reduce: 'add' }),
      'torch randn': tl.randn([300_001], { seed: 5, generator: 'torch' }),
      svd: tl.svd(b.slice(0, 1030).reshape([-1, 10, 211]).slice(0, 9, { axis: 2 })).u,
      eigh: tl.eigh(a.slice(0, 1024, { axis: 1 }).reshape([-1, 8, 8]).slice(0, 3000)).vectors,
      filterLogits: tl.filterLogits(a, { topK: 500, topP: 0.9 }),
      sampleLogits: tl.sampleLogits(a, { seed: 6, topP: 0.9 }),
      multinomial: tl.multinomial(a.abs(), 3, { seed: 7 }),
      resize: tl.resize(bytes.astype('float32'), { ...size, filter: 'bicubic' }),
      'Pillow resize': tl.resize(bytes, { ...size, filter: 'pillow-lanczos' }),
      preprocess: tl.preprocess(bytes, tl.presets.yolo).tensor,
      warp: tl.warp(bytes, turn, { ...size, border: 'reflect' }),
      'preprocess with a warp': tl.preprocess(bytes, { ...size, warp: turn, filter: 'bicubic' }).tensor,
      gridSample: tl.gridSample(a.expandDims([0, 1]), tl.randn([1, 301, 299, 2], { seed: 4 })),
      gaussianBlur: tl.gaussianBlur(bytes, { sigma: 2 }),
      'float gaussianBlur': tl.gaussianBlur(a, { sigma: 1.5 }),
      boxBlur: tl.boxBlur(a, { size: 11 }),
      dilate: tl.dilate(bytes, { size: 6 }),
      connectedComponents: tl.connectedComponents(a.tile([2, 1]).gt(0)).labels,
      rfft: tl.rfft(a, { axis: 0 }),
      'folded rfft': tl.rfft(a.flatten(), { n: 300_000 }),
      stft: tl.stft(b.flatten(), { fftSize: 400, hop: 160 }),
      istft: tl.istft(tl.randn([257, 701, 2], { seed: 5 }), { fftSize: 512, hop: 128 }),
      whisperFeatures: tl.whisperFeatures(b.flatten()),
      kaldiFbank: tl.kaldiFbank(b.flatten(), { dither: 1 }),
      resample: tl.resample(b.flatten(), { from: 44_100, to: 16_001 }),
      'rotated boxIou': tl.boxIou(...[a, b].map((t) => t.index(':300', ':5').abs())),
    };
    return Object.entries(results).map(([name, t]) => [name, new Uint8Array(t.toTypedArray().buffer)]);
  });
}

module.exports = { splitOps };
