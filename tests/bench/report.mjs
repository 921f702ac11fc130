// Results as Markdown tables and as a chart.

const digits = (value) => String(Number(value.toPrecision(3)));

const time = ({ median, spread }) =>
  `${median < 0.1 ? `${digits(median * 1000)} µs` : `${digits(median)} ms`} ±${Math.round(50 * spread)}%`;

/** A row that asks only for a tie is met when the difference lies within the two spreads, and is small. */
function verdict({ ratio, required, ours, others, rival }) {
  if (ratio === undefined) return 'no rival';
  const wanted = required ?? 1;
  if (ratio >= wanted) return '';
  if (wanted === 1 && 1 - ratio <= Math.min((ours.spread + others[rival].spread) / 2, 0.1)) return 'tie';
  return required === undefined ? 'slower' : '**missed**';
}

export function formatRow(result) {
  const { name, ours, others, rival, ratio, required, failures } = result;
  const rest = Object.keys(others)
    .filter((other) => other !== rival)
    .sort((a, b) => others[a].median - others[b].median)
    .map((other) => `${other} ${digits(others[other].median / ours.median)}×`);
  const cells = [
    name,
    time(ours),
    rival ? `${time(others[rival])}, ${rival}` : '',
    `${ratio?.toFixed(2).concat('×') ?? ''} ${verdict(result)}`.trim(),
    required ? `${Number(required.toFixed(2))}×` : '',
    [...rest, ...Object.keys(failures).map((other) => `${other} failed`)].join(', '),
  ];
  return `| ${cells.join(' | ')} |`;
}

export const formatHeading = (group) =>
  `\n### ${group[0].toUpperCase()}${group.slice(1)}\n\n| Workload | tensorlane | Fastest other | Ratio | Target | The rest |\n|---|---|---|---|---|---|`;

const rowsOf = (results, wanted) => results.filter(({ group, ratio }) => group === wanted && ratio);

const geometricMean = (ratios) =>
  Math.exp(ratios.reduce((total, ratio) => total + Math.log(ratio), 0) / ratios.length);

/** Rows of one job count as one together. */
function formatMean(results, group, noun) {
  const jobs = Object.values(Object.groupBy(rowsOf(results, group), ({ job, name }) => job ?? name));
  const mean = geometricMean(jobs.map((rows) => geometricMean(rows.map(({ ratio }) => ratio))));
  return jobs.length > 0 ? [`Geometric mean of the ${jobs.length} ${noun}: ${mean.toFixed(2)}×.`] : [];
}

export function formatSummary(results) {
  const losses = results.filter((result) => /missed|slower/.test(verdict(result)));
  return [
    '',
    ...formatMean(results, 'jobs', 'jobs'),
    ...formatMean(results, 'main', 'main rows'),
    `Rows that miss their target or lose: ${losses.length} of ${results.length}.`,
    ...losses.map(({ group, name, ratio }) => `- ${group}: ${name} (${ratio.toFixed(2)}×)`),
    ...results.flatMap(({ name, failures }) =>
      Object.entries(failures).map(([peer, reason]) => `- Not timed: ${peer} on ${name}: ${reason}`),
    ),
  ].join('\n');
}

/** The jobs as bars on a logarithmic axis, from the line at which the two are equal. */
export function formatChart(results) {
  const rows = rowsOf(results, 'jobs').toSorted((a, b) => b.ratio - a.ratio);
  const [ROW, TOP, ORIGIN, OCTAVE] = [24, 56, 400, 76];
  const height = TOP + ROW * rows.length + 12;
  const x = (ratio) => Math.round(ORIGIN + OCTAVE * Math.log2(ratio));
  const grid = [1, 2, 4, 8, 16].map(
    (ratio) =>
      `<path d="M${x(ratio)} ${TOP - 4}V${height - 10}" stroke="#d0d7de"/><text x="${x(ratio)}" y="${TOP - 10}" text-anchor="middle" fill="#59636e">${ratio}×</text>`,
  );
  const bars = rows.map(({ name, ratio, rival }, i) => {
    const y = TOP + ROW * i;
    const end = Math.max(x(ratio), ORIGIN);
    return [
      `<text x="${ORIGIN - 36}" y="${y + 15}" text-anchor="end">${name}</text>`,
      `<path d="M${ORIGIN} ${y + 11}H${x(ratio)}" stroke-width="14" stroke="${ratio < 1 ? '#bc4c00' : '#0969da'}"/>`,
      `<text x="${end + 6}" y="${y + 15}">${ratio.toFixed(1)}× <tspan fill="#59636e">${rival}</tspan></text>`,
    ].join('');
  });
  return [
    `<svg xmlns="http://www.w3.org/2000/svg" width="880" height="${height}" font-family="system-ui, sans-serif" font-size="12" fill="#1f2328">`,
    '<rect width="100%" height="100%" rx="6" fill="#fff"/>',
    '<text x="16" y="24" font-size="14" font-weight="600">Speed of tensorlane over the fastest peer of each whole job, on one thread</text>',
    ...grid,
    ...bars,
    '</svg>\n',
  ].join('\n');
}
