// A flat table that follows the selection.
import { memo } from "../model/memo.js";
import { Grid } from "../widgets/grid.js";
import { pathLabel } from "../widgets/parts.js";
/** @import { Matches } from "../model/search.js" */
/** @import { Sort, State, Store } from "../model/store.js" */
/** @import { Tree } from "../model/tree.js" */
/** @import { Column, GridOptions } from "../widgets/grid.js" */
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
 * @param {boolean} [options.ignoresSearch] whether the listing is the same whatever is searched for
 * @param {(state: State) => Listing<Row>} options.listing the same object, unless it has changed
 * @param {(row: Row, path: number) => boolean} options.isSelected
 * @param {(row: Row) => void} [options.select]
 * @param {(row: Row) => void} options.open
 * @param {GridOptions<Row>["across"]} [options.across]
 * @returns {View}
 */
export function listView(store, { label, sortedBy, ignoresSearch = false, listing, isSelected, ...actions }) {
  const grid = new Grid({ label, resort: (sort) => store.sortBy(label, sort), ...actions });
  const defaultSort = { title: sortedBy, isReversed: false };
  const show = memo((/** @type {Listing<Row>} */ { columns, rows }, /** @type {Sort} */ sort) => {
    grid.sort = sort;
    grid.show(columns, grid.sorted(columns, rows));
  });
  let last = { path: -1, search: "", sort: store.state.sorts[label] ?? defaultSort };

  /** @param {State} state */
  function update(state) {
    const { path } = state;
    const search = ignoresSearch ? "" : state.search.trim();
    const sort = state.sorts[label] ?? defaultSort;
    const isMoved = path !== last.path;
    const isSearched = search !== last.search;
    const isResorted = sort.title !== last.sort.title || sort.isReversed !== last.sort.isReversed;
    const followsSelection = path > 0 && (isMoved || (!isResorted && (isSearched || grid.isCursorInSight)));
    last = { path, search, sort };

    grid.emptyText = search ? "Nothing here matches the search" : "None";
    show(listing(state), sort);
    if (isResorted || isSearched) grid.scrollToTop();
    const isMarked = grid.cursor >= 0 && (!isMoved || isSelected(grid.rows[grid.cursor], path));
    if (!isMarked) {
      grid.mark(
        grid.rows.findIndex((row) => isSelected(row, path)),
        followsSelection
      );
    }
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
    cell: (node, room) => pathLabel(tree, node, room),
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
