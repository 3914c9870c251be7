// Loops: their iterations, and the routes that iterations take.
import { readLoop } from "../model/loop.js";
import { memo } from "../model/memo.js";
import { formatCount, formatDuration, formatExact } from "../model/units.js";
import { titled } from "../shell/details.js";
import { listView, listedNodes, pathColumn } from "../shell/list.js";
import { el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { figureList, shareBar } from "../widgets/parts.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

/** @typedef {NonNullable<ReturnType<typeof readLoop>>} Loop */
/**
 * A loop, or one of its routes. Those sort by their loop's figures, and so stay under it.
 * @typedef {{node: number, route?: {share: number, text: string}}} LoopRow
 */

/**
 * Commonest first.
 * @param {Loop} loop
 */
function routeShares({ iterations, routes }) {
  const rest = routes.reduce((left, route) => left - route.iterations, iterations);
  return [
    ...routes.map((route) => ({
      count: route.iterations,
      text: route.steps.map((step) => step.label).join(" + ") || "(no events)"
    })),
    ...(rest > 0 ? [{ count: rest, text: "(other routes)" }] : [])
  ].map(({ count, text }) => ({ share: Number(count) / Number(iterations), text }));
}

/**
 * @param {Profile} profile
 * @param {Loop} loop
 */
export function loopDetails(profile, loop) {
  const range = `${formatDuration(loop.minNs)} to ${formatDuration(loop.maxNs)}`;
  return titled(
    profile.ranks.count > 1 ? "Loop, over all ranks" : "Loop",
    figureList([
      { label: "Iterations", value: formatExact(loop.iterations), note: "in all" },
      { label: "In a call", value: formatCount(loop.perCall), note: `at most ${formatExact(loop.mostPerCall)}` },
      { label: "Each iteration", value: formatDuration(loop.meanNs), note: range }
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
  /** @type {(title: string, field: Exclude<keyof Loop, "routes">, format: (n: number) => string) => Column<LoopRow>} */
  const column = (title, field, format) => numberColumn(title, ({ node }) => Number(loopOf(node)[field]), format, 80);
  const path = pathColumn(tree);
  /** @type {Column<LoopRow>[]} */
  const columns = [
    { ...path, cell: ({ node }, room) => path.cell(node, room), key: ({ node }) => tree.name[node].text },
    column("Iterations", "iterations", formatCount),
    column("In a call", "perCall", formatCount),
    column("At most", "mostPerCall", formatCount),
    column("Each", "meanNs", formatDuration),
    column("Shortest", "minNs", formatDuration),
    column("Longest", "maxNs", formatDuration)
  ];
  const listing = memo((/** @type {Matches | null} */ matches) => ({
    columns,
    rows: listedNodes(tree, matches, loopOf).flatMap(
      (node) => /** @type {LoopRow[]} */ ([{ node }, ...routeShares(loopOf(node)).map((route) => ({ node, route }))])
    )
  }));
  const list = listView(store, {
    label: "Loops",
    sortedBy: "",
    listing: (state) => listing(report.matches(state)),
    isSelected: ({ node }, selected) => node === selected,
    select: ({ node }) => store.select(node),
    open: ({ node }) => store.zoomTo(node),
    across: ({ route }) =>
      route && [shareBar(route.share), el("span", { class: "cut", "data-tip": route.text }, route.text)]
  });
  return {
    ...list,
    controls: el("span", "muted", "Iterations of all ranks and threads, and the events that ran in them.")
  };
}
