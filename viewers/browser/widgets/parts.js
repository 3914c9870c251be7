// Small pieces that several views show.
import { clipped } from "../model/attributes.js";
import { memo } from "../model/memo.js";
import { withOwnName } from "../model/own_name.js";
import { formatPercent } from "../model/units.js";
import { cssPercent, el } from "./dom.js";
import { fittedName, nameFont } from "./fit.js";
/** @import { Store } from "../model/store.js" */
/** @import { Name, Tree } from "../model/tree.js" */
/** @import { Content } from "./dom.js" */
/** @import { Shade } from "./palette.js" */

/** @typedef {{label: string, value: string, note?: string, tip?: string, isMinor?: boolean}} Figure */
/** @typedef {{title: string, stops: {shade: Shade, label: string}[]}} Legend */

/** About three lines of the panel. */
const TITLE_LENGTH = 80;

/** @param {string} text */
export function tag(text) {
  return el("span", "tag", text);
}

/**
 * All of a name that anyone would read.
 * @param {Name} name
 */
export function wholeName({ text }) {
  return clipped(text, 4000);
}

/**
 * Kinds differ in type and in a tag, so that no event's name can pass for a stage or for a row of our own.
 * @param {Name} name
 * @param {string} text what is shown of it. If that is not all, pointing at it shows the rest
 */
export function nameLabel(name, text, isMatch = false) {
  const { kind, activityTag, isMpi } = name;
  return [
    el(isMatch ? "mark" : "span", { class: `name ${kind}`, "data-tip": text !== name.text && wholeName(name) }, text),
    kind === "stage" && tag("stage"),
    kind === "function" && tag("sampled"),
    activityTag !== "" && el("span", isMpi ? "tag mpi" : "tag", activityTag)
  ];
}

const pageFont = memo(() => getComputedStyle(document.body).fontFamily);

/**
 * @param {Name} name
 * @param {number} room in pixels
 */
function fittedLabel(name, room, isMatch = false) {
  return nameLabel(name, fittedName(name, nameFont(name, 13, pageFont()), room), isMatch);
}

/**
 * A name in a table, whose tags get the room that it leaves.
 * @param {Name} name
 * @param {number} room in pixels
 * @param {{isMatch?: boolean, tags?: Content[]}} more
 */
export function nameCell(name, room, { isMatch = false, tags = [] } = {}) {
  const [label, ...own] = fittedLabel(name, room, isMatch);
  return [label, el("span", "tags", own, tags)];
}

/**
 * A node's name, and then where it is.
 * @param {Tree} tree
 * @param {number} node
 * @param {number} room in pixels
 */
export function pathLabel(tree, node, room) {
  const context = tree.context(node);
  // Right to left, so that it is the start of a long path that gets cut.
  return [
    ...fittedLabel(tree.name[node], room),
    context && el("span", { class: "context", "data-tip": context }, el("bdi", "", context))
  ];
}

/** @param {Name} name */
function titleOf(name) {
  return withOwnName(name, TITLE_LENGTH);
}

/**
 * A path as a heading: its name, and where it is.
 * @param {Tree} tree
 * @param {number} node
 */
export function pathTitle(tree, node) {
  const name = tree.name[node];
  const context = tree.context(node, (above) => withOwnName(above, 0));
  return [el("h2", "title", nameLabel(name, titleOf(name))), context && el("p", "muted", `in ${context}`)];
}

/**
 * For copying, if the heading does not hold it all.
 * @param {Name} name
 */
export function wholeNameFold(name) {
  const isShortened = titleOf(name) !== name.text;
  return isShortened && el("details", "whole", el("summary", "muted", "Whole name"), el("p", "", wholeName(name)));
}

/**
 * @param {Store} store
 * @param {number} node
 * @param {(Content | Content[])[]} content
 */
export function pathLink(store, node, ...content) {
  /** @param {MouseEvent} event */
  const click = (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault(); // following the link would drop the other choices
    store.reveal(node);
  };
  return el("a", { href: `#path=${store.tree.hash(node)}`, click }, ...content);
}

/** @param {number} fraction */
export function shareBar(fraction) {
  return el("span", { class: "share", style: `--share:${cssPercent(fraction)}` }, formatPercent(fraction));
}

/**
 * Figures without a value are left out. `tip` is shown on pointing at one.
 * @param {(Figure | false)[]} figures
 * @param {"" | "plain"} look plain is for values that are not to be compared down the column
 */
export function figureList(figures, look = "") {
  return el(
    "dl",
    `figures ${look}`,
    figures.flatMap((figure) =>
      figure && figure.value
        ? [
            el("dt", { "data-tip": figure.tip }, figure.label),
            el("dd", "", figure.value),
            el("dd", "muted", figure.note)
          ]
        : []
    )
  );
}

/**
 * Large figures in a row. A narrow window leaves out the minor ones.
 * @param {Figure[]} figures
 */
export function headlineList(figures) {
  const items = figures.map(({ label, value, tip, isMinor }) =>
    el("div", { class: isMinor && "minor", "data-tip": tip }, el("dt", "", label), el("dd", "", value))
  );
  return el("dl", "headlines", items);
}

/**
 * A legend's stops, evenly along a ramp from 0 to 1.
 * @param {(strength: number) => Shade} ramp
 * @param {string[]} labels
 */
export function rampStops(ramp, labels) {
  return labels.map((label, i) => ({ shade: ramp(i / (labels.length - 1)), label }));
}

/** @param {Legend} legend */
export function legendList({ title, stops }) {
  const swatches = stops.map(({ shade, label }) =>
    el("span", { class: "swatch", style: `background:${shade.fill};color:${shade.ink}` }, label)
  );
  return el("span", "legend", title && el("span", "muted", title), swatches);
}

/**
 * A table that is small enough to be made whole.
 * @param {string} label
 * @param {string[]} titles
 * @param {(Content | Content[])[][]} rows
 */
export function plainTable(label, titles, rows) {
  return el(
    "table",
    { "aria-label": label },
    el(
      "thead",
      "",
      el(
        "tr",
        "",
        titles.map((title) => el("th", { scope: "col" }, title))
      )
    ),
    el(
      "tbody",
      "",
      rows.map((row) =>
        el(
          "tr",
          "",
          row.map((cell) => el("td", "", cell))
        )
      )
    )
  );
}
