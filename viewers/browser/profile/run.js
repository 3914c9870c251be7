// What ran, where, and how efficiently.
import { clipped } from "../model/attributes.js";
import { counted, formatDuration, formatPercent } from "../model/units.js";
import { titled } from "../views/details.js";
import { el } from "../widgets/dom.js";
import { figureList, pathLink, plainTable } from "../widgets/parts.js";
/** @import { Notes } from "../model/notes.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Figure } from "../widgets/parts.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

const EFFICIENCIES = /** @type {const} */ ([
  ["parallel", "Parallel efficiency", "The mean time outside MPI over the elapsed time: the product of the next two"],
  ["loadBalance", "Load balance", "The mean time outside MPI over the largest of any rank"],
  ["communication", "Communication", "The largest time outside MPI of any rank over the elapsed time"]
]);

/** @param {Profile} profile */
function startedAt({ started }) {
  return started.replace("T", " ").replace("Z", " UTC");
}

/**
 * A profile need not cover the whole job, and then says which ranks it does.
 * @param {Profile} profile
 */
function coverage({ ranks, hosts, isPart }) {
  const isFromZero = !isPart && ranks.runs.at(-1)?.last === ranks.count - 1;
  return (
    (isFromZero ? counted(ranks.count, "rank") : ranks.describe()) +
    (hosts.length ? ` on ${counted(hosts.length, "host")}` : "")
  );
}

/** @param {Profile} profile */
export function runSummary(profile) {
  const parts = [
    profile.knowsRanks && coverage(profile),
    startedAt(profile),
    ...profile.factsOf("source").map((source) => `Source: ${source.name}`),
    clipped(profile.factsOf("program")[0]?.value ?? "")
  ];
  return [[parts.filter(Boolean).join("  ·  ")]];
}

/**
 * @param {Profile} profile
 * @param {Notes} notes
 * @returns {Figure[]}
 */
export function runHeadlines(profile, { efficiencies, mpiShare }) {
  const whole = efficiencies.get(0);
  return [
    { label: profile.holds("extremes") ? "Elapsed" : "Time", value: formatDuration(profile.runNs) },
    ...(mpiShare >= 0
      ? [{ label: "In MPI", tip: "The mean time in MPI over the elapsed time", value: formatPercent(mpiShare) }]
      : []),
    ...(whole ? EFFICIENCIES.map(([key, label, tip]) => ({ label, tip, value: formatPercent(whole[key]) })) : [])
  ];
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 */
function efficiencyTable({ profile, tree, notes }, store) {
  const titles = ["Stage", "Elapsed", ...EFFICIENCIES.map(([, label]) => label)];
  const rows = [...notes.efficiencies].map(([node, efficiency]) => [
    pathLink(store, node, [tree.context(node), tree.name[node].label].filter(Boolean).join(" / ")),
    formatDuration(profile.slowest("time", node)),
    ...EFFICIENCIES.map(([key]) => formatPercent(efficiency[key]))
  ]);
  return rows.length > 0 && titled("Efficiency", plainTable("Efficiency", titles, rows));
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function runView(report, store) {
  const { profile } = report;
  /** @type {(kind: string, figureOf: (fact: Profile["facts"][0]) => Figure) => Figure[]} */
  const facts = (kind, figureOf) =>
    profile.factsOf(kind).map((fact) => ({
      ...figureOf(fact),
      note: fact.ranks.count < profile.ranks.count ? fact.ranks.describe() : ""
    }));
  const about = figureList(
    [
      ...facts("program", ({ name, value }) => ({ label: "Command", value: value || name || "(others)" })),
      { label: "Started", value: startedAt(profile) },
      profile.knowsRanks && { label: "Ranks", value: coverage(profile) },
      profile.kept.count < profile.ranks.count && {
        label: "Kept in detail",
        value: profile.kept.count ? profile.kept.describe() : "no ranks"
      },
      { label: "Paths", value: String(profile.tree.count) },
      ...facts("mpi", ({ name }) => ({ label: "MPI", value: name })),
      ...facts("pair-cost", ({ name }) => ({ label: "A begin and its end", value: formatDuration(Number(name)) })),
      ...facts("source", ({ name }) => ({ label: "Source", value: name })),
      ...facts("metadata", ({ name, value }) => ({ label: name, value: value || "–" })),
      ...facts("host", ({ name }) => ({ label: "Host", value: name || "(others)" }))
    ],
    "plain"
  );
  return { element: el("div", "sheet", efficiencyTable(report, store), titled("Run", about)), update() {} };
}
