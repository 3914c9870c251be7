// The iterations of a loop by their number, in bins of equal width.
import { attribute, childNamed, childrenNamed, groupsAttribute, numbersAttribute } from "./attributes.js";
/** @import { Tree } from "./tree.js" */

/** @typedef {NonNullable<ReturnType<typeof readSteps>>} Steps */

/**
 * The nodes that have more than one step.
 * @param {Tree} tree
 */
export function steppedNodes(tree) {
  return tree.nodesWhere((node) => Number(attribute(childNamed(tree.elements[node], "steps"), "count")) > 1);
}

/**
 * Times are those of one step, as means over the steps of a bin and over ranks.
 * @param {Tree} tree
 * @param {number} node
 */
export function readSteps(tree, node) {
  const element = childNamed(tree.elements[node], "steps");
  const [count, width] = ["count", "width"].map((name) => Number(attribute(element, name)));
  const bins = groupsAttribute(element, "values").map(([iterations, ns, maxNs, maxStep, maxRank], bin) => ({
    first: bin * width,
    last: Math.min(count, (bin + 1) * width) - 1,
    iterations,
    meanNs: ns / iterations,
    maxNs,
    maxStep,
    maxRank
  }));
  const parts = childrenNamed(element, "within").map((within) => {
    const name = tree.nameOf(within);
    const times = numbersAttribute(within, "values");
    // With functions, a call of MPI lies under its callers, and so is no child of the loop's.
    const below = tree.name.indexOf(name, node + 1);
    return {
      name,
      node: tree.children(node).find((child) => tree.name[child] === name) ?? (tree.holds(node, below) ? below : node),
      totalNs: times.reduce((sum, ns) => sum + ns, 0),
      meansNs: bins.map(({ iterations }, bin) => (times[bin] ?? 0) / iterations)
    };
  });
  return { node, count, width, bins, parts: parts.sort((a, b) => b.totalNs - a.totalNs) };
}
