// The columns of a comparison's tables, and the words for a change.
import { formatAmount, formatCount, formatDuration, formatPercent, signed } from "../model/units.js";
import { el } from "../widgets/dom.js";
/** @import { Comparison, Part } from "../model/comparison.js" */
/** @import { NodeColumn } from "../shell/tree_table.js" */

/** @param {number} ns */
export function formatChange(ns) {
  return signed(formatDuration(ns));
}

/**
 * @param {Comparison} comparison
 * @param {Part} part
 * @param {number} node
 */
export function growthText(comparison, part, node) {
  const growth = comparison.growth(part, node);
  const isFactor = growth >= 10 && Number.isFinite(growth);
  return comparison.fate(node) || (isFactor ? `${formatAmount(growth + 1, "")}×` : signed(formatPercent(growth)));
}

/**
 * The change, in time and in percent, and the two values.
 * @param {Comparison} comparison
 * @param {"time" | "self"} part
 * @returns {NodeColumn[]}
 */
export function changeColumns(comparison, part) {
  /** @param {number} node */
  const change = (node) => comparison.change(part, node);
  /** @type {(ns: number, text: string) => HTMLElement} */
  const inked = (ns, text) => el("span", ns > 0 ? "slower" : ns < 0 ? "faster" : "", text);
  /** @type {(title: string, side: "old" | "new") => NodeColumn} */
  const value = (title, side) => ({
    title: `${title} ${part}`,
    width: 80,
    key: (node) => comparison[side][part][node],
    cell: (node) => comparison[side].has(node) && formatDuration(comparison[side][part][node])
  });
  return [
    {
      title: part === "self" ? "Self change" : "Change",
      width: 98,
      tip: "Sorts by the size of the change, up or down",
      key: (node) => Math.abs(change(node)),
      cell: (node) => inked(change(node), formatChange(change(node))),
      sum: (nodes) => part === "time" && formatChange(nodes.reduce((sum, node) => sum + change(node), 0))
    },
    {
      title: `${part} growth`,
      label: "%",
      width: 76,
      key: (node) => comparison.growth(part, node),
      cell: (node) => inked(change(node), growthText(comparison, part, node))
    },
    value("Old", "old"),
    value("New", "new")
  ];
}

/**
 * Empty if either run does not know its calls.
 * @param {Comparison} comparison
 * @param {number} node
 */
export function callsChangeText(comparison, node) {
  const change = comparison.change("calls", node);
  const [before, after] = [comparison.old, comparison.new].map(
    (side) => (side.estimatesCalls(node) ? "~" : "") + formatCount(side.calls[node])
  );
  return Number.isNaN(change) ? "" : change || before !== after ? `${before} → ${after}` : after;
}

/**
 * @param {Comparison} comparison
 * @returns {NodeColumn}
 */
export function callsChangeColumn(comparison) {
  return {
    title: "Calls",
    width: 116,
    key: (node) => Math.abs(comparison.change("calls", node)),
    cell: (node) => el("span", comparison.change("calls", node) ? "" : "muted", callsChangeText(comparison, node))
  };
}
