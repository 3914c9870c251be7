// The timeline: ranks down and time across, under the share of all ranks at work and their memory.
import { memo } from "../model/memo.js";
import { counted, formatAmount, formatDuration, formatExact, formatInstant } from "../model/units.js";
import { rankAxis, rankColumns } from "../profile/rank_bars.js";
import { button, chosen, cssPercent, el, fill, onKeys } from "../widgets/dom.js";
import { paletteOf } from "../widgets/palette.js";
import { legendList } from "../widgets/parts.js";
import { Plot } from "../widgets/plot.js";
import { roundTicks, tickAxis } from "../widgets/ticks.js";
import { TimeColumns } from "./columns.js";
import { laneColours, lanePicture, lanesOf } from "./lanes.js";
import { memoryPicture, peakMemory, workPicture } from "./tracks.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Projection } from "../model/projection.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Timeline } from "../model/timeline.js" */
/** @import { ProfileReport } from "../profile/report.js" */
/** @import { Colouring } from "../shell/report.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */

const TIMELINE_HELP =
  "The arrow keys move, and with Shift choose a time range, to which + zooms. Enter selects a path.";
const LANE_PX = { least: 2, most: 96 };

/**
 * @param {Profile} profile
 * @param {Timeline} timeline
 * @param {number[][]} laneRanks
 */
function timelineNote({ detailed, ranks, waiting }, { intervalNs }, laneRanks) {
  return [
    `Estimated from a timeline sample every ${formatDuration(intervalNs)}.`,
    !waiting && ranks.count > 1 && "MPI was not recorded, so waiting looks like work.",
    detailed.count < ranks.count && `${formatExact(detailed.count)} of ${counted(ranks.count, "rank")} are detailed.`,
    laneRanks[0]?.length > 1 && `A lane holds ${laneRanks[0].length}.`,
    "Drag to see what ran in a time range."
  ]
    .filter(Boolean)
    .join(" ");
}

/**
 * @param {Profile} profile
 * @param {Palette} palette
 * @param {boolean} isByActivity
 */
function timelineLegend({ activities, waiting }, palette, isByActivity) {
  const stops = isByActivity
    ? activities.map(({ activity, label }) => ({ shade: palette.activities[activity], label }))
    : [
        { shade: palette.event, label: "working" },
        { shade: palette.waiting, label: "waiting" }
      ];
  return (isByActivity || !!waiting) && legendList({ title: "", stops });
}

/**
 * @param {string} title
 * @param {string} scale
 * @param {string} tip
 */
function trackLabel(title, scale, tip) {
  return el("div", { class: "track", "data-tip": tip }, el("span", "", title), el("span", "muted", scale));
}

/**
 * The parts of the view, in a grid with a row for each track that the file has.
 * @param {Timeline} timeline
 * @param {number} laneCount
 */
function timelineParts(timeline, laneCount) {
  const [work, memory, lanes] = ["At work", "Memory", "Ranks"].map((label) => new Plot(label, TIMELINE_HELP));
  const peak = peakMemory(timeline);
  const parts = { work, memory, lanes, ranks: el("div", "down"), axis: el("div"), veil: el("div", "veil") };
  const rows = [
    {
      height: laneCount ? "44px" : "minmax(44px, 2fr)",
      cells: [trackLabel("At work", "all ranks", "The shares of all ranks that work and that wait"), work.element]
    },
    peak > 0 && {
      height: laneCount ? "28px" : "minmax(28px, 1fr)",
      cells: [
        trackLabel(
          "Memory",
          formatAmount(peak, "B"),
          "Resident, from zero: the line is the largest rank, and the area the mean"
        ),
        memory.element
      ]
    },
    laneCount > 0 && {
      height: `minmax(${laneCount * LANE_PX.least}px, ${laneCount * LANE_PX.most}px)`,
      cells: [parts.ranks, lanes.element]
    },
    { height: "auto", cells: [parts.axis] }
  ].filter((row) => row !== false);
  rows.forEach(({ cells }, row) => cells.forEach((cell) => (cell.style.gridRow = String(row + 1))));
  const style = `grid-template-rows:${rows.map(({ height }) => height).join(" ")}`;
  return {
    ...parts,
    element: el(
      "div",
      { class: "chart", style },
      rows.flatMap(({ cells }) => cells),
      parts.veil
    )
  };
}

