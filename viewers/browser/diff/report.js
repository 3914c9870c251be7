// The page for a comparison of two runs.
import { Comparison } from "../model/comparison.js";
import { cached, memo } from "../model/memo.js";
import { readNotes } from "../model/notes.js";
import { RankSet } from "../model/rank_set.js";
import { findMatches, matchedValue } from "../model/search.js";
import { formatDuration, formatPercent, signed } from "../model/units.js";
import { detailsView } from "../shell/details.js";
import { listedNodes, pathColumn, pathListView } from "../shell/list.js";
import { TreeTable } from "../shell/tree_table.js";
import { activityBars } from "../widgets/activity_bar.js";
import { chosen, el } from "../widgets/dom.js";
import { figureList, rampStops } from "../widgets/parts.js";
import { callsChangeColumn, callsChangeText, changeColumns, formatChange, growthText } from "./columns.js";
/** @import { Measure } from "../model/measure.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Colouring, Report } from "../shell/report.js" */
/** @import { Figure } from "../widgets/parts.js" */
/** @import { Tab } from "../widgets/tabs.js" */

const DIFF_WIDTHS = [
  { id: "both", label: "Both runs", meaning: "Each path is as wide as in its slower run" },
  { id: "new", label: "New run", meaning: "Time in the new run" },
  { id: "old", label: "Old run", meaning: "Time in the old run" }
];

/**
 * @param {Comparison} comparison
 * @param {"time" | "self"} part
 * @param {string} label
 * @returns {Colouring & {id: "time" | "self"}}
 */
function colourByChange(comparison, part, label) {
  const most = comparison.largestChange(part);
  const labels = [-1, -0.5, 0, 0.5, 1].map((strength) => formatChange(strength * most));
  return {
    id: part,
    label,
    shade: (palette, _state, node) => palette.diverging(comparison.change(part, node) / most),
    legend: (palette) => ({ title: label, stops: rampStops((along) => palette.diverging(2 * along - 1), labels) })
  };
}

/** @param {Comparison} comparison */
function elapsedFigures(comparison) {
  const [before, after] = [comparison.old.elapsedNs, comparison.new.elapsedNs];
  return [
    { label: "Old", value: formatDuration(before) },
    { label: "New", value: formatDuration(after) },
    { label: "Change", value: `${formatChange(after - before)}  ${signed(formatPercent(after / before - 1))}` }
  ];
}

/**
 * @param {Comparison} comparison
 * @param {number} node
 * @returns {Figure[]}
 */
function changeFigures(comparison, node) {
  /** @type {(label: string, changeLabel: string, part: "time" | "self") => Figure[]} */
  const figures = (label, changeLabel, part) => [
    { label, value: [comparison.old, comparison.new].map((side) => formatDuration(side[part][node])).join(" → ") },
    { label: changeLabel, value: formatChange(comparison.change(part, node)), note: growthText(comparison, part, node) }
  ];
  return [
    ...figures("Time", "Change", "time"),
    ...figures("Self", "Self change", "self"),
    { label: "Calls", value: callsChangeText(comparison, node) }
  ];
}

/**
 * @param {Comparison} comparison
 * @param {Report} report
 * @param {Store} store
 * @returns {Tab[]}
 */
function diffTabs(comparison, report, store) {
  const { tree } = comparison;
  const [time, self] = [changeColumns(comparison, "time"), changeColumns(comparison, "self")];
  const calls = callsChangeColumn(comparison);
  const listing = memo((/** @type {Matches | null} */ matches) => ({
    columns: [pathColumn(tree), ...self, ...time.slice(2), calls],
    rows: listedNodes(tree, matches, (node) => comparison.change("self", node) || comparison.fate(node))
  }));
  const columns = [...time, self[0], calls];
  /** @param {number} node */
  const larger = (node) => Math.max(comparison.old.time[node], comparison.new.time[node]);
  const changes = () =>
    pathListView(store, {
      label: "Changes",
      sortedBy: "Self change",
      listing: (state) => listing(report.matches(state))
    });
  const table = () =>
    new TreeTable(report, store, {
      columns: () => columns,
      sortedBy: "Change",
      threshold: 0.01,
      weight: (_state, node) => larger(node) / Math.max(comparison.old.elapsedNs, comparison.new.elapsedNs),
      tags: () => []
    });
  return [
    { id: "changes", label: "Changes", make: changes },
    { id: "tree", label: "Tree", make: table }
  ];
}

/**
 * @param {Element} root
 * @returns {Report}
 */
export function diffReport(root) {
  const comparison = new Comparison(root);
  const { tree } = comparison;
  /** @type {Map<string, Measure>} */
  const measures = new Map();
  /** @param {string} side */
  const measureFor = (side) => cached(measures, side, () => comparison.measure(side));
  const matchesFor = memo(findMatches);
  const colourings = [
    colourByChange(comparison, "time", "Change in time"),
    colourByChange(comparison, "self", "Change in self time")
  ];
  const key = el("p", "muted", "Means over ranks, summed over threads.");

  /** @type {Report} */
  const report = {
    tree,
    title: "Comparison",
    summary: [comparison.old, comparison.new].map(({ name, summary }, i) => [
      i ? "New: " : "Old: ",
      el("b", "", name),
      `  ·  ${summary}`
    ]),
    headlines: elapsedFigures(comparison),
    overview: [
      activityBars(
        [
          { label: "Old", shares: comparison.old.shares },
          { label: "New", shares: comparison.new.shares }
        ],
        "time"
      )
    ],
    notes: readNotes(root),
    ranks: new RankSet(""),
    widths: DIFF_WIDTHS,
    colourings,
    measure: (state) => measureFor(chosen(DIFF_WIDTHS, state.width).id),
    matches: (state) => matchesFor(tree, state.search),
    matched: (_state, matches) =>
      ["old", "new"].map((side) => formatDuration(matchedValue(tree, matches, measureFor(side)))).join(" → "),
    meaning: (state) => chosen(DIFF_WIDTHS, state.width).meaning,
    caption: (state, node) =>
      `${formatChange(comparison.change(chosen(colourings, state.colour).id, node))} ${comparison.fate(node)}`,
    brief: (_state, node) => changeFigures(comparison, node),
    details: () => detailsView(tree, (state) => [figureList(changeFigures(comparison, state.path)), key]),
    tabs: (store) => diffTabs(comparison, report, store)
  };
  return report;
}
