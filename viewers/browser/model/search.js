import { cached } from "./memo.js";
/** @import { Measure } from "./measure.js" */
/** @import { Name, Tree } from "./tree.js" */

/**
 * @typedef {object} Matches
 * @property {string} fault what is wrong with the query, if anything
 * @property {(text: string) => boolean} matchesText for what is no path, such as the name of a file
 * @property {number[]} nodes
 * @property {Uint8Array} isMatch for each node
 * @property {Uint8Array} isAbove for each node, whether a match lies below it
 * @property {Uint8Array} isWithin for each node, whether it is a match or lies below one
 */

/** Between slashes, a query is a regular expression. */
const REGEX_QUERY = /^\/.+\/$/;
/** What stands for the part of a name or a path that is left out, in the terminal and here. */
const NAME_GAP = /\.{3,}|…/;
/**
 * What the terminal puts before and after a name of each kind.
 * @type {Record<string, string[] | undefined>}
 */
const KIND_MARKS = { event: ['"', '"'], stage: ["[", "]"], function: ["~", ""] };

/** @typedef {(name: {text: string, kind?: string}) => boolean} NameMatcher */

/**
 * @param {string} text
 * @param {string[]} pieces
 */
function holdsInOrder(text, pieces) {
  let from = 0;
  return pieces.every((piece) => {
    const found = text.indexOf(piece, from);
    from = found + piece.length;
    return found >= 0;
  });
}

/**
 * As in the command's --filter, text matches anywhere in a name as it is printed, and with * or ? the whole name. Case is
 * ignored.
 * @param {string} pattern
 * @returns {NameMatcher}
 */
function textMatcher(pattern) {
  const wanted = pattern.toLowerCase();
  const pieces = wanted.split(NAME_GAP);
  const source = wanted.replace(/[\\^$.*+?()[\]{}|]/g, (sign) => ({ "*": ".*", "?": "." })[sign] ?? `\\${sign}`);
  const whole = /[*?]/.test(pattern) && new RegExp(`^${source}$`, "iu");
  return ({ text, kind = "" }) => {
    const [before, after] = KIND_MARKS[kind] ?? ["", ""];
    return holdsInOrder(before + text.toLowerCase() + after, pieces) || (whole && whole.test(text));
  };
}

/**
 * @param {string} query
 * @returns {NameMatcher}
 * @throws {SyntaxError}
 */
function queryMatcher(query) {
  if (!REGEX_QUERY.test(query)) return textMatcher(query);
  const pattern = new RegExp(query.slice(1, -1), "i");
  return ({ text }) => pattern.test(text);
}

/**
 * Adds the nodes whose name matches and, if `above` is given, whose parent is in it.
 * @param {Uint8Array} isMatch
 * @param {Tree} tree
 * @param {NameMatcher} matcher
 * @param {Uint8Array} [above]
 */
function addMatches(isMatch, tree, matcher, above) {
  /** @type {Map<Name, boolean>} */
  const known = new Map();
  tree.name.forEach((name, node) => {
    if ((!above || above[tree.parent[node]]) && cached(known, name, () => matcher(name))) isMatch[node] = 1;
  });
}

/**
 * A query matches a name, or its parts between slashes match the end of a path.
 * @param {Tree} tree
 * @param {string} query
 * @throws {SyntaxError}
 */
function matchingNodes(tree, query) {
  const parts = query.includes("/") && !REGEX_QUERY.test(query) ? query.split("/").filter(Boolean) : [];
  /** For each part, the nodes that the parts up to it match. */
  const ends = parts.map(() => new Uint8Array(tree.count));
  ends.forEach((isMatch, last) => {
    // A name may hold slashes itself, as operator/= does, so it may begin at any part so far.
    for (let first = 0; first <= last; first++) {
      const pattern = parts.slice(first, last + 1).join("/");
      addMatches(isMatch, tree, textMatcher(pattern.trim()), ends[first - 1]);
    }
    // A gap between two parts stands for any number of names.
    const isGap = last > 0 && last < parts.length - 1 && ["...", "…"].includes(parts[last].trim());
    for (let node = 1; isGap && node < tree.count; node++) isMatch[node] |= isMatch[tree.parent[node]];
  });
  const isMatch = ends.at(-1) ?? new Uint8Array(tree.count);
  addMatches(isMatch, tree, queryMatcher(query));
  return isMatch;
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
    const matcher = queryMatcher(query.trim());
    matchesText = (text) => matcher({ text });
    isMatch = matchingNodes(tree, query.trim());
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    fault = `${query.trim()} is no regular expression: ${error.message.split(": ").pop()?.toLowerCase()}`;
  }
  const nodes = tree.nodesWhere((node) => isMatch[node]);
  const isAbove = new Uint8Array(tree.count);
  const isWithin = new Uint8Array(tree.count);
  for (const node of nodes) {
    if (!isWithin[node]) isWithin.fill(1, node, node + tree.size[node]);
    for (let above = tree.parent[node]; above >= 0 && !isAbove[above]; above = tree.parent[above]) isAbove[above] = 1;
  }
  return { fault, matchesText, nodes, isMatch, isAbove, isWithin };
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
