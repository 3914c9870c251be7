/** @import { Measure } from "./measure.js" */
/** @import { Name, Tree } from "./tree.js" */

/**
 * @typedef {object} Matches
 * @property {string} fault what is wrong with the query, if anything
 * @property {(text: string) => boolean} matchesText for what is no path, such as the name of a file
 * @property {Set<Name>} names those of the nodes
 * @property {number[]} nodes
 * @property {Uint8Array} isMatch for each node
 * @property {Uint8Array} isAbove for each node, whether a match lies below it
 * @property {Uint8Array} isWithin for each node, whether it is a match or lies below one
 */

/** Between slashes, a query is a regular expression. */
const REGEX_QUERY = /^\/.+\/$/;

/**
 * As in the command's --filter, text matches anywhere in a name, and with * or ? the whole name. Case is ignored.
 * @param {string} pattern
 * @returns {(text: string) => boolean}
 */
function textMatcher(pattern) {
  const wanted = pattern.toLowerCase();
  const source = wanted.replace(/[\\^$.*+?()[\]{}|]/g, (sign) => ({ "*": ".*", "?": "." })[sign] ?? `\\${sign}`);
  const whole = /[*?]/.test(pattern) && new RegExp(`^${source}$`, "iu");
  return (text) => text.toLowerCase().includes(wanted) || (whole && whole.test(text));
}

/**
 * @param {Tree} tree
 * @param {(text: string) => boolean} isMatch
 */
function nodesNamed(tree, isMatch) {
  const names = new Set([...tree.distinctNames.values()].filter((name) => isMatch(name.text)));
  return new Uint8Array(tree.count).map((_, node) => Number(names.has(tree.name[node])));
}

/**
 * @param {string} query
 * @returns {(text: string) => boolean}
 * @throws {SyntaxError}
 */
function queryMatcher(query) {
  if (!REGEX_QUERY.test(query)) return textMatcher(query);
  const pattern = new RegExp(query.slice(1, -1), "i");
  return (text) => pattern.test(text);
}

/**
 * A query matches a name, or its parts between slashes match the end of a path.
 * @param {Tree} tree
 * @param {string} query
 * @throws {SyntaxError}
 */
function matchingNodes(tree, query) {
  const byName = nodesNamed(tree, queryMatcher(query));
  const parts = query.includes("/") && !REGEX_QUERY.test(query) ? query.split("/").filter(Boolean) : [];
  if (!parts.length) return byName;
  return parts
    .map((part) => nodesNamed(tree, textMatcher(part)))
    .reduce((above, own) => own.map((isMatch, node) => isMatch & (node && above[tree.parent[node]])))
    .map((isMatch, node) => isMatch | byName[node]);
}

/**
 * @param {Tree} tree
 * @param {string} query
 * @returns {Matches | null} null if nothing is searched for
 */
export function findMatches(tree, query) {
  if (!query.trim()) return null;
  let isMatch = new Uint8Array(tree.count);
  let fault = "";
  /** @type {Matches["matchesText"]} */
  let matchesText = () => false;
  try {
    matchesText = queryMatcher(query.trim());
    isMatch = matchingNodes(tree, query.trim());
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    fault = `${query.trim()} is no regular expression: ${error.message.split(": ").pop()?.toLowerCase()}`;
  }
  const nodes = tree.nodesWhere((node) => isMatch[node]);
  const names = new Set(nodes.map((node) => tree.name[node]));
  const isAbove = new Uint8Array(tree.count);
  const isWithin = new Uint8Array(tree.count);
  for (const node of nodes) {
    if (!isWithin[node]) isWithin.fill(1, node, node + tree.size[node]);
    for (let above = tree.parent[node]; above >= 0 && !isAbove[above]; above = tree.parent[above]) isAbove[above] = 1;
  }
  return { fault, matchesText, names, nodes, isMatch, isAbove, isWithin };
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
