// A bar for each rank, of the selected path.
import { outermostMpi } from "../model/rows.js";
import { ALL_RANKS } from "../model/scope.js";
import { formatExact } from "../model/units.js";
import { cssPercent, el } from "../widgets/dom.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Projection } from "../model/projection.js" */
/** @import { Store } from "../model/store.js" */

const MOST_COLUMNS = 128;
const MOST_LABELS = 8;

/**
 * Neighbouring ranks share a column where there are too many for one each.
 * @param {Profile} profile
 */
export function rankColumns({ detailed }) {
  const ranks = [...detailed];
  const each = Math.ceil(ranks.length / MOST_COLUMNS);
  return Array.from({ length: Math.ceil(ranks.length / each) }, (_, i) => ranks.slice(i * each, (i + 1) * each));
}

/**
 * The rank that a column shows: its largest.
 * @param {number[]} ranks
 * @param {Map<number, number>} values
 */
export function largestOf(ranks, values) {
  return ranks.map((rank) => ({ rank, value: values.get(rank) ?? 0 })).reduce((a, b) => (b.value > a.value ? b : a));
}

/**
 * @param {number[][]} columns
 * @param {number} mostLabels
 * @param {number} [chosenRank] is marked, and always has a label
 */
export function rankAxis(columns, mostLabels, chosenRank = ALL_RANKS) {
  const labels = columns[columns.length - 1][0] < 1000 ? mostLabels : mostLabels / 2;
  const step = 2 ** Math.max(0, Math.ceil(Math.log2(columns.length / labels)));
  const chosenColumn = columns.findIndex((ranks) => ranks.includes(chosenRank));
  return el(
    "div",
    "strip axis",
    columns.map(([first], i) => {
      if (i === chosenColumn) return el("span", "chosen", String(chosenRank));
      const isCrowded = chosenColumn >= 0 && Math.abs(i - chosenColumn) < step;
      return el("span", "", i % step === 0 && !isCrowded && String(first));
    })
  );
}

/**
 * Says so if the columns are not simply all the ranks.
 * @param {Profile} profile
 */
export function sampleNote({ detailed, ranks }) {
  const each = Math.ceil(detailed.count / MOST_COLUMNS);
  const sentences = [
    detailed.count < ranks.count &&
      `Only ${formatExact(detailed.count)} of ${formatExact(ranks.count)} ranks are detailed; ` +
        "means and extremes cover them all.",
    each > 1 && `A column shows the largest of ${each} ranks.`
  ].filter(Boolean);
  return sentences.length > 0 && el("p", "muted sample", sentences.join(" "));
}

/**
 * @param {Projection} projection
 * @param {Store} store
 * @param {number} node
 */
export function rankBars(projection, store, node) {
  const { profile, scope } = projection;
  const values = projection.byRank([node]);
  const inMpi = projection.byRank(projection.isTime && profile.hasMpi ? outermostMpi(profile, node) : []);
  const columns = rankColumns(profile);
  const { mean, max: largest } = projection.spread(node);
  const max = Number.isNaN(largest) ? Math.max(mean, ...values.values()) : largest;
  const bars = columns.map((ranks) => {
    const { rank, value } = largestOf(ranks, values);
    const mpi = inMpi.get(rank) ?? 0;
    const part = mpi ? `, ${projection.formatOne(mpi)} in MPI` : "";
    const words = `${profile.describeRank(rank)}: ${projection.formatOne(value)}${part}`;
    return el(
      "span",
      {
        class: ranks.includes(scope.rank) && "chosen",
        role: "img",
        "aria-label": words,
        "data-tip": words,
        click: () => store.toggleRank(rank)
      },
      el("i", { style: `height:${cssPercent(value / max)};--mpi:${cssPercent(mpi / value)}` })
    );
  });
  return el(
    "figure",
    { "aria-label": "By rank" },
    el(
      "div",
      { class: `strip bars${columns.length > 32 ? " dense" : ""}`, style: `--mean:${cssPercent(mean / max)}` },
      bars
    ),
    rankAxis(columns, MOST_LABELS),
    el(
      "figcaption",
      "muted",
      `${projection.measure.label} by rank`,
      [...inMpi.values()].some(Boolean) && el("span", "key mpi", "in MPI"),
      el("span", "key mean", "mean")
    ),
    sampleNote(profile)
  );
}
