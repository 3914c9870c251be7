// What is said of one path: briefly in a tooltip, and in full beside the tables.
import { FIELD } from "../model/attributes.js";
import { readLoop } from "../model/loop.js";
import { CAUSED_TIP } from "../model/measure.js";
import { readRows, rowValue } from "../model/rows.js";
import { ALL_RANKS, rateOf } from "../model/scope.js";
import {
  counted,
  formatAmount,
  formatCount,
  formatDuration,
  formatExact,
  formatPercent,
  formatRate
} from "../model/units.js";
import { titled } from "../shell/details.js";
import { el } from "../widgets/dom.js";
import { figureList, plainTable } from "../widgets/parts.js";
import { activityDetails, lateActivityFigure } from "./activities.js";
import { loopDetails } from "./loops.js";
import { rankBars } from "./rank_bars.js";
import { sourceDetails } from "./source.js";
/** @import { Measure } from "../model/measure.js" */
/** @import { Projection } from "../model/projection.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Figure } from "../widgets/parts.js" */

/**
 * @param {Measure} measure
 * @param {number} node
 * @returns {Figure[]}
 */
export function measureFigures(measure, node) {
  /** @type {(label: string, value: number) => Figure} */
  const withShare = (label, value) => ({
    label,
    value: measure.format(value),
    note: formatPercent(measure.share(value))
  });
  return [withShare(measure.label, measure.inclusive[node]), withShare("Self", measure.self(node))];
}

/**
 * @param {Projection} projection
 * @param {number} node
 * @returns {Figure | false}
 */
function causedFigure(projection, node) {
  if (!projection.profile.waiting || projection.quantity === "caused") return false;
  const caused = projection.caused();
  return caused.inclusive[node] > 0 && { ...measureFigures(caused, node)[0], tip: CAUSED_TIP };
}

/**
 * @param {Projection} projection
 * @param {number} node
 * @returns {(Figure | false)[]}
 */
export function briefFigures(projection, node) {
  const { profile, measure } = projection;
  const { min, minRank, max, maxRank } = projection.spread(node);
  const perCall = formatDuration(projection.perCallNs(node));
  const hasSpread = profile.hasSpread && max > 0;
  const work = projection.work(node);
  const showsWork = hasSpread && projection.knowsWork && work.max > 0 && work.mean !== projection.spread(node).mean;
  return [
    ...measureFigures(measure, node),
    { label: "Calls", value: projection.callsText(node), note: perCall && `${perCall} each` },
    profile.hasMpi && { label: "In MPI", value: formatPercent(projection.mpiShare(node)) },
    causedFigure(projection, node),
    profile.hasKindsOfWork && !!profile.waiting && lateActivityFigure(projection.causedSplits().of(node)),
    showsWork && { label: "Mean work", value: projection.formatOne(work.mean), note: "outside MPI" },
    showsWork && { label: "Max work", value: projection.formatOne(work.max), note: profile.describeRank(work.maxRank) },
    hasSpread && { label: "Maximum", value: projection.formatOne(max), note: profile.describeRank(maxRank) },
    hasSpread && { label: "Minimum", value: projection.formatOne(min), note: profile.describeRank(minRank) }
  ];
}

/**
 * @param {Projection} projection
 * @param {number} node
 */
function overAllRanks(projection, node) {
  const { profile } = projection;
  const [entered, open] = [profile.ranksOf(node, "ranks"), profile.ranksOf(node, "open")];
  const [shortest, longest] = profile.callExtremes(node).map(formatDuration);
  const isExact = !profile.lacks(node, "calls") && !profile.lacks(node, "exact-calls");
  return titled(
    profile.ranks.count > 1 ? "Over all ranks" : "In all",
    figureList(
      [
        profile.hasSpread && { label: "Deviation", value: projection.formatOne(projection.spread(node).deviation) },
        { label: "Shortest call", value: shortest },
        { label: "Longest call", value: longest },
        isExact && { label: "All calls", value: formatExact(profile.exact("calls", node)) },
        !profile.lacks(node, "spread") && {
          label: "All time",
          value: `${formatExact(profile.exact("thread-time", node))} ns`
        },
        entered.count < profile.ranks.count && { label: "Entered on", value: entered.describe() },
        node > 0 && open.count > 0 && { label: "Still open on", value: open.describe() }
      ],
      "plain"
    )
  );
}

