// The flame graph, with its breadcrumbs, legend and buttons.
import { Flame } from "../flame/flame.js";
import { savePicture } from "../flame/picture.js";
import { memo } from "../model/memo.js";
import { shortName } from "../model/short_name.js";
import { button, chosen, el, fill } from "../widgets/dom.js";
import { paletteOf } from "../widgets/palette.js";
import { legendList, wholeName } from "../widgets/parts.js";
import { searchOutcome } from "./controls.js";
/** @import { Store } from "../model/store.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { Colouring, Report } from "./report.js" */

const MOST_CRUMBS = 10;
const CRUMB_LENGTH = 32;

/**
 * The way to the selected path. Each step zooms to itself.
 * @param {Store} store
 * @param {number} path
 * @param {number} zoom
 */
function breadcrumbs(store, path, zoom) {
  const lineage = store.tree.lineage(path);
  const cut = lineage.splice(1, lineage.length - MOST_CRUMBS);
  const crumbs = lineage.map((node) =>
    el(
      "button",
      {
        type: "button",
        "aria-label": store.tree.name[node].label,
        "aria-current": node === zoom && "location",
        "data-tip": `Zoom to ${wholeName(store.tree.name[node])}`,
        click: () => store.set({ zoom: node, span: null })
      },
      shortName(store.tree.name[node], CRUMB_LENGTH)
    )
  );
  return [crumbs[0], cut.length > 0 && el("span", "", "…"), ...crumbs.slice(1)];
}

/**
 * @param {Report} report
 * @param {Store} store
 * @returns {View}
 */
export function graphView(report, store) {
  const flame = new Flame(report, store);
  const crumbs = el("nav", { "aria-label": "Breadcrumbs" });
  const legend = el("span");
  const reset = button("Reset zoom", "Show the whole run (Esc)", () => store.set({ zoom: 0, span: null }));
  const save = button("Save PNG", "Save the graph as a picture", () => {
    const { state } = store;
    const search = report.matches(state) && `Search “${state.search.trim()}”, ${searchOutcome(report, state)}`;
    const title = [report.title, report.meaning(state), search].filter(Boolean).join(" · ");
    savePicture(flame.scene, title, chosen(report.colourings, state.colour).legend(paletteOf(state.isDark)));
  });
  const showCrumbs = memo((/** @type {number} */ path, /** @type {number} */ zoom) => {
    const hadFocus = crumbs.contains(document.activeElement);
    fill(crumbs, breadcrumbs(store, path, zoom));
    if (hadFocus) flame.element.focus();
  });
  const showLegend = memo((/** @type {Colouring} */ colouring, /** @type {Palette} */ palette) =>
    fill(legend, legendList(colouring.legend(palette)))
  );
  return {
    element: el(
      "section",
      "graph",
      flame.element,
      el("div", "bar", crumbs, el("div", "controls", legend, reset, save))
    ),
    update(state) {
      const isWhole = !state.zoom && !state.span;
      if (isWhole && document.activeElement === reset) flame.element.focus();
      reset.disabled = isWhole;
      showCrumbs(state.path, state.zoom);
      showLegend(chosen(report.colourings, state.colour), paletteOf(state.isDark));
      flame.update(state);
    }
  };
}
