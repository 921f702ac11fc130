// The sample file, computed on the spot from formulas that are common in models.
import { arange, concat, linspace, randn, scope, type Tensor, where, writeSafetensors } from 'tensorlane';

const range = (count: number) => arange(count).astype('float32');

/** The sines and cosines by which a transformer knows positions. */
function positionalEncoding(positions: number, width: number): Tensor {
  const frequencies = linspace(0, -Math.log(200), width / 2).exp();
  const angles = frequencies.expandDims(1).mul(range(positions).mul(0.25));
  return concat([angles.sin(), angles.cos()]);
}

/** Attention in which a token sees only those before it, and the nearer ones better. */
function causalAttention(tokens: number): Tensor {
  const distance = range(tokens).expandDims(1).sub(range(tokens));
  const scores = randn([tokens, tokens], { seed: 3 }).mul(0.6).sub(distance.mul(0.06));
  return where(distance.ge(0), scores, -Infinity).softmax();
}

/** A wave under a Gaussian, as the first layers of vision models learn. */
function gabor(height: number, width: number): Tensor {
  const [y, x] = [linspace(-1.6, 1.6, height).expandDims(1), linspace(-3, 3, width)];
  return x
    .square()
    .mul(0.3)
    .add(y.square())
    .neg()
    .exp()
    .mul(x.add(y.mul(0.5)).mul(7).cos());
}

/** Rings of colour, as `[height, width, 3]` bytes like a camera's frame. */
function frame(height: number, width: number): Tensor {
  const radius = linspace(-1, 1, height)
    .expandDims(1)
    .hypot(linspace(-1.5, 1.5, width));
  const phases = radius
    .mul(7)
    .expandDims(2)
    .add(linspace(0, 1.6, 3));
  return phases.cos().mul(radius.mul(-0.5).exp().expandDims(2)).mul(120).add(128).astype('uint8');
}

export function sampleFile(): File {
  const bytes = scope(() => {
    const tensors = {
      'positions.weight': positionalEncoding(256, 96),
      'attention.probs': causalAttention(64).astype('float16'),
      'stem.gabor': gabor(96, 256),
      'input.frame': frame(160, 240),
      'mlp.weight': randn([64, 192], { seed: 1 }).mul(0.02).astype('bfloat16'),
      'mlp.weight_int8': randn([64, 192], { seed: 1 }).mul(32).astype('int8'),
      'norm.bias': randn([96], { seed: 2 }).mul(0.1),
    };
    return writeSafetensors(tensors, { metadata: { origin: 'Computed by this page, with tensorlane' } });
  });
  return new File([bytes], 'sample.safetensors');
}
