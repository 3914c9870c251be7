import { cached, memo } from "../model/memo.js";
import { chosen, el, fill, onKeys } from "./dom.js";
/** @import { State, Store } from "../model/store.js" */

/**
 * @typedef {object} View
 * @property {HTMLElement} element
 * @property {(state: State) => void} update
 * @property {HTMLElement} [controls] for a tab: shown beside the tabs
 */

/**
 * @typedef {object} Tab
 * @property {string} id
 * @property {string} label
 * @property {() => View} make
 * @property {boolean} [isChart] a chart gets more height than a table, and is brought whole into the window
 */

/**
 * A tab's view is made when it is first opened, and updated only while it is open.
 * @param {Store} store
 * @param {Tab[]} tabs
 * @returns {View}
 */
export function tabsView(store, tabs) {
  /** @type {Map<Tab, View>} */
  const views = new Map();
  /** @param {number} by */
  const step = (by) => {
    const next = (tabs.indexOf(chosen(tabs, store.state.tab)) + by + tabs.length) % tabs.length;
    buttons[next].click();
    buttons[next].focus();
  };
  const buttons = tabs.map(({ id, label }) =>
    el("button", { type: "button", role: "tab", click: () => store.set({ tab: id }) }, label)
  );
  const keydown = onKeys({ ArrowLeft: () => step(-1), ArrowRight: () => step(1) });
  const controls = el("div", "controls");
  const panel = el("div", { class: "panel", role: "tabpanel" });
  const element = el(
    "section",
    "tabs",
    el("div", "bar", el("div", { role: "tablist", keydown }, buttons), controls),
    panel
  );

  const open = memo((/** @type {Tab} */ tab) => {
    const view = cached(views, tab, tab.make);
    tabs.forEach((each, i) => {
      buttons[i].setAttribute("aria-selected", String(each === tab));
      buttons[i].tabIndex = each === tab ? 0 : -1;
    });
    const hadFocus = panel.contains(document.activeElement);
    // Hidden and not removed, so that each keeps its place when it is scrolled.
    for (const each of views.values()) each.element.hidden = each !== view;
    if (!view.element.parentNode) panel.append(view.element);
    panel.setAttribute("aria-label", tab.label);
    fill(controls, view.controls);
    element.classList.toggle("charts", !!tab.isChart);
    if (tab.isChart) element.scrollIntoView({ block: "nearest" });
    if (hadFocus) [view.element, ...view.element.querySelectorAll("div")].find((each) => each.tabIndex === 0)?.focus();
    return view;
  });

  return { element, update: (state) => open(chosen(tabs, state.tab)).update(state) };
}
