// The tabs of a scaling study: the paths that lose most, the tree, and the sizes.
import { cached, memo } from "../model/memo.js";
import { formatCount, formatPercent } from "../model/units.js";
import { listView } from "../shell/list.js";
import { TreeTable } from "../shell/tree_table.js";
import { activityBars } from "../widgets/activity_bar.js";
import { el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { pathLabel, plainTable } from "../widgets/parts.js";
import { efficiencyFactors } from "./plots.js";
/** @import { Matches } from "../model/search.js" */
/** @import { State, Store } from "../model/store.js" */
/** @import { Loss, Study } from "../model/study.js" */
/** @import { Report } from "../shell/report.js" */
/** @import { NodeColumn } from "../shell/tree_table.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { Tab } from "../widgets/tabs.js" */

/** @typedef {Study["sizes"][0]["culprits"][0]} Culprit */

/** @type {{part: keyof Loss, label: string}[]} */
export const CAUSES = [
  { part: "work", label: "More work" },
  { part: "waiting", label: "Waiting" },
  { part: "transfer", label: "Transfer" }
];

/**
 * @param {Study} study
 * @param {number} ns of a path
 */
export function timeText(study, ns) {
  return study.format(ns) || "hidden";
}

/**
 * @param {Study} study
 * @param {number} ns
 */
export function lossText(study, ns) {
  return study.format(ns) || "unknown";
}

/**
 * @template Row
 * @param {Study} study
 * @param {number} size
 * @param {(row: Row) => Loss} lossOfRow
 * @param {(row: Row) => number} nodeOfRow -1 for a row that has no time of its own
 * @returns {Column<Row>[]}
 */
function lossColumns(study, size, lossOfRow, nodeOfRow) {
  /** @type {(figure: (node: number) => number) => (row: Row) => number} */
  const ofNode = (figure) => (row) => (nodeOfRow(row) < 0 ? NaN : figure(nodeOfRow(row)));
  /** @type {(title: string, part: keyof Loss) => Column<Row>} */
  const partColumn = (title, part) =>
    numberColumn(
      title,
      (row) => lossOfRow(row)[part],
      part === "total" ? (ns) => lossText(study, ns) : study.format,
      84
    );
  const timeOf = ofNode((node) => study.time(node, size).median);
  const speedupOf = ofNode((node) => study.speedup(node, size));
  const efficiencyOf = ofNode((node) => study.efficiency(node, size));
  return [
    partColumn("Lost", "total"),
    ...(study.isSplit ? CAUSES : []).map(({ part, label }) => partColumn(label, part)),
    {
      ...numberColumn(study.words.cost, timeOf, study.format),
      cell: (row) => nodeOfRow(row) >= 0 && timeText(study, timeOf(row))
    },
    numberColumn(study.words.gain, speedupOf, formatCount),
    numberColumn("Efficiency", efficiencyOf, formatPercent, 84)
  ];
}

/**
 * @param {Study} study
 * @param {Report} report
 * @param {Store} store
 * @param {(state: State) => number} sizeOf
 */
function culpritsView(study, report, store, sizeOf) {
  /** @type {Column<Culprit>} */
  const path = {
    title: "Path",
    width: 220,
    grow: 1,
    cell: ({ node, isRest }, room) => [
      isRest && el("span", "muted", "The rest of "),
      ...pathLabel(study.tree, node, room)
    ],
    key: ({ node }) => study.tree.name[node].text
  };
  /** @param {number} size */
  const figures = (size) =>
    lossColumns(
      study,
      size,
      (/** @type {Culprit} */ { loss }) => loss,
      ({ node, isRest }) => (isRest ? -1 : node)
    );
  const listing = memo((/** @type {Matches | null} */ matches, /** @type {number} */ size) => ({
    columns: [{ ...path, label: `Path, on ${study.sizes[size].label}` }, ...figures(size)],
    rows: study.sizes[size].culprits.filter(({ node }) => !matches || matches.isWithin[node])
  }));
  return listView(store, {
    label: "Losses",
    sortedBy: "Lost",
    listing: (state) => listing(report.matches(state), sizeOf(state)),
    isSelected: ({ node }, selected) => node === selected,
    select: ({ node }) => store.select(node),
    open: ({ node }) => store.zoomTo(node)
  });
}

/** @param {Study} study */
function sizesView(study) {
  const factors = efficiencyFactors(study);
  const rows = study.sizes.map(({ label, runs }, size) => {
    const { median, least, most } = study.time(0, size);
    return [
      label,
      String(runs),
      ...[median, least, most].map(study.format),
      formatCount(study.speedup(0, size)),
      ...[study.efficiency(0, size), ...factors.map(({ values }) => values[size])].map((each) => formatPercent(each))
    ];
  });
  const titles = ["Size", "Runs", study.words.cost, "Least", "Most", study.words.gain, "Efficiency"];
  const table = plainTable("Sizes", [...titles, ...factors.map(({ label }) => label)], rows);
  const bars = activityBars(study.sizes, "percent");
  return { element: el("div", { class: "sheet", tabindex: 0 }, table, bars), update() {} };
}

/**
 * @param {Study} study
 * @param {Report} report
 * @param {Store} store
 * @param {(state: State) => number} sizeOf the one that the reader has chosen
 * @returns {Tab[]}
 */
export function scalingTabs(study, report, store, sizeOf) {
  /** @type {Map<number, NodeColumn[]>} */
  const columns = new Map();
  /** @param {number} size */
  const columnsAt = (size) =>
    lossColumns(
      study,
      size,
      (/** @type {number} */ node) => study.loss(node, size),
      (node) => node
    ).map((column) => ({ ...column, subject: study.sizes[size].label }));
  /** @type {(node: number, size: number) => number} */
  const share = (node, size) => study.time(node, size).median / study.time(0, size).median;
  const tree = () =>
    new TreeTable(report, store, {
      columns: (state) => cached(columns, sizeOf(state), () => columnsAt(sizeOf(state))),
      sortedBy: "Lost",
      threshold: 0.1,
      weight: (state, node) => share(node, sizeOf(state)) || share(node, 0) || 0,
      tags: () => []
    });
  return [
    { id: "losses", label: "Losses", make: () => culpritsView(study, report, store, sizeOf) },
    { id: "tree", label: "Tree", make: tree },
    { id: "sizes", label: "Sizes", make: () => sizesView(study) }
  ];
}
