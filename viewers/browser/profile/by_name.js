// The flat table, and the callers and callees of the selected path's name.
import { groupNodes } from "../model/groups.js";
import { memo } from "../model/memo.js";
import { formatDuration } from "../model/units.js";
import { listView } from "../shell/list.js";
import { el } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { nameCell, shareBar } from "../widgets/parts.js";
/** @import { Group } from "../model/groups.js" */
/** @import { Projection } from "../model/projection.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { State, Store } from "../model/store.js" */
/** @import { Name } from "../model/tree.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

/**
 * @param {Projection} projection
 * @param {string} title of the column of names
 * @param {(node: number) => Name | undefined} groupOf
 */
function groupListing(projection, title, groupOf) {
  const { profile, scope, measure } = projection;
  /** @type {(name: string, field: "self" | "inclusive") => Column<Group>[]} */
  const withShare = (name, field) => [
    numberColumn(
      name,
      (group) => group[field],
      (value) => measure.format(value),
      84
    ),
    {
      ...numberColumn(`${name} share`, (/** @type {Group} */ group) => measure.share(group[field]), shareBar, 78),
      label: "Share"
    }
  ];
  /** @type {Column<Group>[]} */
  const columns = [
    { title, width: 220, grow: 1, cell: (group, room) => nameCell(group.name, room), key: (group) => group.name.text },
    ...withShare("Self", "self"),
    ...withShare("Inclusive", "inclusive")
  ];
  if (profile.holds("calls")) {
    columns.push(
      {
        title: "Calls",
        width: 76,
        key: (group) => group.calls,
        cell: (group) => projection.formatCalls(group.calls, group.isEstimate)
      },
      numberColumn("Per call", (group) => group.inCallsNs / (group.calls || NaN), formatDuration)
    );
  }
  columns.push(numberColumn("Paths", (group) => group.paths, String, 60));
  return { columns, rows: groupNodes(profile, scope, measure, groupOf) };
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function flatView(report, store) {
  const { name } = report.tree;
  const listing = memo((/** @type {Projection} */ projection, /** @type {Matches | null} */ matches) =>
    groupListing(projection, "Name", (node) => (!matches || matches.isMatch[node] ? name[node] : undefined))
  );
  const list = listView(store, {
    label: "Flat",
    sortedBy: "Self",
    listing: (state) => listing(report.projection(state), report.matches(state)),
    isSelected: (group, path) => group.name === name[path],
    select: (group) => store.select(group.heaviest),
    open: () => store.set({ tab: "callers" })
  });
  const controls = el("span", "muted");
  return {
    element: list.element,
    controls,
    update(state) {
      const which = report.matches(state) ? "The matching" : "All";
      controls.textContent = `${which} paths of a name together. Recursion counts once.`;
      list.update(state);
    }
  };
}

/**
 * The node whose name the callers are of: the selected one, unless the search has found only others.
 * @param {ProfileReport} report
 * @param {State} state
 */
function calleeOf(report, state) {
  const matches = report.matches(state);
  if (!matches?.nodes.length || matches.isMatch[state.path]) return state.path;
  return report.measure(state).heaviestFirst([...matches.nodes])[0];
}

/**
 * A search chooses the name, and hides none of its calls.
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function callersView(report, store) {
  const { name, parent } = report.tree;
  const calleeIn = memo((/** @type {State} */ state) => name[calleeOf(report, state)]);
  /** @param {number} node */
  const follow = (node) => {
    store.select(node);
    if (calleeIn(store.state) !== name[node]) store.set({ search: "" });
  };
  /**
   * @param {string} title
   * @param {(node: number) => number} near the end of a call that has the selected name
   * @param {(node: number) => number} far the end that is listed
   */
  const edges = (title, near, far) => {
    const listing = memo((/** @type {Projection} */ projection, /** @type {Name} */ selected) =>
      groupListing(projection, title, (node) =>
        node > 0 && name[near(node)] === selected ? name[far(node)] : undefined
      )
    );
    return listView(store, {
      label: title,
      sortedBy: "Inclusive",
      ignoresSearch: true,
      listing: (state) => listing(report.projection(state), calleeIn(state)),
      isSelected: () => false,
      open: (group) => follow(far(group.heaviest))
    });
  };
  const totalListing = memo((/** @type {Projection} */ projection, /** @type {Name} */ selected) =>
    groupListing(projection, "On all paths", (node) => (name[node] === selected ? selected : undefined))
  );
  const total = listView(store, {
    label: "Total",
    sortedBy: "",
    listing: (state) => totalListing(report.projection(state), calleeIn(state)),
    isSelected: () => false,
    open: () => store.set({ tab: "flat" })
  });
  total.element.classList.add("one-row");
  total.element.tabIndex = -1;
  const lists = [
    total,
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
  return {
    element: el(
      "div",
      "stack",
      lists.map((list) => list.element)
    ),
    controls: el("span", "muted", "Double click or Enter follows a call."),
    update(state) {
      for (const list of lists) list.update(state);
    }
  };
}
