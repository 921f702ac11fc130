// What a careful programmer would write for sound without tensorlane. Tables are made once, and are not timed.

const [PFFFT_REAL, PFFFT_COMPLEX, PFFFT_FORWARD] = [0, 1, 0];

/** A transform of `n` points from `input` to `output`, which are places in pffft's HEAPF32. */
function pffftPlan(pffft, n, kind) {
  const setup = pffft._pffft_new_setup(n, kind);
  const [input, output, work] = [0, 1, 2].map(() => pffft._pffft_aligned_malloc(8 * n + 16));
  const run = (from = input, to = output) =>
    pffft._pffft_transform_ordered(setup, from, to, work, PFFFT_FORWARD);
  return { memory: () => pffft.HEAPF32, input: input / 4, output: output / 4, run };
}

/** The real transform of each row, in a library's own memory. `transform(from, to)` takes addresses. */
function rowsIn(library, [allocate, free], { values, shape: [rows, n] }, pitch, transform) {
  const source = allocate(values.byteLength);
  library.HEAPF32.set(values, source / 4);
  function run() {
    const result = allocate(4 * rows * pitch);
    for (let row = 0; row < rows; row++) transform(source + 4 * row * n, result + 4 * row * pitch);
    return result;
  }
  return { run, free, read: (result) => library.HEAPF32.subarray(result / 4, result / 4 + rows * pitch) };
}

export function kissfftRows(kiss, input) {
  const [, n] = input.shape;
  const plan = kiss._kiss_fftr_alloc(n, false, 0, 0);
  return rowsIn(kiss, [kiss._malloc, kiss._free], input, n + 2, (from, to) =>
    kiss._kiss_fftr(plan, from, to),
  );
}

export function pffftRows(pffft, input) {
  const [rows, n] = input.shape;
  const memory = [pffft._pffft_aligned_malloc, pffft._pffft_aligned_free];
  const contender = rowsIn(pffft, memory, input, n, pffftPlan(pffft, n, PFFFT_REAL).run);
  // It keeps the last bin in place of the first one's imaginary part.
  function read(result) {
    const [packed, spectra] = [contender.read(result), new Float32Array(rows * (n + 2))];
    for (let row = 0; row < rows; row++) {
      spectra.set(packed.subarray(row * n, (row + 1) * n), row * (n + 2));
      spectra.copyWithin(row * (n + 2) + n, row * (n + 2) + 1, row * (n + 2) + 2)[row * (n + 2) + 1] = 0;
    }
    return spectra;
  }
  return { ...contender, read };
}

/** Gives a function that writes the logarithm of each band of `power`, using only the weights that are not zero. */
function bandLogarithms(filters, floor, scale) {
  const firsts = Int32Array.from(filters, (row) => Math.max(0, row.findIndex(Boolean)));
  const ends = Int32Array.from(filters, (row) => row.findLastIndex(Boolean) + 1);
  const weights = Float32Array.from(filters.flatMap((row, band) => row.slice(firsts[band], ends[band])));
  return (power, out, at, step) => {
    for (let band = 0, w = 0; band < firsts.length; band++, at += step) {
      let sum = 0;
      for (let bin = firsts[band], end = ends[band]; bin < end; bin++) sum += power[bin] * weights[w++];
      out[at] = Math.log(Math.max(sum, floor)) * scale;
    }
  };
}

export const whisperAroundPffft = (pffft, ...tables) =>
  whisperLoop(pffftPlan(pffft, 400, PFFFT_COMPLEX), ...tables);
export const fbankAroundPffft = (pffft, ...tables) => fbankLoop(pffftPlan(pffft, 512, PFFFT_REAL), ...tables);

