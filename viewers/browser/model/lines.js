// The samples of a function and its calls of MPI, by line of its source.
import { childrenNamed, groupsAttribute, textAttribute } from "./attributes.js";
/** @import { Tree } from "./tree.js" */

/**
 * Without debug information they are addresses, with no file.
 * @param {Tree} tree
 * @param {number} node
 */
export function readLines(tree, node) {
  return childrenNamed(tree.elements[node], "lines").flatMap((element) =>
    groupsAttribute(element, "values").map(([number, samples, mpiCalls]) => ({
      file: textAttribute(element, "file"),
      number,
      samples,
      mpiCalls
    }))
  );
}
