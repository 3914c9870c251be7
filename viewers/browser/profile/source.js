// Where a function's code is, and which of its lines take the time.
import { readLines } from "../model/lines.js";
import { fileName } from "../model/sources.js";
import { formatCount, formatExact, formatPercent } from "../model/units.js";
import { titled } from "../shell/details.js";
import { el } from "../widgets/dom.js";
import { plainTable } from "../widgets/parts.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Sources } from "../model/sources.js" */

const MOST_SOURCE_LINES = 8;
const MOST_EXCERPTED = 4;
const LINES_AROUND = 2;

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
 * The hottest of one file's lines, in the text around them.
 * @param {Sources} sources
 * @param {ReturnType<typeof readLines>} lines the hottest first
 * @param {number} samples of the whole node
 */
function excerpt({ files }, lines, samples) {
  const { file } = lines[0];
  const source = files.get(file);
  if (!source) return false;
  const hottest = lines.slice(0, MOST_EXCERPTED);
  const shown = [...source.texts].filter(([at]) => hottest.some(({ number }) => Math.abs(number - at) <= LINES_AROUND));
  const margin = Math.min(...shown.map(([, text]) => (text.trim() ? text.search(/\S/) : Infinity)));
  const rows = shown.map(([at, text], i) => {
    const own = lines.filter(({ number }) => number === at).reduce((sum, line) => sum + line.samples, 0);
    const look = [own > 0 && "hot", i > 0 && shown[i - 1][0] + 1 < at && "apart"].filter(Boolean).join(" ");
    const cells = [own > 0 && formatPercent(own / samples), String(at), el("code", "", text.slice(margin))];
    return el(
      "tr",
      look,
      cells.map((cell) => el("td", "", cell))
    );
  });
  return [
    !!source.caveat && el("p", "warnings place", `${fileName(file)} ${source.caveat}.`),
    rows.length > 0 && el("div", "excerpt", el("table", { "aria-label": fileName(file) }, el("tbody", "", rows)))
  ];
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
  const count = lines.length ? `${formatExact(BigInt(samples))} ` : "";
  return titled(
    isFunction ? "Function" : "Source",
    isFunction && el("p", "muted", `Its time outside MPI is estimated from ${count}samples.`),
    isFunction && category && el("p", "place", `Library: ${category}`),
    file && el("p", "place", `File: ${file}`),
    ...((file &&
      excerpt(
        sources,
        lines.filter((line) => line.file === file),
        samples
      )) ||
      []),
    lineTable(lines, "samples", "Hottest lines", "Samples", (value) => formatPercent(value / samples)),
    lineTable(lines, "mpiCalls", "Calls MPI from", "Calls", formatCount)
  );
}
