// Puts the views together, and updates them all whenever the state changes.
import { followFragment } from "../model/fragment.js";
import { memo } from "../model/memo.js";
import { Store } from "../model/store.js";
import { setActivityColours } from "../widgets/activity_bar.js";
import { el, fill, onKeys } from "../widgets/dom.js";
import { paletteOf } from "../widgets/palette.js";
import { tabsView } from "../widgets/tabs.js";
import { followPointerWithTooltip, tooltip } from "../widgets/tooltip.js";
import { controlsView } from "./controls.js";
import { graphView } from "./graph.js";
import { pageHeader } from "./header.js";
import { notesView } from "./notes.js";
import { followTheme } from "./theme.js";
/** @import { Offers } from "../model/fragment.js" */
/** @import { Tab } from "../widgets/tabs.js" */
/** @import { Choice, Report } from "./report.js" */

/**
 * @param {Report} report
 * @param {Tab[]} tabs
 * @returns {Offers}
 */
function offersOf({ tree, ranks, widths, colourings, hasTimeRange = () => false }, tabs) {
  /** @param {string} hash */
  const hasPath = (hash) => tree.find(hash) >= 0;
  /** @param {Choice[]} choices */
  const among = (choices) => (/** @type {string} */ id) => choices.some((choice) => choice.id === id);
  return {
    path: hasPath,
    zoom: hasPath,
    rank: (text) => /^\d+$/.test(text) && ranks.has(Number(text)),
    width: among(widths),
    colour: among(colourings),
    tab: among(tabs),
    timeRange: hasTimeRange,
    period: hasTimeRange
  };
}

/**
 * @param {HTMLElement} body
 * @param {Report} report
 */
export function showPage(body, report) {
  const store = new Store(report);
  const tabList = report.tabs(store);
  followFragment(store, offersOf(report, tabList));
  followTheme(store);
  followPointerWithTooltip();

  const notes = notesView(report.notes, store);
  const controls = controlsView(report, store);
  const graph = graphView(report, store);
  const tabs = tabsView(store, tabList);
  const details = report.details(store);
  document.title = `${report.title} · nestlog`;
  fill(
    body,
    pageHeader(report, store),
    notes.element,
    report.lead?.element,
    el("main", "", controls.element, graph.element, el("div", "lower", tabs.element, details.element)),
    tooltip
  );

  const keys = onKeys({
    ...controls.keys,
    Escape: () => store.set({ search: "", zoom: 0, span: null, timeRange: "", period: "" })
  });
  addEventListener("keydown", (event) => {
    const isTyping = event.target instanceof HTMLInputElement && event.target.type === "search";
    if (!isTyping && !document.querySelector("dialog[open]")) keys(event);
  });
  const bringIntoWindow = memo((/** @type {number} */ reveals) => {
    if (reveals) for (const view of [tabs, graph]) view.element.scrollIntoView({ block: "nearest" });
  });
  const showColours = memo(setActivityColours);
  store.listen((state) => {
    document.documentElement.classList.toggle("dark", state.isDark);
    showColours(body, paletteOf(state.isDark));
    for (const view of [notes, report.lead, controls, graph, details, tabs]) view?.update(state);
    bringIntoWindow(state.reveals);
  });
  store.set({});
}
