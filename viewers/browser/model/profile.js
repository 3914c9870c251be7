// A profile's figures over all ranks. This follows src/profile/query.c, so that the page and the command agree.
// Figures are read from the XML when they are asked for: of a large profile, most never are.
import { readShares } from "./activities.js";
import { FIELD, attribute, childNamed, childrenNamed, clipped, numbersAttribute, textAttribute } from "./attributes.js";
import { cached } from "./memo.js";
import { RankSet } from "./rank_set.js";
import { readSources } from "./sources.js";
import { Timeline } from "./timeline.js";
import { Tree } from "./tree.js";
import { WaitingCaused } from "./waiting.js";

/**
 * A node's attribute that holds a statistic, or the index of a metric.
 * @typedef {"time" | "self" | "outside-mpi" | "calls" | "thread-time" | "per-thread" | number} Quantity
 */

/**
 * Over all covered ranks, of which those that never entered are zeros. What is unknown is NaN.
 * @typedef {{mean: number, deviation: number, min: number, minRank: number, max: number, maxRank: number}} Spread
 */

/** @typedef {ReturnType<typeof readMetric>} Metric */

/**
 * @param {Element} element
 * @param {number} index
 */
function readMetric(element, index) {
  const path = clipped(textAttribute(element, "path"));
  return {
    index,
    path,
    label: textAttribute(element, "label") || path,
    description: textAttribute(element, "description"),
    unit: clipped(textAttribute(element, "unit"), 16),
    isGauge: attribute(element, "combine") === "max",
    /** Whether it is what the heap holds, which has no rate. */
    isHeld: /^heap\/(at_|growth$)/.test(textAttribute(element, "path"))
  };
}

export class Profile {
  /** @type {Map<string, RankSet>} */
  #rankSets = new Map();
  /** @type {Map<RankSet, number>} */
  #firstAbsent = new Map();
  /** @type {Map<string, boolean>} */
  #held = new Map();

  /** @param {Element} root */
  constructor(root) {
    const run = childNamed(root, "run");
    this.run = run;
    this.tree = new Tree(root);
    this.ranks = new RankSet(attribute(run, "ranks"));
    /** The ranks that have values of their own. */
    this.detailed = new RankSet(attribute(run, "detail"));
    this.knowsRanks = !attribute(run, "unknown").split(" ").includes("ranks");
    /** Whether it is one rank's part of a run. */
    this.isPart = !!attribute(run, "elapsed");
    this.started = attribute(run, "started");
    this.threshold = Number(attribute(run, "threshold"));
    this.metadata = childrenNamed(run, "fact").map((entry) => ({
      kind: attribute(entry, "kind"),
      name: clipped(textAttribute(entry, "name")),
      value: clipped(textAttribute(entry, "value"), 4000),
      ranks: new RankSet(attribute(entry, "ranks"))
    }));
    this.hosts = this.metadataOf("host");
    this.allMetrics = childrenNamed(run, "metric").map(readMetric);
    /** Those of which some node has an amount. */
    this.metrics = this.allMetrics.filter(({ index }) => root.querySelector(`amount[metric="${index}"]`));
    this.hasLoops = root.querySelector("loop") !== null;
    this.hasSteps = root.querySelector('steps:not([count="1"])') !== null;
    this.hasMessages = root.querySelector("matrix, sizes") !== null;
    this.hasFiles = childNamed(run, "file") !== undefined;
    this.sources = readSources(root);
    this.hasThreads = this.exact("thread-time", 0) !== this.exact("time", 0);
    this.hasMpi = this.holds("mpi") && [...this.tree.distinctNames.values()].some((name) => name.isMpi);
    this.hasSpread = this.ranks.count > 1 && this.holds("extremes");
    this.runNs = Math.max(Number(attribute(run, "elapsed")), this.elapsedNs(0));
    const limits = childNamed(childNamed(root, "page"), "limits");
    this.uneven = {
      ratio: Number(attribute(limits, "uneven-ratio")),
      share: Number(attribute(limits, "uneven-share"))
    };
    const pathActivities = childNamed(childNamed(root, "page"), "path-activities");
    /** Those that its paths tell apart. They have labels, and no times. */
    this.activities = readShares(pathActivities);
    this.activityCaveat = attribute(pathActivities, "caveat");
    /** Whether its paths tell one kind of work from another. */
    this.hasKindsOfWork = this.activities.some(({ activity }) => activity !== "compute" && activity !== "mpi");
    const timeline = childNamed(run, "timeline");
    const waiting = childNamed(childNamed(root, "page"), "waiting");
    this.timeline =
      timeline && attribute(timeline, "waiting") ? new Timeline(timeline, this.tree, this.detailed) : null;
    /** @type {WaitingCaused | null} */
    this.waiting = this.timeline && waiting ? new WaitingCaused(waiting, this, this.timeline) : null;
  }

  /** @param {string} kind */
  metadataOf(kind) {
    return this.metadata.filter((entry) => entry.kind === kind);
  }

  /**
   * Whether the node's source did not hold something.
   * @param {number} node
   * @param {string} word one of the schema's words for `unknown`
   */
  lacks(node, word) {
    return this.tree.elements[node].getAttribute("unknown")?.split(" ").includes(word) ?? false;
  }

