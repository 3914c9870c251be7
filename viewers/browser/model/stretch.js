// What ran in a stretch of the timeline. All of it is estimated from the samples.
import { Splits } from "./activities.js";
import { causedMeasure, estimatedMeasure } from "./measure.js";
import { cached } from "./memo.js";
import { countInScope } from "./timeline.js";
import { formatInstant } from "./units.js";
/** @import { Projection } from "./projection.js" */
/** @import { Occupancy, Stretch, Timeline } from "./timeline.js" */

/**
 * @param {Timeline} timeline
 * @param {Stretch} stretch
 */
export function describeStretch(timeline, { from, to }) {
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
 * The rank that causes the most waiting, and its share. Null unless it is surely that rank: the file does not name every
 * one, and those that it leaves out could together have caused more.
 * @param {Timeline} timeline
 * @param {Occupancy[]} occupancies
 */
export function mainCulprit(timeline, occupancies) {
  /** @type {Map<number, number>} */
  const causedByRank = new Map();
  let [all, unnamed] = [0, 0];
  for (const { sample, isWaiting, count, ranks } of occupancies) {
    if (isWaiting) continue;
    const ns = timeline.attributedNs(sample);
    for (const rank of ranks) causedByRank.set(rank, (causedByRank.get(rank) ?? 0) + ns);
    all += count * ns;
    if (count > ranks.length) unnamed += ns;
  }
  const [[rank, most] = [NaN, 0], [, next] = [NaN, 0]] = [...causedByRank].sort((a, b) => b[1] - a[1]);
  return most > next + unnamed ? { rank, share: most / all } : null;
}

/**
 * The projection's measure, for the stretch alone. Null for a counter, of which the timeline knows nothing.
 * @param {Projection} projection
 * @param {Timeline} timeline
 * @param {Stretch} stretch
 */
export function stretchMeasure({ profile, scope, quantity }, timeline, stretch) {
  if (typeof quantity === "number") return null;
  if (quantity === "caused") return causedMeasure(profile, scope.rank, stretch);
  const self = new Float64Array(profile.tree.count);
  for (const occupancy of timeline.during(stretch)) {
    self[occupancy.node] += countInScope(occupancy, scope.rank) * timeline.intervalNs;
  }
  const label = profile.hasThreads ? "Main thread's time" : "Time";
  return estimatedMeasure(profile.tree, label, self, scope.rankCount);
}

/**
 * That measure by activity.
 * @param {Projection} projection
 * @param {Timeline} timeline
 * @param {Stretch} stretch
 */
export function stretchSplits({ profile, scope, quantity }, timeline, stretch) {
  if (quantity === "caused" && profile.waiting) return profile.waiting.byActivity(scope.rank, stretch);
  return new Splits(profile, true, (add) => {
    for (const occupancy of timeline.during(stretch)) {
      const ns = countInScope(occupancy, scope.rank) * timeline.intervalNs;
      add(occupancy.node, occupancy.activity, ns / scope.rankCount);
    }
  });
}
