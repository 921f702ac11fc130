// A letterbox and a face crop as a careful programmer would write them without a library.

export const SIDE = 640;
export const FILL = 114;

/** The rows that a landscape image takes in the letterbox. */
export function pictureRows({ width, height }) {
  const rows = Math.round((height * SIDE) / width);
  return { rows, top: (SIDE - rows) >> 1 };
}

/** One pass for shrinking, with the columns' positions worked out once and each pixel read as one word. */
export function plainLetterbox(image, out = new Float32Array(3 * SIDE * SIDE)) {
  const { width, height } = image;
  const { rows, top } = pictureRows(image);
  const pixels = new Int32Array(image.data.buffer);
  const area = SIDE * SIDE;
  for (let plane = 0; plane < 3 * area; plane += area) {
    out.fill(FILL / 255, plane, plane + top * SIDE);
    out.fill(FILL / 255, plane + (top + rows) * SIDE, plane + area);
  }
  const position = (i, from, to) => ((i + 0.5) * from) / to - 0.5;
  const lefts = new Int32Array(SIDE);
  const fractions = new Float64Array(SIDE);
  for (let x = 0; x < SIDE; x++) {
    lefts[x] = position(x, width, SIDE);
    fractions[x] = position(x, width, SIDE) - lefts[x];
  }
  for (let y = 0; y < rows; y++) {
    const row = position(y, height, rows) | 0;
    const down = position(y, height, rows) - row;
    for (let x = 0, to = (top + y) * SIDE; x < SIDE; x++, to++) {
      const at = row * width + lefts[x];
      const a = pixels[at];
      const b = pixels[at + 1];
      const c = pixels[at + width];
      const d = pixels[at + width + 1];
      const across = fractions[x];
      out[to] = blend(a & 255, b & 255, c & 255, d & 255, across, down);
      out[to + area] = blend((a >> 8) & 255, (b >> 8) & 255, (c >> 8) & 255, (d >> 8) & 255, across, down);
      out[to + 2 * area] = blend(
        (a >> 16) & 255,
        (b >> 16) & 255,
        (c >> 16) & 255,
        (d >> 16) & 255,
        across,
        down,
      );
    }
  }
  return out;
}

function blend(a, b, c, d, across, down) {
  const upper = a + (b - a) * across;
  return (upper + (c + (d - c) * across - upper) * down) * (1 / 255);
}

export function inverseOf([[a, b, c], [d, e, f], [g, h, i] = [0, 0, 1]]) {
  const adjugate = [e * i - f * h, c * h - b * i, b * f - c * e, f * g - d * i, a * i - c * g, c * d - a * f];
  adjugate.push(d * h - e * g, b * g - a * h, a * e - b * d);
  return adjugate.map((entry) => entry / (a * adjugate[0] + b * adjugate[3] + c * adjugate[6]));
}

/** A warp to three planes from -1 to 1. */
export function plainFace({ values, shape: [, width] }, matrix, side) {
  const [a, b, c, d, e, f] = inverseOf(matrix);
  const out = new Float32Array(3 * side * side);
  for (let y = 0, to = 0; y < side; y++) {
    for (let x = 0; x < side; x++, to++) {
      const across = a * x + b * y + c;
      const down = d * x + e * y + f;
      const [right, lower] = [across - (across | 0), down - (down | 0)];
      for (let k = 0, at = 4 * ((down | 0) * width + (across | 0)); k < 3; k++, at++) {
        const upper = values[at] + (values[at + 4] - values[at]) * right;
        const under = values[at + 4 * width] + (values[at + 4 * width + 4] - values[at + 4 * width]) * right;
        out[to + k * side * side] = (upper + (under - upper) * lower) / 127.5 - 1;
      }
    }
  }
  return out;
}
