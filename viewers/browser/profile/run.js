// What ran, where, and how efficiently.
import { clipped } from "../model/attributes.js";
import { ALL_RANKS } from "../model/scope.js";
import { counted, estimated, formatDuration, formatPercent } from "../model/units.js";
import { titled } from "../shell/details.js";
import { activityBar } from "../widgets/activity_bar.js";
import { el } from "../widgets/dom.js";
import { figureList, headlineList, pathLink, plainTable } from "../widgets/parts.js";
import { coreDetails } from "./cores.js";
/** @import { Efficiency, Notes } from "../model/notes.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Figure } from "../widgets/parts.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

const EFFICIENCIES = /** @type {const} */ ([
  ["parallel", "Parallel efficiency", "The mean time outside MPI over the elapsed time: the product of the next two"],
  ["loadBalance", "Load balance", "The mean time outside MPI over the largest of any rank"],
  ["communication", "Communication", "The largest time outside MPI of any rank over the elapsed time"],
  ["serialisation", "Serialisation", "The part of the communication efficiency that is lost when ranks work in turn"],
  ["transfer", "Transfer", "The part of the communication efficiency that is lost while all ranks wait at once"]
]);

/**
 * The columns that any of them has.
 * @param {Efficiency[]} efficiencies
 */
function knownEfficiencies(efficiencies) {
  return EFFICIENCIES.filter(([key]) => efficiencies.some((efficiency) => efficiency[key] >= 0));
}

/** @param {Profile} profile */
function startedAt({ started }) {
  return started.replace("T", " ").replace("Z", " UTC");
}

/**
 * A profile need not cover the whole job, and then says which ranks it does.
 * @param {Profile} profile
 */
function coverage({ ranks, hosts, isPart }) {
  const isFromZero = !isPart && ranks.last === ranks.count - 1;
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
    ...profile.metadataOf("source").map((source) => `Source: ${source.name}`),
    clipped(profile.metadataOf("program")[0]?.value ?? "")
  ];
  return [[parts.filter(Boolean).join("  ·  ")]];
}

/**
 * @param {Profile} profile
 * @param {Notes} notes
 * @returns {Figure[]}
 */
export function runHeadlines(profile, { peak }) {
  return [
    { label: profile.holds("extremes") ? "Elapsed" : "Time", value: formatDuration(profile.runNs) },
    ...(peak ? [{ label: "Peak memory", value: peak.text, tip: "The most that one rank had resident" }] : [])
  ];
}

/**
 * @param {Notes} notes
 * @returns {Figure[]}
 */
function threadEfficiencyFigures({ threadEfficiency }) {
  const tip = "The share of the time outside MPI in which a thread does useful work, as a mean over threads";
  return threadEfficiency >= 0 ? [{ label: "Thread efficiency", tip, value: formatPercent(threadEfficiency) }] : [];
}

/**
 * The activities, and then the efficiencies or why they would mislead.
 * @param {Profile} profile
 * @param {Notes} notes
 */
export function runOverview({ runNs }, notes) {
  const { shares, efficiencies, efficiencyCaveat } = notes;
  const whole = efficiencies.get(0);
  const ofRanks = whole
    ? knownEfficiencies([whole]).map(([key, label, tip]) => ({
        label,
        tip,
        value: formatPercent(whole[key]),
        isMinor: key === "serialisation" || key === "transfer"
      }))
    : [];
  const figures = [...ofRanks, ...threadEfficiencyFigures(notes)];
  return [
    shares.length > 0 && activityBar(shares, { label: "Where the time went", wholeNs: runNs }),
    figures.length > 0 && (efficiencyCaveat ? el("p", "muted caveat", `${efficiencyCaveat}.`) : headlineList(figures))
  ];
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 */
function efficiencyTable({ profile, tree, notes }, store) {
  const known = knownEfficiencies([...notes.efficiencies.values()]);
  const titles = ["Stage", "Elapsed", ...known.map(([, label]) => label)];
  const rows = [...notes.efficiencies].map(([node, efficiency]) => [
    pathLink(store, node, tree.place(node)),
    formatDuration(profile.slowest("time", node)),
    ...known.map(([key]) => formatPercent(efficiency[key]))
  ]);
  const ofThreads = threadEfficiencyFigures(notes);
  return (
    rows.length + ofThreads.length > 0 &&
    titled(
      "Efficiency",
      rows.length > 0 && plainTable("Efficiency", titles, rows),
      figureList(ofThreads),
      notes.efficiencyCaveat && el("p", "muted", `${notes.efficiencyCaveat}.`)
    )
  );
}

/** @param {Profile} profile */
function waitingFigures({ waiting, hasKindsOfWork }) {
  if (!waiting?.causedNs && !waiting?.transferNs) return false;
  const { causedNs, transferNs } = waiting;
  /** @type {(label: string, ns: number, when: string) => Figure} */
  const figure = (label, ns, when) => ({
    label,
    value: estimated(formatDuration(ns)),
    note: [formatPercent(ns / (causedNs + transferNs)), when].filter(Boolean).join(", ")
  });
  return titled(
    "Waiting, summed over ranks",
    figureList([
      figure("Caused", causedNs, "while other ranks work"),
      ...(hasKindsOfWork ? waiting.byActivity(ALL_RANKS).of(0) : []).map(({ label, ns }) =>
        figure(`Caused by ${label}`, ns, "")
      ),
      figure("Transfer", transferNs, "while none works")
    ])
  );
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function runView(report, store) {
  const { profile } = report;
  /** @type {(kind: string, figureOf: (entry: Profile["metadata"][0]) => Figure) => Figure[]} */
  const metadata = (kind, figureOf) =>
    profile.metadataOf(kind).map((entry) => ({
      ...figureOf(entry),
      note: entry.ranks.count < profile.ranks.count ? entry.ranks.describe() : ""
    }));
  const about = figureList(
    [
      ...metadata("program", ({ name, value }) => ({ label: "Command", value: value || name || "(others)" })),
      ...metadata("user", ({ name }) => ({ label: "User", value: name })),
      ...metadata("job", ({ name, value }) => ({ label: "Job", value: value ? `${name}, step ${value}` : name })),
      ...metadata("account", ({ name }) => ({ label: "Account", value: name })),
      { label: "Started", value: startedAt(profile) },
      profile.knowsRanks && { label: "Ranks", value: coverage(profile) },
      profile.detailed.count < profile.ranks.count && {
        label: "Detailed ranks",
        value: profile.detailed.count ? profile.detailed.describe() : "no ranks"
      },
      { label: "Paths", value: String(profile.tree.count) },
      ...metadata("mpi", ({ name }) => ({ label: "MPI", value: name })),
      ...metadata("omp-threads", ({ name }) => ({ label: "OMP_NUM_THREADS", value: name || "(others)" })),
      ...metadata("pair-cost", ({ name }) => ({ label: "A begin and its end", value: formatDuration(Number(name)) })),
      ...metadata("source", ({ name }) => ({ label: "Source", value: name })),
      ...metadata("metadata", ({ name, value }) => ({ label: name, value: value || "–" })),
      ...metadata("host", ({ name }) => ({ label: "Host", value: name || "(others)" })),
      ...metadata("cpus", ({ name }) => ({ label: "CPUs", value: name || "(others)" }))
    ],
    "plain"
  );
  return {
    element: el(
      "div",
      "sheet",
      efficiencyTable(report, store),
      waitingFigures(profile),
      coreDetails(profile),
      titled("Run", about)
    ),
    update() {}
  };
}
