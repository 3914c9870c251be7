// The calls of MPI in the selected path, by their size.
import { readSizes } from "../model/messages.js";
import { formatCount, formatDuration, formatRate } from "../model/units.js";
import { titled } from "../views/details.js";
import { el } from "../widgets/dom.js";
import { plainTable, shareBar } from "../widgets/parts.js";
/** @import { Tree } from "../model/tree.js" */

const BINARY_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"];

/**
 * From one power of two up to the next.
 * @param {number} bin
 */
function sizeRange(bin) {
  if (bin <= 1) return `${bin} B`;
  const least = 2 ** ((bin - 1) % 10);
  return `${least}–${2 * least} ${BINARY_UNITS[Math.floor((bin - 1) / 10)]}`;
}

/**
 * @param {Tree} tree
 * @param {number} node
 */
export function sizeDetails(tree, node) {
  const sizes = readSizes(tree, node);
  const allNs = sizes.reduce((sum, { ns }) => sum + ns, 0);
  const rows = sizes.map(({ bin, calls, ns, bytes }) => [
    sizeRange(bin),
    formatCount(calls),
    formatDuration(ns),
    allNs > 0 && shareBar(ns / allNs),
    ns > 0 && formatRate((bytes * 1e9) / ns, "B")
  ]);
  const { label } = tree.name[node];
  return titled(
    "Sizes",
    el(
      "p",
      "muted",
      rows.length ? `The calls of MPI in ${label}, summed over ranks` : `No call of MPI in ${label} moved data.`
    ),
    rows.length > 0 && plainTable("Calls by size", ["A call moves", "Calls", "Time", "Share", "Bandwidth"], rows)
  );
}
