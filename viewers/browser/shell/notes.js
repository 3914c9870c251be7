// How a job ended, why it hangs, positions, warnings and findings, in the words of the command.
import { LINK_WORDS } from "../model/fragment.js";
import { memo } from "../model/memo.js";
import { button, el } from "../widgets/dom.js";
import { pathLink } from "../widgets/parts.js";
/** @import { LinkKey } from "../model/fragment.js" */
/** @import { Note, Notes } from "../model/notes.js" */
/** @import { Store } from "../model/store.js" */
/** @import { View } from "../widgets/tabs.js" */

/**
 * @param {Store} store
 * @param {Note} note
 */
function sentence(store, note) {
  return note.map(({ text, node }) => (node === undefined ? text : pathLink(store, node, text)));
}

/**
 * @param {Store} store
 * @param {string} label
 * @param {"stuck" | "warnings" | "findings"} look
 * @param {Note[]} notes
 * @param {number} most of them are shown at first
 */
function noteGroup(store, label, look, notes, most) {
  const shown = notes.length > most + 1 ? most : notes.length; // the button takes a line too
  const items = notes.map((note, i) =>
    el("li", { hidden: i >= shown, tabindex: i === shown && -1 }, sentence(store, note))
  );
  const more = button(`${notes.length - shown} more`, "", () => {
    for (const item of items) item.hidden = false;
    items[shown].focus();
    more.remove();
  });
  return (
    notes.length > 0 &&
    el(
      "section",
      look,
      el("h2", "", label),
      el("div", "", el("ul", { "aria-label": label }, items), shown < notes.length && more)
    )
  );
}

/**
 * @param {Notes} notes
 * @param {Store} store
 * @returns {View}
 */
export function notesView({ ending, stuck, positions, warnings, findings }, store) {
  const notice = el("p", { class: "warnings notice", role: "alert" });
  const showLacking = memo((/** @type {LinkKey[]} */ keys) => {
    const words = new Intl.ListFormat("en-GB").format(new Set(keys.map((key) => LINK_WORDS[key])));
    notice.hidden = !keys.length;
    notice.textContent = words && `The link names ${words} that this file lacks.`;
  });
  return {
    element: el(
      "div",
      "notes",
      noteGroup(store, "Cut short", "stuck", ending, 2),
      noteGroup(store, "Stuck", "stuck", stuck, 4),
      noteGroup(store, "Last seen", "warnings", positions, 7),
      noteGroup(store, "Warnings", "warnings", warnings, 4),
      noteGroup(store, "Findings", "findings", findings, 3),
      notice
    ),
    update: (state) => showLacking(state.lacking)
  };
}
