// The values that the detailed ranks have for each node and thread.
import { attribute, childrenNamed } from "./attributes.js";
/** @import { Profile, Quantity } from "./profile.js" */

/**
 * One thread of one rank in a node. Thread 0 is the main thread. `amounts` is pairs of a metric and its amount.
 * @typedef {{rank: number, thread: number, calls: number, time: number, self: number, amounts: number[]}} Row
 */

/**
 * @param {Profile} profile
 * @param {number} node
 * @param {number} [onlyRank]
 * @returns {Row[]}
 */
export function readRows(profile, node, onlyRank) {
  const rows = [];
  for (const element of childrenNamed(profile.tree.elements[node], "rows")) {
    for (const text of attribute(element, "values").split(";")) {
      if (onlyRank !== undefined && parseInt(text) !== onlyRank) continue;
      const [rank, thread, calls, time, self, ...amounts] = text.trim().split(" ").map(Number);
      rows.push({ rank, thread, calls, time, self, amounts });
    }
  }
  return rows;
}

/**
 * What a thread adds to its rank's value.
 * @param {Row} row
 * @param {Exclude<Quantity, "outside-mpi"> | "thread-self"} quantity
 */
export function rowValue(row, quantity) {
  switch (quantity) {
    case "time":
    case "self":
      return row.thread ? 0 : row[quantity];
    case "calls":
      return row.calls;
    case "thread-time":
      return row.time;
    case "thread-self":
      return row.self;
    case "per-thread":
      return row.calls ? row.time : 0;
  }
  for (let i = 0; i < row.amounts.length; i += 2) {
    if (row.amounts[i] === quantity) return row.amounts[i + 1];
  }
  return 0;
}

/**
 * Each detailed rank's sum over its threads, in ascending order of rank.
 * @param {Profile} profile
 * @param {number[]} nodes
 * @param {(row: Row) => number} valueOf
 */
export function sumByRank(profile, nodes, valueOf) {
  const sums = new Map(Array.from(profile.detailed, (rank) => [rank, 0]));
  for (const node of nodes) {
    for (const row of readRows(profile, node)) sums.set(row.rank, (sums.get(row.rank) ?? 0) + valueOf(row));
  }
  return sums;
}

/**
 * The outermost nodes of a subtree in which a rank waits: their times add up to its time in MPI.
 * @param {Profile} profile
 * @param {number} root
 */
export function outermostMpi({ tree }, root) {
  const found = [];
  for (let node = root; node < root + tree.size[root]; node += tree.name[node].isMpi ? tree.size[node] : 1) {
    if (tree.name[node].isMpi) found.push(node);
  }
  return found;
}
