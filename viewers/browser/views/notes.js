// Positions, warnings and findings, in the words of the command.
import { button, el } from "../widgets/dom.js";
import { pathLink } from "../widgets/parts.js";
/** @import { Note, Notes } from "../model/notes.js" */
/** @import { Store } from "../model/store.js" */

const FIRST_SHOWN = 3;

/**
 * The words before the first colon are the link, or all of them if there is none.
 * @param {Store} store
 * @param {Note} note
 */
function sentence(store, { text, node }) {
  if (node === undefined) return [text];
  const [opening] = text.split(": ", 1);
  return [pathLink(store, node, opening), text.slice(opening.length)];
}

/**
 * @param {Store} store
 * @param {string} label
 * @param {Note[]} notes
 */
function noteGroup(store, label, notes) {
  const shown = notes.length > FIRST_SHOWN + 1 ? FIRST_SHOWN : notes.length; // the button takes a line too
  const items = notes.map((note, i) => el("li", { hidden: i >= shown }, sentence(store, note)));
  const more = button(`${notes.length - shown} more`, "", () => {
    for (const item of items) item.hidden = false;
    more.remove();
  });
  return (
    notes.length > 0 &&
    el(
      "section",
      label === "Findings" ? "findings" : "warnings",
      el("h2", "", label),
      el("div", "", el("ul", { "aria-label": label }, items), shown < notes.length && more)
    )
  );
}

/**
 * @param {Notes} notes
 * @param {Store} store
 */
export function notesList({ positions, warnings, findings }, store) {
  return el(
    "div",
    "notes",
    noteGroup(store, "Last seen", positions),
    noteGroup(store, "Warnings", warnings),
    noteGroup(store, "Findings", findings)
  );
}
