// The columns of a comparison's tables, and the words for a change.
import { formatAmount, formatCount, formatPercent, signed } from "../model/units.js";
import { el } from "../widgets/dom.js";
/** @import { Comparison, Part } from "../model/comparison.js" */
/** @import { NodeColumn } from "../shell/tree_table.js" */

/**
 * A time, or an amount of the metric.
 * @param {Comparison} comparison
 * @param {number} value
 */
export function figureText({ unit }, value) {
  return unit ? formatAmount(value, unit) : formatCount(value);
}

/**
 * @param {Comparison} comparison
 * @param {Part} part
 * @param {number} node
 */
export function changeText(comparison, part, node) {
  return comparison.isObscured(node) ? "unknown" : signed(figureText(comparison, comparison.change(part, node)));
}

/**
 * @param {Comparison} comparison
 * @param {"old" | "new"} side
 * @param {Part} part
 * @param {number} node
 */
export function sideText(comparison, side, part, node) {
  return comparison[side].hides(node) ? "hidden" : figureText(comparison, comparison[side][part][node]);
}

/**
 * From the least of the old runs to the most. Empty if there is only one.
 * @param {Comparison} comparison
 * @param {Part} part
 * @param {number} node
 */
export function oldRangeText(comparison, part, node) {
  const ends = comparison.old.range(part, node).map((value) => figureText(comparison, value));
  return [...new Set(ends)].join(" to ");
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
 * The change, as an amount and in percent; the two values; and the range of the old runs, if there are several.
 * @param {Comparison} comparison
 * @param {Part} part
 * @returns {Record<"change" | "growth" | "old" | "new", NodeColumn> & {range: NodeColumn[]}}
 */
export function changeColumns(comparison, part) {
  const noun = part === "self" ? "self" : comparison.metric ? "total" : "time";
  /** @param {number} node */
  const change = (node) => comparison.change(part, node);
  /** @type {(node: number, text: string) => HTMLElement} */
  const inked = (node, text) => {
    const [least, most] = comparison.old.range(part, node);
    const isWithinRange = comparison.new[part][node] >= least && comparison.new[part][node] <= most;
    return el("span", isWithinRange || !change(node) ? "" : change(node) > 0 ? "slower" : "faster", text);
  };
  /** @type {(title: string, side: "old" | "new") => NodeColumn} */
  const value = (title, side) => ({
    title: `${title} ${noun}`,
    width: 88,
    key: (node) => comparison[side][part][node],
    cell: (node) => comparison[side].has(node) && sideText(comparison, side, part, node)
  });
  /** @param {number[]} nodes */
  const sumOfChanges = (nodes) => nodes.reduce((sum, node) => sum + change(node), 0);
  /** @type {NodeColumn} */
  const range = {
    title: "Old range",
    width: comparison.metric ? 184 : 150,
    tip: `The least and the most ${noun} of the old runs. A change within that is not coloured`,
    key: (node) => comparison.old.range(part, node).reduce((least, most) => most - least, 0),
    cell: (node) => oldRangeText(comparison, part, node)
  };
  return {
    change: {
      title: part === "self" ? "Self change" : "Change",
      width: 98,
      tip: "Sorts by the size of the change, up or down",
      key: (node) => comparison.apparentChange(part, node),
      cell: (node) => inked(node, changeText(comparison, part, node)),
      sum: (nodes) => part === "whole" && comparison.addsUp && signed(figureText(comparison, sumOfChanges(nodes)))
    },
    growth: {
      title: `${noun} growth`,
      label: "%",
      width: 76,
      key: (node) => comparison.growth(part, node),
      cell: (node) => inked(node, growthText(comparison, part, node))
    },
    old: value("Old", "old"),
    new: value("New", "new"),
    range: comparison.old.hasRepeats ? [range] : []
  };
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
