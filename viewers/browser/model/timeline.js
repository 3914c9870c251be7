// Where the ranks were at each of the timeline samples, which they share.
import { attribute, childrenNamed, groupsAttribute, numbersAttribute } from "./attributes.js";
import { cached, memo } from "./memo.js";
import { ALL_RANKS } from "./scope.js";
/** @import { RankSet } from "./rank_set.js" */
/** @import { Tree } from "./tree.js" */

/**
 * Some ranks that had one path innermost at one sample.
 * @typedef {object} Occupancy
 * @property {number} sample
 * @property {number} node
 * @property {string} activity
 * @property {boolean} isWaiting in MPI; in every other activity a rank works
 * @property {number} count
 * @property {number[]} ranks those of them that the file names: all that are detailed, and the others if they are few
 */

/** @typedef {{from: number, to: number}} TimeRange the samples from one up to, and without, another */
/** @typedef {{sum: number, mean: number, max: number, maxRank: number}} Memory resident bytes */

/** NL_FEW_RANKS of src/tables/occupancy.h, which is part of the format. */
const MOST_NAMED = 4;

/**
 * @param {Element} element a <moments>
 * @param {number} node
 * @param {number[]} detailed
 * @returns {Occupancy[]}
 */
function readOccupancies(element, node, detailed) {
  const isWaiting = attribute(element, "waiting") === "true";
  const activity = isWaiting ? "mpi" : attribute(element, "activity") || "compute";
  let sample = -1;
  return groupsAttribute(element, "values").map(([skip, others, ...numbers]) => {
    const named = others <= MOST_NAMED ? others : 0;
    const ranks = numbers.map((number, i) => (i < named ? number : detailed[number]));
    sample += 1 + skip;
    return { sample, node, activity, isWaiting, count: others + numbers.length - named, ranks };
  });
}

/**
 * How many of its ranks are in scope.
 * @param {Occupancy} occupancy
 * @param {number} rank or ALL_RANKS
 */
export function countInScope({ count, ranks }, rank) {
  return rank === ALL_RANKS ? count : Number(ranks.includes(rank));
}

export class Timeline {
  #element;
  #tree;
  #detailed;
  #first;

  /**
   * @param {Element} element
   * @param {Tree} tree
   * @param {RankSet} detailed
   */
  constructor(element, tree, detailed) {
    this.#element = element;
    this.#tree = tree;
    this.#detailed = detailed;
    this.#first = Number(attribute(element, "first"));
    this.intervalNs = Number(attribute(element, "interval"));
    /** These two count all ranks of the run, also where the profile is of only some. */
    this.waiting = numbersAttribute(element, "waiting");
    this.working = numbersAttribute(element, "working");
    /** @type {TimeRange} */
    this.whole = { from: 0, to: this.waiting.length };
  }

  /**
   * The time after init at which a sample's interval starts.
   * @param {number} sample
   */
  startNs(sample) {
    return (this.#first + sample) * this.intervalNs;
  }

  /**
   * The waiting that each rank causes which works at a sample.
   * @param {number} sample
   */
  attributedNs(sample) {
    return (this.intervalNs * this.waiting[sample]) / this.working[sample];
  }

  /** For each sample; null where it is unknown. */
  memory = memo(() => {
    /** @type {(Memory | null)[]} */
    const series = this.waiting.map(() => null);
    for (const [sample, sum, max, maxRank] of groupsAttribute(this.#element, "memory")) {
      const present = this.waiting[sample] + this.working[sample];
      series.fill(sum && present ? { sum, mean: sum / present, max, maxRank } : null, sample);
    }
    return series;
  });

  /** They are most of the timeline, so they are read only when a view needs them. */
  #occupancies = memo(() => {
    const detailed = [...this.#detailed];
    /** @type {Map<number, Occupancy[]>} */
    const byNode = new Map();
    /** @type {Occupancy[][]} */
    const bySample = this.waiting.map(() => []);
    this.#tree.elements.forEach((element, node) => {
      for (const group of childrenNamed(element, "moments")) {
        for (const occupancy of readOccupancies(group, node, detailed)) {
          cached(byNode, node, () => []).push(occupancy);
          bySample[occupancy.sample].push(occupancy);
        }
      }
    });
    return { byNode, bySample };
  });

  /** @param {TimeRange} timeRange */
  during({ from, to }) {
    return this.#occupancies().bySample.slice(from, to).flat();
  }

  /**
   * Those in a node or below it.
   * @param {number} root
   */
  within(root) {
    const { byNode } = this.#occupancies();
    const found = [];
    for (let node = root; node < root + this.#tree.size[root]; node++) found.push(byNode.get(node) ?? []);
    return found.flat();
  }

  /**
   * The time range that a text such as "120-480" names, if the timeline has it.
   * @param {string} text
   * @returns {TimeRange | null}
   */
  timeRangeOf(text) {
    const [from, to] = text.split("-").map((number) => parseInt(number));
    return from >= 0 && from < to && to <= this.whole.to ? { from, to } : null;
  }
}

/** @param {TimeRange} timeRange */
export function timeRangeText({ from, to }) {
  return `${from}-${to}`;
}
