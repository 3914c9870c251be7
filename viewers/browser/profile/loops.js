// Loops: their passes, and the routes that passes take.
import { readLoop } from "../model/loop.js";
import { memo } from "../model/memo.js";
import { formatCount, formatDuration, formatExact, formatPercent } from "../model/units.js";
import { titled } from "../views/details.js";
import { listedNodes, pathColumn, pathListView } from "../views/list.js";
import { el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { figureList, shareBar } from "../widgets/parts.js";
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

/** @typedef {NonNullable<ReturnType<typeof readLoop>>} Loop */

/**
 * Commonest first.
 * @param {Loop} loop
 */
function routeShares({ passes, routes }) {
  const rest = routes.reduce((left, route) => left - route.passes, passes);
  return [
    ...routes.map((route) => ({
      count: route.passes,
      text: route.steps.map((step) => step.label).join(" + ") || "(no events)"
    })),
    ...(rest > 0 ? [{ count: rest, text: "(other routes)" }] : [])
  ].map(({ count, text }) => ({ share: Number(count) / Number(passes), text }));
}

/** @param {Loop} loop */
export function loopDetails(loop) {
  const range = `${formatDuration(loop.minNs)} to ${formatDuration(loop.maxNs)}`;
  return titled(
    "Loop",
    figureList([
      { label: "Passes", value: formatExact(loop.passes), note: "in all" },
      { label: "In a call", value: formatCount(loop.perCall), note: `at most ${formatExact(loop.mostPerCall)}` },
      { label: "Each pass", value: formatDuration(loop.meanNs), note: range }
    ]),
    el(
      "ul",
      "routes",
      routeShares(loop).map(({ share, text }) => el("li", "", shareBar(share), text))
    )
  );
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function loopsView(report, store) {
  const { profile, tree } = report;
  const loops = tree.elements.map((_, node) => readLoop(profile, node));
  /** @param {number} node */
  const loopOf = (node) => /** @type {Loop} */ (loops[node]);
  /** @type {(title: string, field: Exclude<keyof Loop, "routes">, format: (n: number) => string) => Column<number>} */
  const column = (title, field, format) => numberColumn(title, (node) => Number(loopOf(node)[field]), format);
  /** @param {number} node */
  const routes = (node) =>
    routeShares(loopOf(node))
      .map(({ share, text }) => `${formatPercent(share)} ${text}`)
      .join(", ");
  /** @type {Column<number>[]} */
  const columns = [
    pathColumn(tree),
    column("Passes", "passes", formatCount),
    column("In a call", "perCall", formatCount),
    column("At most", "mostPerCall", formatCount),
    column("Each", "meanNs", formatDuration),
    column("Shortest", "minNs", formatDuration),
    column("Longest", "maxNs", formatDuration),
    {
      title: "Routes",
      width: 240,
      grow: 2,
      tip: "The events that ran in a pass",
      cell: (node) => el("span", "name", routes(node))
    }
  ];
  const listing = memo((/** @type {Matches | null} */ matches) => ({
    columns,
    rows: listedNodes(tree, matches, loopOf)
  }));
  const list = pathListView(store, {
    label: "Loops",
    sortedBy: "",
    listing: (state) => listing(report.matches(state))
  });
  return { ...list, controls: el("span", "muted", "Passes of all ranks and threads.") };
}
