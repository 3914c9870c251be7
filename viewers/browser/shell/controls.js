// The choices that hold for the whole page: the rank, the measure, the colours and the search.
import { memo } from "../model/memo.js";
import { ALL_RANKS } from "../model/scope.js";
import { counted } from "../model/units.js";
import { button, chooser, chosen, el, onKeys } from "../widgets/dom.js";
/** @import { Measure } from "../model/measure.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { State, Store } from "../model/store.js" */
/** @import { Report } from "./report.js" */

/**
 * What the search has found, in words.
 * @param {Report} report
 * @param {State} state
 */
export function searchOutcome(report, state) {
  const matches = report.matches(state);
  if (!matches?.nodes.length) return matches ? matches.fault || "No match" : "";
  return `${counted(matches.nodes.length, "path")}: ${report.matched(state, matches)}`;
}

/**
 * @param {Report} report
 * @param {Store} store
 */
function searchBox(report, store) {
  const inOrder = memo((/** @type {Matches} */ matches, /** @type {Measure} */ measure) =>
    measure.heaviestFirst([...matches.nodes])
  );
  const goToNext = () => {
    const matches = report.matches(store.state);
    if (!matches?.nodes.length) return;
    const nodes = inOrder(matches, report.measure(store.state));
    store.bringIntoSight(nodes[(nodes.indexOf(store.state.path) + 1) % nodes.length]);
  };
  const leave = () => {
    store.set({ search: "" });
    input.blur();
  };
  const input = el("input", {
    type: "search",
    placeholder: "Search name, a/b, M*, /regex/",
    "aria-label": "Search",
    spellcheck: "false",
    input: () => store.set({ search: input.value }),
    keydown: onKeys({ Enter: goToNext, Escape: leave })
  });
  const status = el("span", { class: "muted", role: "status" });
  const describe = memo((/** @type {Matches | null} */ _matches, /** @type {Measure} */ _measure) =>
    searchOutcome(report, store.state)
  );
  return {
    input,
    element: el("div", "search", status, input),
    /** @param {State} state */
    update(state) {
      if (input.value !== state.search) input.value = state.search;
      status.textContent = describe(report.matches(state), report.measure(state));
    }
  };
}

/**
 * The other frames are another tree, so the page opens anew, with the choices that are in its URL.
 * @param {Report} report
 * @param {Store} store
 */
function framesSwitch({ frames }, store) {
  if (!frames) return false;
  const other = frames.shown === "all" ? "own" : "all";
  const element = button("All frames", "Show the insides of runtimes, and every caller", () =>
    store.set({ frames: other })
  );
  element.setAttribute("aria-pressed", String(frames.shown === "all"));
  store.listen((state) => {
    if ((state.frames || frames.ofFile) !== other) return;
    if (state.frames && !location.hash.includes(`frames=${other}`)) location.hash = `frames=${other}`; // in a notebook
    location.reload();
  });
  return el("div", "controls", element);
}

/**
 * @param {Report} report
 * @param {Store} store
 */
export function controlsView(report, store) {
  const ranks = [ALL_RANKS, ...report.ranks];
  const rankChoices = ranks.map((rank) => ({ id: String(rank), label: rank === ALL_RANKS ? "All" : String(rank) }));
  const rank = chooser("Rank", rankChoices, (id) => store.set({ rank: Number(id) }));
  const width = chooser("Width", report.widths, (id) => store.set({ width: id }));
  const colour = chooser("Colour", report.colourings, (id) => store.set({ colour: id }));
  const search = searchBox(report, store);
  const meaning = el("span", "muted meaning");
  /** @param {number} by */
  const stepRank = (by) =>
    store.set({ rank: ranks[(ranks.indexOf(store.state.rank) + by + ranks.length) % ranks.length] });
  return {
    element: el(
      "div",
      "bar",
      rank.element,
      width.element,
      colour.element,
      framesSwitch(report, store),
      meaning,
      search.element
    ),
    keys: { "/": () => search.input.focus(), "[": () => stepRank(-1), "]": () => stepRank(1) },
    /** @param {State} state */
    update(state) {
      rank.select.value = String(state.rank);
      rank.select.classList.toggle("chosen", state.rank !== ALL_RANKS);
      width.select.value = chosen(report.widths, state.width).id;
      colour.select.value = chosen(report.colourings, state.colour).id;
      meaning.textContent = report.meaning(state);
      meaning.hidden = meaning.textContent === chosen(report.widths, state.width).label;
      search.update(state);
    }
  };
}
