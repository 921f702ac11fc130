// The whole jobs as a careful programmer would write them without a library.

function bicubic(distance) {
  const x = Math.abs(distance);
  return x < 1 ? (1.5 * x - 2.5) * x * x + 1 : x < 2 ? -0.5 * (((x - 5) * x + 8) * x - 4) : 0;
}

/** Pillow's weights, in fixed point, for `count` of the `to` positions from `first` on. */
function bicubicTaps(from, to, first, count) {
  const scale = from / to;
  return Array.from({ length: count }, (_, i) => {
    const centre = (first + i + 0.5) * scale;
    const start = Math.max(0, Math.trunc(centre - 2 * scale + 0.5));
    const length = Math.min(from, Math.trunc(centre + 2 * scale + 0.5)) - start;
    const weights = Array.from({ length }, (_, k) => bicubic((start + k + 0.5 - centre) / scale));
    const total = weights.reduce((a, b) => a + b);
    return { start, weights: Int32Array.from(weights, (weight) => Math.round((weight / total) * 2 ** 22)) };
  });
}

/** Filters each line of RGB pixels, and writes it as a column, so that a second call does the other axis. */
function filterAndTurn(pixels, lines, length, taps) {
  const out = new Uint8ClampedArray(3 * lines * taps.length);
  for (let line = 0; line < lines; line++) {
    for (let i = 0; i < taps.length; i++) {
      const { start, weights } = taps[i];
      let [red, green, blue] = [1 << 21, 1 << 21, 1 << 21];
      for (let k = 0, at = 3 * (line * length + start); k < weights.length; k++, at += 3) {
        red = (red + Math.imul(pixels[at], weights[k])) | 0;
        green = (green + Math.imul(pixels[at + 1], weights[k])) | 0;
        blue = (blue + Math.imul(pixels[at + 2], weights[k])) | 0;
      }
      const to = 3 * (i * lines + line);
      out[to] = red >> 22;
      out[to + 1] = green >> 22;
      out[to + 2] = blue >> 22;
    }
  }
  return out;
}

/** For a landscape RGB photo. Only the columns that the crop keeps are filtered. */
export function clipLoop({ data, width, height }, { shortSide: side, mean, std }) {
  const wide = Math.trunc((side * width) / height);
  const columns = filterAndTurn(data, height, width, bicubicTaps(width, wide, (wide - side) >> 1, side));
  const pixels = filterAndTurn(columns, side, height, bicubicTaps(height, side, 0, side));
  const out = new Float32Array(pixels.length);
  for (let k = 0, to = 0; k < 3; k++) {
    for (let at = k; at < pixels.length; at += 3) out[to++] = (pixels[at] / 255 - mean[k]) / std[k];
  }
  return out;
}

/** Reads the class scores row by row, and makes boxes only for the columns that pass. */
export function yoloLoop(head, count, { iouThreshold, scoreThreshold }, toSource) {
  const scores = head.slice(4 * count, 5 * count);
  const classes = new Uint8Array(count);
  for (let label = 1, at = 5 * count; at < head.length; label++) {
    for (let i = 0; i < count; i++, at++) {
      if (head[at] > scores[i]) {
        scores[i] = head[at];
        classes[i] = label;
      }
    }
  }
  const found = [];
  for (let i = 0; i < count; i++) {
    if (!(scores[i] > scoreThreshold)) continue;
    const [x, y, w, h] = [head[i], head[count + i], head[2 * count + i], head[3 * count + i]];
    const box = [x - w / 2, y - h / 2, x + w / 2, y + h / 2];
    found.push({ box, area: w * h, score: scores[i], label: classes[i] });
  }
  function covers({ box: a, area }, { box: b, area: otherArea }) {
    const width = Math.min(a[2], b[2]) - Math.max(a[0], b[0]);
    const height = Math.min(a[3], b[3]) - Math.max(a[1], b[1]);
    return width > 0 && height > 0 && (width * height) / (area + otherArea - width * height) > iouThreshold;
  }
  const kept = [];
  for (const next of found.sort((a, b) => b.score - a.score)) {
    if (!kept.some((winner) => winner.label === next.label && covers(winner, next))) kept.push(next);
  }
  return {
    boxes: kept.map(({ box }) => box.map(toSource)),
    scores: kept.map(({ score }) => score),
    classes: kept.map(({ label }) => label),
  };
}

