// The runs of one group over time: a dot for each, coloured by its number of ranks.
import { cached } from "../model/memo.js";
import { counted, formatCount, formatDuration, formatPercent } from "../model/units.js";
import { el, fill } from "../widgets/dom.js";
import { MOST_LIBRARIES } from "../widgets/palette.js";
import { figureList, legendList } from "../widgets/parts.js";
import { Plot } from "../widgets/plot.js";
import { roundTicks, tickAxis } from "../widgets/ticks.js";
import { formatDateTime } from "./tables.js";
/** @import { Run } from "./model.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { Spot } from "../widgets/plot.js" */
/** @import { Ticks } from "../widgets/ticks.js" */

/** @typedef {{id: string, label: string, of: (run: Run) => number, format: (value: number) => string}} Quantity */
/** @typedef {{run: Run, x: number, y: number}} Dot at fractions of the axes */

/** @type {Quantity[]} */
export const QUANTITIES = [
  { id: "elapsed", label: "Elapsed time", of: ({ elapsedNs }) => elapsedNs, format: formatDuration },
  { id: "share", label: "Lost share", of: ({ usage }) => usage.lostShare, format: formatPercent },
  { id: "lost", label: "Lost core-hours", of: ({ usage }) => usage.lost, format: formatCount },
  { id: "used", label: "Core-hours", of: ({ usage }) => usage.used, format: formatCount }
];
const DOT_COLUMNS = 160;
const MINUTE_MS = 60_000;
const DAY_MS = 1440 * MINUTE_MS;
const DATE_STEPS_MS = [1, 5, 15, 60, 180, 360, 720].map((minutes) => minutes * MINUTE_MS);
const MOST_DATES = 7;
const MANY_DOTS = 2000;

/**
 * @param {number} from
 * @param {number} to
 * @returns {Ticks}
 */
function dateTicks(from, to) {
  const least = (to - from) / MOST_DATES;
  const step = DATE_STEPS_MS.find((each) => each >= least) ?? Math.ceil(least / DAY_MS) * DAY_MS;
  const first = Math.ceil(from / step) * step;
  const values = Array.from({ length: Math.floor((to - first) / step) + 1 }, (_, i) => first + i * step);
  return { step, marks: values.map((value) => ({ value, at: (value - from) / (to - from) })) };
}

/**
 * From zero. roundTicks has only whole steps, so a small range is counted in smaller units.
 * @param {number} top
 * @returns {Ticks}
 */
function heightTicks(top) {
  const unit = 10 ** (Math.floor(Math.log10(top)) - 2);
  const { step, marks } = roundTicks(0, top / unit, 5);
  return { step: step * unit, marks: marks.map(({ value, at }) => ({ value: value * unit, at })) };
}

/**
 * The commonest sizes have a colour each.
 * @param {Run[]} runs
 * @param {Palette} palette
 */
function sizeColours(runs, palette) {
  /** @type {Map<number, {ranks: number, runs: number}>} */
  const counts = new Map();
  for (const { ranks } of runs) if (ranks) cached(counts, ranks, () => ({ ranks, runs: 0 })).runs++;
  const stops = [...counts.values()]
    .sort((a, b) => b.runs - a.runs)
    .slice(0, MOST_LIBRARIES)
    .sort((a, b) => a.ranks - b.ranks)
    .map(({ ranks }, i) => ({ ranks, label: counted(ranks, "rank"), shade: palette.library(i) }));
  /** @param {Run} run */
  const stopOf = (run) => stops.find(({ ranks }) => ranks === run.ranks);
  return {
    stops: runs.every(stopOf) ? stops : [...stops, { label: "other", shade: palette.unknown }],
    fillOf: (/** @type {Run} */ run) => (stopOf(run)?.shade ?? palette.unknown).fill
  };
}

/**
 * The keys give no height, and then the time alone decides.
 * @param {Dot[]} dots
 * @param {Spot} spot
 */
function nearestRun(dots, { column, height }) {
  const widthInHeights = 6;
  /** @param {Dot} dot */
  const distance = ({ x, y }) => Math.hypot(widthInHeights * (x - (column + 0.5) / DOT_COLUMNS), y - (height ?? y));
  return dots.reduce((best, dot) => (distance(dot) < distance(best) ? dot : best)).run;
}

/** @param {Run} run */
function describeRun(run) {
  return [
    el("div", "title", `${run.program}, ${formatDateTime(run.startedMs)} UTC`),
    figureList([
      { label: "User", value: run.user },
      { label: "Job", value: run.job },
      { label: "Ranks", value: formatCount(run.ranks) },
      ...QUANTITIES.map(({ label, of, format }) => ({ label, value: format(of(run)) })),
      { label: "First finding", value: run.finding },
      { label: "Cut short by", value: run.ending }
    ])
  ];
}

/** @param {(run: Run) => void} pick */
export function runsChart(pick) {
  const plot = new Plot(
    "Runs over time",
    "The arrows move through time, and Enter finds the nearest run in the table."
  );
  const [top, up, across] = [el("div", "caption"), el("div", "down"), el("div")];
  return {
    element: el("div", "chart", top, up, plot.element, across),
    /**
     * @param {Run[]} all in the order of their starts
     * @param {Quantity} quantity
     * @param {Palette} palette
     */
    show(all, quantity, palette) {
      const runs = all.filter((run) => Number.isFinite(run.startedMs + quantity.of(run)));
      const [first, last] = [runs[0]?.startedMs ?? 0, runs.at(-1)?.startedMs ?? 0];
      const margin = Math.max(0.03 * (last - first), MINUTE_MS);
      const [from, to] = [first - margin, last + margin];
      const highest = 1.1 * runs.reduce((most, run) => Math.max(most, quantity.of(run)), 0) || 1;
      const dots = runs.map((run) => ({ run, x: (run.startedMs - from) / (to - from), y: quantity.of(run) / highest }));
      const [ticks, colours] = [heightTicks(highest), sizeColours(runs, palette)];
      const hint = runs.length ? "A hollow dot is a run that was cut short." : "No run has this figure and a date.";
      fill(top, legendList({ title: "", stops: colours.stops }), el("span", "muted", hint));
      fill(up, dots.length > 0 && tickAxis(ticks, quantity.format, "up"));
      /** @type {(ms: number, step: number) => string} */
      const formatDate = (ms, step) => formatDateTime(ms).slice(0, step < DAY_MS ? undefined : "YYYY-MM-DD".length);
      fill(across, dots.length > 0 && tickAxis(dateTicks(from, to), formatDate, "across"));
      plot.show({
        columns: DOT_COLUMNS,
        rows: 1,
        paint(context, { width, height }) {
          context.fillStyle = palette.other.fill;
          for (const { at } of ticks.marks) context.fillRect(0, Math.round((1 - at) * height) - 1, width, 1);
          context.lineWidth = 1.5;
          for (const { run, x, y } of dots) {
            context.fillStyle = context.strokeStyle = colours.fillOf(run);
            context.beginPath();
            context.arc(x * width, (1 - y) * height, dots.length < MANY_DOTS ? 4 : 1.5, 0, 2 * Math.PI);
            if (run.ending) context.stroke();
            else context.fill();
          }
        },
        describe: (spot) => (dots.length ? describeRun(nearestRun(dots, spot)) : [hint]),
        pick: (spot) => dots.length && pick(nearestRun(dots, spot))
      });
    }
  };
}
