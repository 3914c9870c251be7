// The time and the speed-up against the ideal, and the efficiencies side by side.
import { memo } from "../model/memo.js";
import { shortName } from "../model/short_name.js";
import { formatCount, formatDuration, formatPercent } from "../model/units.js";
import { button, el, fill, saveFile } from "../widgets/dom.js";
import { lineChart } from "../widgets/line_chart.js";
import { paletteOf } from "../widgets/palette.js";
/** @import { Study } from "../model/study.js" */
/** @import { LineChart, Point, Series } from "../widgets/line_chart.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */

const PLOTTED_CULPRITS = 3;
const LEGEND_LENGTH = 32;

/**
 * A path's name, after as many of its ancestors' as fit.
 * @param {Study} study
 * @param {number} node
 */
function legendLabel({ tree }, node) {
  let label = shortName(tree.name[node], LEGEND_LENGTH);
  for (let above = tree.parent[node]; above > 0; above = tree.parent[above]) {
    const longer = `${tree.name[above].text}/${label}`;
    if (longer.length > LEGEND_LENGTH) break;
    label = longer;
  }
  return label;
}

/**
 * @param {Study} study
 * @param {(size: number) => Omit<Point, "x">} pointAt
 */
function overSizes(study, pointAt) {
  return study.sizes.map(({ cores }, size) => ({ x: cores, ...pointAt(size) }));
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
  const times = nodes.flatMap((node, i) => [
    {
      ...looks[i],
      points: overSizes(study, (size) => {
        const { median, least, most } = study.time(node, size);
        return { y: median, least, most, tip: tip(node, size, formatDuration(median)) };
      })
    },
    {
      label: i === nodes.length - 1 ? "Ideal" : undefined,
      colour: palette.faint,
      isDashed: true,
      points: overSizes(study, (size) => ({ y: study.idealNs(node, size) }))
    }
  ]);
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
  const ideal = { label: "Ideal", colour: palette.faint, isDashed: true, points: idealSpeedups };
  /** @param {(value: number) => string} format */
  const round = (format) => (/** @type {number} */ value) => format(value).replace(/\.0+\b|(?<=\.\d)0\b/, "");
  return [
    { title: "Time", isLogarithmic: true, format: round(formatDuration), series: times },
    { title: "Speed-up", isLogarithmic: true, format: round(formatCount), series: [...speedups, ideal] }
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
  const run = { label: "The run", values: study.sizes.map((_, size) => study.efficiency(0, size)) };
  const series = [run, ...efficiencyFactors(study)].map(({ label, values }, i) => ({
    label,
    colour: palette.series[i],
    points: overSizes(study, (size) => ({
      y: values[size],
      tip: `${label} on ${study.sizes[size].label}: ${formatPercent(values[size])}`
    }))
  }));
  const format = (/** @type {number} */ fraction) => formatPercent(fraction, 0);
  return { title: "Efficiency", isLogarithmic: false, format, series };
}

/**
 * Of the run, its worst paths, and the selected one.
 * @param {Study} study
 * @param {number} selected
 * @param {Palette} palette
 * @returns {LineChart[]}
 */
function chartsOf(study, selected, palette) {
  const worst = study.culprits.filter(({ node }) => node).slice(0, PLOTTED_CULPRITS);
  const nodes = [...new Set([0, ...worst.map(({ node }) => node), selected])];
  const looks = nodes.map((node, i) => ({
    label: node ? legendLabel(study, node) : "The run",
    colour: palette.series[i]
  }));
  const across = study.sizes.some(({ threads }) => threads > 1) ? "Ranks × threads" : "Ranks";
  return [...timeAndSpeedup(study, looks, nodes, palette), efficiencies(study, palette)].map((chart) => ({
    ...chart,
    across
  }));
}

/**
 * @param {Study} study
 * @returns {View}
 */
export function plotsView(study) {
  const element = el("section", { class: "plots", "aria-label": "Plots" });
  /** @type {(path: number, position: number) => void} */
  const save = (path, position) => {
    const light = paletteOf(false);
    const chart = chartsOf(study, path, light)[position];
    const text = new XMLSerializer().serializeToString(lineChart(chart, light.inks));
    saveFile(`data:image/svg+xml,${encodeURIComponent(text)}`, `-${chart.title.toLowerCase()}.svg`);
  };
  const show = memo((/** @type {number} */ path, /** @type {Palette} */ palette) => {
    const figures = chartsOf(study, path, palette).map((chart, position) =>
      el(
        "figure",
        "controls",
        lineChart(chart, palette.inks),
        button("Save SVG", `Save the plot "${chart.title}"`, () => save(path, position))
      )
    );
    fill(element, figures);
  });
  return { element, update: (state) => show(state.path, paletteOf(state.isDark)) };
}
