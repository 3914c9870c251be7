// The frame of the panel about the selected path.
import { el, fill } from "../widgets/dom.js";
import { nameLabel, wholeName } from "../widgets/parts.js";
/** @import { State } from "../model/store.js" */
/** @import { Tree } from "../model/tree.js" */
/** @import { Content } from "../widgets/dom.js" */
/** @import { View } from "../widgets/tabs.js" */

/**
 * @param {Tree} tree
 * @param {(state: State) => (Content | Content[])[]} content it may depend on the path, the rank and the width
 * @returns {View}
 */
export function detailsView(tree, content) {
  const element = el("aside", { "aria-label": "Selected path" });
  let shown = "";
  return {
    element,
    update(state) {
      const wanted = `${state.path} ${state.rank} ${state.width}`;
      if (wanted === shown) return;
      shown = wanted;
      const context = tree.context(state.path);
      const title = el("h2", "title", nameLabel(tree.name[state.path], wholeName(tree.name[state.path])));
      fill(element, title, context && el("p", "muted", `in ${context}`), ...content(state));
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
