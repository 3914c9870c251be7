import { memo } from "../model/memo.js";
import { Outline, hotEnd } from "../model/outline.js";
import { counted } from "../model/units.js";
import { button, chooser, clamp, el, onKeys } from "../widgets/dom.js";
import { Grid } from "../widgets/grid.js";
import { nameCell } from "../widgets/parts.js";
/** @import { Line } from "../model/outline.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Sort, State, Store } from "../model/store.js" */
/** @import { Tree } from "../model/tree.js" */
/** @import { Content } from "../widgets/dom.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { Report } from "./report.js" */

/**
 * A column of nodes. `sum` gives its cell in the line for those below the threshold.
 * @typedef {Column<number> & {sum?: (nodes: number[], room: number) => Content}} NodeColumn
 */

/**
 * @typedef {object} TreeTableOptions
 * @property {(state: State) => NodeColumn[]} columns the same array, unless it has changed
 * @property {string} sortedBy
 * @property {number} threshold the default, in percent
 * @property {(state: State, node: number) => number} weight the fraction that is held against the threshold
 * @property {(node: number) => Content[]} tags
 * @property {Content[]} [controls]
 * @property {number[]} [passedOver] the links of chains of callers
 */

const THRESHOLDS = [0, 0.01, 0.1, 1, 5];
const INDENT_PX = 14;
const TWISTY_PX = 12;
const DEPTH_TAG_PX = 40;
const GAP_PX = 24;
/** Indents shrink to leave the deepest name this much. */
const LEAST_NAME_PX = 110;
const CHARACTER_PX = 7.5;
const MOST_INDENTS = 24;

/**
 * Room for the names that are listed, by an estimate of their widths.
 * @param {Tree} tree
 * @param {Outline} outline
 * @param {Line[]} lines
 */
function nameColumnWidth(tree, outline, lines) {
  const widest = lines.reduce(
    (most, { node }) =>
      Math.max(
        most,
        Math.min(outline.levelOf(node), MOST_INDENTS) * INDENT_PX + tree.name[node].text.length * CHARACTER_PX
      ),
    0
  );
  return clamp(widest + 48, 220, 560);
}

export class TreeTable {
  #report;
  #store;
  #options;
  #outline;
  #thresholds;
  #chooser;
  #defaultSort;
  /** Of the lines that are listed. */
  #deepest = 0;
  /** @type {Grid<Line>} */
  #grid;

