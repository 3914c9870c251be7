// The columns of a profile's tree table.
import { rateOf } from "../model/scope.js";
import { formatAmount, formatDuration, formatPercent, formatRate } from "../model/units.js";
import { cssPercent, el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { shareBar, tag } from "../widgets/parts.js";
/** @import { Metric, Profile } from "../model/profile.js" */
/** @import { Reading } from "../model/reading.js" */
/** @import { NodeColumn } from "../views/tree_table.js" */

/** As in the command's tree, a rank stands out when it is this far above the mean, by this much of the whole. */
const UNEVEN = 1.2;
const NOTABLE = 0.01;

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
 * @param {Reading} reading
 * @returns {NodeColumn[]}
 */
function measureColumns({ measure }) {
  /** @param {number} node */
  const inclusive = (node) => measure.inclusive[node];
  /** @param {number[]} nodes */
  const total = (nodes) => nodes.reduce((sum, node) => sum + (inclusive(node) || 0), 0);
  /** @param {number} value */
  const format = (value) => measure.format(value);
  const width = measure.unit === "ns" ? 82 : 100;
  return [
    { ...numberColumn("Inclusive", inclusive, format, width), sum: (nodes) => format(total(nodes)) },
    {
      ...numberColumn("Share", (node) => measure.share(inclusive(node)), shareBar, 78),
      sum: (nodes) => shareBar(measure.share(total(nodes)))
    },
    { ...numberColumn("Self", measure.self, format, width), tip: "Without the paths below" }
  ];
}

/**
 * @param {Reading} reading
 * @returns {NodeColumn[]}
 */
function spreadColumns(reading) {
  const whole = reading.spread(0).mean;
  /** @param {number} node */
  const unevenClass = (node) => {
    const { mean, max } = reading.spread(node);
    return max > UNEVEN * mean && max - mean > NOTABLE * whole ? "uneven" : "";
  };
  /** @param {number} node */
  const bar = (node) => {
    const { min, minRank, mean, max, maxRank } = reading.spread(node);
    const [least, middle, most] = [min, mean, max].map((value) => reading.formatOne(value));
    return (
      max > 0 &&
      el("span", {
        class: `spread ${unevenClass(node)}`,
        style: `--min:${cssPercent(min / max)};--mean:${cssPercent(mean / max)}`,
        "data-tip": `${least} on rank ${minRank}, mean ${middle}, ${most} on rank ${maxRank}`
      })
    );
  };
  /** @type {(title: string, field: "max" | "maxRank", format: (n: number) => string, width: number) => NodeColumn} */
  const marked = (title, field, format, width) => ({
    title,
    width,
    key: (node) => reading.spread(node)[field],
    cell: (node) => reading.spread(node).max > 0 && el("span", unevenClass(node), format(reading.spread(node)[field]))
  });
  return [
    {
      title: "Min · mean · max",
      width: 122,
      tip: "Over all ranks, on a scale from zero to the maximum. Sorts by the maximum less the mean.",
      cell: bar,
      key: (node) => reading.spread(node).max - reading.spread(node).mean
    },
    marked("Max", "max", (value) => reading.formatOne(value), reading.isTime ? 72 : 100),
    { ...marked(reading.isTime ? "Slowest" : "Rank", "maxRank", String, 64), tip: "The rank that has the maximum" }
  ];
}

/**
 * @param {Reading} reading
 * @param {Metric} metric
 * @returns {NodeColumn[]}
 */
function metricColumns({ scope }, { index, path, description, unit, isGauge }) {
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
  return isGauge ? [amount] : [amount, { ...rate, label: "Rate", tip: `${path} for each second of the slowest rank` }];
}

/**
 * @param {Reading} reading
 * @param {Metric[]} metrics
 * @returns {NodeColumn[]}
 */
export function treeColumns(reading, metrics) {
  const { profile, scope } = reading;
  const columns = measureColumns(reading);
  if (reading.quantity !== "time") {
    columns.push(numberColumn("Time", (node) => scope.total("time", node) / scope.rankCount, formatDuration));
  }
  if (profile.holds("calls")) {
    columns.push(
      { title: "Calls", width: 64, key: (node) => scope.total("calls", node), cell: (node) => reading.callsText(node) },
      numberColumn("Per call", (node) => reading.perCallNs(node), formatDuration)
    );
  }
  if (profile.hasMpi) {
    columns.push(
      numberColumn(
        "In MPI",
        (node) => reading.mpiShare(node),
        (share) => share > 0 && formatPercent(share),
        64
      )
    );
  }
  if (profile.hasSpread && (reading.isTime || profile.holds("spread"))) columns.push(...spreadColumns(reading));
  return [...columns, ...metrics.flatMap((metric) => metricColumns(reading, metric))];
}
