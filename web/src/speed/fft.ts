// Fourier transforms in plain JavaScript, for the benchmark's loops over sound, which there run around pffft.
// They are Stockham's passes of radix 4 and 5 in float64, on real and imaginary parts in turn.

/** `run` transforms the numbers from `input` on in `memory()`, and writes the result from `output` on. */
interface Plan {
  memory: () => Float64Array;
  input: number;
  output: number;
  run: () => void;
}

/** A pass reads `x` from `from` on and writes it from `to` on. `stride` is the product of the radices before it. */
type Pass = (x: Float64Array, roots: Float64Array, from: number, to: number, stride: number) => void;

/** exp(-2πik / n) for each k below n. */
const rootsOf = (n: number) =>
  Float64Array.from({ length: 2 * n }, (_, i) =>
    Math.cos((2 * Math.PI * (i >> 1)) / n + (i % 2) * (Math.PI / 2)),
  );

function storeTurned(
  x: Float64Array,
  at: number,
  re: number,
  im: number,
  roots: Float64Array,
  root: number,
): void {
  x[at] = re * roots[root] - im * roots[root + 1];
  x[at + 1] = re * roots[root + 1] + im * roots[root];
}

const radix4: Pass = (x, roots, from, to, stride) => {
  const gap = roots.length >> 2;
  const step = 2 * stride;
  for (let root = 0; root < gap; root += step) {
    for (let a = from + root, end = a + step, out = to + 4 * root; a < end; a += 2, out += 2) {
      const b = a + gap,
        c = b + gap,
        d = c + gap;
      const evenRe = x[a] + x[c],
        evenIm = x[a + 1] + x[c + 1];
      const oddRe = x[b] + x[d],
        oddIm = x[b + 1] + x[d + 1];
      const acRe = x[a] - x[c],
        acIm = x[a + 1] - x[c + 1];
      const bdRe = x[b] - x[d],
        bdIm = x[b + 1] - x[d + 1];
      x[out] = evenRe + oddRe;
      x[out + 1] = evenIm + oddIm;
      storeTurned(x, out + step, acRe + bdIm, acIm - bdRe, roots, root);
      storeTurned(x, out + 2 * step, evenRe - oddRe, evenIm - oddIm, roots, 2 * root);
      storeTurned(x, out + 3 * step, acRe - bdIm, acIm + bdRe, roots, 3 * root);
    }
  }
};

const [COS_1, COS_2] = [0.4, 0.8].map((turn) => Math.cos(turn * Math.PI));
const [SIN_1, SIN_2] = [0.4, 0.8].map((turn) => Math.sin(turn * Math.PI));

const radix5: Pass = (x, roots, from, to, stride) => {
  const gap = (roots.length / 5) | 0;
  const step = 2 * stride;
  for (let root = 0; root < gap; root += step) {
    for (let a = from + root, end = a + step, out = to + 5 * root; a < end; a += 2, out += 2) {
      const b = a + gap,
        c = b + gap,
        d = c + gap,
        e = d + gap;
      const outerRe = x[b] + x[e],
        outerIm = x[b + 1] + x[e + 1];
      const innerRe = x[c] + x[d],
        innerIm = x[c + 1] + x[d + 1];
      const beRe = x[b] - x[e],
        beIm = x[b + 1] - x[e + 1];
      const cdRe = x[c] - x[d],
        cdIm = x[c + 1] - x[d + 1];
      const cos1Re = x[a] + COS_1 * outerRe + COS_2 * innerRe,
        cos1Im = x[a + 1] + COS_1 * outerIm + COS_2 * innerIm;
      const cos2Re = x[a] + COS_2 * outerRe + COS_1 * innerRe,
        cos2Im = x[a + 1] + COS_2 * outerIm + COS_1 * innerIm;
      const sin1Re = SIN_1 * beRe + SIN_2 * cdRe,
        sin1Im = SIN_1 * beIm + SIN_2 * cdIm;
      const sin2Re = SIN_2 * beRe - SIN_1 * cdRe,
        sin2Im = SIN_2 * beIm - SIN_1 * cdIm;
      x[out] = x[a] + outerRe + innerRe;
      x[out + 1] = x[a + 1] + outerIm + innerIm;
      storeTurned(x, out + step, cos1Re + sin1Im, cos1Im - sin1Re, roots, root);
      storeTurned(x, out + 2 * step, cos2Re + sin2Im, cos2Im - sin2Re, roots, 2 * root);
      storeTurned(x, out + 3 * step, cos2Re - sin2Im, cos2Im + sin2Re, roots, 3 * root);
      storeTurned(x, out + 4 * step, cos1Re - sin1Im, cos1Im + sin1Re, roots, 4 * root);
    }
  }
};

/** Of `n` complex points, where `n` is a product of fours and fives. The input is left as it was. */
export function complexPlan(n: number): Plan {
  const [x, roots] = [new Float64Array(6 * n), rootsOf(n)];
  const passes: { pass: Pass; from: number; to: number; stride: number }[] = [];
  let output = 0;
  for (let stride = 1; stride < n;) {
    const radix = (n / stride) % 4 === 0 ? 4 : 5;
    const to = output === 2 * n ? 4 * n : 2 * n;
    passes.push({ pass: radix === 4 ? radix4 : radix5, from: output, to, stride });
    [output, stride] = [to, stride * radix];
  }
  function run(): void {
    for (const { pass, from, to, stride } of passes) pass(x, roots, from, to, stride);
  }
  return { memory: () => x, input: 0, output, run };
}

/** Of `n` real points, by a complex transform of half as many. It leaves out the first bin and the last. */
export function realPlan(n: number): Plan {
  const half = complexPlan(n / 2);
  const [x, roots] = [half.memory(), rootsOf(n)];
  function run(): void {
    half.run();
    for (
      let k = 2, low = half.output + 2, high = half.output + n - 2;
      low <= high;
      k += 2, low += 2, high -= 2
    ) {
      const evenRe = 0.5 * (x[low] + x[high]),
        evenIm = 0.5 * (x[low + 1] - x[high + 1]);
      const oddRe = 0.5 * (x[low + 1] + x[high + 1]),
        oddIm = 0.5 * (x[high] - x[low]);
      const re = oddRe * roots[k] - oddIm * roots[k + 1],
        im = oddRe * roots[k + 1] + oddIm * roots[k];
      x[low] = evenRe + re;
      x[low + 1] = evenIm + im;
      x[high] = evenRe - re;
      x[high + 1] = im - evenIm;
    }
  }
  return { ...half, run };
}
