// The frame of the panel about the selected path.
import { el, fill } from "../widgets/dom.js";
import { pathTitle, wholeNameFold } from "../widgets/parts.js";
/** @import { State } from "../model/store.js" */
/** @import { Tree } from "../model/tree.js" */
/** @import { Content } from "../widgets/dom.js" */
/** @import { View } from "../widgets/tabs.js" */

/**
 * @param {Tree} tree
 * @param {(state: State) => (Content | Content[])[]} content it may depend on the path, the rank and the width
 * @param {View} [lead] stands above it
 * @returns {View}
 */
export function detailsView(tree, content, lead) {
  const ofPath = el("div", "path");
  const element = el("aside", { "aria-label": "Selected path" }, lead?.element, ofPath);
  let shown = "";
  return {
    element,
    update(state) {
      lead?.update(state);
      const wanted = `${state.path} ${state.rank} ${state.width}`;
      if (wanted === shown) return;
      shown = wanted;
      fill(ofPath, pathTitle(tree, state.path), wholeNameFold(tree.name[state.path]), ...content(state));
    }
  };
}

/**
 * @param {string} title
 * @param {(Content | Content[])[]} content
 */
export function titled(title, ...content) {
  return el("section", { "aria-label": title }, el("h3", "", title), ...content);
}
