// Where lines of text lie, which way they run, and in what order they are read.
import { minAreaRect } from 'tensorlane';

/** @import { Tensor } from 'tensorlane' */

/**
 * A rectangle around a line. Its text runs at `angle`, in radians clockwise from the x axis.
 * @typedef {{ x: number, y: number, length: number, thickness: number, angle: number }} Strip
 */

/**
 * The strip with these four corners, running along its longer side.
 * @param {Tensor} corners
 * @returns {Strip}
 */
export function stripOf(corners) {
  const [a, b, c] = /** @type {number[][]} */ (corners.toArray());
  const sideOf = (/** @type {number[]} */ [x0, y0], /** @type {number[]} */ [x1, y1]) => ({
    length: Math.hypot(x1 - x0, y1 - y0),
    angle: Math.atan2(y1 - y0, x1 - x0),
  });
  const [long, short] = [sideOf(a, b), sideOf(b, c)].sort((p, q) => q.length - p.length);
  return { x: (a[0] + c[0]) / 2, y: (a[1] + c[1]) / 2, ...long, thickness: short.length };
}

/**
 * Top left, top right, bottom right and bottom left, as the text is read.
 * @param {Strip} strip
 */
export function cornersOf({ x, y, length, thickness, angle }) {
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  return [0, 1, 2, 3].map((i) => {
    const [along, down] = [(i % 3 ? length : -length) / 2, (i > 1 ? thickness : -thickness) / 2];
    return [x + along * cos - down * sin, y + along * sin + down * cos];
  });
}

/** @type {(strip: Strip, margin: number) => Strip} */
export const widened = (strip, margin) => ({
  ...strip,
  length: strip.length + 2 * margin,
  thickness: strip.thickness + 2 * margin,
});

/**
 * The direction of most text, within a quarter turn of the x axis. Angles are doubled for the mean, since a strip
 * does not show at which end its text starts. Nor does a short one show its direction, so it counts for nothing.
 * @param {Strip[]} strips
 */
export function pageAngle(strips) {
  const total = (/** @type {(angle: number) => number} */ wave) =>
    strips.reduce(
      (sum, { length, thickness, angle }) => sum + Math.max(length - 1.5 * thickness, 0) * wave(2 * angle),
      0,
    );
  return Math.atan2(total(Math.sin), total(Math.cos)) / 2;
}

/**
 * The same rectangle, running in whichever of its four directions is nearest to `angle`.
 * @param {Strip} strip
 * @param {number} angle
 * @returns {Strip}
 */
export function facing(strip, angle) {
  const quarters = Math.round((angle - strip.angle) / (Math.PI / 2));
  const [length, thickness] =
    quarters % 2 ? [strip.thickness, strip.length] : [strip.length, strip.thickness];
  return { ...strip, length, thickness, angle: strip.angle + (quarters * Math.PI) / 2 };
}

/**
 * Where `b` lies from `a`, along and across the longer of the two. In perspective, no one direction suits all lines.
 * @type {(a: Strip, b: Strip) => { along: number, down: number, overlap: number, thickness: number }}
 */
function offset(a, b) {
  const { angle } = a.length > b.length ? a : b;
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [along, down] = [(b.x - a.x) * cos + (b.y - a.y) * sin, (b.y - a.y) * cos - (b.x - a.x) * sin];
  return {
    along,
    down,
    overlap: (a.length + b.length) / 2 - Math.abs(along),
    thickness: Math.min(a.thickness, b.thickness),
  };
}

/** @type {(strips: Strip[], angle: number) => Strip[]} */
const sortedAlong = (strips, angle) =>
  [...strips].sort((a, b) => (a.x - b.x) * Math.cos(angle) + (a.y - b.y) * Math.sin(angle));

/**
 * The strips, all facing `angle`. Those that continue each other within `gap` times their thickness become one.
 * @type {(strips: Strip[], angle: number, gap: number) => Strip[]}
 */
export function joinedIntoLines(strips, angle, gap) {
  /** @type {Strip[]} */
  const lines = [];
  for (const strip of sortedAlong(strips, angle).map((each) => facing(each, angle))) {
    const at = lines.findIndex((line) => {
      const { down, overlap, thickness } = offset(line, strip);
      const isAlike = Math.max(line.thickness, strip.thickness) < 2 * thickness;
      return isAlike && Math.abs(down) < thickness / 3 && -overlap < gap * thickness;
    });
    if (at < 0) lines.push(strip);
    else lines[at] = facing(stripOf(minAreaRect([lines[at], strip].flatMap(cornersOf))), angle);
  }
  return lines;
}

/** @typedef {(a: Strip, b: Strip) => boolean} Relation */

/** @type {Relation} Columns may lean, so the further down, the more overlap it takes. */
function isAbove(a, b) {
  const { down, overlap, thickness } = offset(a, b);
  return down > 0 && overlap > down / 3 + thickness;
}
/** @type {Relation} */
const isLeft = (a, b) => offset(a, b).along > Math.max(a.length, b.length) / 2;
/** @type {(a: Strip, b: Strip) => number} How far `b` lies below `a`, in thicknesses of a line. */
const drop = (a, b) => offset(a, b).down / offset(a, b).thickness;
/** Numbers in a list and prices on a receipt are not prose, so they are read with their rows. */
const isProse = (/** @type {Strip} */ { length, thickness }) => length > 4 * thickness;

/**
 * A line waits for those above it. Of the lines that are free, the highest comes next, unless there is one to its left
 * in the same row, or in the column before.
 * @type {(lines: Strip[], angle: number) => Strip[]}
 */
export function inReadingOrder(lines, angle) {
  const leftOf = (/** @type {Strip} */ line) =>
    lines.filter((other) => isLeft(other, line) && Math.abs(drop(other, line)) < 1);
  const atGutter = lines.filter((line) => isProse(line) && leftOf(line).some(isProse));
  const unread = sortedAlong(lines, angle + Math.PI / 2).map((line) => ({
    line,
    above: new Set(lines.filter((other) => isAbove(other, line))),
    isInColumn:
      leftOf(line).length > 0 &&
      atGutter.some((other) => other === line || (isAbove(line, other) && drop(line, other) < 4)),
    // A footer stands apart, below the end of every column.
    isFooter: !lines.some((other) =>
      isAbove(other, line) ? drop(other, line) < 2.5 : drop(line, other) > 0.5,
    ),
  }));
  return lines.map(() => {
    const [first = unread[0], ...free] = unread.filter(({ above }) => above.size === 0);
    const next = free.reduce((best, other) => {
      const isEarlier = drop(best.line, other.line) < 0.5 || (best.isInColumn && !other.isFooter);
      return isEarlier && isLeft(other.line, best.line) ? other : best;
    }, first);
    unread.splice(unread.indexOf(next), 1);
    for (const { above } of unread) above.delete(next.line);
    return next.line;
  });
}
