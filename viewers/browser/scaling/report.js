// The page for a scaling study.
import { cached, memo } from "../model/memo.js";
import { readNotes } from "../model/notes.js";
import { RankSet } from "../model/rank_set.js";
import { findMatches, matchedValue } from "../model/search.js";
import { Study } from "../model/study.js";
import { counted, formatCount, formatPercent } from "../model/units.js";
import { detailsView, titled } from "../shell/details.js";
import { activityBars } from "../widgets/activity_bar.js";
import { chosen, el } from "../widgets/dom.js";
import { figureList, plainTable, rampStops } from "../widgets/parts.js";
import { plotsView } from "./plots.js";
import { CAUSES, lossText, scalingTabs, timeText } from "./tables.js";
/** @import { Measure } from "../model/measure.js" */
/** @import { State } from "../model/store.js" */
/** @import { Colouring, Report } from "../shell/report.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { Figure } from "../widgets/parts.js" */

/**
 * @param {Study} study
 * @param {(state: State) => number} sizeOf
 * @returns {Colouring[]}
 */
function scalingColourings(study, sizeOf) {
  /** @param {Palette} palette */
  const causeShades = (palette) => [palette.event, palette.waiting, palette.mpi];
  /** @type {(node: number, size: number) => boolean} */
  const isUnknown = (node, size) => Number.isNaN(study.idealNs(node, size) + study.time(node, size).median);
  const hasUnknown = study.tree.nodesWhere((node) => study.sizes.some((_, size) => isUnknown(node, size))).length > 0;
  /** @param {Palette} palette */
  const unknownStops = (palette) => (hasUnknown ? [{ shade: palette.unknown, label: "unknown" }] : []);
  /** @type {Colouring} */
  const byCause = {
    id: "cause",
    label: "Main cause",
    shade(palette, state, node) {
      const loss = study.loss(node, sizeOf(state));
      if (Number.isNaN(loss.total)) return palette.unknown;
      const parts = CAUSES.map(({ part }) => loss[part]);
      return loss.total > 0 ? causeShades(palette)[parts.indexOf(Math.max(...parts))] : palette.other;
    },
    legend: (palette) => ({
      title: "",
      stops: [...CAUSES.map(({ label }, i) => ({ label, shade: causeShades(palette)[i] })), ...unknownStops(palette)]
    })
  };
  /** @type {Colouring} */
  const byEfficiency = {
    id: "efficiency",
    label: "Efficiency",
    shade: (palette, state, node) =>
      isUnknown(node, sizeOf(state)) ? palette.unknown : palette.warm(1 - (study.efficiency(node, sizeOf(state)) || 0)),
    legend: (palette) => ({
      title: "Efficiency",
      stops: [...rampStops(palette.warm, ["100%", "75%", "50%", "25%", "0"]), ...unknownStops(palette)]
    })
  };
  return study.isSplit ? [byCause, byEfficiency] : [byEfficiency];
}

/**
 * @param {Study} study
 * @param {number} node
 * @param {number} size
 * @returns {Figure[]}
 */
function lossFigures(study, node, size) {
  const loss = study.loss(node, size);
  return [
    { label: "Lost", value: lossText(study, loss.total), note: `on ${study.sizes[size].label}` },
    ...(study.isSplit ? CAUSES : []).map(({ part, label }) => ({ label, value: study.format(loss[part]) }))
  ];
}

/**
 * @param {Study} study
 * @param {number} node
 * @param {number} size
 */
function progressFigures(study, node, size) {
  return [
    { label: study.words.cost, value: timeText(study, study.time(node, size).median) },
    { label: study.words.gain, value: formatCount(study.speedup(node, size)) },
    { label: "Efficiency", value: formatPercent(study.efficiency(node, size)) }
  ];
}

/**
 * @param {Study} study
 * @param {number} node
 */
function progressTable(study, node) {
  const rows = study.sizes.map(({ label }, size) => [
    study.hasThreads ? study.layout(size) : label,
    ...progressFigures(study, node, size).map(({ value }) => value)
  ]);
  return titled(
    study.words.worst,
    plainTable("Over the sizes", ["Size", study.words.cost, study.words.gain, "Eff."], rows)
  );
}

/**
 * @param {Element} root
 * @returns {Report}
 */
export function scalingReport(root) {
  const study = new Study(root);
  const { tree, sizes, largest } = study;
  const widths = sizes
    .map(({ label }, size) => ({ id: String(size), label: `${study.words.lost} on ${label}`, size }))
    .slice(largest ? 1 : 0)
    .reverse();
  /** @param {State} state */
  const sizeOf = (state) => chosen(widths, state.width).size;
  /** @type {Map<number, Measure>} */
  const measures = new Map();
  const matchesFor = memo(findMatches);
  const runs = sizes.reduce((sum, size) => sum + size.runs, 0);

  /** @type {Report} */
  const report = {
    tree,
    title: study.title,
    summary: [
      [counted(runs, "run"), largest ? `, from ${sizes[0].label} to ${sizes[largest].label}` : ` on ${sizes[0].label}`]
    ],
    headlines: study.saysHowItScales ? [...progressFigures(study, 0, largest), lossFigures(study, 0, largest)[0]] : [],
    overview: [activityBars(largest ? [sizes[0], sizes[largest]] : sizes, "percent")],
    notes: readNotes(root),
    lead: plotsView(study),
    ranks: new RankSet(""),
    widths,
    colourings: scalingColourings(study, sizeOf),
    measure: (state) => cached(measures, sizeOf(state), () => study.lostTime(sizeOf(state))),
    matches: (state) => matchesFor(tree, state.search),
    matched: (state, matches) =>
      matches.nodes.every((node) => Number.isNaN(study.loss(node, sizeOf(state)).total))
        ? "the loss is unknown"
        : `${study.format(matchedValue(tree, matches, report.measure(state)))} lost`,
    meaning: (state) => chosen(widths, state.width).label,
    caption: (state, node) => lossText(study, study.loss(node, sizeOf(state)).total),
    brief: (state, node) => [
      ...lossFigures(study, node, sizeOf(state)),
      ...progressFigures(study, node, sizeOf(state))
    ],
    details: () =>
      detailsView(tree, (state) => [
        figureList(lossFigures(study, state.path, sizeOf(state))),
        el("p", "muted", study.key),
        progressTable(study, state.path)
      ]),
    tabs: (store) => scalingTabs(study, report, store, sizeOf)
  };
  return report;
}
