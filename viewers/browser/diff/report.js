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
import {
  callsChangeColumn,
  callsChangeText,
  changeColumns,
  changeText,
  figureText,
  growthText,
  oldRangeText,
  sideText
} from "./columns.js";
/** @import { Part } from "../model/comparison.js" */
/** @import { Measure } from "../model/measure.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Colouring, Report } from "../shell/report.js" */
/** @import { Figure } from "../widgets/parts.js" */
/** @import { Tab } from "../widgets/tabs.js" */

/** @param {Comparison} comparison */
function diffWidths({ addsUp, metric }) {
  const isOfMetric = addsUp && metric;
  const subject = isOfMetric ? `The amount of ${metric}` : "Time";
  const larger = isOfMetric ? `the run with more ${metric}` : "its slower run";
  return [
    { id: "both", label: "Both runs", meaning: `Each path is as wide as in ${larger}` },
    { id: "new", label: "New run", meaning: `${subject} in the new run` },
    { id: "old", label: "Old run", meaning: `${subject} in the old run` }
  ];
}

/**
 * @param {Comparison} comparison
 * @param {Part} part
 * @returns {Colouring & {part: Part}}
 */
function colourByChange(comparison, part) {
  const label = `Change in ${part === "self" ? "self " : ""}${comparison.metric || "time"}`;
  const most = comparison.largestChange(part);
  const labels = [-1, -0.5, 0, 0.5, 1].map((strength) => signed(figureText(comparison, strength * most)));
  const hasUnknown = comparison.tree.nodesWhere((node) => comparison.isObscured(node)).length > 0;
  return {
    id: part === "self" ? "self" : "time",
    part,
    label,
    shade: (palette, _state, node) =>
      comparison.isObscured(node) ? palette.unknown : palette.diverging(comparison.change(part, node) / most),
    legend: (palette) => ({
      title: label,
      stops: [
        ...rampStops((along) => palette.diverging(2 * along - 1), labels),
        ...(hasUnknown ? [{ shade: palette.unknown, label: "unknown" }] : [])
      ]
    })
  };
}

/**
 * The root's amount of the metric. Its calls say nothing of the run, so they give way to the elapsed time.
 * @param {Comparison} comparison
 */
function diffHeadlines(comparison) {
  const isOfMetric = comparison.metric && !comparison.isOfCalls;
  const [before, after] = [comparison.old, comparison.new].map((side) => (isOfMetric ? side.whole[0] : side.elapsedNs));
  /** @param {number} value */
  const text = (value) => (isOfMetric ? figureText(comparison, value) : formatDuration(value));
  return [
    { label: "Old", value: text(before) },
    { label: "New", value: text(after) },
    { label: "Change", value: `${signed(text(after - before))}  ${signed(formatPercent(after / before - 1))}` }
  ];
}

/**
 * @param {Comparison} comparison
 * @param {number} node
 * @returns {Figure[]}
 */
function changeFigures(comparison, node) {
  /** @type {(part: Part, label: string, changeLabel: string, rangeLabel: string) => Figure[]} */
  const figures = (part, label, changeLabel, rangeLabel) => {
    const [before, after] = [sideText(comparison, "old", part, node), sideText(comparison, "new", part, node)];
    if (!before || !after) return [];
    return [
      { label, value: `${before} → ${after}` },
      {
        label: changeLabel,
        value: `${changeText(comparison, part, node)} ${growthText(comparison, part, node)}`.trim()
      },
      { label: rangeLabel, value: oldRangeText(comparison, part, node) }
    ];
  };
  return [
    ...figures("whole", comparison.metric ? "Total" : "Time", "Change", "Old range"),
    ...(comparison.addsUp ? figures("self", "Self", "Self change", "Self range") : []),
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
  const { tree, addsUp } = comparison;
  const [whole, self] = [changeColumns(comparison, "whole"), changeColumns(comparison, "self")];
  /** @param {typeof whole} part */
  const allOf = (part) => [part.change, part.growth, part.old, part.new, ...part.range];
  const calls = callsChangeColumn(comparison);
  const listed = addsUp ? [...allOf(self), whole.old, whole.new] : allOf(whole);
  const columns = [...allOf(whole), ...(addsUp ? [self.change] : []), calls];
  /** @param {number} node */
  const hasChanged = (node) =>
    comparison.apparentChange("self", node) || (comparison.fate(node) && comparison.change("whole", node));
  const listing = memo((/** @type {Matches | null} */ matches) => ({
    columns: [pathColumn(tree), ...listed, calls],
    rows: listedNodes(tree, matches, hasChanged)
  }));
  /** @param {number} node */
  const larger = (node) => Math.max(comparison.old.whole[node] || 0, comparison.new.whole[node] || 0);
  const base = comparison.metric ? larger(0) : Math.max(comparison.old.elapsedNs, comparison.new.elapsedNs);
  const changes = () =>
    pathListView(store, {
      label: "Changes",
      sortedBy: listed[0].title,
      listing: (state) => listing(report.matches(state))
    });
  const table = () =>
    new TreeTable(report, store, {
      columns: () => columns,
      sortedBy: "Change",
      threshold: 0.01,
      weight: (_state, node) => (addsUp ? larger(node) / base : 1),
      tags: () => []
    });
  return [
    { id: "changes", label: "Changes", make: changes },
    { id: "tree", label: "Tree", make: table }
  ];
}

/**
 * What the matches add up to in each run. That is only a part if the run hides some.
 * @param {Comparison} comparison
 * @param {Matches} matches
 * @param {(side: string) => Measure} measureFor
 */
function matchedText(comparison, matches, measureFor) {
  /** @param {"old" | "new"} side */
  const total = (side) => {
    const value = matchedValue(comparison.tree, matches, measureFor(side));
    const text = measureFor(side).format(value);
    return !matches.nodes.some(comparison[side].hides) ? text : value ? `at least ${text}` : "hidden";
  };
  return `${total("old")} → ${total("new")}`;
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
  const widths = diffWidths(comparison);
  const colourings = [colourByChange(comparison, "whole")];
  if (comparison.addsUp) colourings.push(colourByChange(comparison, "self"));
  const key = el(
    "p",
    "muted",
    comparison.metric
      ? "Amounts are of all ranks, and Calls is a mean over them."
      : "Means over ranks, summed over threads."
  );

  /** @type {Report} */
  const report = {
    tree,
    title: comparison.metric ? `Comparison of ${comparison.metric}` : "Comparison",
    summary: [comparison.old, comparison.new].map(({ name, summary }, i) => [
      i ? "New: " : "Old: ",
      el("b", "", name),
      `  ·  ${summary}`
    ]),
    headlines: diffHeadlines(comparison),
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
    widths,
    colourings,
    measure: (state) => measureFor(chosen(widths, state.width).id),
    matches: (state) => matchesFor(tree, state.search),
    matched: (_state, matches) => matchedText(comparison, matches, measureFor),
    meaning: (state) => chosen(widths, state.width).meaning,
    caption: (state, node) =>
      `${changeText(comparison, chosen(colourings, state.colour).part, node)} ${comparison.fate(node)}`,
    brief: (_state, node) => changeFigures(comparison, node),
    details: () => detailsView(tree, (state) => [figureList(changeFigures(comparison, state.path)), key]),
    tabs: (store) => diffTabs(comparison, report, store)
  };
  return report;
}
