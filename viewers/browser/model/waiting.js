// The waiting that paths and ranks cause: while some ranks wait, those that work share the blame.
import { ACTIVITIES, Splits } from "./activities.js";
import { attribute, groupsAttribute } from "./attributes.js";
import { cached } from "./memo.js";
import { ALL_RANKS } from "./scope.js";
import { countInScope } from "./timeline.js";
/** @import { AddTime } from "./activities.js" */
/** @import { Profile, Spread } from "./profile.js" */
/** @import { TimeRange, Timeline } from "./timeline.js" */

export class WaitingCaused {
  #element;
  #profile;
  #timeline;
  /** @type {Map<number, Spread>} */
  #spreads = new Map();

  /**
   * @param {Element} element the <waiting> of the <page>
   * @param {Profile} profile
   * @param {Timeline} timeline
   */
  constructor(element, profile, timeline) {
    this.#element = element;
    this.#profile = profile;
    this.#timeline = timeline;
    this.causedNs = Number(attribute(element, "caused"));
    this.transferNs = Number(attribute(element, "transfer"));
  }

  /**
   * Hands over what is caused in each node itself. For all ranks and the whole run, the file has it.
   * @param {AddTime} add
   * @param {number} rank or ALL_RANKS
   * @param {TimeRange} [timeRange]
   */
  #addCaused(add, rank, timeRange) {
    const timeline = this.#timeline;
    if (rank === ALL_RANKS && !timeRange) {
      for (const [node, activity, ns] of groupsAttribute(this.#element, "values")) add(node, ACTIVITIES[activity], ns);
      return;
    }
    for (const occupancy of timeline.during(timeRange ?? timeline.whole)) {
      const { node, activity, sample, isWaiting } = occupancy;
      if (!isWaiting) add(node, activity, countInScope(occupancy, rank) * timeline.attributedNs(sample));
    }
  }

  /**
   * What is caused in each node itself.
   * @param {number} rank or ALL_RANKS
   * @param {TimeRange} [timeRange]
   */
  byNode(rank, timeRange) {
    const values = new Float64Array(this.#profile.tree.count);
    this.#addCaused((node, _activity, ns) => (values[node] += ns), rank, timeRange);
    return values;
  }

  /**
   * What is caused in each node and below it, by what the late ranks were doing.
   * @param {number} rank or ALL_RANKS
   * @param {TimeRange} [timeRange]
   */
  byActivity(rank, timeRange) {
    return new Splits(this.#profile, true, (add) => this.#addCaused(add, rank, timeRange));
  }

  /**
   * What each detailed rank causes in some nodes and below them.
   * @param {number[]} nodes
   */
  byRank(nodes) {
    const sums = new Map(Array.from(this.#profile.detailed, (rank) => [rank, 0]));
    for (const { sample, isWaiting, ranks } of nodes.flatMap((node) => this.#timeline.within(node))) {
      if (isWaiting) continue;
      for (const rank of ranks) {
        const sum = sums.get(rank);
        if (sum !== undefined) sums.set(rank, sum + this.#timeline.attributedNs(sample));
      }
    }
    return sums;
  }

  /**
   * Only the mean is known unless every rank is detailed.
   * @param {number} node
   * @returns {Spread}
   */
  spread(node) {
    const { detailed, ranks } = this.#profile;
    return cached(this.#spreads, node, () => {
      const working = this.#timeline.within(node).filter(({ isWaiting }) => !isWaiting);
      const mean =
        working.reduce((sum, each) => sum + each.count * this.#timeline.attributedNs(each.sample), 0) / ranks.count;
      if (detailed.count < ranks.count) return { mean, deviation: NaN, min: NaN, minRank: NaN, max: NaN, maxRank: NaN };
      const values = [...this.byRank([node])];
      const [minRank, min] = values.reduce((least, each) => (each[1] < least[1] ? each : least));
      const [maxRank, max] = values.reduce((most, each) => (each[1] > most[1] ? each : most));
      const deviation = Math.sqrt(values.reduce((sum, [, ns]) => sum + (ns - mean) ** 2, 0) / ranks.count);
      return { mean, deviation, min, minRank, max, maxRank };
    });
  }
}
