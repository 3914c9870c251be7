// A profile as the reader has chosen to see it: for some ranks, by some measure.
import { timeSplits } from "./activities.js";
import { causedMeasure, measureOf, remainder } from "./measure.js";
import { memo } from "./memo.js";
import { outermostMpi, rowValue, sumByRank } from "./rows.js";
import { ALL_RANKS } from "./scope.js";
import { formatCount } from "./units.js";
/** @import { MeasureChoice } from "./measure.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Scope } from "./scope.js" */
/** @import { WaitingCaused } from "./waiting.js" */

export class Projection {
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
    this.isTime = choice.quantity === "time" || choice.quantity === "thread-time";
    /** Whether its time is told apart into work and waiting. */
    this.knowsWork = this.isTime && profile.hasMpi;
    /** What a share is of, in words. */
    this.whole = this.isTime
      ? "the elapsed time"
      : `all ${choice.quantity === "caused" ? "waiting caused" : choice.label}`;
    this.measure = measureOf(profile, scope, choice);
  }

  /** The waiting that the ranks in scope cause, whatever the measure is. */
  caused = memo(() => (this.quantity === "caused" ? this.measure : causedMeasure(this.profile, this.scope.rank)));

  /** The main thread's time by activity, whatever the measure is. */
  timeSplits = memo(() => timeSplits(this.profile, this.scope));

  /** The waiting caused, by what the late ranks were doing. Only for a profile that knows it. */
  causedSplits = memo(() => this.#waiting.byActivity(this.scope.rank));

  /** It is there whenever it can be chosen as the measure. */
  get #waiting() {
    return /** @type {WaitingCaused} */ (this.profile.waiting);
  }

  /**
   * The same measure, for other ranks.
   * @param {Scope} scope
   */
  of(scope) {
    return new Projection(this.profile, scope, this.#choice);
  }

  /**
   * One rank's value, or a mean, as text.
   * @param {number} value
   */
  formatOne(value) {
    return this.measure.formatOne(value);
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
    if (this.profile.tree.name[node].kind === "function") return "";
    return this.formatCalls(this.scope.total("calls", node), this.profile.lacks(node, "exact-calls"));
  }

  /** @param {number} node */
  perCallNs(node) {
    return this.scope.total("per-thread", node) / (this.scope.total("calls", node) || NaN);
  }

  /**
   * The part of the main thread's time that is in MPI, but for its calls on files.
   * @param {number} node
   */
  mpiShare(node) {
    return 1 - this.scope.total("outside-mpi", node) / this.scope.total("time", node);
  }

  /** @param {number} node */
  spread(node) {
    return this.quantity === "caused" ? this.#waiting.spread(node) : this.profile.spread(this.quantity, node);
  }

  /**
   * What tells whether the ranks are even. One that waits for another takes longest, so of a time it is the part outside
   * MPI, as in the findings. That is the main thread's; a path of workers alone has their time, if none of it is in MPI.
   * @param {number} node
   */
  work(node) {
    const { profile } = this;
    if (!this.isTime || profile.lacks(node, "mpi")) return this.spread(node);
    const isOfWorkers = !profile.sum("time", node) && !outermostMpi(profile, node).length;
    return isOfWorkers ? this.spread(node) : profile.spread("outside-mpi", node);
  }

  /**
   * Whether the slowest rank stands out, by the limits of the command's tree.
   * @param {{mean: number, max: number}} spread
   */
  isUneven({ mean, max }) {
    const whole = this.isTime ? this.profile.runNs : this.spread(0).mean;
    const { ratio, share } = this.profile.uneven;
    return max > ratio * mean && max - mean > share * whole;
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
   * The inclusive value of some nodes together, on each detailed rank.
   * @param {number[]} nodes
   */
  byRank(nodes) {
    const { quantity } = this;
    if (quantity === "caused") return this.#waiting.byRank(nodes);
    return sumByRank(this.profile, nodes, (row) => rowValue(row, quantity));
  }

  /**
   * The greatest self value of any rank, and that rank. The file has it for the main thread's time and for a path
   * without children; else it is the greatest of the detailed ranks, if those are all.
   * @param {number} node
   */
  largestSelf(node) {
    const { profile, quantity } = this;
    const isAllOnMain = quantity === "thread-time" && profile.sum(quantity, node) === profile.sum("time", node);
    if (quantity === "time" || isAllOnMain) return profile.spread("self", node);
    if (this.tree.size[node] === 1) return this.spread(node);
    if (profile.detailed.count < profile.ranks.count) return { max: NaN, maxRank: NaN };
    const [maxRank, max] = [...this.selfByRank(node)].reduce((most, each) => (each[1] > most[1] ? each : most));
    return { max, maxRank };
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
