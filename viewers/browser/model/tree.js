import { attribute, childNamed, childrenNamed, clipped, textAttribute } from "./attributes.js";
import { cached } from "./memo.js";

/**
 * What the nodes of one kind and name share. Two names are the same if they are the same object.
 * @typedef {object} Name
 * @property {string} kind "event", "stage" or "other"
 * @property {string} text
 * @property {string} label the text, cut to a length that can be shown
 * @property {string} category
 * @property {boolean} isMpi
 */

/**
 * @param {Element} element a node, or a step of a route
 * @returns {Name}
 */
export function readName(element) {
  const kind = attribute(element, "kind") || "event";
  const text = kind === "other" ? "(other)" : textAttribute(element, "name");
  const category = textAttribute(element, "category");
  return { kind, text, label: clipped(text), category, isMpi: category === "mpi" || category === "wait" };
}

/** The shape of a profile or a comparison. A node is its position in depth-first order, and 0 is the root. */
export class Tree {
  /** @param {Element} root the document's element */
  constructor(root) {
    /** @type {Element[]} */
    this.elements = childrenNamed(childNamed(root, "nodes"), "node");
    this.count = this.elements.length;
    if (!this.count) throw new Error("it holds no paths");
    this.depth = new Int32Array(this.count);
    this.parent = new Int32Array(this.count);
    /** The nodes in each subtree, its root included. */
    this.size = new Int32Array(this.count).fill(1);
    /** @type {Name[]} */
    this.name = [];

    /** @type {Map<string, Name>} */
    this.distinctNames = new Map();
    const latestAtDepth = [];
    for (let node = 0; node < this.count; node++) {
      const element = this.elements[node];
      const depth = Number(attribute(element, "depth"));
      this.depth[node] = depth;
      this.parent[node] = depth ? latestAtDepth[depth - 1] : -1;
      latestAtDepth[depth] = node;
      const key = `${attribute(element, "kind")} ${attribute(element, "name-hex")} ${attribute(element, "name")}`;
      this.name.push(cached(this.distinctNames, key, () => readName(element)));
    }
    for (let node = this.count - 1; node > 0; node--) this.size[this.parent[node]] += this.size[node];
  }

  /** @param {(node: number) => unknown} isWanted */
  nodesWhere(isWanted) {
    const found = [];
    for (let node = 0; node < this.count; node++) {
      if (isWanted(node)) found.push(node);
    }
    return found;
  }

  /** @param {number} node */
  children(node) {
    const found = [];
    for (let child = node + 1; child < node + this.size[node]; child += this.size[child]) found.push(child);
    return found;
  }

  /**
   * From the root down to the node itself.
   * @param {number} node
   */
  lineage(node) {
    const found = [];
    for (; node >= 0; node = this.parent[node]) found.push(node);
    return found.reverse();
  }

  /**
   * Whether `node` is `ancestor` or lies below it.
   * @param {number} ancestor
   * @param {number} node
   */
  holds(ancestor, node) {
    return node >= ancestor && node < ancestor + this.size[ancestor];
  }

  /** @param {number} node */
  hash(node) {
    return attribute(this.elements[node], "hash");
  }

  /**
   * The node with this hash, or else the root.
   * @param {string} hash
   */
  find(hash) {
    return Math.max(
      0,
      this.elements.findIndex((element) => attribute(element, "hash") === hash)
    );
  }

  /**
   * The names between the root and the node, for a reader: of a long chain, only the end.
   * @param {number} node
   */
  context(node) {
    const mostNames = 8;
    const above = this.lineage(node).slice(1, -1);
    const names = above.slice(-mostNames).map((ancestor) => this.name[ancestor].label);
    return (above.length > mostNames ? ["…", ...names] : names).join(" / ");
  }
}
