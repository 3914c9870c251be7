import { button, dialogButton, el } from "../widgets/dom.js";
import { headlineList, plainTable } from "../widgets/parts.js";
import { switchTheme } from "./theme.js";
/** @import { Store } from "../model/store.js" */
/** @import { Report } from "./report.js" */

const HELP = [
  ["Click", "Select a path"],
  ["Double click, Enter", "Zoom to it"],
  ["Ctrl + wheel, pinch, + −", "Zoom the graph freely; drag to pan"],
  ["Backspace", "Zoom the graph out one level"],
  ["Esc", "Zoom all the way out, and clear the search and the time range"],
  ["Arrows", "Move in the graph, a chart or a table; fold and unfold the tree"],
  ["Drag, Shift + arrows", "Choose a time range of the timeline"],
  ["h", "Expand the hot path, in the tree"],
  ["*", "Expand all below the selected path, in the tree"],
  ["/", "Search; Enter then goes to the next match"],
  ["[ ]", "The previous and the next rank"]
];

/**
 * @param {Report} report
 * @param {Store} store
 */
export function pageHeader({ title, summary, headlines, overview }, store) {
  const help = plainTable("Mouse and keys", ["Mouse and keys", ""], HELP);
  return el(
    "header",
    "",
    el(
      "div",
      "heading",
      el("h1", "", title),
      summary.map((line) => el("p", "summary", line))
    ),
    headlineList(headlines),
    el(
      "div",
      "controls",
      button("Theme", "Switch between light and dark", () => switchTheme(store)),
      dialogButton("Help", "The mouse and the keys", help)
    ),
    el("div", "overview", overview)
  );
}
