/** @import { Measure } from "./measure.js" */
/** @import { Name, Tree } from "./tree.js" */

/**
 * @typedef {object} Matches
 * @property {Set<Name>} names
 * @property {number[]} nodes
 * @property {Uint8Array} isAbove for each node, whether a match lies below it
 * @property {Uint8Array} isWithin for each node, whether it is a match or lies below one
 */

/**
 * Text matches anywhere in a name, in either case. Between slashes it is a regular expression, if it is a valid one.
 * @param {string} query
 * @returns {(text: string) => boolean}
 */
function matcher(query) {
  if (/^\/.+\/$/.test(query)) {
    try {
      const pattern = new RegExp(query.slice(1, -1));
      return (text) => pattern.test(text);
    } catch {
      // It may be half typed.
    }
  }
  const wanted = query.toLowerCase();
  return (text) => text.toLowerCase().includes(wanted);
}

/**
 * @param {Tree} tree
 * @param {string} query
 * @returns {Matches | null} null if nothing is searched for
 */
export function findMatches(tree, query) {
  if (!query.trim()) return null;
  const isMatch = matcher(query.trim());
  const names = new Set([...tree.distinctNames.values()].filter((name) => isMatch(name.text)));
  const nodes = tree.nodesWhere((node) => names.has(tree.name[node]));
  const isAbove = new Uint8Array(tree.count);
  const isWithin = new Uint8Array(tree.count);
  for (const node of nodes) {
    if (!isWithin[node]) isWithin.fill(1, node, node + tree.size[node]);
    for (let above = tree.parent[node]; above >= 0 && !isAbove[above]; above = tree.parent[above]) isAbove[above] = 1;
  }
  return { names, nodes, isAbove, isWithin };
}

/**
 * The inclusive value of the matches. One that lies below another is not counted again.
 * @param {Tree} tree
 * @param {Matches} matches
 * @param {Measure} measure
 */
export function matchedValue(tree, { nodes, isWithin }, measure) {
  const outermost = nodes.filter((node) => !node || !isWithin[tree.parent[node]]);
  return outermost.reduce((sum, node) => sum + (measure.inclusive[node] || 0), 0);
}
