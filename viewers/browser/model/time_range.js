// What ran in a time range of the timeline. All of it is estimated from the samples.
import { Splits } from "./activities.js";
import { causedMeasure, estimatedMeasure } from "./measure.js";
import { cached } from "./memo.js";
import { countInScope } from "./timeline.js";
import { formatInstant } from "./units.js";
/** @import { Projection } from "./projection.js" */
/** @import { Occupancy, TimeRange, Timeline } from "./timeline.js" */

/** Of all ranks' time in a time range. The findings ask as much of a figure that comes from samples. */
const NOTABLE_WAITING = 0.05;
/** In standard deviations. So it takes ten samples to blame a rank, even if no other is ever late. */
const BEYOND_CHANCE = 3;

/**
 * @param {Timeline} timeline
 * @param {TimeRange} timeRange
 */
export function describeTimeRange(timeline, { from, to }) {
  const [start, end] = [from, to].map((sample) => formatInstant(timeline.startNs(sample), timeline.intervalNs));
  return `${start} to ${end}`;
}

/**
 * The paths that the ranks in scope had innermost, the commonest first, with their shares of all that was seen.
 * @param {Occupancy[]} occupancies
 * @param {number} rank or ALL_RANKS
 */
export function commonestPaths(occupancies, rank) {
  /** @type {Map<number, {node: number, count: number}>} */
  const paths = new Map();
  let all = 0;
  for (const occupancy of occupancies) {
    const count = countInScope(occupancy, rank);
    if (count) cached(paths, occupancy.node, () => ({ node: occupancy.node, count: 0 })).count += count;
    all += count;
  }
  return [...paths.values()]
    .sort((a, b) => b.count - a.count || a.node - b.node)
    .map(({ node, count }) => ({ node, share: count / all }));
}

/**
 * The part of the time of the ranks in scope in which they wait.
 * @param {Occupancy[]} occupancies
 * @param {number} rank or ALL_RANKS
 */
export function waitingShare(occupancies, rank) {
  /** @param {Occupancy[]} some */
  const total = (some) => some.reduce((sum, occupancy) => sum + countInScope(occupancy, rank), 0);
  return total(occupancies.filter(({ isWaiting }) => isWaiting)) / total(occupancies);
}

/**
 * Waiting that is caused, as a sum over samples. The sum of their squares estimates its variance.
 * @typedef {{ns: number, variance: number}} Blame
 */

/**
 * Whether so much waiting is worth a word, and is more than the luck of the samples.
 * @param {Timeline} timeline
 * @param {TimeRange} timeRange
 * @param {Blame} blame
 */
function isNotable({ waiting, working, intervalNs }, { from, to }, { ns, variance }) {
  let allNs = 0;
  for (let sample = from; sample < to; sample++) allNs += (waiting[sample] + working[sample]) * intervalNs;
  return ns > NOTABLE_WAITING * allNs && ns > BEYOND_CHANCE * Math.sqrt(variance);
}

/**
 * Whether the ranks in scope cause notable waiting in a time range.
 * @param {Timeline} timeline
 * @param {TimeRange} timeRange
 * @param {number} rank or ALL_RANKS
 */
export function causesWaiting(timeline, timeRange, rank) {
  /** @type {number[]} */
  const bySample = [];
  for (const occupancy of timeline.during(timeRange)) {
    const { sample, isWaiting } = occupancy;
    if (isWaiting) continue;
    bySample[sample] = (bySample[sample] ?? 0) + countInScope(occupancy, rank) * timeline.attributedNs(sample);
  }
  return isNotable(timeline, timeRange, {
    ns: bySample.reduce((sum, ns) => sum + ns, 0),
    variance: bySample.reduce((sum, ns) => sum + ns ** 2, 0)
  });
}

/**
 * The rank that causes the most waiting, and its share. Null unless its lead over the next is notable, even if one rank
 * caused all that the file gives no name to.
 * @param {Timeline} timeline
 * @param {TimeRange} timeRange
 */
export function mainCulprit(timeline, timeRange) {
  /** @type {Map<number, Blame>} */
  const blames = new Map();
  let [all, unnamed] = [0, 0];
  for (const { sample, isWaiting, count, ranks } of timeline.during(timeRange)) {
    if (isWaiting) continue;
    const ns = timeline.attributedNs(sample);
    for (const rank of ranks) {
      const blame = cached(blames, rank, () => ({ ns: 0, variance: 0 }));
      blame.ns += ns;
      blame.variance += ns ** 2;
    }
    all += count * ns;
    if (count > ranks.length) unnamed += ns;
  }
  const none = { ns: 0, variance: 0 };
  const [[rank, most] = [NaN, none], [, next] = [NaN, none]] = [...blames].sort((a, b) => b[1].ns - a[1].ns);
  const lead = { ns: most.ns - next.ns - unnamed, variance: most.variance + next.variance };
  return isNotable(timeline, timeRange, lead) ? { rank, share: most.ns / all } : null;
}

/**
 * The projection's measure, for the time range alone. Null for a counter, of which the timeline knows nothing.
 * @param {Projection} projection
 * @param {Timeline} timeline
 * @param {TimeRange} timeRange
 */
export function timeRangeMeasure({ profile, scope, quantity }, timeline, timeRange) {
  if (typeof quantity === "number") return null;
  if (quantity === "caused") return causedMeasure(profile, scope.rank, timeRange);
  const self = new Float64Array(profile.tree.count);
  for (const occupancy of timeline.during(timeRange)) {
    self[occupancy.node] += countInScope(occupancy, scope.rank) * timeline.intervalNs;
  }
  const label = profile.hasThreads ? "Main thread's time" : "Time";
  return estimatedMeasure(profile.tree, label, self, scope.rankCount);
}

/**
 * That measure by activity.
 * @param {Projection} projection
 * @param {Timeline} timeline
 * @param {TimeRange} timeRange
 */
export function timeRangeSplits({ profile, scope, quantity }, timeline, timeRange) {
  if (quantity === "caused" && profile.waiting) return profile.waiting.byActivity(scope.rank, timeRange);
  return new Splits(profile, true, (add) => {
    for (const occupancy of timeline.during(timeRange)) {
      const ns = countInScope(occupancy, scope.rank) * timeline.intervalNs;
      add(occupancy.node, occupancy.activity, ns / scope.rankCount);
    }
  });
}
