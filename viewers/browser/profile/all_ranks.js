// Views whose figures the file holds only for all ranks together.
import { ALL_RANKS } from "../model/scope.js";
import { el } from "../widgets/dom.js";
/** @import { View } from "../widgets/tabs.js" */

/**
 * Says so while a rank is chosen, since the rest of the page is then about that rank.
 * @param {View} view
 * @returns {View}
 */
export function ofAllRanks(view) {
  const notice = el("p", { class: "warnings notice", role: "note" });
  return {
    element: el("div", "stack", notice, view.element),
    controls: view.controls,
    update(state) {
      notice.hidden = state.rank === ALL_RANKS;
      notice.textContent = notice.hidden ? "" : `This tab shows all ranks, and not rank ${state.rank} alone.`;
      view.update(state);
    }
  };
}
