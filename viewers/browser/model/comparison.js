// Two runs on one tree. Times are thread times; they and the calls are means over ranks, and amounts are of all ranks.
import { readShares } from "./activities.js";
import { attribute, childNamed, groupsAttribute, numbersAttribute, textAttribute } from "./attributes.js";
import { Measure } from "./measure.js";
import { Tree } from "./tree.js";

/** @typedef {"whole" | "self"} Part of what is compared, which is the time or a metric */

/**
 * A figure is 0 where the side never entered the path, and NaN where it is unknown.
 * @param {Element} root
 * @param {Tree} tree
 * @param {"old" | "new"} side
 * @param {boolean} isOfMetric
 */
function readSide(root, tree, side, isOfMetric) {
  const about = childNamed(root, side);
  const [time, selfTime, calls, whole, self] = Array.from({ length: 5 }, () => new Float64Array(tree.count));
  tree.elements.forEach((element, node) => {
    if (!element.hasAttribute(side)) return;
    [time[node], selfTime[node], calls[node]] = numbersAttribute(element, side);
    [whole[node], self[node]] = isOfMetric
      ? numbersAttribute(element, `${side}-amounts`)
      : [time[node], selfTime[node]];
  });
  return {
    whole,
    self,
    calls,
    times: { whole: time, self: selfTime },
    name: textAttribute(about, "name"),
    summary: textAttribute(about, "summary"),
    elapsedNs: numbersAttribute(about, "elapsed")[0],
    shares: readShares(about),
    hasRepeats: tree.elements[0].hasAttribute(`${side}-ranges`),
    /** @type {(part: Part, node: number) => number[]} The least and the most of the repeats, or nothing. */
    range: (part, node) => groupsAttribute(tree.elements[node], `${side}-ranges`)[part === "self" ? 1 : 0] ?? [],
    estimatesCalls: (/** @type {number} */ node) => tree.elements[node].hasAttribute(`${side}-estimates`),
    has: (/** @type {number} */ node) => tree.elements[node].hasAttribute(side),
    hides: (/** @type {number} */ node) => Number.isNaN(time[node])
  };
}

export class Comparison {
  /** @param {Element} root */
  constructor(root) {
    const metric = childNamed(root, "metric");
    this.tree = new Tree(root);
    /** The path of the metric that is compared in place of time, or "". */
    this.metric = textAttribute(metric, "path");
    this.unit = metric ? textAttribute(metric, "unit") : "ns";
    /** Calls and gauges do not include their children's, so they have no self part and cannot be a frame's width. */
    this.addsUp = !metric || attribute(metric, "kind") === "counter";
    this.isOfCalls = attribute(metric, "kind") === "calls";
    this.old = readSide(root, this.tree, "old", Boolean(metric));
    this.new = readSide(root, this.tree, "new", Boolean(metric));
  }

  /**
   * Whether its change is unknown because some run hides paths.
   * @param {number} node
   */
  isObscured(node) {
    return this.tree.elements[node].hasAttribute("obscured");
  }

  /** @param {Part} part */
  largestChange(part) {
    return this.old[part].reduce((most, _, node) => Math.max(most, Math.abs(this.change(part, node)) || 0), 0);
  }

  /**
   * NaN if it is unknown.
   * @param {Part | "calls"} part
   * @param {number} node
   */
  change(part, node) {
    return this.isObscured(node) ? NaN : this.new[part][node] - this.old[part][node];
  }

  /**
   * What paths are ranked by. One that a run hides and the other spends much in belongs near the top.
   * @param {Part} part
   * @param {number} node
   */
  apparentChange(part, node) {
    const [before, after] = [this.old, this.new].map((side) => (side.hides(node) ? 0 : side[part][node]));
    return Math.abs(after - before);
  }

  /**
   * The change as a fraction of the old value: infinite for a path that is new.
   * @param {Part} part
   * @param {number} node
   */
  growth(part, node) {
    return this.change(part, node) / this.old[part][node];
  }

  /**
   * "new" or "gone" for a path that only one run entered.
   * @param {number} node
   */
  fate(node) {
    if (this.isObscured(node)) return "";
    if (!this.old.has(node)) return "new";
    return this.new.has(node) ? "" : "gone";
  }

  /**
   * "both" gives each path the larger of its two self parts, so that what came and what went are both in the picture.
   * @param {string} choice "old", "new" or "both"
   */
  measure(choice) {
    const { tree, addsUp } = this;
    const [before, after] = [this.old, this.new].map((side) => (addsUp ? side : side.times));
    let { whole, self } = choice === "old" ? before : after;
    if (choice === "both") {
      self = before.self.map((value, node) => Math.max(value || 0, after.self[node] || 0));
      whole = self.slice();
      for (let node = tree.count - 1; node > 0; node--) whole[tree.parent[node]] += whole[node];
    }
    return new Measure(tree, {
      label: (addsUp && this.metric) || "Time",
      unit: addsUp ? this.unit : "ns",
      divisor: 1,
      inclusive: (node) => whole[node],
      self: (node) => self[node]
    });
  }
}
