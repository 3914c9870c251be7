// The flame graph, with its breadcrumbs, legend and buttons.
import { Flame } from "../flame/flame.js";
import { savePicture } from "../flame/picture.js";
import { memo } from "../model/memo.js";
import { button, chosen, el, fill } from "../widgets/dom.js";
import { paletteOf } from "../widgets/palette.js";
import { legendList } from "../widgets/parts.js";
import { breadcrumbsView } from "./breadcrumbs.js";
import { searchOutcome } from "./controls.js";
/** @import { Store } from "../model/store.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { Colouring, Report } from "./report.js" */

/**
 * @param {Report} report
 * @param {Store} store
 * @returns {View}
 */
export function graphView(report, store) {
  const flame = new Flame(report, store);
  const crumbs = breadcrumbsView(store, flame.element);
  const legend = el("span");
  const reset = button("Reset zoom", "Show the whole run (Esc)", () => store.set({ zoom: 0, span: null }));
  const save = button("Save PNG", "Save the graph as a picture", () => {
    const { state } = store;
    const search = report.matches(state) && `Search “${state.search.trim()}”, ${searchOutcome(report, state)}`;
    const title = [report.title, report.meaning(state), search].filter(Boolean).join(" · ");
    savePicture(flame.scene, title, chosen(report.colourings, state.colour).legend(paletteOf(state.isDark)));
  });
  const showLegend = memo((/** @type {Colouring} */ colouring, /** @type {Palette} */ palette) =>
    fill(legend, legendList(colouring.legend(palette)))
  );
  return {
    element: el(
      "section",
      "graph",
      flame.element,
      el("div", "bar", crumbs.element, el("div", "controls", legend, reset, save))
    ),
    update(state) {
      const isWhole = !state.zoom && !state.span;
      if (isWhole && document.activeElement === reset) flame.element.focus();
      reset.disabled = isWhole;
      showLegend(chosen(report.colourings, state.colour), paletteOf(state.isDark));
      crumbs.update(state);
      flame.update(state);
    }
  };
}
