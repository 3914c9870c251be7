// Lines over a few places, as an SVG that needs no style sheet, so that it can be saved for a paper.
import { CHART_FONT, chartLegend, chartTextWidth } from "./chart_legend.js";
import { svg } from "./dom.js";

/**
 * `least` and `most` are drawn as a bar. A point whose `y` cannot be drawn is left out.
 * @typedef {{place: number, y: number, least?: number, most?: number, tip?: string}} Point
 */
/**
 * One without a label is not in the legend. `marker` is any whole number; a dashed line has none.
 * @typedef {{label?: string, colour: string, points: Point[], marker?: number, isHollow?: boolean, isDashed?: boolean}} Series
 */
/**
 * @typedef {object} LineChart
 * @property {string} title
 * @property {string} across the title of that axis
 * @property {{at: number, label: string}[]} places its ticks, in order; a point has the position of one
 * @property {boolean} isLogarithmic upwards; else the axis starts at zero
 * @property {(value: number) => string} format
 * @property {Series[]} series
 */
/** @typedef {{paper: string, text: string, muted: string, line: string}} Inks */

const CHART = { width: 430, height: 262, margin: 8, left: 56, right: 414, top: 26, leastBottom: 106, axisPx: 34 };
const MOST_TICKS = 6;
const LEAST_LEGEND_PX = 42;
const TICK_GAP_PX = 6;
/** So that lines can be told apart in print, without colour. Each is a path around the origin. */
const MARKERS = [
  "M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0",
  "M-3 -3h6v6h-6z",
  "M0 -4l4 7h-8z",
  "M0 -4l4 4l-4 4l-4 -4z",
  "M0 4l4 -7h-8z",
  "M-1 -4h2v3h3v2h-3v3h-2v-3h-3v-2h3z",
  "M4 0l-7 4v-8z"
];

/**
 * Round values from the last at or below `low` to the first at or above `high`.
 * @param {number} low
 * @param {number} high
 */
function logarithmicTicks(low, high) {
  const [first, last] = [Math.floor(Math.log10(low)), Math.floor(Math.log10(high)) + 1];
  const powers = Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i));
  const choices = [[1, 2, 5], [1, 3], [1]].map((factors) => {
    const all = powers.flatMap((power) => factors.map((factor) => factor * power));
    const start = all.filter((tick) => tick <= low).length - 1;
    const end = all.findIndex((tick) => tick >= high);
    return all.slice(Math.max(start, 0), Math.max(end, start + 1) + 1);
  });
  return choices.find((ticks) => ticks.length <= MOST_TICKS + 1) ?? choices[2];
}

/** @param {number} high */
function linearTicks(high) {
  const step = 0.25 * Math.ceil(high / 1.5);
  return Array.from({ length: Math.ceil(Math.max(high, 1) / step - 1e-9) + 1 }, (_, i) => i * step);
}

/**
 * From values to pixels.
 * @param {number[]} values in order
 * @param {[number, number]} pixels of the first and the last
 * @param {(value: number) => number} warp
 */
function scaleOf(values, [from, to], warp) {
  const [low, high] = [warp(values[0]), warp(values[values.length - 1])];
  return (/** @type {number} */ value) =>
    Number((from + (to - from) * (high > low ? (warp(value) - low) / (high - low) : 0.5)).toFixed(1));
}

/**
 * @param {string} text
 * @param {number} x
 * @param {number} y
 * @param {string} fill
 * @param {Record<string, string | number>} more
 */
function chartText(text, x, y, fill, more = {}) {
  return svg("text", { x, y, fill, ...more }, text);
}

/**
 * @param {Series} series
 * @param {number} x
 * @param {number} y
 * @param {Inks} inks
 * @param {string} [tip]
 */
function markerShape({ colour, marker = 0, isHollow, isDashed }, x, y, inks, tip) {
  const look = { d: MARKERS[marker % MARKERS.length], stroke: colour, fill: isHollow ? inks.paper : colour };
  return !isDashed && svg("path", { class: "marker", ...look, transform: `translate(${x} ${y})`, "data-tip": tip });
}

/**
 * @param {Series} series
 * @param {number[]} xs of each place
 * @param {(value: number) => number} toY
 * @param {Inks} inks
 */