/**
 * The threads of the chosen rank, or else of the detailed rank that has the longest.
 * @param {Projection} projection
 * @param {number} node
 */
function threadsOfOneRank({ profile, scope }, node) {
  const rows = readRows(profile, node, scope.rank === ALL_RANKS ? undefined : scope.rank);
  if (!rows.some((row) => row.thread)) return [];
  const { rank } = rows.reduce((longest, row) =>
    rowValue(row, "per-thread") > rowValue(longest, "per-thread") ? row : longest
  );
  const among = profile.detailed.count < profile.ranks.count ? " of the detailed ranks" : "";
  const reason = scope.rank === ALL_RANKS ? `which has the longest thread${among}` : "which is chosen";
  return [
    profile.ranks.count > 1 && el("p", "muted", `On rank ${rank}, ${reason}:`),
    plainTable(
      `Threads of rank ${rank}`,
      ["Thread", "Time", "Self", "Calls"],
      rows
        .filter((row) => row.rank === rank)
        .map((row) => [
          row.thread ? String(row.thread) : "main",
          formatDuration(row.time),
          formatDuration(row.self),
          formatCount(row.calls)
        ])
    )
  ];
}

/**
 * The statistic over the threads of all ranks that called a path, and then those of one rank.
 * @param {Projection} projection
 * @param {number} node
 */
function threadDetails(projection, node) {
  const { profile } = projection;
  if (profile.sum("thread-time", node) === profile.sum("time", node) || profile.lacks(node, "threads")) return false;
  const count = profile.threadCount(node);
  /** @type {(label: string, value: number, rank: number) => Figure} */
  const extreme = (label, value, rank) => ({
    label,
    value: formatDuration(profile.field("per-thread", node, value)),
    note: profile.ranks.count > 1 ? profile.describeRank(profile.field("per-thread", node, rank)) : ""
  });
  const mean = formatDuration(profile.sum("per-thread", node) / count);
  return titled(
    profile.ranks.count > 1 ? "Threads, over all ranks" : "Threads",
    count > 0 &&
      figureList([
        { label: "Mean", value: mean, note: `of ${counted(count, "calling thread")}` },
        extreme("Longest", FIELD.max, FIELD.maxRank),
        extreme("Shortest", FIELD.min, FIELD.minRank)
      ]),
    threadsOfOneRank(projection, node)
  );
}

/**
 * @param {Projection} projection
 * @param {number} node
 */
function metricFigures({ profile, scope }, node) {
  const held = profile.metrics.filter(({ index }) => scope.total(index, node));
  return (
    held.length > 0 &&
    titled(
      "Metrics",
      figureList(
        held.map(({ index, path, description, unit, isGauge, isHeld }) => ({
          label: path,
          value: formatAmount(scope.total(index, node), unit),
          note: isGauge ? "at most" : isHeld ? "" : formatRate(rateOf(scope, index, node), unit),
          tip: description
        }))
      )
    )
  );
}

/**
 * @param {Projection} projection
 * @param {Store} store
 * @param {number} node
 */
export function pathDetails(projection, store, node) {
  const { profile } = projection;
  const loop = readLoop(profile, node);
  return [
    profile.ranks.count > 1 && profile.detailed.count > 0 && rankBars(projection, store, node),
    figureList(briefFigures(projection, node)),
    profile.hasKindsOfWork && activityDetails(projection, node),
    sourceDetails(profile, node),
    profile.hasThreads && threadDetails(projection, node),
    metricFigures(projection, node),
    loop && loopDetails(profile, loop),
    overAllRanks(projection, node)
  ];
}
