// A profile as the reader has chosen to see it: for some ranks, by some measure.
import { measureOf, remainder } from "./measure.js";
import { rowValue, sumByRank } from "./rows.js";
import { ALL_RANKS } from "./scope.js";
import { formatAmount, formatCount } from "./units.js";
/** @import { MeasureChoice } from "./measure.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Scope } from "./scope.js" */

export class Reading {
  #choice;

  /**
   * @param {Profile} profile
   * @param {Scope} scope
   * @param {MeasureChoice} choice
   */
  constructor(profile, scope, choice) {
    this.#choice = choice;
    this.profile = profile;
    this.tree = profile.tree;
    this.scope = scope;
    this.quantity = choice.quantity;
    this.isTime = typeof choice.quantity !== "number";
    this.measure = measureOf(profile.tree, scope, choice);
  }

  /**
   * The same measure, for other ranks.
   * @param {Scope} scope
   */
  of(scope) {
    return new Reading(this.profile, scope, this.#choice);
  }

  /**
   * One rank's value, or a mean, as text.
   * @param {number} value
   */
  formatOne(value) {
    return formatAmount(value, this.measure.unit);
  }

  /**
   * @param {number} calls a sum over the ranks in scope
   * @param {boolean} isEstimate
   */
  formatCalls(calls, isEstimate) {
    return (isEstimate && !Number.isNaN(calls) ? "~" : "") + formatCount(calls / this.scope.rankCount);
  }

  /** @param {number} node */
  callsText(node) {
    return this.formatCalls(this.scope.total("calls", node), this.profile.lacks(node, "exact-calls"));
  }

  /** @param {number} node */
  perCallNs(node) {
    return this.scope.total("per-thread", node) / (this.scope.total("calls", node) || NaN);
  }

  /**
   * The part of the main thread's time that is communication or waiting.
   * @param {number} node
   */
  mpiShare(node) {
    return 1 - this.scope.total("outside-mpi", node) / this.scope.total("time", node);
  }

  /** @param {number} node */
  spread(node) {
    return this.profile.spread(this.quantity, node);
  }

  /**
   * What is held against the threshold. For all ranks it is the slowest one's time, as in the command.
   * @param {number} node
   */
  weight(node) {
    const { profile, scope, measure } = this;
    if (!this.isTime) return measure.share(measure.extent[node]);
    const ns = scope.rank === ALL_RANKS ? profile.slowest("thread-time", node) : scope.total("thread-time", node);
    return ns / profile.runNs;
  }

  /**
   * The inclusive value of some nodes together, on each kept rank.
   * @param {number[]} nodes
   */
  byRank(nodes) {
    return sumByRank(this.profile, nodes, (row) => rowValue(row, this.quantity));
  }

  /** @param {number} node */
  selfByRank(node) {
    const values = this.byRank([node]);
    for (const [rank, below] of this.byRank(this.tree.children(node))) {
      values.set(rank, remainder(values.get(rank) ?? 0, below));
    }
    return values;
  }
}
