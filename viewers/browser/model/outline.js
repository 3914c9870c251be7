// Which lines the tree table has: what is unfolded, and what the threshold and the search hide.
import { cached } from "./memo.js";
/** @import { Measure } from "./measure.js" */
/** @import { Notes } from "./notes.js" */
/** @import { Matches } from "./search.js" */
/** @import { Tree } from "./tree.js" */

/**
 * A node, or with `rest` one line for those of its children that are below the threshold, or that differ only in a number.
 * @typedef {{node: number, rest?: number[]}} Line
 */

/** At first, a path is unfolded if it has this share of the whole. */
const UNFOLDED_SHARE = 0.1;
/** A link of a chain is passed over only if the next has this much of it, by the measure at hand. */
const IN_NEXT_LINK = 0.95;

export class Outline {
  #tree;
  #isUnfolded;
  /** Nodes that are listed whatever the threshold and the search. */
  #isPinned;
  /** The links of chains that have no lines, unless they are asked for. */
  #links;
  #levels;
  /** @type {Map<number, string>} */
  #patterns = new Map();

  /**
   * @param {Tree} tree
   * @param {Measure} measure
   * @param {Notes["numbered"]} numbered
   * @param {number[]} passedOver
   */
  constructor(tree, { extent }, numbered, passedOver) {
    this.#links = new Set(passedOver);
    this.#levels = tree.depth.slice();
    this.#tree = tree;
    for (const { pattern, spans } of numbered) {
      for (const [first, end] of spans) {
        for (let node = first; node < end; node += tree.size[node]) this.#patterns.set(node, pattern);
      }
    }
    this.#isUnfolded = Uint8Array.from(extent, (value) => Number(value >= UNFOLDED_SHARE * extent[0]));
    this.#isPinned = new Uint8Array(tree.count);
  }

  /**
   * Undefined for a leaf.
   * @param {number} node
   */
  isUnfolded(node) {
    return this.#tree.size[node] > 1 ? this.#isUnfolded[node] === 1 : undefined;
  }

  /**
   * Of a node that is in a numbered set.
   * @param {number} node
   */
  patternOf(node) {
    return this.#patterns.get(node);
  }

  /**
   * Its depth, less the links above it that the last lines have passed over.
   * @param {number} node
   */
  levelOf(node) {
    return this.#levels[node];
  }

  /** @param {number} node */
  followsGap(node) {
    return node > 0 && this.#levels[node] === this.#levels[this.#tree.parent[node]];
  }

  /** @param {number} node */
  toggle(node) {
    this.#isUnfolded[node] ^= 1;
  }

  /**
   * Unfolds or folds a node and all below it.
   * @param {number} node
   * @param {boolean} isUnfolded
   */
  setSubtree(node, isUnfolded) {
    this.#isUnfolded.fill(Number(isUnfolded), node, node + this.#tree.size[node]);
  }

  /**
   * Sees to it that these siblings have lines.
   * @param {number[]} nodes
   */
  reveal(nodes) {
    const above = this.#tree.lineage(nodes[0]).slice(0, -1);
    for (const node of above) this.#isUnfolded[node] = this.#isPinned[node] = 1;
    for (const node of nodes) {
      this.#isPinned[node] = 1;
      this.#links.delete(node);
    }
  }

  /**
   * Starts afresh after a change of the threshold or the search.
   * @param {Matches | null} matches
   */
  refilter(matches) {
    this.#isPinned.fill(0);
    matches?.isAbove.forEach((isAbove, node) => (this.#isUnfolded[node] |= isAbove));
  }

  /**
   * The node that has a line in this one's place.
   * @param {number} node
   * @param {Measure} measure
   * @param {Matches | null} matches
   */
  #pastLinks(node, measure, matches) {
    while (this.#links.has(node) && !matches?.isMatch[node]) {
      const [next, ...others] = measure.heaviestFirst(this.#tree.children(node));
      const hidesWanted = others.some((other) => this.#isWanted(other, matches));
      if (hidesWanted || measure.extent[next] < IN_NEXT_LINK * measure.extent[node]) break;
      this.#levels[next] = this.#levels[node];
      node = next;
    }
    return node;
  }

  /**
   * @param {number} node
   * @param {Matches | null} matches
   */
  #isWanted(node, matches) {
    return this.#isPinned[node] || matches?.isAbove[node] || matches?.isMatch[node];
  }

  /**
   * @param {Measure} measure
   * @param {Matches | null} matches
   * @param {(node: number) => boolean} isLarge whether it reaches the threshold
   * @param {(siblings: number[]) => number[]} ordered
   */
  lines(measure, matches, isLarge, ordered) {
    const tree = this.#tree;
    const lines = [];
    /** @type {Line[]} */
    const waiting = [{ node: 0 }];
    for (let line; (line = waiting.pop());) {
      lines.push(line);
      if (line.rest || !this.isUnfolded(line.node)) continue;
      const listed = [];
      /** @type {Map<string | undefined, number[]>} */
      const folded = new Map([[undefined, []]]);
      for (const child of tree.children(line.node)) {
        const pattern = this.#patterns.get(child);
        const isWanted = this.#isWanted(child, matches);
        this.#levels[child] = this.#levels[line.node] + 1;
        if (!isWanted && matches && !matches.isWithin[child]) continue;
        if (isWanted || (!pattern && isLarge(child))) listed.push(child);
        else cached(folded, pattern, () => []).push(child);
      }
      for (const rest of folded.values()) if (rest.length) waiting.push({ node: line.node, rest });
      for (const node of ordered(listed).reverse()) waiting.push({ node: this.#pastLinks(node, measure, matches) });
    }
    return lines;
  }
}

/**
 * Where the heaviest children lead from a node, for as long as one outweighs its parent's own part.
 * @param {Tree} tree
 * @param {Measure} measure
 * @param {number} node
 */
export function hotEnd(tree, measure, node) {
  for (;;) {
    const [heaviest] = measure.heaviestFirst(tree.children(node));
    if (!measure.extent[heaviest] || (node && measure.extent[heaviest] < measure.self(node))) return node;
    node = heaviest;
  }
}
