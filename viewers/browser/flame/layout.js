/** @import { Measure } from "../model/measure.js" */
/** @import { Span } from "../model/store.js" */
/** @import { Tree } from "../model/tree.js" */

/** Where the frames are, in fractions of the root's width. Siblings stand heaviest first. */
export class FlameLayout {
  /**
   * @param {Tree} tree
   * @param {Measure} measure
   */
  constructor(tree, measure) {
    this.tree = tree;
    this.measure = measure;
    this.width = measure.extent.map((extent) => extent / measure.extent[0] || 0);
    this.left = new Float64Array(tree.count);
    /** The nodes, depth first and from left to right. */
    this.order = new Int32Array(tree.count);
    for (let position = 0; position < tree.count; position++) {
      const node = this.order[position];
      if (tree.size[node] === 1) continue;
      let next = position + 1;
      let left = this.left[node];
      for (const child of this.children(node)) {
        this.order[next] = child;
        this.left[child] = left;
        next += tree.size[child];
        left += this.width[child];
      }
    }
  }

  /**
   * Those that have a frame come first.
   * @param {number} node
   */
  children(node) {
    return this.measure.heaviestFirst(this.tree.children(node));
  }

  /**
   * A node without width, as on a rank that never entered it, gives way to its nearest ancestor that has some.
   * @param {number} node
   */
  shownAs(node) {
    while (node && this.width[node] < 1e-12) node = this.tree.parent[node];
    return node;
  }

  /**
   * @param {number} path
   * @returns {Span}
   */
  spanOf(path) {
    const node = this.shownAs(path);
    return { from: this.left[node], to: this.left[node] + (this.width[node] || 1) };
  }

  /**
   * @param {number} path
   * @param {Span} span
   */
  overlaps(path, span) {
    const { from, to } = this.spanOf(path);
    return to > span.from && from < span.to;
  }

  /**
   * The deepest frame that fills a span, or the root if that is the whole graph.
   * @param {Span} span
   */
  frameAround({ from, to }) {
    if (to - from >= 1) return 0;
    const around = this.tree.nodesWhere((node) => this.left[node] <= from && this.left[node] + this.width[node] >= to);
    return around.at(-1) ?? 0;
  }

  /**
   * The frame at a place, or -1.
   * @param {number} x
   * @param {number} depth
   */
  frameAt(x, depth) {
    let node = 0;
    for (let end = this.tree.count; node < end;) {
      if (x < this.left[node] || x >= this.left[node] + this.width[node]) node += this.tree.size[node];
      else if (this.tree.depth[node] === depth) return node;
      else end = node + this.tree.size[node++];
    }
    return -1;
  }

  /**
   * How many levels have frames that together take up at least `least` of the span. Narrower ones end their branch.
   * @param {Span} span
   * @param {number} least
   */
  levelsIn({ from, to }, least) {
    /** @type {number[]} */
    const filled = [];
    for (let node = 0; node < this.tree.count;) {
      const shown = (Math.min(to, this.left[node] + this.width[node]) - Math.max(from, this.left[node])) / (to - from);
      const depth = this.tree.depth[node];
      filled[depth] = (filled[depth] ?? 0) + Math.max(shown, 0);
      node += shown < least ? this.tree.size[node] : 1;
    }
    return Math.max(1, filled.filter((part) => part >= least).length);
  }
}
