// Where time goes: to compute, MPI, files, threads, blocked or no core.
import { attribute, childrenNamed, groupsAttribute } from "./attributes.js";
import { ALL_RANKS } from "./scope.js";
/** @import { Profile } from "./profile.js" */
/** @import { Scope } from "./scope.js" */

/** In the order of nl_activity in src/profile/name.h, which is part of the format. */
export const ACTIVITIES = ["compute", "mpi", "files", "threads", "blocked", "no-core"];

/**
 * A part of some time. `activity` is one of ACTIVITIES, or "absent" for the time in which a rank was not there.
 * @typedef {{activity: string, label: string, ns: number, isEstimate: boolean}} Share
 */

/**
 * @param {Element | undefined} parent
 * @returns {Share[]}
 */
export function readShares(parent) {
  return childrenNamed(parent, "share").map((element) => ({
    activity: attribute(element, "is"),
    label: attribute(element, "label"),
    ns: parseFloat(attribute(element, "ns")),
    isEstimate: element.hasAttribute("estimate")
  }));
}

/** @param {Share[]} shares */
export function sumOfShares(shares) {
  return shares.reduce((sum, { ns }) => sum + ns, 0);
}

/**
 * @param {Share[]} shares
 * @returns {Share | undefined}
 */
export function largestShare(shares) {
  return shares.reduce((most, share) => (share.ns > most.ns ? share : most), shares[0]);
}

/** @typedef {(node: number, activity: string, ns: number) => void} AddTime */

/** A time of each node and those below it, by activity. */
export class Splits {
  #ns;
  #kinds;

  /**
   * @param {Profile} profile
   * @param {boolean} isEstimate whether all of it is
   * @param {(add: AddTime) => void} addSelfTimes
   */
  constructor({ tree, activities }, isEstimate, addSelfTimes) {
    const ns = new Map(ACTIVITIES.map((activity) => [activity, new Float64Array(tree.count)]));
    addSelfTimes((node, activity, part) => {
      const sums = ns.get(activity);
      if (sums) sums[node] += part;
    });
    for (const sums of ns.values()) {
      for (let node = tree.count - 1; node > 0; node--) sums[tree.parent[node]] += sums[node];
    }
    this.#ns = ns;
    this.#kinds = activities.map((kind) => ({ ...kind, isEstimate: isEstimate || kind.isEstimate }));
  }

  /**
   * Those that are not zero.
   * @param {number} node
   * @returns {Share[]}
   */
  of(node) {
    return this.#kinds
      .map((kind) => ({ ...kind, ns: this.#ns.get(kind.activity)?.[node] ?? 0 }))
      .filter(({ ns }) => ns > 0);
  }
}

/**
 * The main thread's time, as a mean over the ranks in scope. This follows nl_self_by_activity.
 * @param {Profile} profile
 * @param {Scope} scope
 */
export function timeSplits(profile, scope) {
  const { tree } = profile;
  const wantedRank = scope.rank === ALL_RANKS ? 0 : scope.rank + 1;
  return new Splits(profile, false, (add) =>
    tree.elements.forEach((element, node) => {
      let restNs = scope.total("self", node);
      const parts = childrenNamed(element, "activities").flatMap((each) => groupsAttribute(each, "values"));
      for (const [rank, activity, ns] of parts) {
        const ownNs = rank === wantedRank ? Math.min(ns, restNs) : 0;
        add(node, ACTIVITIES[activity], ownNs / scope.rankCount);
        restNs -= ownNs;
      }
      add(node, tree.activity[node], restNs / scope.rankCount);
    })
  );
}
