// Who sent how much to whom, and the sizes of the calls of MPI.
import { FIELD, attribute, childNamed, childrenNamed, groupsAttribute, numbersAttribute } from "./attributes.js";
import { cached } from "./memo.js";
/** @import { Profile } from "./profile.js" */
/** @import { Tree } from "./tree.js" */

/** @typedef {{from: number, to: number, messages: number, bytes: number}} Traffic between two ranks, or two blocks */
/** @typedef {NonNullable<ReturnType<typeof readMessages>>} Messages */

/**
 * Null if no rank sent another anything.
 * @param {Profile} profile
 */
export function readMessages({ run, ranks }) {
  const element = childNamed(run, "messages");
  /** @type {Traffic[]} */
  const cells = childrenNamed(element, "matrix")
    .flatMap((matrix) => groupsAttribute(matrix, "values"))
    .map(([from, to, messages, bytes]) => ({ from, to, messages, bytes }));
  if (!cells.length) return null;
  const [block, senders] = ["block", "count"].map((name) => Number(attribute(element, name)));
  const peers = numbersAttribute(element, "peers");
  const lastRank = cells.reduce((last, { from, to }) => Math.max(last, from * block, to * block), ranks.last);
  return {
    /** The ranks in a block. */
    block,
    side: Math.floor(lastRank / block) + 1,
    lastRank,
    cells,
    /** @type {Traffic[]} All that the detailed ranks sent. */
    pairs: childrenNamed(element, "sent").flatMap((sent) => {
      const from = Number(attribute(sent, "from"));
      return groupsAttribute(sent, "values").map(([to, messages, bytes]) => ({ from, to, messages, bytes }));
    }),
    peers: { mean: peers[FIELD.sum] / senders, max: peers[FIELD.max], maxRank: peers[FIELD.maxRank] }
  };
}

/**
 * The calls of MPI in a node and below it, by their bytes, the smallest first.
 * @param {Tree} tree
 * @param {number} root
 */
export function readSizes(tree, root) {
  /** @type {Map<number, {bin: number, calls: number, ns: number, bytes: number}>} */
  const bins = new Map();
  for (const element of tree.elements.slice(root, root + tree.size[root])) {
    for (const [bin, calls, ns, bytes] of groupsAttribute(childNamed(element, "sizes"), "values")) {
      const sum = cached(bins, bin, () => ({ bin, calls: 0, ns: 0, bytes: 0 }));
      sum.calls += calls;
      sum.ns += ns;
      sum.bytes += bytes;
    }
  }
  return [...bins.values()].sort((a, b) => a.bin - b.bin);
}
