import { attribute, childNamed, childrenNamed, textAttribute } from "./attributes.js";
import { cached } from "./memo.js";
import { shortName } from "./short_name.js";

const LABEL_LENGTH = 60;
/** A name is held against so many on each side of it in sorted order. */
const RIVALS = 8;

/** @param {Element} element any that has a kind and a name */
function nameKey(element) {
  return `${attribute(element, "kind")} ${attribute(element, "name-hex")} ${attribute(element, "name")}`;
}

/** What the nodes of one kind and name share. Two names are the same if they are the same object. */
export class Name {
  #tree;
  #label = "";

  /**
   * @param {Tree} tree
   * @param {Element} element a node, or a step of a route
   * @param {Element | undefined} activity its <activity> in the <page>, unless it is compute
   */
  constructor(tree, element, activity) {
    this.#tree = tree;
    /** "event", "stage", "function" or "other" */
    this.kind = attribute(element, "kind") || "event";
    this.text = this.kind === "other" ? "(other)" : textAttribute(element, "name");
    this.category = textAttribute(element, "category");
    /** What its time counts as: "compute", "mpi", "files" or "threads". */
    this.activity = attribute(activity, "is") || "compute";
    this.activityLabel = attribute(activity, "label");
    /** Empty where the name says enough. */
    this.activityTag = attribute(activity, "tag");
    /** Whether a rank waits in it. In MPI's calls on files, it works. */
    this.isMpi = this.activity === "mpi";
    /** Of a function: the name of its library's file. */
    this.library = this.kind === "function" ? this.category.slice(this.category.lastIndexOf("/") + 1) : "";
  }

  /** The text, short enough for a sentence. */
  get label() {
    return (this.#label ||= shortName(this, LABEL_LENGTH));
  }

  /** The texts that are most like this one. */
  get rivals() {
    return this.#tree.textsBeside(this.text);
  }
}

/** The shape of a profile or a comparison. A node is its position in depth-first order, and 0 is the root. */
export class Tree {
  /** @type {Map<string, number> | undefined} */
  #places;
  /** @type {string[]} */
  #sortedTexts = [];
  #activities;

  /** @param {Element} root the document's element */
  constructor(root) {
    this.#activities = new Map(
      childrenNamed(childNamed(root, "page"), "activity").map((each) => [nameKey(each), each])
    );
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
    /** @type {string[]} That of the nearest name, from the node up, which is not compute. */
    this.activity = [];

    /** @type {Map<string, Name>} */
    this.distinctNames = new Map();
    const latestAtDepth = [];
    for (let node = 0; node < this.count; node++) {
      const element = this.elements[node];
      const depth = Number(attribute(element, "depth"));
      this.depth[node] = depth;
      this.parent[node] = depth ? latestAtDepth[depth - 1] : -1;
      latestAtDepth[depth] = node;
      this.name.push(this.nameOf(element));
      const { activity } = this.name[node];
      this.activity.push(depth && activity === "compute" ? this.activity[this.parent[node]] : activity);
    }
    for (let node = this.count - 1; node > 0; node--) this.size[this.parent[node]] += this.size[node];
  }

  /** @param {Element} element a node, or a step of a route */
  nameOf(element) {
    const key = nameKey(element);
    return cached(this.distinctNames, key, () => new Name(this, element, this.#activities.get(key)));
  }

  /** @param {string} text one of the names' */
  textsBeside(text) {
    if (!this.#places) {
      this.#sortedTexts = [...new Set(Array.from(this.distinctNames.values(), (name) => name.text))].sort();
      this.#places = new Map(this.#sortedTexts.map((each, place) => [each, place]));
    }
    const place = this.#places.get(text) ?? 0;
    return this.#sortedTexts.slice(Math.max(0, place - RIVALS), place + RIVALS + 1).filter((each) => each !== text);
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
   * The node with this hash, or -1.
   * @param {string} hash
   */
  find(hash) {
    return this.elements.findIndex((element) => attribute(element, "hash") === hash);
  }

  /**
   * The names between the root and the node, for a reader: of a long chain, only the end.
   * @param {number} node
   * @param {(name: Name) => string} spell
   */
  context(node, spell = (name) => name.label) {
    const mostNames = 8;
    const above = this.lineage(node).slice(1, -1);
    const names = above.slice(-mostNames).map((ancestor) => spell(this.name[ancestor]));
    return (above.length > mostNames ? ["…", ...names] : names).join(" / ");
  }

  /**
   * The context, and then the node's own name.
   * @param {number} node
   */
  place(node) {
    return [this.context(node), this.name[node].label].filter(Boolean).join(" / ");
  }
}
