// The names of paths in a plot's legend.
/** @import { Tree } from "../model/tree.js" */

/** A label has as many of its path's last names as fit in so many characters. */
const LEGEND_LENGTH = 32;

/**
 * A path's own name, those above it as far as they fit, and those further up that tell it from a rival.
 * @param {Tree} tree
 * @param {number} node
 * @param {number[]} rivals
 */
function legendLabel(tree, node, rivals) {
  /** @param {number} path */
  const upwards = (path) =>
    tree
      .lineage(path)
      .slice(1)
      .map((each) => tree.name[each].label)
      .reverse();
  const names = upwards(node);
  const telling = rivals.map(upwards).map((other) => names.findIndex((name, i) => name !== other[i]));
  let fitting = 1;
  while (fitting < names.length && names.slice(0, fitting + 1).join("/").length <= LEGEND_LENGTH) fitting++;
  /** @param {number} i */
  const isKept = (i) => i < fitting || telling.includes(i);
  const farthest = Math.max(fitting - 1, ...telling);
  return names
    .slice(0, farthest + 1)
    .flatMap((name, i) => (isKept(i) ? [name] : isKept(i - 1) ? ["…"] : []))
    .reverse()
    .join("/");
}

/**
 * A label for each node, unlike every other. Where names cannot do that, as for a stage and an event of one name, a
 * number does.
 * @param {Tree} tree
 * @param {number[]} nodes none is the root
 * @param {string[]} taken the legend's other labels
 */
export function legendLabels(tree, nodes, taken) {
  const used = new Set(taken);
  return nodes.map((node) => {
    const plain = legendLabel(tree, node, nodes);
    let label = plain;
    for (let count = 2; used.has(label); count++) label = `${plain} (${count})`;
    used.add(label);
    return label;
  });
}
