// Nodes summed by name: the flat table, and the callers and callees of a name.
import { cached } from "./memo.js";
/** @import { Measure } from "./measure.js" */
/** @import { Profile } from "./profile.js" */
/** @import { Scope } from "./scope.js" */
/** @import { Name } from "./tree.js" */

/**
 * @typedef {object} Group
 * @property {Name} name
 * @property {number} self
 * @property {number} inclusive of the members that lie below no other, so that recursion counts once
 * @property {number} calls
 * @property {number} inCallsNs what those took, each from its begin to its end on its own thread
 * @property {boolean} isEstimate whether `calls` is
 * @property {number} paths
 * @property {number} heaviest a member
 */

/**
 * @param {Profile} profile
 * @param {Scope} scope
 * @param {Measure} measure
 * @param {(node: number) => Name | undefined} groupOf nothing for a node to leave out
 * @returns {Group[]}
 */
export function groupNodes(profile, scope, measure, groupOf) {
  const { tree } = profile;
  /** @type {Map<Name, Group & {outermostEnd: number}>} */
  const groups = new Map();
  for (let node = 0; node < tree.count; node++) {
    const name = groupOf(node);
    if (!name) continue;
    const group = cached(groups, name, () => ({
      name,
      self: 0,
      inclusive: 0,
      calls: 0,
      inCallsNs: 0,
      isEstimate: false,
      paths: 0,
      heaviest: node,
      outermostEnd: 0
    }));
    group.self += measure.self(node) || 0;
    group.calls += scope.total("calls", node);
    group.inCallsNs += scope.total("per-thread", node);
    group.isEstimate ||= profile.lacks(node, "exact-calls");
    group.paths++;
    if (measure.extent[node] > measure.extent[group.heaviest]) group.heaviest = node;
    if (node >= group.outermostEnd) {
      group.inclusive += measure.inclusive[node] || 0;
      group.outermostEnd = node + tree.size[node];
    }
  }
  return [...groups.values()];
}
