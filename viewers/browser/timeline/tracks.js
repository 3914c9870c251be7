// The tracks above the ranks, which are of all ranks, detailed or not: how many work, and their memory.
import { ALL_RANKS } from "../model/scope.js";
import { commonestPaths, describeTimeRange } from "../model/time_range.js";
import { formatAmount, formatPercent } from "../model/units.js";
import { el } from "../widgets/dom.js";
import { figureList } from "../widgets/parts.js";
import { cellEdge, cellSpan } from "../widgets/plot.js";
import { pathShares } from "./time_range_panel.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Memory, Timeline } from "../model/timeline.js" */
/** @import { Size } from "../widgets/canvas.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { Picture } from "../widgets/plot.js" */
/** @import { TimeColumns } from "./columns.js" */

const PATHS_IN_TOOLTIP = 4;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Size} size
 * @param {number[]} levels for each column, from 0 to 1
 * @param {string} colour
 */
function paintArea(context, { width, height }, levels, colour) {
  context.fillStyle = colour;
  levels.forEach((level, column) => {
    const [x, across] = cellSpan(column, levels.length, width);
    context.fillRect(x, height, across, -level * height);
  });
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Size} size
 * @param {number[]} levels for each column, from 0 to 1, or NaN for a gap
 * @param {string} colour
 */
function paintLevels(context, { width, height }, levels, colour) {
  context.strokeStyle = colour;
  context.beginPath();
  levels.forEach((level, column) => {
    const y = 0.5 + Math.round((1 - level) * (height - 1));
    const [left, right] = [column, column + 1].map((edge) => cellEdge(edge, levels.length, width));
    if (Number.isNaN(levels[column - 1])) context.moveTo(left, y);
    context.lineTo(left, y);
    context.lineTo(right, y);
  });
  context.stroke();
}

/**
 * How many ranks are in a path or below it, at each sample.
 * @param {Timeline} timeline
 * @param {number} node
 */
function ranksWithin(timeline, node) {
  const counts = new Float64Array(timeline.whole.to);
  for (const { sample, count } of timeline.within(node)) counts[sample] += count;
  return counts;
}

/**
 * How many ranks are in an activity, at each sample.
 * @param {Timeline} timeline
 * @param {string} wanted
 */
function ranksDoing(timeline, wanted) {
  const counts = new Float64Array(timeline.whole.to);
  for (const { sample, activity, count } of timeline.within(0)) counts[sample] += activity === wanted ? count : 0;
  return counts;
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @param {TimeColumns} columns
 * @param {Palette} palette
 * @param {number} path a line shows the ranks that are in it, unless it is the root
 * @param {boolean} isByActivity whether work is stacked by activity. That of ranks which the profile lacks is then grey
 * @returns {Picture}
 */
export function workPicture({ tree, ranks, waiting, activities }, store, columns, palette, path, isByActivity) {
  const { timeline } = columns;
  const present = timeline.working.map((working, sample) => working + timeline.waiting[sample]);
  const all = Math.max(ranks.count, ...present);
  /** @param {ArrayLike<number>} counts */
  const shares = (counts) => columns.means(counts).map((count) => count / all);
  const [working, either] = [shares(timeline.working), shares(present)];
  const selected = path ? shares(ranksWithin(timeline, path)) : [];
  const kinds = activities
    .filter(({ activity }) => isByActivity && activity !== "mpi")
    .map(({ activity, label }) => ({ activity, label, levels: shares(ranksDoing(timeline, activity)) }));
  /** @param {number} column */
  const pathsIn = (column) => commonestPaths(timeline.during(columns.timeRanges[column]), ALL_RANKS);
  return {
    columns: columns.count,
    rows: 1,
    sweep: columns.sweep,
    paint(context, size, theme) {
      paintArea(context, size, either, palette.waiting.fill);
      paintArea(context, size, working, (isByActivity ? palette.other : palette.event).fill);
      for (let top = kinds.length - 1; top >= 0; top--) {
        const below = kinds.slice(0, top + 1);
        const stacked = working.map((_, column) => below.reduce((sum, { levels }) => sum + levels[column], 0));
        paintArea(context, size, stacked, palette.activities[kinds[top].activity].fill);
      }
      paintLevels(context, size, selected, theme.text);
    },
    describe: ({ column }) => [
      el("div", "title", describeTimeRange(timeline, columns.timeRanges[column])),
      figureList([
        { label: "Working", value: formatPercent(working[column]), note: "of all ranks" },
        ...kinds.map(({ label, levels }) => levels[column] > 0 && { label, value: formatPercent(levels[column]) }),
        !!waiting && { label: "Waiting", value: formatPercent(either[column] - working[column]) },
        path > 0 && { label: "Selected", value: formatPercent(selected[column]), note: tree.name[path].label }
      ]),
      pathShares(store, pathsIn(column).slice(0, PATHS_IN_TOOLTIP))
    ],
    pick: ({ column }) => store.select(pathsIn(column)[0]?.node ?? 0)
  };
}

/**
 * The largest of any rank at any sample, or 0 if that is unknown.
 * @param {Timeline} timeline
 */
export function peakMemory(timeline) {
  return Math.max(...timeline.memory().map((memory) => memory?.max ?? 0));
}

/**
 * A column shows its sample with the most. The line is the largest rank, and the area the mean.
 * @param {Profile} profile
 * @param {TimeColumns} columns
 * @param {Palette} palette
 * @returns {Picture}
 */
export function memoryPicture(profile, columns, palette) {
  const { timeline } = columns;
  const peak = peakMemory(timeline);
  const largest = columns.timeRanges.map(({ from, to }) =>
    timeline
      .memory()
      .slice(from, to)
      .reduce((most, each) => ((each?.max ?? 0) > (most?.max ?? 0) ? each : most))
  );
  /** @param {"mean" | "max"} field */
  const levels = (field) => largest.map((memory) => (memory ? memory[field] / peak : NaN));
  /** @param {Memory} memory */
  const figures = ({ sum, mean, max, maxRank }) =>
    figureList([
      { label: "Largest", value: formatAmount(max, "B"), note: profile.describeRank(maxRank) },
      sum > max && { label: "Mean", value: formatAmount(mean, "B") },
      sum > max && { label: "All ranks", value: formatAmount(sum, "B") }
    ]);
  return {
    columns: columns.count,
    rows: 1,
    sweep: columns.sweep,
    paint(context, size) {
      paintArea(context, size, levels("mean"), palette.stage.fill);
      paintLevels(context, size, levels("max"), palette.faint);
    },
    describe({ column }) {
      const memory = largest[column];
      return [
        el("div", "title", `Resident memory, ${describeTimeRange(timeline, columns.timeRanges[column])}`),
        memory ? figures(memory) : "Not known"
      ];
    }
  };
}