  /**
   * @param {Report} report
   * @param {Store} store
   * @param {TreeTableOptions} options
   */
  constructor(report, store, options) {
    this.#report = report;
    this.#store = store;
    this.#options = options;
    this.#outline = new Outline(
      report.tree,
      report.measure(store.state),
      report.notes.numbered,
      options.passedOver ?? []
    );
    this.#grid = new Grid({
      label: "Tree",
      resort: (sort) => store.sortBy("Tree", sort),
      select: ({ node, rest }) => rest || store.select(node),
      open: ({ node, rest }) => (rest ? this.#reveal(rest) : store.zoomTo(node)),
      treeAttributes: ({ node, rest }) => ({
        "aria-level": this.#outline.levelOf(node) + (rest ? 2 : 1),
        "aria-expanded": rest ? undefined : this.#outline.isUnfolded(node)?.toString()
      })
    });
    this.#defaultSort = { title: options.sortedBy, isReversed: false };
    this.element = this.#grid.element;
    this.element.addEventListener(
      "keydown",
      onKeys({
        ArrowLeft: () => this.#goOut(),
        ArrowRight: () => this.#goIn(),
        h: () => this.#expandHotPath(),
        "*": () => this.#setSubtree(store.state.path, true)
      })
    );

    this.#thresholds = [...new Set([...THRESHOLDS, options.threshold])].sort((a, b) => a - b);
    const choices = this.#thresholds.map((percent) => ({
      id: String(percent),
      label: percent ? `${percent}%` : "None"
    }));
    this.#chooser = chooser("Threshold", choices, (threshold) => store.set({ threshold }));
    this.controls = el(
      "div",
      "controls",
      button("Hot path", "Expand the heaviest way down from the selected path (h)", () => this.#expandHotPath()),
      button("Expand", "Expand all below the selected path (*)", () => this.#setSubtree(store.state.path, true)),
      button("Collapse", "Collapse all", () => this.#collapse()),
      this.#chooser.element,
      options.controls ?? []
    );
  }

  /** @param {State} state */
  update(state) {
    this.#chooser.select.value = String(this.#threshold());
    const sort = state.sorts.Tree ?? this.#defaultSort;
    const matches = this.#report.matches(state);
    this.#sortOnChange(sort);
    this.#listOnChange(this.#options.columns(state), matches, this.#threshold());
    this.#scrollOnChange(sort, matches);
    this.#follow(state.path, state.reveals);
  }

  #threshold() {
    return (
      this.#thresholds.find((percent) => String(percent) === this.#store.state.threshold) ?? this.#options.threshold
    );
  }

  #sortOnChange = memo((/** @type {Sort} */ sort) => {
    this.#grid.sort = sort;
    if (this.#grid.rows.length) this.#list();
  });

  #listOnChange = memo(
    (/** @type {object} */ _columns, /** @type {Matches | null} */ matches, /** @type {number} */ _percent) => {
      const wasInSight = this.#grid.isCursorInSight;
      this.#outline.refilter(matches);
      if (!matches) this.#outline.reveal([this.#store.state.path]);
      this.#list();
      this.#grid.mark(this.#grid.cursor, wasInSight);
    }
  );

  /** After these, the old place in the table means nothing. It shows the selection, or else its top. */
  #scrollOnChange = memo((/** @type {Sort} */ _sort, /** @type {Matches | null} */ _matches) => {
    this.#grid.scrollToTop();
    this.#grid.mark(this.#grid.cursor);
  });

  #follow = memo((/** @type {number} */ path, /** @type {number} */ _reveals) => {
    if (this.#positionOf(path) < 0) this.#reveal([path]);
    this.#grid.mark(this.#positionOf(path));
  });

  /** @param {number} path */
  #positionOf(path) {
    return this.#grid.rows.findIndex(({ node, rest }) => node === path && !rest);
  }

  #list() {
    const { state } = this.#store;
    const matches = this.#report.matches(state);
    const measure = this.#report.measure(state);
    const columns = [this.#nameColumn(matches), ...this.#options.columns(state)];
    const least = this.#threshold() / 100;
    const lines = this.#outline.lines(
      measure,
      matches,
      (node) => !(this.#options.weight(state, node) < least),
      (siblings) => this.#grid.sorted(columns, measure.heaviestFirst(siblings))
    );
    this.#deepest = lines.reduce((most, { node }) => Math.max(most, this.#outline.levelOf(node)), 0);
    columns[0].width = nameColumnWidth(this.#report.tree, this.#outline, lines);
    this.#grid.show(
      columns.map(({ cell, key, sum, ...look }) => ({
        ...look,
        cell: ({ node, rest }, room) => (rest ? sum?.(rest, room) : cell(node, room)),
        key: key && (({ node }) => key(node))
      })),
      lines
    );
    this.#grid.mark(this.#positionOf(state.path), false);
  }

  /**
   * @param {Matches | null} matches
   * @returns {NodeColumn}
   */
  #nameColumn(matches) {
    const { tree } = this.#report;
    /** @type {(indent: number, toggle?: () => void) => HTMLElement} */
    const twisty = (indent, toggle) =>
      el("span", {
        class: "twisty",
        style: `margin-left:${indent}px`,
        click:
          toggle &&
          ((event) => {
            event.stopPropagation();
            toggle();
          })
      });
    /** @type {(node: number, room: number) => number} */
    const indentOf = (node, room) => {
      const levels = clamp(this.#deepest, 1, MOST_INDENTS);
      return (
        Math.min(this.#outline.levelOf(node), MOST_INDENTS) *
        clamp(Math.floor((room - LEAST_NAME_PX) / levels), 2, INDENT_PX)
      );
    };
    return {
      title: "Path",
      width: 0,
      grow: 1,
      key: (node) => tree.name[node].text,
      cell: (node, room) => {
        const indent = indentOf(node, room);
        const isDeep = this.#outline.levelOf(node) > MOST_INDENTS;
        const followsGap = this.#outline.followsGap(node);
        const left = room - indent - TWISTY_PX - (isDeep ? DEPTH_TAG_PX : 0) - (followsGap ? GAP_PX : 0);
        return [
          twisty(indent, tree.size[node] > 1 ? () => this.#toggle(node) : undefined),
          isDeep && el("span", "tag depth", String(tree.depth[node])),
          followsGap && el("span", { class: "muted gap", "data-tip": "Callers in which little else happens" }, "…/"),
          ...nameCell(tree.name[node], left, { isMatch: !!matches?.isMatch[node], tags: this.#options.tags(node) })
        ];
      },
      sum: (nodes, room) => {
        const pattern = this.#outline.patternOf(nodes[0]);
        return el(
          "span",
          { class: "rest", "data-tip": "Double click to list them" },
          twisty(indentOf(nodes[0], room)),
          el("span", "cut", `${counted(nodes.length, "path")} ${pattern ? `like ${pattern}` : "below the threshold"}`)
        );
      }
    };
  }

  /** @param {number[]} siblings */
  #reveal(siblings) {
    this.#outline.reveal(siblings);
    this.#list();
  }

  /** @param {number} node */
  #toggle(node) {
    this.#outline.toggle(node);
    this.#list();
  }

  /**
   * @param {number} node
   * @param {boolean} isUnfolded
   */
  #setSubtree(node, isUnfolded) {
    this.#outline.setSubtree(node, isUnfolded);
    this.#list();
  }

  #collapse() {
    this.#store.select(0);
    this.#outline.setSubtree(0, false);
    this.#toggle(0);
  }

  #goOut() {
    const { path } = this.#store.state;
    if (this.#outline.isUnfolded(path)) this.#toggle(path);
    else if (path) this.#store.select(this.#report.tree.parent[path]);
  }

  #goIn() {
    const { path } = this.#store.state;
    if (this.#outline.isUnfolded(path)) this.#grid.moveTo(this.#positionOf(path) + 1);
    else this.#toggle(path);
  }

  #expandHotPath() {
    const { state } = this.#store;
    this.#store.select(hotEnd(this.#report.tree, this.#report.measure(state), state.path));
  }
}
