// Puts the views together, and updates them all whenever the state changes.
import { followFragment } from "../model/fragment.js";
import { Store } from "../model/store.js";
import { el, fill, onKeys } from "../widgets/dom.js";
import { tabsView } from "../widgets/tabs.js";
import { followPointerWithTooltip, tooltip } from "../widgets/tooltip.js";
import { controlsView } from "./controls.js";
import { graphView } from "./graph.js";
import { pageHeader } from "./header.js";
import { notesList } from "./notes.js";
/** @import { Report } from "./report.js" */

/** @param {Store} store */
function followTheme(store) {
  const preference = matchMedia("(prefers-color-scheme: dark)");
  store.set({ isDark: preference.matches });
  preference.addEventListener("change", () => store.set({ isDark: preference.matches }));
}

/**
 * @param {HTMLElement} body
 * @param {Report} report
 */
export function showPage(body, report) {
  const store = new Store(report.tree);
  followFragment(store, (rank) => report.ranks.has(rank));
  followTheme(store);
  followPointerWithTooltip();

  const controls = controlsView(report, store);
  const graph = graphView(report, store);
  const tabs = tabsView(store, report.tabs(store));
  const details = report.details(store);
  document.title = `${report.title} · nestlog`;
  fill(
    body,
    pageHeader(report, store),
    notesList(report.notes, store),
    el("main", "", controls.element, graph.element, el("div", "lower", tabs.element, details.element)),
    tooltip
  );

  const keys = onKeys({ ...controls.keys, Escape: () => store.set({ search: "", zoom: 0, span: null }) });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
    if (!isTyping && !document.querySelector("dialog[open]")) keys(event);
  });
  store.listen((state) => {
    document.documentElement.classList.toggle("dark", state.isDark);
    for (const view of [controls, graph, details, tabs]) view.update(state);
  });
  store.set({});
}
