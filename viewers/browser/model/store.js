// What the reader has chosen. Views change it only through the store, and follow it when they are updated.
import { ALL_RANKS } from "./scope.js";
/** @import { Report } from "../shell/report.js" */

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
 * @property {string} stretch the samples of the timeline that were dragged over, such as "120-480"
 * @property {string} period those that fill the timeline
 * @property {string} scale of the chart of steps
 * @property {string} traffic what the matrix of messages shows
 * @property {Record<string, Sort>} sorts by the label of a table
 * @property {number} reveals counts the times that the reader asked to be shown the selected path
 * @property {boolean} isPathUnknown whether the link that was followed names a path that the file lacks
 * @property {boolean} isDark
 */

/** @typedef {{title: string, isReversed: boolean}} Sort by the title of a column */
/** @typedef {{from: number, to: number}} Span fractions of the root's width */

export class Store {
  /** @type {((state: State) => void)[]} */
  #listeners = [];
  #report;

  /** @param {Pick<Report, "tree" | "measure" | "matches">} report */
  constructor(report) {
    this.#report = report;
    this.tree = report.tree;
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
      stretch: "",
      period: "",
      scale: "",
      traffic: "",
      sorts: {},
      reveals: 0,
      isPathUnknown: false,
      isDark: false
    };
  }

  /** @param {(state: State) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<State>} change */
  set(change) {
    this.state = { ...this.state, ...("path" in change && { isPathUnknown: false }), ...change };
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

  /**
   * Selects a node, and undoes each choice that would hide its row or its frame.
   * @param {number} path
   */
  reveal(path) {
    const { state } = this;
    let { zoom } = state;
    while (!this.tree.holds(zoom, path)) zoom = this.tree.parent[zoom];
    const hasFrame = this.#report.measure(state).extent[path] > 0;
    const isDimmed = this.#report.matches(state)?.isMatch[path] === 0;
    this.set({
      path,
      zoom,
      span: null,
      tab: "",
      reveals: state.reveals + 1,
      ...(!hasFrame && { width: "", rank: ALL_RANKS }),
      ...(isDimmed && { search: "" })
    });
  }

  /**
   * @param {string} label of a table
   * @param {Sort} sort
   */
  sortBy(label, sort) {
    this.set({ sorts: { ...this.state.sorts, [label]: sort } });
  }

  /**
   * Chooses a rank, or all again if it is the chosen one.
   * @param {number} rank
   */
  toggleRank(rank) {
    this.set({ rank: rank === this.state.rank ? ALL_RANKS : rank });
  }

  /** @param {number} node */
  zoomTo(node) {
    this.set({ path: node, zoom: node, span: null });
  }
}
