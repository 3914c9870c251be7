// What ran in a stretch of the timeline. All of it is estimated from the moments.
import { causedMeasure, estimatedMeasure } from "./measure.js";
import { cached } from "./memo.js";
import { countInScope } from "./timeline.js";
import { formatInstant } from "./units.js";
/** @import { Reading } from "./reading.js" */
/** @import { Presence, Stretch, Timeline } from "./timeline.js" */

/**
 * @param {Timeline} timeline
 * @param {Stretch} stretch
 */
export function describeStretch(timeline, { from, to }) {
  const [start, end] = [from, to].map((moment) => formatInstant(timeline.startNs(moment), timeline.intervalNs));
  return `${start} to ${end}`;
}

/**
 * The paths that the ranks in scope had innermost, the commonest first, with their shares of all that was seen.
 * @param {Presence[]} presences
 * @param {number} rank or ALL_RANKS
 */
export function commonestPaths(presences, rank) {
  /** @type {Map<number, {node: number, count: number}>} */
  const paths = new Map();
  let all = 0;
  for (const presence of presences) {
    const count = countInScope(presence, rank);
    if (count) cached(paths, presence.node, () => ({ node: presence.node, count: 0 })).count += count;
    all += count;
  }
  return [...paths.values()]
    .sort((a, b) => b.count - a.count || a.node - b.node)
    .map(({ node, count }) => ({ node, share: count / all }));
}

/**
 * The part of the time of the ranks in scope in which they wait.
 * @param {Presence[]} presences
 * @param {number} rank or ALL_RANKS
 */
export function waitingShare(presences, rank) {
  /** @param {Presence[]} some */
  const total = (some) => some.reduce((sum, presence) => sum + countInScope(presence, rank), 0);
  return total(presences.filter(({ isWaiting }) => isWaiting)) / total(presences);
}

/**
 * The rank that causes the most waiting, and its share. Null unless it is surely that rank: the file does not name every
 * one, and those that it leaves out could together have caused more.
 * @param {Timeline} timeline
 * @param {Presence[]} presences
 */
export function mainCulprit(timeline, presences) {
  /** @type {Map<number, number>} */
  const charges = new Map();
  let [all, unnamed] = [0, 0];
  for (const { moment, isWaiting, count, ranks } of presences) {
    if (isWaiting) continue;
    const ns = timeline.chargeNs(moment);
    for (const rank of ranks) charges.set(rank, (charges.get(rank) ?? 0) + ns);
    all += count * ns;
    if (count > ranks.length) unnamed += ns;
  }
  const [[rank, most] = [NaN, 0], [, next] = [NaN, 0]] = [...charges].sort((a, b) => b[1] - a[1]);
  return most > next + unnamed ? { rank, share: most / all } : null;
}

/**
 * The reading's measure, for the stretch alone. Null for a counter, of which the timeline knows nothing.
 * @param {Reading} reading
 * @param {Timeline} timeline
 * @param {Stretch} stretch
 */
export function stretchMeasure({ profile, scope, quantity }, timeline, stretch) {
  if (typeof quantity === "number") return null;
  if (quantity === "caused") return causedMeasure(profile, scope.rank, stretch);
  const self = new Float64Array(profile.tree.count);
  for (const presence of timeline.during(stretch)) {
    self[presence.node] += countInScope(presence, scope.rank) * timeline.intervalNs;
  }
  const label = profile.hasThreads ? "Main thread's time" : "Time";
  return estimatedMeasure(profile.tree, label, self, scope.rankCount);
}
