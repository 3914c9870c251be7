// The peaks of memory, and the code that holds the heap.
import { memo } from "../model/memo.js";
import { formatAmount } from "../model/units.js";
import { listView, pathColumn } from "../shell/list.js";
import { button, el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { pathLabel } from "../widgets/parts.js";
/** @import { Peak } from "../model/notes.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

/** @typedef {Peak["holders"][0]} Holder */

const AMOUNT_TITLES = ["At peak", "At end", "Growth", "Allocated"];

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @param {Peak} peak
 */
function holdersList(report, store, { title, holders }) {
  const { tree } = report;
  /** @type {Column<Holder>[]} */
  const columns = [
    {
      ...pathColumn(tree),
      label: title,
      cell: ({ node }, room) => pathLabel(tree, node, room),
      key: ({ node }) => tree.name[node].text
    },
    ...AMOUNT_TITLES.map((amount, i) =>
      numberColumn(
        amount,
        (/** @type {Holder} */ { bytes }) => bytes[i],
        (bytes) => bytes !== 0 && formatAmount(bytes, "B")
      )
    ),
    numberColumn("Paths", ({ paths }) => paths, String, 60)
  ];
  const listing = memo((/** @type {Matches | null} */ matches) => ({
    columns,
    rows: holders.filter(({ node }) => !matches || matches.isWithin[node])
  }));
  return listView(store, {
    label: "Holders",
    sortedBy: AMOUNT_TITLES[0],
    listing: (state) => listing(report.matches(state)),
    isSelected: ({ node }, path) => node === path,
    select: ({ node }) => store.select(node),
    open: ({ node }) => store.zoomTo(node)
  });
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @param {Peak} peak
 * @returns {View}
 */
export function memoryView(report, store, peak) {
  const list = peak.holders.length > 0 && holdersList(report, store, peak);
  const lines = [...peak.lines, peak.key].filter(Boolean).map((line) => el("p", "", line));
  const widths = report.widths.filter(({ id }) => id.startsWith("metric/heap/at_"));
  const buttons = widths.map(({ id, label }) =>
    button(label, "Make the flame graph as wide as this", () => store.set({ width: id }))
  );
  return {
    element: el("div", "stack", el("div", "sample", lines), list && list.element),
    controls: el("div", "controls", buttons),
    update: (state) => list && list.update(state)
  };
}
