// The calls on files: by file, and by the path that made them.
import { readFiles } from "../model/files.js";
import { memo } from "../model/memo.js";
import { estimated, formatAmount, formatCount, formatDuration } from "../model/units.js";
import { listView, listedNodes, pathColumn, pathListView } from "../shell/list.js";
import { el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { pathLabel, pathLink } from "../widgets/parts.js";
/** @import { FileRow } from "../model/files.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

const CALLER_NAME_PX = 150;

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key
 */
function countColumn(title, key) {
  return numberColumn(title, key, (count) => count > 0 && formatCount(count), 62);
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key
 */
function bytesColumn(title, key) {
  return numberColumn(title, key, (bytes) => bytes > 0 && formatAmount(bytes, "B"), 72);
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {Column<FileRow>[]}
 */
function fileColumns(profile, store) {
  const { tree } = profile;
  const hasRanks = profile.ranks.count > 1;
  /** @type {(Column<FileRow> | false)[]} */
  const columns = [
    {
      title: "File",
      width: 200,
      grow: 1,
      tip: "A # stands for numbers that differ",
      key: ({ name }) => name,
      cell: ({ name }) => el("span", { class: "file", "data-tip": name }, el("bdi", { dir: "ltr" }, name))
    },
    {
      title: "Files",
      width: 56,
      key: ({ files }) => files,
      cell: ({ files, estimatesFiles }) => files > 0 && (estimatesFiles ? estimated : String)(formatCount(files))
    },
    hasRanks && countColumn("Ranks", ({ ranks }) => ranks),
    countColumn("Opens", ({ open }) => open.calls),
    countColumn("Reads", ({ read }) => read.calls),
    bytesColumn("Read", ({ read }) => read.bytes),
    countColumn("Writes", ({ write }) => write.calls),
    bytesColumn("Written", ({ write }) => write.bytes),
    countColumn("Syncs", ({ sync }) => sync.calls),
    numberColumn("Time", ({ ns }) => ns, formatDuration, 70),
    hasRanks && {
      title: "Slowest",
      width: 72,
      tip: "The most time of one rank",
      key: ({ slowestNs }) => slowestNs,
      cell: ({ slowestNs, slowestRank }) =>
        el("span", { "data-tip": profile.describeRank(slowestRank) }, formatDuration(slowestNs))
    },
    {
      title: "Main caller",
      width: CALLER_NAME_PX + 30,
      grow: 1,
      tip: "The path in which one thread spends most on the file",
      key: ({ caller }) => (caller === undefined ? NaN : tree.place(caller)),
      cell: ({ caller }) => caller !== undefined && pathLink(store, caller, pathLabel(tree, caller, CALLER_NAME_PX))
    }
  ];
  return columns.filter((column) => column !== false);
}

/**
 * @param {Profile} profile
 * @returns {Column<number>[]}
 */
function fileCallColumns(profile) {
  /** @param {string} path of a metric */
  const amountOf = (path) => {
    const metric = profile.metrics.find((each) => each.path === path);
    return (/** @type {number} */ node) => (metric ? profile.sum(metric.index, node) : 0);
  };
  return [
    { ...pathColumn(profile.tree), title: "Call" },
    countColumn("Calls", (node) => profile.sum("calls", node)),
    bytesColumn("Read", amountOf("io/file_bytes_read")),
    bytesColumn("Written", amountOf("io/file_bytes_written")),
    numberColumn("Time", (node) => profile.sum("thread-time", node), formatDuration)
  ];
}

/**
 * A search keeps the files whose name matches, and those whose main caller lies within a match.
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function filesView(report, store) {
  const { profile, tree } = report;
  const files = readFiles(profile);
  const [byFile, byCall] = [fileColumns(profile, store), fileCallColumns(profile)];
  const fileListing = memo((/** @type {Matches | null} */ matches) => ({
    columns: byFile,
    rows: files.filter(({ name, caller }) => !matches || matches.matchesText(name) || matches.isWithin[caller ?? -1])
  }));
  const callListing = memo((/** @type {Matches | null} */ matches) => ({
    columns: byCall,
    rows: listedNodes(tree, matches, (node) => tree.name[node].activity === "files")
  }));
  const lists = [
    listView(store, {
      label: "Files",
      sortedBy: "Time",
      listing: (state) => fileListing(report.matches(state)),
      isSelected: ({ caller }, path) => caller === path,
      select: ({ caller }) => caller !== undefined && store.select(caller),
      open: ({ caller }) => caller !== undefined && store.reveal(caller)
    }),
    pathListView(store, {
      label: "Calls on files",
      sortedBy: "Time",
      listing: (state) => callListing(report.matches(state))
    })
  ];
  return {
    element: el(
      "div",
      "stack",
      lists.map(({ element }) => element)
    ),
    controls: el("span", "muted", "Sums over all ranks and threads."),
    update: (state) => lists.forEach((list) => list.update(state))
  };
}
