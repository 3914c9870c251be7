// The calls of MPI in the selected path, by their size.
import { readSizes } from "../model/messages.js";
import { formatCount, formatDuration, formatRate } from "../model/units.js";
import { titled } from "../shell/details.js";
import { el } from "../widgets/dom.js";
import { plainTable, shareBar } from "../widgets/parts.js";
/** @import { Tree } from "../model/tree.js" */

/** @typedef {{first: number, last: number, calls: number, ns: number, bytes: number}} SizeRow of some bins */

const BINARY_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];
/** Of more sizes than this, neighbours that each take less than this share of the time get one row. */
const SIZE_ROWS = { most: 10, leastShare: 0.01 };

/**
 * From one power of two up to another.
 * @param {SizeRow} row
 */
function sizeRange({ first, last }) {
  if (first === last && first <= 1) return `${first} B`;
  const [from, to] = [first - 1, last - 1].map((power) => BINARY_UNITS[Math.floor(power / 10)]);
  return `${2 ** ((first - 1) % 10)}${from === to ? "" : ` ${from}`}–${2 * 2 ** ((last - 1) % 10)} ${to}`;
}

/**
 * @param {ReturnType<typeof readSizes>} sizes
 * @param {number} allNs
 */
function sizeRows(sizes, allNs) {
  /** @type {SizeRow[]} */
  const rows = [];
  /** @type {SizeRow | null} */
  let minor = null;
  for (const { bin, calls, ns, bytes } of sizes) {
    const isMinor = sizes.length > SIZE_ROWS.most && bin > 0 && ns < SIZE_ROWS.leastShare * allNs;
    if (isMinor && minor) {
      Object.assign(minor, { last: bin, calls: minor.calls + calls, ns: minor.ns + ns, bytes: minor.bytes + bytes });
    } else {
      rows.push({ first: bin, last: bin, calls, ns, bytes });
      minor = isMinor ? rows[rows.length - 1] : null;
    }
  }
  return rows;
}

/**
 * @param {Tree} tree
 * @param {number} node
 */
export function sizeDetails(tree, node) {
  const sizes = readSizes(tree, node);
  const allNs = sizes.reduce((sum, { ns }) => sum + ns, 0);
  const rows = sizeRows(sizes, allNs).map((row) => [
    sizeRange(row),
    formatCount(row.calls),
    formatDuration(row.ns),
    allNs > 0 && shareBar(row.ns / allNs),
    row.ns > 0 && formatRate((row.bytes * 1e9) / row.ns, "B")
  ]);
  const { label } = tree.name[node];
  return titled(
    "Sizes",
    el(
      "p",
      "muted",
      rows.length ? `The calls of MPI in ${label}, summed over ranks` : `None were recorded in ${label}.`
    ),
    rows.length > 0 && plainTable("Calls by size", ["A call moves", "Calls", "Time", "Share", "Bandwidth"], rows)
  );
}
