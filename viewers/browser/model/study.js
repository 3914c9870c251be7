// A scaling study: runs of several sizes on one tree. A size is its position in `sizes`, and 0 is the smallest.
import { readShares } from "./activities.js";
import {
  attribute,
  childNamed,
  childrenNamed,
  groupsAttribute,
  numbersAttribute,
  textAttribute
} from "./attributes.js";
import { Measure } from "./measure.js";
import { fractionAttribute, readEfficiency } from "./notes.js";
import { Tree } from "./tree.js";
import { formatAmount } from "./units.js";

/** @typedef {{work: number, waiting: number, transfer: number, total: number}} Loss in nanoseconds */
/** @typedef {{median: number, least: number, most: number}} Repeated */

/**
 * @param {number[]} parts
 * @returns {Loss}
 */
function lossOf([work, waiting, transfer]) {
  return { work, waiting, transfer, total: work + waiting + transfer };
}

/** @param {Element} element */
function readSize(element) {
  const [ranks, threads, runs, ideal] = ["ranks", "threads", "runs", "ideal"].map((name) =>
    Number(attribute(element, name))
  );
  return {
    label: textAttribute(element, "label").replace(" x ", " × "),
    cores: ranks * threads,
    ranks,
    threads,
    runs,
    ideal,
    shares: readShares(element),
    efficiency: { ...readEfficiency(element), work: fractionAttribute(element, "work") },
    /** The paths that lose most, the worst first. */
    culprits: childrenNamed(element, "culprit").map((culprit) => ({
      node: Number(attribute(culprit, "node")),
      isRest: culprit.hasAttribute("rest"),
      loss: lossOf(numbersAttribute(culprit, "loss"))
    }))
  };
}

export class Study {
  /** For each node and size: the median, least and most time, and the three parts of the loss. */
  #figures;

  /** @param {Element} root */
  constructor(root) {
    const about = childNamed(root, "study");
    this.tree = new Tree(root);
    this.title = textAttribute(about, "title");
    /** Of a metric that takes the place of the time, or else "ns". */
    this.unit = textAttribute(about, "unit");
    this.words = textAttribute(about, "metric")
      ? { cost: "Amount", gain: "Shrinks by", lost: "Excess", worst: "The rank with the most" }
      : { cost: "Time", gain: "Speed-up", lost: "Time lost", worst: "The slowest rank" };
    /** How the losses were worked out, in words. */
    this.key = textAttribute(about, "key");
    /** Whether a loss has parts. If not, it is all held as work. */
    this.isSplit = attribute(about, "split") === "true";
    this.sizes = childrenNamed(about, "size").map(readSize);
    this.hasThreads = this.sizes.some(({ threads }) => threads > 1);
    this.largest = this.sizes.length - 1;
    /** Not if the runs are of one size, or of different programs. */
    this.saysHowItScales = attribute(about, "scales") === "true";
    /** What the root stands for. */
    this.subject = about?.hasAttribute("subtree") ? this.tree.name[0].label : "The run";
    this.#figures = this.tree.elements.map((element) => groupsAttribute(element, "sizes"));
  }

  /**
   * A time or an amount. Empty if it is unknown.
   * @param {number} value
   */
  format = (value) => formatAmount(value, this.unit);

  /**
   * "4×2" for 4 ranks of 2 threads; or "4", if no run has threads.
   * @param {number} size
   */
  layout(size) {
    const { ranks, threads } = this.sizes[size];
    return this.hasThreads ? `${ranks}×${threads}` : String(ranks);
  }

  /**
   * Of the slowest rank. NaN if the size hides the path.
   * @param {number} node
   * @param {number} size
   * @returns {Repeated}
   */
  time(node, size) {
    const [median, least, most] = this.#figures[node][size];
    return { median, least, most };
  }

  /**
   * @param {number} node
   * @param {number} size
   */
  idealNs(node, size) {
    const sumsUnlikePaths = this.tree.elements[node].hasAttribute("unlike");
    return sumsUnlikePaths ? NaN : this.time(node, 0).median * this.sizes[size].ideal;
  }

  /**
   * NaN if either size lacks the path.
   * @param {number} node
   * @param {number} size
   * @param {keyof Repeated} repeat
   */
  efficiency(node, size, repeat = "median") {
    return (this.idealNs(node, size) || NaN) / (this.time(node, size)[repeat] || NaN);
  }

  /**
   * @param {number} node
   * @param {number} size
   * @param {keyof Repeated} repeat
   */
  speedup(node, size, repeat = "median") {
    return (this.efficiency(node, size, repeat) * this.sizes[size].cores) / this.sizes[0].cores;
  }

  /**
   * Of the path and those below it. NaN if it is unknown.
   * @param {number} node
   * @param {number} size
   */
  loss(node, size) {
    return lossOf(this.#figures[node][size].slice(3));
  }

  /**
   * A path that gains has no width, and its parent is as wide as the children that lose.
   * @param {number} size
   */
  lostTime(size) {
    /** @param {number} node */
    const inclusive = (node) => this.loss(node, size).total;
    /** @param {number} node */
    const self = (node) =>
      this.tree.children(node).reduce((rest, child) => rest - (inclusive(child) || 0), inclusive(node));
    return new Measure(this.tree, { label: this.words.lost, unit: this.unit, divisor: 1, inclusive, self });
  }
}
