// What gives the nodes their weight: a time, the waiting that they cause, or a counter.
import { estimated, formatAmount } from "./units.js";
/** @import { Profile } from "./profile.js" */
/** @import { Scope } from "./scope.js" */
/** @import { TimeRange } from "./timeline.js" */
/** @import { Tree } from "./tree.js" */

/**
 * @typedef {object} MeasureChoice
 * @property {string} id
 * @property {string} label
 * @property {string} unit
 * @property {"time" | "thread-time" | "caused" | number} quantity
 */

export const CAUSED_LABEL = "Waiting caused";
export const CAUSED_TIP =
  "The time for which other ranks waited while this path was at work, summed over them. It is estimated from the timeline";

export class Measure {
  /**
   * Values are sums, and are divided only to be shown, so that adding them up is exact.
   * @param {Tree} tree
   * @param {object} source
   * @param {string} source.label
   * @param {string} source.unit
   * @param {number} source.divisor
   * @param {number} [source.whole] what a share is of, if not of the root
   * @param {boolean} [source.isEstimate]
   * @param {(node: number) => number} source.inclusive
   * @param {(node: number) => number} source.self
   */
  constructor(tree, { label, unit, divisor, whole, isEstimate = false, inclusive, self }) {
    this.label = label;
    this.unit = unit;
    this.divisor = divisor;
    this.isEstimate = isEstimate;
    this.self = self;
    this.inclusive = new Float64Array(tree.count);
    /** The inclusive value, widened to hold the children where it is unknown, negative or rounded. */
    this.extent = new Float64Array(tree.count);
    for (let node = tree.count - 1; node >= 0; node--) {
      this.inclusive[node] = inclusive(node);
      this.extent[node] = Math.max(this.extent[node], this.inclusive[node] || 0);
      if (node) this.extent[tree.parent[node]] += this.extent[node];
    }
    this.whole = whole ?? (this.inclusive[0] || this.extent[0]);
  }

  /** @param {number} value */
  format(value) {
    return this.formatOne(value / this.divisor);
  }

  /**
   * One rank's value, or a mean.
   * @param {number} value
   */
  formatOne(value) {
    const figure = formatAmount(value, this.unit);
    return this.isEstimate ? estimated(figure) : figure;
  }

  /** @param {number} value */
  share(value) {
    return value / this.whole;
  }

  /** @param {number[]} nodes are sorted in place */
  heaviestFirst(nodes) {
    return nodes.sort((a, b) => this.extent[b] - this.extent[a]);
  }
}

/**
 * A difference, or zero if it is only what rounding left.
 * @param {number} whole
 * @param {number} parts
 */
export function remainder(whole, parts) {
  return Math.abs(whole - parts) < 1e-13 * Math.abs(whole) ? 0 : whole - parts;
}

/**
 * The first is the default. With threads it is their sum, since the main thread's time leaves out their paths.
 * @param {Profile} profile
 * @returns {MeasureChoice[]}
 */
export function measureChoices(profile) {
  /** @type {MeasureChoice[]} */
  const choices = [{ id: "time", label: "Time", unit: "ns", quantity: "time" }];
  if (profile.hasThreads)
    choices.unshift({ id: "thread-time", label: "Thread time", unit: "ns", quantity: "thread-time" });
  if (profile.waiting?.causedNs) choices.push({ id: "caused", label: CAUSED_LABEL, unit: "ns", quantity: "caused" });
  for (const { index, path, label, unit, isGauge } of profile.metrics) {
    if (!isGauge) choices.push({ id: `metric/${path}`, label, unit, quantity: index });
  }
  return choices;
}

/**
 * A time that is estimated from the samples of the timeline.
 * @param {Tree} tree
 * @param {string} label
 * @param {Float64Array} selfNs
 * @param {number} divisor
 */
export function estimatedMeasure(tree, label, selfNs, divisor) {
  const sums = selfNs.slice();
  for (let node = tree.count - 1; node > 0; node--) sums[tree.parent[node]] += sums[node];
  return new Measure(tree, {
    label,
    unit: "ns",
    divisor,
    isEstimate: true,
    inclusive: (node) => sums[node],
    self: (node) => selfNs[node]
  });
}

/**
 * A sum over ranks.
 * @param {Profile} profile
 * @param {number} rank or ALL_RANKS
 * @param {TimeRange} [timeRange]
 */
export function causedMeasure({ tree, waiting }, rank, timeRange) {
  return estimatedMeasure(tree, CAUSED_LABEL, waiting?.byNode(rank, timeRange) ?? new Float64Array(tree.count), 1);
}

/**
 * As in the command's tables, times are means over ranks, with shares of the elapsed time, and counters are sums.
 * @param {Profile} profile
 * @param {Scope} scope
 * @param {MeasureChoice} choice
 */
export function measureOf(profile, scope, { label, unit, quantity }) {
  if (quantity === "caused") return causedMeasure(profile, scope.rank);
  const { tree, runNs } = profile;
  const isCounter = typeof quantity === "number";
  /** @param {number} node */
  const inclusive = (node) => scope.total(quantity, node);
  /** @param {number} node */
  const self = (node) => {
    if (!isCounter) return scope.total(quantity === "time" ? "self" : "thread-self", node);
    return remainder(
      inclusive(node),
      tree.children(node).reduce((sum, child) => sum + (inclusive(child) || 0), 0)
    );
  };
  const divisor = isCounter ? 1 : scope.rankCount;
  return new Measure(tree, { label, unit, divisor, whole: isCounter ? undefined : runNs * divisor, inclusive, self });
}
