// Two runs on one tree. All figures are thread times and calls, as means over ranks.
import { readShares } from "./activities.js";
import { childNamed, numbersAttribute, textAttribute } from "./attributes.js";
import { Measure } from "./measure.js";
import { Tree } from "./tree.js";

/** @typedef {"time" | "self" | "calls"} Part */

/**
 * @param {Element} root
 * @param {Tree} tree
 * @param {"old" | "new"} side
 */
function readSide(root, tree, side) {
  const about = childNamed(root, side);
  const [time, self, calls] = [0, 1, 2].map(() => new Float64Array(tree.count));
  tree.elements.forEach((element, node) => {
    if (element.hasAttribute(side)) [time[node], self[node], calls[node] = NaN] = numbersAttribute(element, side);
  });
  return {
    time,
    self,
    calls,
    name: textAttribute(about, "name"),
    summary: textAttribute(about, "summary"),
    elapsedNs: numbersAttribute(about, "elapsed")[0],
    shares: readShares(about),
    estimatesCalls: (/** @type {number} */ node) => tree.elements[node].hasAttribute(`${side}-estimates`),
    has: (/** @type {number} */ node) => tree.elements[node].hasAttribute(side)
  };
}

export class Comparison {
  /** @param {Element} root */
  constructor(root) {
    this.tree = new Tree(root);
    this.old = readSide(root, this.tree, "old");
    this.new = readSide(root, this.tree, "new");
  }

  /** @param {Part} part */
  largestChange(part) {
    return this.old[part].reduce((most, _, node) => Math.max(most, Math.abs(this.change(part, node))), 0);
  }

  /**
   * @param {Part} part
   * @param {number} node
   */
  change(part, node) {
    return this.new[part][node] - this.old[part][node];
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
   * "new" or "gone" for a path that only one run has.
   * @param {number} node
   */
  fate(node) {
    if (!this.old.has(node)) return "new";
    return this.new.has(node) ? "" : "gone";
  }

  /**
   * "both" gives each path the larger of its two self times, so that what came and what went are both in the picture.
   * @param {string} side "old", "new" or "both"
   */
  measure(side) {
    const { tree, old } = this;
    const self =
      side === "both"
        ? old.self.map((ns, node) => Math.max(ns, this.new.self[node]))
        : (side === "old" ? old : this.new).self;
    const time = side === "both" ? self.slice() : (side === "old" ? old : this.new).time;
    for (let node = tree.count - 1; side === "both" && node > 0; node--) time[tree.parent[node]] += time[node];
    return new Measure(tree, {
      label: "Time",
      unit: "ns",
      divisor: 1,
      inclusive: (node) => time[node],
      self: (node) => self[node]
    });
  }
}