function seriesShapes(series, xs, toY, inks) {
  const { colour, points, isDashed, label } = series;
  const line = svg("polyline", {
    points: points.map(({ place, y }) => `${xs[place]},${toY(y)}`).join(" "),
    fill: "none",
    "stroke-width": isDashed ? 1 : 1.8,
    "stroke-dasharray": isDashed && "4 3"
  });
  const marks = points.flatMap(({ place, y, least = y, most = y, tip }) => [
    most > least && svg("path", { class: "range", d: `M${xs[place] - 4} ${toY(least)}h8m-4 0V${toY(most)}m-4 0h8` }),
    markerShape(series, xs[place], toY(y), inks, tip)
  ]);
  return svg("g", { stroke: colour, fill: colour, "aria-label": label }, line, marks);
}

/**
 * @param {Series} series
 * @param {Inks} inks
 */
function legendEntry(series, inks) {
  const line = svg("path", { d: "M0 0h20", stroke: series.colour, "stroke-dasharray": series.isDashed && "4 3" });
  return { label: series.label ?? "", sample: [line, markerShape(series, 10, 0, inks)] };
}

/**
 * Labels that would touch stand upright, and only if even those would touch are some left out.
 * @param {string[]} labels
 * @param {number[]} xs
 * @param {string} ink
 */
function placeLabels(labels, xs, ink) {
  const widths = labels.map(chartTextWidth);
  const areUpright = xs.some((x, i) => i && x - xs[i - 1] < (widths[i] + widths[i - 1]) / 2 + TICK_GAP_PX);
  let lastX = -Infinity;
  const shapes = labels.map((label, i) => {
    if (xs[i] - lastX < CHART_FONT.size) return false;
    lastX = xs[i];
    return areUpright
      ? chartText(label, -5, xs[i] + 4, ink, { class: "place", "text-anchor": "end", transform: "rotate(-90)" })
      : chartText(label, xs[i], 14, ink, { class: "place", "text-anchor": "middle" });
  });
  return { shapes, extraHeight: areUpright ? Math.ceil(Math.max(...widths)) - 8 : 0 };
}

/**
 * @param {LineChart} chart
 * @param {Inks} inks
 */
export function lineChart({ title, across, places, isLogarithmic, format, series: wanted }, inks) {
  const { width, margin, left, right, top } = CHART;
  /** @param {number | undefined} y */
  const canBeDrawn = (y = NaN) => Number.isFinite(y) && (y > 0 || !isLogarithmic);
  const series = wanted
    .map((each) => ({
      ...each,
      points: each.points
        .filter(({ y }) => canBeDrawn(y))
        .map((point) =>
          canBeDrawn(point.least) && canBeDrawn(point.most) ? point : { ...point, least: point.y, most: point.y }
        )
    }))
    .filter(({ points }) => points.length);
  const points = series.flatMap((each) => each.points);
  const values = points.length ? points.flatMap(({ y, least = y, most = y }) => [least, most]) : [1];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const ticks = isLogarithmic ? logarithmicTicks(low, high) : linearTicks(high);
  const ats = places.map(({ at }) => at);
  const xs = ats.map(scaleOf(ats, [left + 12, right - 12], Number));
  const axis = placeLabels(
    places.map(({ label }) => label),
    xs,
    inks.muted
  );
  const entries = series.filter(({ label }) => label).map((each) => legendEntry(each, inks));
  const legend = chartLegend(entries, width - 2 * margin, inks.text);
  // The lines give way to the legend as far as they can, so that a click does not move what is under the pointer.
  const axisPx = CHART.axisPx + axis.extraHeight;
  const belowPx = axisPx + Math.max(legend.height, LEAST_LEGEND_PX) + margin;
  const bottom = Math.max(CHART.height - belowPx, CHART.leastBottom);
  const height = bottom + belowPx;
  const toY = scaleOf(ticks, [bottom, top], isLogarithmic ? Math.log : Number);
  return svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      role: "img",
      "aria-label": title,
      "font-family": CHART_FONT.family,
      "font-size": CHART_FONT.size
    },
    svg("rect", { width, height, fill: inks.paper }),
    chartText(title, 8, 14, inks.text, { "font-size": 12, "font-weight": 600 }),
    ticks.flatMap((tick) => [
      svg("path", { d: `M${left} ${toY(tick)}H${right}`, stroke: inks.line }),
      chartText(format(tick), left - 6, toY(tick) + 4, inks.muted, { "text-anchor": "end" })
    ]),
    svg("g", { transform: `translate(0 ${bottom})` }, axis.shapes),
    chartText(across, (left + right) / 2, bottom + axisPx - 6, inks.muted, { "text-anchor": "middle" }),
    series.map((each) => seriesShapes(each, xs, toY, inks)),
    svg("g", { transform: `translate(${margin} ${bottom + axisPx})` }, legend.shapes)
  );
}
