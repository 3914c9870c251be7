// The calls on each file, summed over threads and ranks.
import { attribute, childrenNamed, clipped, groupsAttribute, numbersAttribute, textAttribute } from "./attributes.js";
/** @import { Profile } from "./profile.js" */

/** @typedef {ReturnType<typeof readFiles>[0]} FileRow files whose names differ only in their numbers share one */

/** @param {Profile} profile */
export function readFiles({ run, tree }) {
  const nodesByHash = new Map(tree.elements.map((_, node) => [tree.hash(node), node]));
  return childrenNamed(run, "file").map((element) => {
    const operations = groupsAttribute(element, "values").map(([calls, ns, bytes]) => ({ calls, ns, bytes }));
    const [open, , read, write, sync] = operations; // as nl_file_op in src/rawdata/files.h
    const [slowestRank, slowestNs] = numbersAttribute(element, "slowest");
    const callerHash = BigInt(attribute(element, "caller").split(" ")[0]).toString(16).padStart(16, "0");
    return {
      name: clipped(textAttribute(element, "name"), 4000),
      files: numbersAttribute(element, "files")[0],
      estimatesFiles: element.hasAttribute("estimate"),
      ranks: Number(attribute(element, "rank-count")),
      open,
      read,
      write,
      sync,
      ns: operations.reduce((sum, { ns }) => sum + ns, 0),
      slowestRank,
      slowestNs,
      /** The path in which one thread spends most on them, unless the profile has left it out. */
      caller: nodesByHash.get(callerHash)
    };
  });
}
