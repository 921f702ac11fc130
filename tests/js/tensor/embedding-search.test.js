const { execFile } = require('node:child_process');
const { join } = require('node:path');
const { promisify } = require('node:util');
const { randn } = require('tensorlane');

/** The cosine of the example's query with each of its vectors, by a plain loop in float64. */
function cosines() {
  const values = randn([50_000, 384], { seed: 1 }).toTypedArray();
  const noise = randn([384], { seed: 2 }).toTypedArray();
  const rowAt = (row) => values.subarray(row * 384, (row + 1) * 384);
  const { hypot, sqrt } = Math;
  const length = hypot(...rowAt(1234));
  const query = Float64Array.from(rowAt(1234), (value, i) => value / length + 0.05 * noise[i]);
  const queryLength = hypot(...query);
  return Array.from({ length: 50_000 }, (_, row) => {
    const vector = rowAt(row);
    let product = 0;
    let squares = 0;
    for (let i = 0; i < 384; i++) {
      product += vector[i] * query[i];
      squares += vector[i] * vector[i];
    }
    return product / sqrt(squares) / queryLength;
  });
}

test('the example finds the ten nearest vectors, held as float16 and as int8', async () => {
  const example = join(__dirname, '../../../js/examples/embedding-search.mjs');
  const lines = (await promisify(execFile)(process.execPath, [example])).stdout.trim().split('\n');
  const exact = cosines();
  const best = exact.toSorted((a, b) => b - a);
  expect([lines.length, lines[0], lines[11]]).toEqual([22, 'float16, 38.4 MB', 'int8, 19.2 MB']);
  // The precision of the storage, and of printing, may swap neighbours in the ranking.
  for (const [rows, error] of [
    [lines.slice(1, 11), 1e-4],
    [lines.slice(12), 2e-3],
  ]) {
    const hits = rows.map((row) => row.trim().split(/ +/).map(Number));
    expect(hits[0][0]).toBe(1234);
    expect(new Set(hits.map(([index]) => index)).size).toBe(10);
    hits.forEach(([index, cosine], rank) => {
      expect(Math.abs(cosine - exact[index])).toBeLessThan(error);
      expect(Math.abs(cosine - best[rank])).toBeLessThan(error);
    });
  }
});
