// The way to the selected path, on one line. Each step zooms to itself.
import { memo } from "../model/memo.js";
import { withOwnName } from "../model/own_name.js";
import { el, fill } from "../widgets/dom.js";
import { wholeName } from "../widgets/parts.js";
/** @import { Store } from "../model/store.js" */
/** @import { View } from "../widgets/tabs.js" */

const MOST_CRUMBS = 10;
const CRUMB_LENGTH = 32;

/**
 * @param {Store} store
 * @param {number} most crumbs: the root and the end of the way
 * @param {number} length of the names above the selected one
 */
function breadcrumbs(store, most, length) {
  const { tree, state } = store;
  const lineage = tree.lineage(state.path);
  const cut = lineage.splice(1, lineage.length - most);
  const crumbs = lineage.map((node) =>
    el(
      "button",
      {
        type: "button",
        "aria-label": tree.name[node].label,
        "aria-current": node === state.zoom && "location",
        "data-tip": `Zoom to ${wholeName(tree.name[node])}`,
        click: () => store.set({ zoom: node, span: null })
      },
      withOwnName(tree.name[node], node === state.path ? CRUMB_LENGTH : length)
    )
  );
  return [crumbs[0], cut.length > 0 && el("span", "", "…"), ...crumbs.slice(1)];
}

/**
 * If the line is too short, the names lose their scopes first, and then the steps nearest the root go.
 * @param {Store} store
 * @param {HTMLElement} heir gets the focus of a crumb that is replaced
 * @returns {View}
 */
export function breadcrumbsView(store, heir) {
  const element = el("nav", { "aria-label": "Breadcrumbs" });
  const isCut = () => [...element.children].some((crumb) => crumb.scrollWidth > crumb.clientWidth);
  const fit = () => {
    const hadFocus = element.contains(document.activeElement);
    fill(element, breadcrumbs(store, MOST_CRUMBS, CRUMB_LENGTH));
    for (let most = MOST_CRUMBS; most >= 2 && isCut(); most--) fill(element, breadcrumbs(store, most, 0));
    if (hadFocus) heir.focus();
  };
  const show = memo((/** @type {number} */ _path, /** @type {number} */ _zoom) => fit());
  new ResizeObserver(fit).observe(element);
  return { element, update: (state) => show(state.path, state.zoom) };
}
