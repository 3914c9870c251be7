// The columns of a profile's tree table.
import { largestShare } from "../model/activities.js";
import { CAUSED_LABEL, CAUSED_TIP } from "../model/measure.js";
import { rateOf } from "../model/scope.js";
import { formatAmount, formatDuration, formatPercent, formatRate } from "../model/units.js";
import { cssPercent, el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { shareBar, tag } from "../widgets/parts.js";
import { LATE_ACTIVITY_TIP } from "./activities.js";
/** @import { Metric, Profile } from "../model/profile.js" */
/** @import { Projection } from "../model/projection.js" */
/** @import { NodeColumn } from "../shell/tree_table.js" */

/**
 * @param {Profile} profile
 * @param {number} node
 */
export function nodeTags(profile, node) {
  const { count } = profile.ranksOf(node, "ranks");
  return [
    count < profile.ranks.count && tag(`${count}/${profile.ranks.count} ranks`),
    node > 0 && profile.ranksOf(node, "open").count > 0 && tag("open")
  ];
}

/**
 * @param {Projection} projection
 * @returns {NodeColumn[]}
 */
function measureColumns({ measure, whole }) {
  /** @param {number} node */
  const inclusive = (node) => measure.inclusive[node];
  /** @param {number[]} nodes */
  const total = (nodes) => nodes.reduce((sum, node) => sum + (inclusive(node) || 0), 0);
  /** @param {number} value */
  const format = (value) => measure.format(value);
  const width = measure.unit === "ns" ? 82 : 100;
  return [
    {
      ...numberColumn("Inclusive", inclusive, format, width),
      subject: measure.label,
      sum: (nodes) => format(total(nodes))
    },
    {
      ...numberColumn("Share", (node) => measure.share(inclusive(node)), shareBar, 78),
      tip: `Of ${whole}`,
      sum: (nodes) => shareBar(measure.share(total(nodes)))
    },
    { ...numberColumn("Self", measure.self, format, width), tip: "Without the paths below" }
  ];
}

/**
 * @param {Projection} projection
 * @returns {NodeColumn[]}
 */
function spreadColumns(projection) {
  const { knowsWork, isTime } = projection;
  /** @param {number} node */
  const work = (node) => projection.work(node);
  /** @param {number} node */
  const unevenClass = (node) => (projection.isUneven(work(node)) ? "uneven" : "");
  /** @param {number} node */
  const bar = (node) => {
    const { min, minRank, mean, max, maxRank } = work(node);
    /** @type {(value: number, rank: number) => string} */
    const onRank = (value, rank) => projection.formatOne(value) + (rank >= 0 ? ` on rank ${rank}` : "");
    return (
      max > 0 &&
      el("span", {
        class: `spread ${unevenClass(node)}`,
        style: `--min:${cssPercent(min / max)};--mean:${cssPercent(mean / max)}`,
        "data-tip": `${onRank(min, minRank)}, mean ${projection.formatOne(mean)}, ${onRank(max, maxRank)}`
      })
    );
  };
  /** @type {(title: string, field: "max" | "maxRank", format: (n: number) => string, width: number) => NodeColumn} */
  const marked = (title, field, format, width) => ({
    title,
    width,
    key: (node) => (work(node).max > 0 ? work(node)[field] : NaN),
    cell: (node) => work(node).max > 0 && el("span", unevenClass(node), format(work(node)[field]))
  });
  /** @param {number} value */
  const format = (value) => projection.formatOne(value);
  const subject = knowsWork ? "The time outside MPI over" : "Over";
  const culprit = knowsWork ? "works longest" : `has the maximum${isTime ? ", which may be waiting" : ""}`;
  return [
    {
      title: knowsWork ? "Work by rank" : "Min · mean · max",
      width: knowsWork ? 96 : 122,
      tip: `${subject} all ranks: minimum, mean and maximum, on a scale from zero. Sorts by the maximum less the mean.`,
      cell: bar,
      key: (node) => work(node).max - work(node).mean
    },
    marked(knowsWork ? "Max work" : "Max", "max", format, isTime ? 74 : 100),
    { ...marked(isTime ? "Slowest" : "Rank", "maxRank", String, 60), tip: `The rank that ${culprit}` }
  ];
}

/**
 * @param {Projection} projection
 * @returns {NodeColumn}
 */
function causedColumn(projection) {
  const caused = projection.caused();
  /** @param {number} ns */
  const format = (ns) => ns > 0 && caused.format(ns);
  return {
    ...numberColumn(CAUSED_LABEL, (node) => caused.inclusive[node], format, 112),
    tip: CAUSED_TIP,
    sum: (nodes) => format(nodes.reduce((sum, node) => sum + caused.inclusive[node], 0))
  };
}

/**
 * @param {Projection} projection
 * @returns {NodeColumn}
 */
function lateActivityColumn(projection) {
  /** @param {number} node */
  const label = (node) => largestShare(projection.causedSplits().of(node))?.label;
  return { title: "Mostly", width: 68, tip: LATE_ACTIVITY_TIP, cell: label, key: (node) => label(node) ?? NaN };
}

/**
 * @param {Projection} projection
 * @param {Metric} metric
 * @returns {NodeColumn[]}
 */
function metricColumns({ scope }, { index, path, description, unit, isGauge, isHeld }) {
  const width = Math.min(Math.max(92, 7 * path.length + 24), 200);
  /** @type {NodeColumn} */
  const amount = numberColumn(
    path,
    (node) => scope.total(index, node),
    (value) => value !== 0 && formatAmount(value, unit),
    width
  );
  /** @type {NodeColumn} */
  const rate = numberColumn(
    `${path} rate`,
    (node) => rateOf(scope, index, node),
    (value) => formatRate(value, unit),
    102
  );
  amount.tip = description || path;
  if (isGauge || isHeld) return [amount];
  return [amount, { ...rate, label: "Rate", tip: `${path} for each second of the slowest rank` }];
}

/**
 * @param {Projection} projection
 * @param {Metric[]} metrics
 * @returns {NodeColumn[]}
 */
export function treeColumns(projection, metrics) {
  const { profile, scope } = projection;
  const columns = measureColumns(projection);
  const knowsExtremes =
    projection.quantity === "caused"
      ? profile.detailed.count === profile.ranks.count
      : projection.isTime || profile.holds("spread");
  if (profile.hasSpread && knowsExtremes) columns.push(...spreadColumns(projection));
  if (profile.waiting?.causedNs && projection.quantity !== "caused") columns.push(causedColumn(projection));
  if (profile.waiting?.causedNs && profile.hasKindsOfWork) columns.push(lateActivityColumn(projection));
  if (projection.quantity !== "time") {
    columns.push(numberColumn("Time", (node) => scope.total("time", node) / scope.rankCount, formatDuration));
  }
  if (profile.holds("calls")) {
    columns.push(
      {
        title: "Calls",
        width: 64,
        key: (node) => scope.total("calls", node),
        cell: (node) => projection.callsText(node)
      },
      numberColumn("Per call", (node) => projection.perCallNs(node), formatDuration)
    );
  }
  if (profile.hasMpi) {
    columns.push({
      ...numberColumn(
        "In MPI",
        (node) => projection.mpiShare(node),
        (share) => share > 0 && formatPercent(share),
        64
      ),
      tip: "The part of this path's own time"
    });
  }
  if (profile.hasSpread && projection.knowsWork) {
    const max = numberColumn("Max", (/** @type {number} */ node) => projection.spread(node).max, formatDuration, 72);
    columns.push({ ...max, tip: "The longest of any rank, with its time in MPI" });
  }
  return [...columns, ...metrics.flatMap((metric) => metricColumns(projection, metric))];
}