/** pffft has no real transform of 400 points, so two frames go through one complex transform. */
export function whisperLoop({ memory, input, output, run }, window, filters) {
  const writeBands = bandLogarithms(filters, 1e-10, Math.LOG10E);
  const [even, odd, padded] = [201, 201, 480_400].map((length) => new Float32Array(length));
  return (wave) => {
    const [heap, out] = [memory(), new Float32Array(80 * 3000)];
    padded.fill(0, 200 + wave.length).set(wave, 200);
    for (let i = 1; i <= 200; i++) {
      padded[200 - i] = padded[200 + i];
      padded[480_199 + i] = padded[480_199 - i];
    }
    for (let frame = 0; frame < 3000; frame += 2) {
      for (let i = 0, at = 160 * frame; i < 400; i++, at++) {
        heap[input + 2 * i] = padded[at] * window[i];
        heap[input + 2 * i + 1] = padded[at + 160] * window[i];
      }
      run();
      for (let bin = 0; bin <= 200; bin++) {
        const mirror = output + (bin === 0 ? 0 : 800 - 2 * bin);
        const a = heap[output + 2 * bin];
        const b = heap[output + 2 * bin + 1];
        const c = heap[mirror];
        const d = heap[mirror + 1];
        even[bin] = 0.25 * ((a + c) * (a + c) + (b - d) * (b - d));
        odd[bin] = 0.25 * ((a - c) * (a - c) + (b + d) * (b + d));
      }
      writeBands(even, out, frame, 3000);
      writeBands(odd, out, frame + 1, 3000);
    }
    let largest = -Infinity;
    for (let i = 0; i < out.length; i++) if (out[i] > largest) largest = out[i];
    for (let i = 0; i < out.length; i++) out[i] = (Math.max(out[i], largest - 8) + 4) / 4;
    return out;
  };
}

/** Takes a real transform of 512 points. */
export function fbankLoop({ memory, input, output, run }, window, filters) {
  const writeBands = bandLogarithms(filters, 2 ** -23, 1);
  const power = new Float32Array(257);
  return (wave) => {
    const frames = Math.floor((wave.length - 400) / 160) + 1;
    const [heap, out] = [memory().fill(0, input, input + 512), new Float32Array(80 * frames)];
    for (let frame = 0, start = 0; frame < frames; frame++, start += 160) {
      let mean = 0;
      for (let i = 0; i < 400; i++) mean += wave[start + i];
      mean /= 400;
      for (let i = 0, previous = wave[start] - mean; i < 400; i++) {
        const centred = wave[start + i] - mean;
        heap[input + i] = (centred - 0.97 * previous) * 32_768 * window[i];
        previous = centred;
      }
      run();
      for (let bin = 1, at = output + 2; bin < 256; bin++, at += 2)
        power[bin] = heap[at] * heap[at] + heap[at + 1] * heap[at + 1];
      writeBands(power, out, 80 * frame, 1);
    }
    return out;
  };
}

/** torchaudio's filter from `from` samples to fewer, `to`, without the taps that are zero. */
export function plainResampler(from, to) {
  const cutoff = (0.99 * to) / from;
  const half = Math.ceil(6 / cutoff);
  const taps = 2 * half;
  const weights = Float32Array.from({ length: to * taps }, (_, i) => {
    const t = Math.PI * cutoff * ((i % taps) - half + 1 - ((Math.floor(i / taps) * from) % to) / to);
    return Math.abs(t) >= 6 * Math.PI ? 0 : cutoff * (t === 0 ? 1 : Math.sin(t) / t) * Math.cos(t / 12) ** 2;
  });
  const starts = Int32Array.from({ length: to }, (_, phase) => (phase * from) / to);
  return (wave) => {
    const padded = new Float32Array(wave.length + taps);
    padded.set(wave, half - 1);
    const out = new Float32Array(Math.ceil((wave.length * to) / from));
    for (let i = 0, phase = 0, period = 0; i < out.length; i++) {
      let first = 0;
      let second = 0;
      for (let at = period + starts[phase], w = phase * taps, end = w + taps; w < end; at += 2, w += 2) {
        first += padded[at] * weights[w];
        second += padded[at + 1] * weights[w + 1];
      }
      out[i] = first + second;
      if (++phase === to) {
        phase = 0;
        period += from;
      }
    }
    return out;
  };
}

/** Of a file of 16-bit stereo with the usual header. */
export function plainWavReader(file) {
  const pcm = new Int16Array(file.buffer, 44);
  const frames = pcm.length / 2;
  const out = new Float32Array(2 * frames);
  for (let i = 0; i < frames; i++) {
    out[i] = pcm[2 * i] / 32_768;
    out[frames + i] = pcm[2 * i + 1] / 32_768;
  }
  return out;
}

/** Leaves the header blank. */
export function plainWavWriter(wave) {
  const pcm = new Int16Array(22 + wave.length);
  for (let i = 0; i < wave.length; i++)
    pcm[22 + i] = Math.max(-32_768, Math.min(32_767, Math.floor(wave[i] * 32_768 + 0.5)));
  return pcm;
}