  /**
   * Whether any node's source held it.
   * @param {string} word
   */
  holds(word) {
    return cached(this.#held, word, () => this.tree.elements.some((_, node) => !this.lacks(node, word)));
  }

  /**
   * @param {number} node
   * @param {"ranks" | "open"} which those that entered it, or those on which it was still open
   */
  ranksOf(node, which) {
    const text = attribute(this.tree.elements[node], which);
    return !text && which === "ranks" ? this.ranks : cached(this.#rankSets, text, () => new RankSet(text));
  }

  /**
   * A statistic as the file has it, over the ranks that entered; empty if it is unknown.
   * @param {Quantity} quantity
   * @param {number} node
   */
  #statistic(quantity, node) {
    const element = this.tree.elements[node];
    if (typeof quantity === "number") {
      const amount = childrenNamed(element, "amount").find((each) => attribute(each, "metric") === String(quantity));
      if (amount || this.lacks(node, "metrics")) return attribute(amount, "values");
      const { first } = this.ranksOf(node, "ranks").runs[0];
      return `0 0 ${first} 0 ${first} 0`;
    }
    if (quantity === "calls" && this.lacks(node, "calls")) return "";
    if (quantity === "outside-mpi" && this.lacks(node, "mpi")) return "";
    return element.getAttribute(quantity) ?? attribute(element, "time");
  }

  /**
   * @param {Quantity} quantity
   * @param {number} node
   */
  sum(quantity, node) {
    return parseFloat(this.#statistic(quantity, node));
  }

  /**
   * @param {Quantity} quantity
   * @param {number} node
   * @param {number} position in FIELD
   */
  field(quantity, node, position) {
    return parseFloat(this.#statistic(quantity, node).split(" ")[position]);
  }

  /**
   * A time or a number of calls, with every digit: they can pass 2^53.
   * @param {Exclude<Quantity, number>} quantity
   * @param {number} node
   */
  exact(quantity, node, position = FIELD.sum) {
    return BigInt(this.#statistic(quantity, node).split(" ", position + 1)[position]);
  }

  /**
   * @param {Quantity} quantity
   * @param {number} node
   * @returns {Spread}
   */
  spread(quantity, node) {
    const [sum, ...rest] = this.#statistic(quantity, node).split(" ").map(parseFloat);
    let [min = NaN, minRank = NaN, max = NaN, maxRank = NaN, scatter = NaN] = rest;
    const entered = this.ranksOf(node, "ranks");
    const { count } = this.ranks;
    if (entered.count < count) {
      const absent = cached(this.#firstAbsent, entered, () => this.ranks.firstMissingFrom(entered));
      if (min > 0 || (min === 0 && absent < minRank)) [min, minRank] = [0, absent];
      if (max < 0 || (max === 0 && absent < maxRank)) [max, maxRank] = [0, absent];
      scatter = (scatter * count + sum * sum * (count - entered.count)) / entered.count;
    }
    const isInclusive = quantity === "time" || quantity === "thread-time";
    if (this.lacks(node, isInclusive ? "extremes" : "spread")) min = minRank = max = maxRank = NaN;
    if (this.lacks(node, "min-rank")) minRank = NaN;
    const deviation = this.lacks(node, "spread") ? NaN : Math.sqrt(scatter) / count;
    return { mean: sum / count, deviation, min, minRank, max, maxRank };
  }

  /**
   * The time of the slowest rank, or the mean where that is all there is.
   * @param {"time" | "thread-time"} quantity
   * @param {number} node
   */
  slowest(quantity, node) {
    if (this.lacks(node, "extremes")) return this.sum(quantity, node) / this.ranks.count;
    return this.field(quantity, node, FIELD.max);
  }

  /**
   * The time of the slowest thread of any rank, or the mean where that is all there is.
   * @param {number} node
   */
  elapsedNs(node) {
    const worker = this.lacks(node, "extremes") ? 0 : this.field("per-thread", node, FIELD.max);
    return Math.max(this.slowest("time", node), worker);
  }

  /**
   * Self time over all threads and ranks. It can be a small difference of sums that a double would round.
   * @param {number} node
   */
  threadSelf(node) {
    let self = this.exact("thread-time", node);
    for (const child of this.tree.children(node)) self -= this.exact("thread-time", child);
    return Math.max(0, Number(self));
  }

  /**
   * The threads of all ranks that called a path.
   * @param {number} node
   */
  threadCount(node) {
    return numbersAttribute(this.tree.elements[node], "threads")[1] ?? this.ranksOf(node, "ranks").count;
  }

  /**
   * The times of the shortest and the longest call, or NaN.
   * @param {number} node
   */
  callExtremes(node) {
    const isKnown = this.sum("calls", node) > 0 && !this.lacks(node, "call-times");
    return isKnown ? numbersAttribute(this.tree.elements[node], "per-call").slice(0, 2) : [NaN, NaN];
  }

  /**
   * With its host, if there is more than one. Empty if it is unknown.
   * @param {number} rank
   */
  describeRank(rank) {
    if (Number.isNaN(rank)) return "";
    const host = this.hosts.length > 1 && this.hosts.find(({ ranks }) => ranks.has(rank))?.name;
    return `rank ${rank}${host ? ` on ${host}` : ""}`;
  }
}
