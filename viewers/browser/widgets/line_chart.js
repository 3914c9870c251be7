// Lines over a logarithmic axis, as an SVG that needs no style sheet, so that it can be saved for a paper.
import { svg } from "./dom.js";

/**
 * `least` and `most` are drawn as a bar. A point whose `y` cannot be drawn is left out.
 * @typedef {{x: number, y: number, least?: number, most?: number, tip?: string}} Point
 */
/**
 * One without a label is not in the legend.
 * @typedef {{label?: string, colour: string, points: Point[], isDashed?: boolean}} Series
 */
/**
 * @typedef {object} LineChart
 * @property {string} title
 * @property {string} across the title of that axis, whose ticks are the points' places
 * @property {boolean} isLogarithmic upwards; else the axis starts at zero
 * @property {(value: number) => string} format
 * @property {Series[]} series
 */
/** @typedef {{paper: string, text: string, muted: string, line: string}} Inks */

const CHART = { width: 430, height: 262, left: 56, right: 414, top: 26, bottom: 178, legendTop: 220, legendRow: 14 };
const MOST_TICKS = 6;
const LEAST_TICK_GAP_PX = 34;
/** So that lines can be told apart in print, without colour. Each is a path around the origin. */
const MARKERS = [
  "M-3.2 0a3.2 3.2 0 1 0 6.4 0a3.2 3.2 0 1 0 -6.4 0",
  "M-3 -3h6v6h-6z",
  "M0 -4l4 7h-8z",
  "M0 -4l4 4l-4 4l-4 -4z",
  "M0 4l4 -7h-8z"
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
 * @param {string} marker
 * @param {(value: number) => number} toX
 * @param {(value: number) => number} toY
 */
function seriesShapes({ colour, points, isDashed, label }, marker, toX, toY) {
  const line = svg("polyline", {
    points: points.map(({ x, y }) => `${toX(x)},${toY(y)}`).join(" "),
    fill: "none",
    "stroke-width": isDashed ? 1 : 1.8,
    "stroke-dasharray": isDashed && "4 3"
  });
  const marks = points.flatMap(({ x, y, least = y, most = y, tip }) => [
    most > least && svg("path", { class: "range", d: `M${toX(x) - 4} ${toY(least)}h8m-4 0V${toY(most)}m-4 0h8` }),
    svg("path", { d: marker, transform: `translate(${toX(x)} ${toY(y)})`, "data-tip": tip })
  ]);
  return svg("g", { stroke: colour, fill: colour, "aria-label": label }, line, isDashed ? [] : marks);
}

/**
 * @param {Series} series
 * @param {string} marker
 * @param {number} position
 * @param {Inks} inks
 */
function legendEntry({ colour, isDashed, label = "" }, marker, position, inks) {
  const x = 8 + (position % 2) * (CHART.width / 2);
  const y = CHART.legendTop + Math.floor(position / 2) * CHART.legendRow;
  return svg(
    "g",
    { transform: `translate(${x} ${y})` },
    svg("path", { d: "M0 0h20", stroke: colour, "stroke-dasharray": isDashed && "4 3" }),
    !isDashed && svg("path", { d: marker, fill: colour, transform: "translate(10 0)" }),
    chartText(label, 26, 4, inks.text)
  );
}

/**
 * @param {LineChart} chart
 * @param {Inks} inks
 */
export function lineChart({ title, across, isLogarithmic, format, series: wanted }, inks) {
  const { width, height, left, right, top, bottom } = CHART;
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
  const places = [...new Set(points.map(({ x }) => x))].sort((a, b) => a - b);
  const values = points.length ? points.flatMap(({ y, least = y, most = y }) => [least, most]) : [1];
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const ticks = isLogarithmic ? logarithmicTicks(low, high) : linearTicks(high);
  const toX = scaleOf(places, [left + 12, right - 12], Math.log);
  const toY = scaleOf(ticks, [bottom, top], isLogarithmic ? Math.log : Number);
  const labelled = places.slice(0, 1);
  for (const x of places) {
    if (toX(x) - toX(labelled[labelled.length - 1]) >= LEAST_TICK_GAP_PX) labelled.push(x);
  }
  const solid = series.filter(({ isDashed }) => !isDashed);
  /** @param {Series} each */
  const markerOf = (each) => MARKERS[Math.max(solid.indexOf(each), 0) % MARKERS.length];
  return svg(
    "svg",
    {
      viewBox: `0 0 ${width} ${height}`,
      width,
      height,
      role: "img",
      "aria-label": title,
      "font-family": "Helvetica, Arial, sans-serif",
      "font-size": 11
    },
    svg("rect", { width, height, fill: inks.paper }),
    chartText(title, 8, 14, inks.text, { "font-size": 12, "font-weight": 600 }),
    ticks.flatMap((tick) => [
      svg("path", { d: `M${left} ${toY(tick)}H${right}`, stroke: inks.line }),
      chartText(format(tick), left - 6, toY(tick) + 4, inks.muted, { "text-anchor": "end" })
    ]),
    labelled.map((x) => chartText(String(x), toX(x), bottom + 14, inks.muted, { "text-anchor": "middle" })),
    chartText(across, (left + right) / 2, bottom + 28, inks.muted, { "text-anchor": "middle" }),
    series.map((each) => seriesShapes(each, markerOf(each), toX, toY)),
    series.filter(({ label }) => label).map((each, i) => legendEntry(each, markerOf(each), i, inks))
  );
}
