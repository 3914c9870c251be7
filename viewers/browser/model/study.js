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
    threads,
    runs,
    ideal,
    shares: readShares(element),
    efficiency: { ...readEfficiency(element), work: fractionAttribute(element, "work") }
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
    /** How the losses were worked out, in words. */
    this.key = textAttribute(about, "key");
    /** Whether a loss has parts. If not, it is all held as work. */
    this.isSplit = attribute(about, "split") === "true";
    this.sizes = childrenNamed(about, "size").map(readSize);
    this.largest = this.sizes.length - 1;
    /** The paths that lose most at the largest size, the worst first. */
    this.culprits = childrenNamed(about, "culprit").map((element) => ({
      node: Number(attribute(element, "node")),
      isRest: element.hasAttribute("rest"),
      loss: lossOf(numbersAttribute(element, "loss"))
    }));
    this.#figures = this.tree.elements.map((element) => groupsAttribute(element, "sizes"));
  }

  /**
   * Of the slowest rank.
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
    return this.time(node, 0).median * this.sizes[size].ideal;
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
   * Of the path and those below it.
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
    const self = (node) => this.tree.children(node).reduce((rest, child) => rest - inclusive(child), inclusive(node));
    return new Measure(this.tree, { label: "Time lost", unit: "ns", divisor: 1, inclusive, self });
  }
}
