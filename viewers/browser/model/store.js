// What the reader has chosen. Views change it only through the store, and follow it when they are updated.
import { ALL_RANKS } from "./scope.js";
/** @import { Tree } from "./tree.js" */

/**
 * An empty string stands for the page's default.
 * @typedef {object} State
 * @property {number} path the selected node
 * @property {number} zoom the node that fills the flame graph
 * @property {Span | null} span what fills it instead, after zooming or panning freely
 * @property {number} rank
 * @property {string} width
 * @property {string} colour
 * @property {string} search
 * @property {string} tab
 * @property {string} threshold
 * @property {string} columns
 * @property {boolean} isDark
 */

/** @typedef {{from: number, to: number}} Span fractions of the root's width */

export class Store {
  /** @type {((state: State) => void)[]} */
  #listeners = [];

  /** @param {Tree} tree */
  constructor(tree) {
    this.tree = tree;
    /** @type {State} */
    this.state = {
      path: 0,
      zoom: 0,
      span: null,
      rank: ALL_RANKS,
      width: "",
      colour: "",
      search: "",
      tab: "",
      threshold: "",
      columns: "",
      isDark: false
    };
  }

  /** @param {(state: State) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<State>} change */
  set(change) {
    this.state = { ...this.state, ...change };
    for (const listener of this.#listeners) listener(this.state);
  }

  /**
   * Selects a node, and zooms out as far as it takes to show it.
   * @param {number} path
   */
  select(path) {
    let { zoom } = this.state;
    if (!this.tree.holds(path, zoom)) {
      while (!this.tree.holds(zoom, path)) zoom = this.tree.parent[zoom];
    }
    this.set({ path, zoom });
  }

  /** @param {number} node */
  zoomTo(node) {
    this.set({ path: node, zoom: node, span: null });
  }
}
