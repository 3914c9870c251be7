// The columns of a survey's two tables: the groups of runs, and the runs of one group.
import { formatCount, formatDuration, formatPercent } from "../model/units.js";
import { ACTIVITY_TIPS } from "../widgets/activity_bar.js";
import { cssPercent, el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
/** @import { Group, Run, Survey, Usage } from "./model.js" */
/** @import { Column } from "../widgets/grid.js" */

const LEAST_SHOWN_SHARE = 0.0005;

/** @param {number} ms since 1970 */
export function formatDateTime(ms) {
  return Number.isNaN(ms) ? "" : new Date(ms).toISOString().slice(0, 16).replace("T", " ");
}

/**
 * The parts that show in this usage, each with its place.
 * @param {Survey} survey
 * @param {Usage} usage
 */
export function visibleParts({ parts }, { shares }) {
  return parts
    .map((part, place) => ({ ...part, place, share: shares[place] }))
    .filter(({ share }) => share >= LEAST_SHOWN_SHARE);
}

/**
 * @param {Survey} survey
 * @param {Usage} usage
 */
export function usageBar(survey, usage) {
  const segments = visibleParts(survey, usage).map(({ activity, label, share }) =>
    el("i", {
      style: `width:${cssPercent(share)};--fill:var(--for-${activity})`,
      "data-tip": `${label} ${formatPercent(share)}. ${ACTIVITY_TIPS[activity]}`
    })
  );
  return el("div", { class: "segments", "aria-hidden": "true" }, segments);
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => string} key
 * @param {number} width
 * @returns {Column<Row>}
 */
function textColumn(title, key, width, grow = 0) {
  return { title, width, grow, key, cell: (row) => el("span", { class: "cut", "data-tip": key(row) }, key(row)) };
}

/**
 * @template {{usage: Usage}} Row
 * @param {Survey} survey
 * @returns {Column<Row>[]}
 */
function usageColumns(survey) {
  /** @type {(title: string, key: (usage: Usage) => number, format: (value: number) => string) => Column<Row>} */
  const column = (title, key, format) => numberColumn(title, ({ usage }) => key(usage), format, 84);
  return [
    column("Core-hours", ({ used }) => used, formatCount),
    column("Lost", ({ lost }) => lost, formatCount),
    { ...column("Lost share", ({ lostShare }) => lostShare, formatPercent), tip: survey.key },
    { title: "Time", width: 130, cell: ({ usage }) => usageBar(survey, usage) }
  ];
}

/**
 * @param {Survey} survey
 * @param {Survey["tables"][0]} table
 * @returns {Column<Group>[]}
 */
export function groupColumns(survey, { label, groups }) {
  const losses = survey.parts
    .map((part, place) => ({ ...part, place }))
    .filter(({ place }) => place && groups.some(({ usage }) => usage.shares[place] >= LEAST_SHOWN_SHARE));
  return [
    textColumn(label[0].toUpperCase() + label.slice(1), (group) => group.label, 180, 1),
    numberColumn("Runs", ({ runs }) => runs.length, formatCount, 60),
    ...usageColumns(survey),
    ...losses.map(({ activity, label, place }) => ({
      ...numberColumn(label, (/** @type {Group} */ { usage }) => usage.shares[place], formatPercent, 68),
      tip: ACTIVITY_TIPS[activity]
    })),
    textColumn("Commonest finding", ({ finding }) => finding, 210, 1)
  ];
}

/**
 * @param {Survey} survey
 * @returns {Column<Run>[]}
 */
export function runColumns(survey) {
  return [
    { ...numberColumn("Started (UTC)", ({ startedMs }) => startedMs, formatDateTime, 190), grow: 0.01 },
    textColumn("Program", ({ program }) => program, 130, 1),
    textColumn("User", ({ user }) => user, 90, 0.5),
    textColumn("Job", ({ job }) => job, 90, 0.5),
    numberColumn("Ranks", ({ ranks }) => ranks, formatCount, 60),
    numberColumn("Elapsed", ({ elapsedNs }) => elapsedNs, formatDuration),
    ...usageColumns(survey),
    textColumn("First finding", ({ finding }) => finding, 120, 0.5),
    textColumn("Cut short by", ({ ending }) => ending, 100, 0.5),
    textColumn("File", ({ file }) => file, 200, 3)
  ];
}
