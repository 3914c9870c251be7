// The time and the speed-up against the ideal, and the efficiencies side by side.
import { memo } from "../model/memo.js";
import { formatCount, formatPercent } from "../model/units.js";
import { button, el, fill, saveFile } from "../widgets/dom.js";
import { lineChart } from "../widgets/line_chart.js";
import { paletteOf } from "../widgets/palette.js";
import { legendLabels } from "./labels.js";
/** @import { Study } from "../model/study.js" */
/** @import { LineChart, Point, Series } from "../widgets/line_chart.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */

const PLOTTED_CULPRITS = 3;
const MOST_ADDED_PATHS = 6;
const IDEAL_LABEL = "Ideal";

/**
 * The axis is logarithmic. Layouts of one size would share a place on it, so if there are any, all stand evenly apart.
 * @param {Study} study
 */
function axisOfSizes(study) {
  const { sizes, hasThreads } = study;
  const hasLayouts = new Set(sizes.map(({ cores }) => cores)).size < sizes.length;
  return {
    across: hasThreads ? "Ranks × threads" : "Ranks",
    places: sizes.map(({ cores }, size) => ({
      at: hasLayouts ? size : Math.log(cores),
      label: study.layout(size)
    }))
  };
}

/**
 * @param {Study} study
 * @param {(size: number) => Omit<Point, "place">} pointAt
 */
function overSizes(study, pointAt) {
  return study.sizes.map((_, size) => ({ place: size, ...pointAt(size) }));
}

/**
 * The root's line has the first colour to itself.
 * @param {Palette} palette
 * @param {number} position
 */
function lineLook({ series }, position) {
  return { colour: series[position && 1 + ((position - 1) % (series.length - 1))], marker: position };
}

/**
 * @param {Study} study
 * @param {Omit<Series, "points">[]} looks of each node
 * @param {number[]} nodes
 * @param {Palette} palette
 */
function timeAndSpeedup(study, looks, nodes, palette) {
  /** @type {(node: number, size: number, figure: string) => string} */
  const tip = (node, size, figure) => `${study.tree.place(node)} on ${study.sizes[size].label}: ${figure}`;
  const idealLook = { colour: palette.faint, isDashed: true };
  const times = nodes.map((node, i) => ({
    ...looks[i],
    points: overSizes(study, (size) => {
      const { median, least, most } = study.time(node, size);
      return { y: median, least, most, tip: tip(node, size, study.format(median)) };
    })
  }));
  const idealTimes = nodes.map((node) => ({
    ...idealLook,
    label: node ? undefined : IDEAL_LABEL,
    points: overSizes(study, (size) => ({ y: study.idealNs(node, size) }))
  }));
  const speedups = nodes.map((node, i) => ({
    ...looks[i],
    points: overSizes(study, (size) => ({
      y: study.speedup(node, size),
      least: study.speedup(node, size, "most"),
      most: study.speedup(node, size, "least"),
      tip: tip(node, size, formatCount(study.speedup(node, size)))
    }))
  }));
  const idealSpeedups = overSizes(study, (size) => ({ y: study.sizes[size].cores / study.sizes[0].cores }));
  const ideal = { ...idealLook, label: IDEAL_LABEL, points: idealSpeedups };
  /** @param {(value: number) => string} format */
  const round = (format) => (/** @type {number} */ value) => format(value).replace(/\.0+\b|(?<=\.\d)0\b/, "");
  return [
    { title: study.words.cost, isLogarithmic: true, format: round(study.format), series: [...times, ...idealTimes] },
    { title: study.words.gain, isLogarithmic: true, format: round(formatCount), series: [...speedups, ideal] }
  ];
}

/**
 * The factors of the parallel efficiency, each with what it was in every size.
 * @param {Study} study
 */
export function efficiencyFactors({ sizes }) {
  const isSplit = sizes.some(({ efficiency }) => efficiency.transfer > 0);
  /** @type {[string, keyof Study["sizes"][0]["efficiency"]][]} */
  const factors = [
    ["Work", "work"],
    ["Load balance", "loadBalance"]
  ];
  if (isSplit) factors.push(["Serialisation", "serialisation"], ["Transfer", "transfer"]);
  else factors.push(["Communication", "communication"]);
  return factors
    .map(([label, key]) => ({ label, values: sizes.map(({ efficiency }) => efficiency[key]) }))
    .filter(({ values }) => values.some(Number.isFinite));
}

/**
 * @param {Study} study
 * @param {Palette} palette
 */
function efficiencies(study, palette) {
  const run = { label: study.subject, values: study.sizes.map((_, size) => study.efficiency(0, size)) };
  const series = [run, ...efficiencyFactors(study)].map(({ label, values }, i) => ({
    label,
    ...lineLook(palette, i),
    isHollow: i > 0, // a factor must not pass for the path that has its colour in the other plots
    points: overSizes(study, (size) => ({
      y: values[size],
      tip: `${label} on ${study.sizes[size].label}: ${formatPercent(values[size])}`
    }))
  }));
  const format = (/** @type {number} */ fraction) => formatPercent(fraction, 0);
  return { title: "Efficiency", isLogarithmic: false, format, series };
}

/**
 * @param {Study} study
 * @param {number[]} paths those beside the root
 * @param {Palette} palette
 * @returns {LineChart[]}
 */
function chartsOf(study, paths, palette) {
  const labels = [study.subject, ...legendLabels(study.tree, paths, [study.subject, IDEAL_LABEL])];
  const looks = labels.map((label, i) => ({ label, ...lineLook(palette, i) }));
  return [...timeAndSpeedup(study, looks, [0, ...paths], palette), efficiencies(study, palette)].map((chart) => ({
    ...chart,
    ...axisOfSizes(study)
  }));
}

/**
 * Of the run, its worst paths, and those that were selected last.
 * @param {Study} study
 * @returns {View}
 */
export function plotsView(study) {
  const element = el("section", { class: "plots", "aria-label": "Plots" });
  const culprits = study.sizes[study.largest].culprits.map(({ node }) => node);
  const worst = culprits.filter(Boolean).slice(0, PLOTTED_CULPRITS);
  /** @type {number[]} */
  let added = [];
  /** @param {number} position */
  const save = (position) => {
    const light = paletteOf(false);
    const chart = chartsOf(study, [...worst, ...added], light)[position];
    const text = new XMLSerializer().serializeToString(lineChart(chart, light.inks));
    saveFile(`data:image/svg+xml,${encodeURIComponent(text)}`, `-${chart.title.toLowerCase()}.svg`);
  };
  const show = memo((/** @type {number[]} */ paths, /** @type {number} */ selected, /** @type {Palette} */ palette) => {
    const clear = () => {
      added = paths.filter((path) => path === selected);
      show(added, selected, palette);
    };
    const canClear = paths.some((path) => path !== selected);
    const figures = chartsOf(study, [...worst, ...paths], palette).map((chart, position) =>
      el(
        "figure",
        "",
        lineChart(chart, palette.inks),
        el(
          "div",
          "controls",
          !position &&
            canClear &&
            button("Clear", "Take out the paths that you added, but for the selected one", clear),
          button("Save SVG", `Save the plot "${chart.title}"`, () => save(position))
        )
      )
    );
    fill(element, figures);
  });
  return {
    element,
    update({ path, isDark }) {
      if (path && !worst.includes(path) && !added.includes(path)) added = [...added, path].slice(-MOST_ADDED_PATHS);
      show(added, path, paletteOf(isDark));
    }
  };
}
