// What a careful programmer would write without a library.

/** Gaussian elimination with partial pivoting, for each of a batch of n by n systems. */
export function solveLoop(matrices, sides, n) {
  const x = sides.slice();
  const a = new Float64Array(n * n);
  for (let at = 0; at < x.length; at += n) {
    for (let i = 0; i < n * n; i++) a[i] = matrices[at * n + i];
    for (let j = 0; j < n; j++) {
      let best = j;
      for (let i = j + 1; i < n; i++) if (Math.abs(a[i * n + j]) > Math.abs(a[best * n + j])) best = i;
      for (let k = j; k < n; k++) {
        const kept = a[j * n + k];
        a[j * n + k] = a[best * n + k];
        a[best * n + k] = kept;
      }
      const side = x[at + best];
      x[at + best] = x[at + j];
      x[at + j] = side;
      for (let i = j + 1; i < n; i++) {
        const factor = a[i * n + j] / a[j * n + j];
        for (let k = j + 1; k < n; k++) a[i * n + k] -= factor * a[j * n + k];
        x[at + i] -= factor * side;
      }
    }
    for (let i = n - 1; i >= 0; i--) {
      let sum = x[at + i];
      for (let k = i + 1; k < n; k++) sum -= a[i * n + k] * x[at + k];
      x[at + i] = sum / a[i * n + i];
    }
  }
  return x;
}

/** Finds the bucket of a histogram in which the share is reached, and sorts only that. */
export function topPLoop(logits, share) {
  let highest = -Infinity;
  for (let i = 0; i < logits.length; i++) if (logits[i] > highest) highest = logits[i];
  const bucketOf = (logit) => Math.min((highest - logit) * 64, 2047) | 0;
  const buckets = new Float64Array(2048);
  for (let i = 0; i < logits.length; i++) buckets[bucketOf(logits[i])] += Math.exp(logits[i] - highest);
  let goal = share * buckets.reduce((a, b) => a + b);
  let edge = 0;
  while (buckets[edge] < goal) goal -= buckets[edge++];
  const contenders = [];
  for (let i = 0; i < logits.length; i++) if (bucketOf(logits[i]) === edge) contenders.push(logits[i]);
  const lowest = Float32Array.from(contenders)
    .sort()
    .findLast((logit) => (goal -= Math.exp(logit - highest)) <= 0);
  const scores = new Float32Array(logits.length);
  for (let i = 0; i < logits.length; i++) scores[i] = logits[i] < lowest ? -Infinity : logits[i];
  return scores;
}

/** Counts bits 32 at a time, and keeps the nearest codes by insertion. */
export function hammingLoop(codeBytes, queryBytes, count) {
  const [codes, query] = [codeBytes, queryBytes].map(({ buffer }) => new Int32Array(buffer));
  const [nearest, distances] = [new Int32Array(count), new Int32Array(count).fill(2 ** 30)];
  for (let row = 0, at = 0; at < codes.length; row++) {
    let distance = 0;
    for (let i = 0; i < query.length; i++) {
      let bits = codes[at++] ^ query[i];
      bits = (bits - ((bits >>> 1) & 0x55555555)) | 0;
      bits = (bits & 0x33333333) + ((bits >>> 2) & 0x33333333);
      distance += Math.imul((bits + (bits >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
    }
    if (distance >= distances[count - 1]) continue;
    let place = count - 1;
    for (; place > 0 && distances[place - 1] > distance; place--) {
      distances[place] = distances[place - 1];
      nearest[place] = nearest[place - 1];
    }
    distances[place] = distance;
    nearest[place] = row;
  }
  return nearest;
}
