// Where a function's code is, and which of its lines take the time.
import { readLines } from "../model/lines.js";
import { fileName } from "../model/sources.js";
import { formatCount, formatExact, formatPercent } from "../model/units.js";
import { titled } from "../shell/details.js";
import { el } from "../widgets/dom.js";
import { plainTable } from "../widgets/parts.js";
import { excerpt } from "./excerpt.js";
/** @import { Profile } from "../model/profile.js" */

const MOST_SOURCE_LINES = 8;
const MOST_EXCERPTED = 4;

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
    .map((line) => [`${fileName(line.file)}:${line.number}`, format(line[figure])]);
  return rows.length > 0 && plainTable(title, [title, column], rows);
}

/**
 * An event has the lines of the function that began it.
 * @param {Profile} profile
 * @param {number} node
 */
export function sourceDetails({ tree, sources }, node) {
  const { category, kind } = tree.name[node];
  const isFunction = kind === "function";
  const lines = readLines(tree, node).sort((a, b) => b.samples - a.samples);
  const samples = lines.reduce((sum, line) => sum + line.samples, 0);
  const file = lines.find((line) => line.file)?.file;
  if (!isFunction && !file) return null;
  const inFile = lines.filter((line) => line.file === file);
  /** @param {number} at */
  const shareAt = (at) => {
    const own = inFile.find(({ number }) => number === at)?.samples;
    return own ? formatPercent(own / samples) : "";
  };
  const count = lines.length ? `${formatExact(BigInt(samples))} ` : "";
  return titled(
    isFunction ? "Function" : "Source",
    isFunction && el("p", "muted", `Its time outside MPI is estimated from ${count}samples.`),
    isFunction && category && el("p", "place", `Library: ${category}`),
    file && el("p", "place", `File: ${file}`),
    file
      ? excerpt(
          sources,
          file,
          inFile.slice(0, MOST_EXCERPTED).map(({ number }) => number),
          shareAt
        )
      : [],
    lineTable(lines, "samples", "Hottest lines", "Samples", (value) => formatPercent(value / samples)),
    lineTable(lines, "mpiCalls", "Calls MPI from", "Calls", formatCount)
  );
}
