// Whose figures are shown: those of all ranks, or of one.
import { FIELD } from "./attributes.js";
import { memo } from "./memo.js";
import { readRows, rowValue } from "./rows.js";
/** @import { Profile, Quantity } from "./profile.js" */

export const ALL_RANKS = -1;

/**
 * @typedef {object} Scope
 * @property {number} rank or ALL_RANKS
 * @property {number} rankCount what a sum is divided by to give a mean
 * @property {(quantity: Quantity | "thread-self", node: number) => number} total a sum, or a gauge's maximum
 * @property {(node: number) => number} slowestThreadNs
 */

/**
 * @param {Profile} profile
 * @param {Quantity | "thread-self"} quantity
 */
function isGauge(profile, quantity) {
  return typeof quantity === "number" && profile.allMetrics[quantity].isGauge;
}

/**
 * @param {Profile} profile
 * @returns {Scope}
 */
function allRanksScope(profile) {
  return {
    rank: ALL_RANKS,
    rankCount: profile.ranks.count,
    total(quantity, node) {
      if (quantity === "thread-self") return profile.threadSelf(node);
      return isGauge(profile, quantity) ? profile.field(quantity, node, FIELD.max) : profile.sum(quantity, node);
    },
    slowestThreadNs: (node) => profile.elapsedNs(node)
  };
}

/**
 * @param {Profile} profile
 * @param {number} rank
 * @returns {Scope}
 */
function oneRankScope(profile, rank) {
  const { tree } = profile;
  const rows = tree.elements.map((_, node) => readRows(profile, node, rank));
  const outsideMpi = memo(() => {
    const ns = new Float64Array(tree.count);
    for (let node = tree.count - 1; node >= 0; node--) {
      ns[node] = tree.name[node].isMpi ? 0 : ns[node] + total("self", node);
      if (node) ns[tree.parent[node]] += ns[node];
    }
    return ns;
  });

  /** @type {Scope["total"]} */
  function total(quantity, node) {
    if (quantity === "outside-mpi") return outsideMpi()[node];
    const values = rows[node].map((row) => rowValue(row, quantity));
    return isGauge(profile, quantity) ? Math.max(0, ...values) : values.reduce((sum, value) => sum + value, 0);
  }

  return {
    rank,
    rankCount: 1,
    total,
    slowestThreadNs: (node) => Math.max(total("time", node), ...rows[node].map((row) => rowValue(row, "per-thread")))
  };
}

/**
 * @param {Profile} profile
 * @param {number} rank
 */
export function scopeOf(profile, rank) {
  return rank === ALL_RANKS ? allRanksScope(profile) : oneRankScope(profile, rank);
}

/**
 * A counter's amount for each second of the slowest thread.
 * @param {Scope} scope
 * @param {number} metric
 * @param {number} node
 */
export function rateOf(scope, metric, node) {
  const ns = scope.slowestThreadNs(node);
  return ns > 0 ? (scope.total(metric, node) * 1e9) / ns : NaN;
}