/**
 * The buttons and the keys that zoom.
 * @param {Store} store
 * @param {HTMLElement} chart
 */
function zoomControls(store, chart) {
  const zoomIn = () => store.state.timeRange && store.set({ period: store.state.timeRange });
  const zoomOut = () => store.set({ period: "", timeRange: "" });
  const buttons = {
    zoom: button("Zoom", "Fill the timeline with the time range (+)", zoomIn),
    whole: button("Whole run", "Zoom out, and clear the time range (−)", zoomOut)
  };
  chart.addEventListener("keydown", onKeys({ "+": zoomIn, "=": zoomIn, "-": zoomOut }));
  return {
    elements: [buttons.zoom, buttons.whole],
    /** @type {View["update"]} */
    update({ timeRange, period }) {
      const focused = Object.values(buttons).find((each) => each === document.activeElement);
      buttons.zoom.disabled = !timeRange || timeRange === period;
      buttons.whole.disabled = !timeRange && !period;
      if (focused?.disabled) /** @type {HTMLElement} */ (chart.querySelector(".plot")).focus();
    }
  };
}

/**
 * @param {ProfileReport} report
 * @param {Timeline} timeline
 * @param {Store} store
 * @returns {View}
 */
export function timelineView(report, timeline, store) {
  const { profile } = report;
  const laneRanks = profile.detailed.count ? rankColumns(profile) : [];
  const parts = timelineParts(timeline, laneRanks.length);
  const zoom = zoomControls(store, parts.element);
  const colourings = report.colourings.filter(({ id }) => id !== "mpi"); // which would make work blue
  const legend = el("span");
  const selectedKey = el("span", "key line", "selected path");

  const columnsFor = memo((/** @type {string} */ period) => {
    const columns = new TimeColumns(timeline, timeline.timeRangeOf(period) ?? timeline.whole, store);
    const ticks = roundTicks(timeline.startNs(columns.extent.from), timeline.startNs(columns.extent.to), 10);
    fill(parts.axis, tickAxis(ticks, formatInstant, "across"));
    return columns;
  });
  const lanesFor = memo(lanesOf);
  const [work, memory, lanes, coloursFor] = [
    memo(workPicture),
    memo(memoryPicture),
    memo(lanePicture),
    memo(
      (
        /** @type {Palette} */ palette,
        /** @type {Colouring} */ colouring,
        /** @type {Matches | null} */ matches,
        /** @type {Projection} */ _projection
      ) => {
        /** @param {number} node */
        const shade = (node) => colouring.shade(palette, store.state, node);
        return laneColours(profile, palette, colouring.id === "activity" ? null : shade, matches);
      }
    )
  ];
  const showRanks = memo((/** @type {number} */ rank) =>
    fill(parts.ranks, laneRanks.length > 0 && rankAxis(laneRanks, 12, rank))
  );
  const showLegend = memo((/** @type {Palette} */ palette, /** @type {boolean} */ isByActivity) =>
    fill(legend, timelineLegend(profile, palette, isByActivity))
  );

  return {
    element: el(
      "div",
      "stack",
      parts.element,
      el("p", "muted sample caption", timelineNote(profile, timeline, laneRanks), selectedKey)
    ),
    controls: el("div", "controls", legend, zoom.elements),
    update(state) {
      const palette = paletteOf(state.isDark);
      const columns = columnsFor(state.period);
      const path = profile.isPart ? 0 : state.path; // of the other ranks, such a profile has only the counts
      const colouring = chosen(colourings, state.colour);
      const isByActivity = colouring.id === "activity";
      const colours = coloursFor(palette, colouring, report.matches(state), report.projection(state));
      const timeRange = timeline.timeRangeOf(state.timeRange);
      zoom.update(state);
      showLegend(palette, isByActivity);
      showRanks(state.rank);
      selectedKey.hidden = !path;
      parts.work.show(work(profile, store, columns, palette, path, isByActivity));
      parts.memory.show(memory(profile, columns, palette));
      parts.lanes.show(lanes(profile, store, lanesFor(columns, laneRanks), colours));
      parts.veil.hidden = !timeRange || state.timeRange === state.period;
      if (!timeRange) return;
      parts.veil.style.setProperty("--before", cssPercent(columns.at(timeRange.from)));
      parts.veil.style.setProperty("--after", cssPercent(1 - columns.at(timeRange.to)));
    }
  };
}
