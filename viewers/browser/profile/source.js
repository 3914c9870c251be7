// Where a function's code is, and which of its lines take the time.
import { readLines } from "../model/lines.js";
import { formatCount, formatExact, formatPercent } from "../model/units.js";
import { titled } from "../shell/details.js";
import { el } from "../widgets/dom.js";
import { plainTable } from "../widgets/parts.js";
/** @import { Tree } from "../model/tree.js" */

const MOST_SOURCE_LINES = 8;

/**
 * @param {ReturnType<typeof readLines>} lines
 * @param {"samples" | "mpiCalls"} figure
 * @param {string} title
 * @param {string} column
 * @param {(value: number) => string} format
 */
function lineTable(lines, figure, title, column, format) {
  const rows = lines
    .filter((line) => line.file && line[figure])
    .sort((a, b) => b[figure] - a[figure])
    .slice(0, MOST_SOURCE_LINES)
    .map((line) => [`${line.file.slice(line.file.lastIndexOf("/") + 1)}:${line.number}`, format(line[figure])]);
  return rows.length > 0 && plainTable(title, [title, column], rows);
}

/**
 * @param {Tree} tree
 * @param {number} node
 */
export function sourceDetails(tree, node) {
  const { category } = tree.name[node];
  const lines = readLines(tree, node);
  const samples = lines.reduce((sum, line) => sum + line.samples, 0);
  const file = [...lines].sort((a, b) => b.samples - a.samples).find((line) => line.file)?.file;
  const count = lines.length ? `${formatExact(BigInt(samples))} ` : "";
  return titled(
    "Function",
    el("p", "muted", `Its time outside MPI is estimated from ${count}samples.`),
    category && el("p", "place", `Library: ${category}`),
    file && el("p", "place", `File: ${file}`),
    lineTable(lines, "samples", "Hottest lines", "Samples", (value) => formatPercent(value / samples)),
    lineTable(lines, "mpiCalls", "Calls MPI from", "Calls", formatCount)
  );
}
