// The flat table, and the callers and callees of the selected path's name.
import { groupNodes } from "../model/groups.js";
import { memo } from "../model/memo.js";
import { listView } from "../views/list.js";
import { el, fill } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { nameLabel, shareBar } from "../widgets/parts.js";
/** @import { Group } from "../model/groups.js" */
/** @import { Reading } from "../model/reading.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Name } from "../model/tree.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

/**
 * @param {Reading} reading
 * @param {string} title of the column of names
 * @param {(node: number) => Name | undefined} groupOf
 */
function groupListing(reading, title, groupOf) {
  const { profile, scope, measure } = reading;
  /** @type {(name: string, field: "self" | "inclusive") => Column<Group>[]} */
  const withShare = (name, field) => [
    numberColumn(
      name,
      (group) => group[field],
      (value) => measure.format(value),
      96
    ),
    {
      ...numberColumn(`${name} share`, (/** @type {Group} */ group) => measure.share(group[field]), shareBar, 96),
      label: "Share"
    }
  ];
  /** @type {Column<Group>[]} */
  const columns = [
    { title, width: 220, grow: 1, cell: (group) => nameLabel(group.name), key: (group) => group.name.text },
    ...withShare("Self", "self"),
    ...withShare("Inclusive", "inclusive")
  ];
  if (profile.holds("calls")) {
    columns.push(
      {
        title: "Calls",
        width: 76,
        key: (group) => group.calls,
        cell: (group) => reading.formatCalls(group.calls, group.isEstimate)
      },
      numberColumn(
        "Per call",
        (group) => group.inclusive / (group.calls || NaN),
        (value) => reading.formatOne(value),
        96
      )
    );
  }
  columns.push(numberColumn("Paths", (group) => group.paths, String));
  return { columns, rows: groupNodes(profile, scope, measure, groupOf) };
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function flatView(report, store) {
  const { name } = report.tree;
  const listing = memo((/** @type {Reading} */ reading, /** @type {Matches | null} */ matches) =>
    groupListing(reading, "Name", (node) => (!matches || matches.names.has(name[node]) ? name[node] : undefined))
  );
  const list = listView(store, {
    label: "Flat",
    sortedBy: "Self",
    listing: (state) => listing(report.reading(state), report.matches(state)),
    isSelected: (group, path) => group.name === name[path],
    select: (group) => store.select(group.heaviest),
    open: () => store.set({ tab: "callers" })
  });
  return { ...list, controls: el("span", "muted", "All paths of a name together. Recursion counts once.") };
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function callersView(report, store) {
  const { name, parent } = report.tree;
  /** @type {(title: string, near: (node: number) => number, far: (node: number) => number) => View} */
  const edges = (title, near, far) => {
    const listing = memo((/** @type {Reading} */ reading, /** @type {Name} */ selected) =>
      groupListing(reading, title, (node) => (node && name[near(node)] === selected ? name[far(node)] : undefined))
    );
    return listView(store, {
      label: title,
      sortedBy: "Inclusive",
      listing: (state) => listing(report.reading(state), name[state.path]),
      isSelected: () => false,
      open: (group) => store.select(far(group.heaviest))
    });
  };
  const lists = [
    edges(
      "Called by",
      (node) => node,
      (node) => parent[node]
    ),
    edges(
      "Calls to",
      (node) => parent[node],
      (node) => node
    )
  ];
  const subject = el("span", "muted");
  return {
    element: el(
      "div",
      "stack",
      lists.map((list) => list.element)
    ),
    controls: subject,
    update(state) {
      fill(
        subject,
        "Calls into and out of ",
        el("b", "", name[state.path].label),
        ", on all paths. Double click to follow one."
      );
      for (const list of lists) list.update(state);
    }
  };
}
