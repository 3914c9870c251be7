// Whether the ranks had a core each: their main threads' time on one, and in the queue for one.
import { FIELD, attribute, childNamed, groupsAttribute, numbersAttribute } from "../model/attributes.js";
import { formatDuration, formatPercent } from "../model/units.js";
import { titled } from "../shell/details.js";
import { el } from "../widgets/dom.js";
import { plainTable } from "../widgets/parts.js";
/** @import { Profile } from "../model/profile.js" */

const MOST_CORE_ROWS = 8;

/** @param {Profile} profile */
export function coreDetails(profile) {
  const element = childNamed(profile.run, "cores");
  if (!element) return false;
  const count = Number(attribute(element, "count"));
  const [cpu, queue] = ["cpu", "queue"].map((name) => numbersAttribute(element, name));
  const sets = profile.metadataOf("cpus");
  /** @param {number} ns */
  const time = (ns) => [formatDuration(ns), el("span", "muted portion", formatPercent(ns / profile.runNs, 0))];
  /** @param {number} rank */
  const cpusOf = (rank) => sets.find(({ ranks }) => ranks.has(rank))?.name ?? "";
  /** @type {(label: string, value: number, rank: number) => (string | HTMLElement)[][]} */
  const extreme = (label, value, rank) => [
    [label],
    ...[cpu, queue].map((statistic) => [
      formatDuration(statistic[value]),
      el("span", "muted portion", `rank ${statistic[rank]}`)
    ])
  ];
  const detailed = groupsAttribute(element, "values");
  const listed =
    detailed.length > MOST_CORE_ROWS ? detailed.sort((a, b) => b[2] - a[2]).slice(0, MOST_CORE_ROWS) : detailed;
  const rows = listed.map(([rank, cpuNs, queueNs]) => [
    profile.describeRank(rank),
    time(cpuNs),
    time(queueNs),
    cpusOf(rank)
  ]);
  const mean = ["Mean", time(cpu[FIELD.sum] / count), time(queue[FIELD.sum] / count)];
  const extremes =
    listed.length < count
      ? [extreme("Least", FIELD.min, FIELD.minRank), extreme("Most", FIELD.max, FIELD.maxRank)]
      : [];
  return titled(
    "Cores",
    plainTable(
      "Cores",
      ["Main thread", "On a core", "Queued for one", sets.length && rows.length ? "May run on" : ""],
      [...(count > 1 || !rows.length ? [mean, ...extremes] : []), ...rows]
    ),
    listed.length < detailed.length &&
      el("p", "muted", `Of the detailed ranks, the ${listed.length} that queued longest are listed.`)
  );
}