/** Blends two rows of the logits once for each row of pixels. `colors` and `out` have a word for each pixel. */
export function overlayLoop(logits, [classes, rows, columns], colors, { width, height }, out) {
  const position = (i, from, to) => Math.min(Math.max(((i + 0.5) * from) / to - 0.5, 0), from - 1);
  const across = Float64Array.from({ length: width }, (_, x) => position(x, columns, width));
  const line = new Float64Array((columns + 1) * classes);
  for (let y = 0, to = 0; y < height; y++) {
    const down = position(y, rows, height);
    const fraction = down % 1;
    const [upper, lower] = [Math.floor(down) * columns, Math.ceil(down) * columns];
    for (let label = 0, plane = 0; label < classes; label++, plane += rows * columns) {
      for (let x = 0; x < columns; x++) {
        const above = logits[plane + upper + x];
        line[x * classes + label] = above + (logits[plane + lower + x] - above) * fraction;
      }
    }
    for (let x = 0; x < width; x++) {
      const left = across[x] | 0;
      const share = across[x] - left;
      let best = 0;
      let highest = -Infinity;
      for (let label = 0, at = left * classes; label < classes; label++, at++) {
        const logit = line[at] + (line[at + classes] - line[at]) * share;
        if (logit > highest) {
          highest = logit;
          best = label;
        }
      }
      out[to++] = colors[best];
    }
  }
  return out;
}

/** The ends of the runs of each region above the threshold, as a flat list of x and y in row order. */
function runEnds(map, side, threshold) {
  const runs = [];
  const rootOf = (run) => (run.parent ? (run.parent = rootOf(run.parent)) : run);
  for (let y = 0, above = 0; y < side; y++) {
    const [row, first] = [y * side, runs.length];
    for (let x = 0; x < side; x++) {
      if (!(map[row + x] > threshold)) continue;
      const run = { y, start: x, end: x, parent: undefined, ends: undefined };
      while (x < side && map[row + x] > threshold) x++;
      run.end = x - 1;
      while (above < first && runs[above].end < run.start - 1) above++;
      for (let i = above; i < first && runs[i].start <= x; i++) {
        if (rootOf(runs[i]) !== rootOf(run)) rootOf(run).parent = rootOf(runs[i]);
      }
      runs.push(run);
    }
    above = first;
  }
  for (const run of runs) (rootOf(run).ends ??= []).push([run.start, run.y], [run.end, run.y]);
  return runs.filter(({ ends }) => ends).map(({ ends }) => ends);
}

/** One side of the convex hull of points that are sorted. */
function halfHull(points) {
  const hull = [];
  const turnsBack = (a, b, c) => (b[0] - a[0]) * (c[1] - a[1]) <= (b[1] - a[1]) * (c[0] - a[0]);
  for (const point of points) {
    while (hull.length > 1 && turnsBack(hull[hull.length - 2], hull[hull.length - 1], point)) hull.pop();
    hull.push(point);
  }
  return hull.slice(0, -1);
}

/** The smallest rectangle has a side on an edge of the hull. */
function smallestRectangle(hull) {
  let [least, corners] = [Infinity, undefined];
  for (let i = 0; i < hull.length; i++) {
    const [from, to] = [hull[i], hull[(i + 1) % hull.length]];
    const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
    const [cos, sin] = length > 0 ? [(to[0] - from[0]) / length, (to[1] - from[1]) / length] : [1, 0];
    let [left, right, top, bottom] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let k = 0; k < hull.length; k++) {
      const along = hull[k][0] * cos + hull[k][1] * sin;
      const down = hull[k][1] * cos - hull[k][0] * sin;
      left = Math.min(left, along);
      right = Math.max(right, along);
      top = Math.min(top, down);
      bottom = Math.max(bottom, down);
    }
    if ((right - left) * (bottom - top) >= least) continue;
    least = (right - left) * (bottom - top);
    const at = (along, down) => [along * cos - down * sin, along * sin + down * cos];
    corners = [at(left, top), at(right, top), at(right, bottom), at(left, bottom)];
  }
  return corners;
}

export const textBoxesLoop = (map, side, threshold) =>
  runEnds(map, side, threshold).map((ends) =>
    smallestRectangle([...halfHull(ends), ...halfHull(ends.reverse())]),
  );

export function fiveOpsLoop(a, b, out) {
  for (let i = 0; i < out.length; i++) {
    const sum = a[i] * 2 + b[i] - 0.5;
    // Math.max would branch, and take several times as long on signs that are random.
    out[i] = (sum + Math.abs(sum)) * 0.5 * b[i];
  }
  return out;
}
