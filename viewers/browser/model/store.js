// What the reader has chosen. Views change it only through the store, and follow it when they are updated.
import { ALL_RANKS } from "./scope.js";
/** @import { Report } from "../shell/report.js" */
/** @import { LinkKey } from "./fragment.js" */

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
 * @property {string} timeRange the samples of the timeline that were dragged over, such as "120-480"
 * @property {string} period those that fill the timeline
 * @property {string} scale of the chart of steps
 * @property {string} traffic what the matrix of messages shows
 * @property {string} frames "own" or "all"
 * @property {Record<string, Sort>} sorts by the label of a table
 * @property {number} reveals counts the times that the reader asked to be shown the selected path
 * @property {number} links counts the links that were followed
 * @property {LinkKey[]} lacking the choices of the last link that the file does not have
 * @property {boolean} isDark
 */

/** @typedef {{title: string, isReversed: boolean}} Sort by the title of a column */
/** @typedef {{from: number, to: number}} Span fractions of the root's width */

/** A frame with less of the graph's width is too thin to be found. */
const THINNEST_REVEALED = 0.01;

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
      timeRange: "",
      period: "",
      scale: "",
      traffic: "",
      frames: "",
      sorts: {},
      reveals: 0,
      links: 0,
      lacking: [],
      isDark: false
    };
  }

  /** @param {(state: State) => void} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<State>} change */
  set(change) {
    const isPastLink = ["path", ...this.state.lacking].some((key) => key in change);
    this.state = { ...this.state, ...(isPastLink && { lacking: [] }), ...change };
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
    const hasFrame = this.#report.measure(this.state).extent[path] > 0;
    const isDimmed = this.#report.matches(this.state)?.isMatch[path] === 0;
    this.bringIntoSight(path, {
      tab: "",
      ...(!hasFrame && { width: "", rank: ALL_RANKS }),
      ...(isDimmed && { search: "" })
    });
  }

  /**
   * Selects a node, and zooms out or in as far as it takes to see its frame.
   * @param {number} path
   * @param {Partial<State>} change is made along with that
   */
  bringIntoSight(path, change = {}) {
    const { tree, state } = this;
    const { extent } = this.#report.measure({ ...state, ...change });
    const lineage = tree.lineage(path);
    const outermost = lineage.filter((node) => tree.holds(node, state.zoom)).length - 1;
    /** @param {number} node */
    const isTooWide = (node) => extent[path] > 0 && extent[path] < THINNEST_REVEALED * extent[node];
    const zoom = lineage.slice(outermost).find((node) => !isTooWide(node));
    this.set({ ...change, path, zoom, span: null, reveals: state.reveals + 1 });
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
