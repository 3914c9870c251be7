// A flat table that follows the selection.
import { memo } from "../model/memo.js";
import { Grid } from "../widgets/grid.js";
import { pathLabel } from "../widgets/parts.js";
/** @import { Matches } from "../model/search.js" */
/** @import { State, Store } from "../model/store.js" */
/** @import { Tree } from "../model/tree.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */

/**
 * @template Row
 * @typedef {{columns: Column<Row>[], rows: Row[]}} Listing
 */

/**
 * @template Row
 * @param {Store} store
 * @param {object} options
 * @param {string} options.label
 * @param {string} options.sortedBy a column's title
 * @param {(state: State) => Listing<Row>} options.listing the same object, unless it has changed
 * @param {(row: Row, path: number) => boolean} options.isSelected
 * @param {(row: Row) => void} [options.select]
 * @param {(row: Row) => void} options.open
 * @returns {View}
 */
export function listView(store, { label, sortedBy, listing, isSelected, select, open }) {
  const grid = new Grid({ label, empty: "None", resort: () => update(store.state), select, open });
  grid.sort = { title: sortedBy, isReversed: false };
  const show = memo((/** @type {Listing<Row>} */ { columns, rows }, /** @type {object} */ _sort) =>
    grid.show(columns, grid.sorted(columns, rows))
  );
  let markedPath = -1;

  /** @param {State} state */
  function update(state) {
    show(listing(state), grid.sort);
    grid.mark(
      grid.rows.findIndex((row) => isSelected(row, state.path)),
      state.path !== markedPath && state.path > 0
    );
    markedPath = state.path;
  }

  return { element: grid.element, update };
}

/**
 * A list whose rows are nodes.
 * @param {Store} store
 * @param {{label: string, sortedBy: string, listing: (state: State) => Listing<number>}} options
 */
export function pathListView(store, options) {
  return listView(store, {
    ...options,
    isSelected: (node, path) => node === path,
    select: (node) => store.select(node),
    open: (node) => store.zoomTo(node)
  });
}

/**
 * @param {Tree} tree
 * @returns {Column<number>}
 */
export function pathColumn(tree) {
  return {
    title: "Path",
    width: 220,
    grow: 1,
    cell: (node) => pathLabel(tree, node),
    key: (node) => tree.name[node].text
  };
}

/**
 * The nodes that are wanted and, during a search, lie within a match.
 * @param {Tree} tree
 * @param {Matches | null} matches
 * @param {(node: number) => unknown} isWanted
 */
export function listedNodes(tree, matches, isWanted) {
  return tree.nodesWhere((node) => (!matches || matches.isWithin[node]) && isWanted(node));
}
