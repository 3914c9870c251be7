// The waiting that paths and ranks cause: while some ranks wait, those that work share the blame.
import { attribute, groupsAttribute } from "./attributes.js";
import { cached } from "./memo.js";
import { ALL_RANKS } from "./scope.js";
import { countInScope } from "./timeline.js";
/** @import { Profile, Spread } from "./profile.js" */
/** @import { Stretch, Timeline } from "./timeline.js" */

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
   * What is caused in each node itself. For all ranks and the whole run, the file has it.
   * @param {number} rank or ALL_RANKS
   * @param {Stretch} [stretch]
   */
  byNode(rank, stretch) {
    const timeline = this.#timeline;
    const values = new Float64Array(this.#profile.tree.count);
    if (rank === ALL_RANKS && !stretch) {
      for (const [node, ns] of groupsAttribute(this.#element, "values")) values[node] = ns;
      return values;
    }
    for (const occupancy of timeline.during(stretch ?? timeline.whole)) {
      if (!occupancy.isWaiting)
        values[occupancy.node] += countInScope(occupancy, rank) * timeline.attributedNs(occupancy.sample);
    }
    return values;
  }

  /**
   * What each kept rank causes in some nodes and below them.
   * @param {number[]} nodes
   */
  byRank(nodes) {
    const sums = new Map(Array.from(this.#profile.kept, (rank) => [rank, 0]));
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
   * Only the mean is known unless every rank was kept.
   * @param {number} node
   * @returns {Spread}
   */
  spread(node) {
    const { kept, ranks } = this.#profile;
    return cached(this.#spreads, node, () => {
      const working = this.#timeline.within(node).filter(({ isWaiting }) => !isWaiting);
      const mean =
        working.reduce((sum, each) => sum + each.count * this.#timeline.attributedNs(each.sample), 0) / ranks.count;
      if (kept.count < ranks.count) return { mean, deviation: NaN, min: NaN, minRank: NaN, max: NaN, maxRank: NaN };
      const values = [...this.byRank([node])];
      const [minRank, min] = values.reduce((least, each) => (each[1] < least[1] ? each : least));
      const [maxRank, max] = values.reduce((most, each) => (each[1] > most[1] ? each : most));
      const deviation = Math.sqrt(values.reduce((sum, [, ns]) => sum + (ns - mean) ** 2, 0) / ranks.count);
      return { mean, deviation, min, minRank, max, maxRank };
    });
  }
}
