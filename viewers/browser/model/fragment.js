// Keeps the reader's choices in the URL's fragment, so that they can be linked to and gone back to.
import { ALL_RANKS } from "./scope.js";
/** @import { State, Store } from "./store.js" */
/** @import { Tree } from "./tree.js" */

const NODE_KEYS = /** @type {const} */ (["path", "zoom"]);
const TEXT_KEYS = /** @type {const} */ ([
  "width",
  "colour",
  "search",
  "tab",
  "threshold",
  "columns",
  "timeRange",
  "period",
  "scale",
  "traffic",
  "frames"
]);
/** The choices that a link made for one file may ask of another in vain, and what a reader calls them. */
export const LINK_WORDS = {
  path: "a path",
  zoom: "a path",
  rank: "a rank",
  width: "a width",
  colour: "a colouring",
  tab: "a tab",
  timeRange: "a time range",
  period: "a time range"
};
/** @typedef {keyof typeof LINK_WORDS} LinkKey */
/** @typedef {Record<LinkKey, (text: string) => boolean>} Offers whether the file has each */

/** A table's sort is "sort.Tree=Max", or "reversed.Tree=Max". */
const SORT_KEY = /^(sort|reversed)\.(.+)/;
/** Changes of the same fields that follow each other as closely as this are one step, as in typing or dragging. */
const ONE_STEP_MS = 1000;
/** Browsers refuse a page that changes its URL as fast as a key repeats. */
const SETTLE_MS = 100;

/**
 * @param {Tree} tree
 * @param {State} state
 */
function fieldsOf(tree, state) {
  const fields = new URLSearchParams();
  for (const key of NODE_KEYS) if (state[key]) fields.set(key, tree.hash(state[key]));
  if (state.span) fields.set("span", `${state.span.from}_${state.span.to}`);
  if (state.rank !== ALL_RANKS) fields.set("rank", String(state.rank));
  for (const key of TEXT_KEYS) if (state[key]) fields.set(key, state[key]);
  for (const [label, { title, isReversed }] of Object.entries(state.sorts)) {
    fields.set(`${isReversed ? "reversed" : "sort"}.${label}`, title);
  }
  return fields;
}

/**
 * @param {Tree} tree
 * @param {Offers} offers
 */
function readFragment(tree, offers) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const lacking = /** @type {LinkKey[]} */ (Object.keys(LINK_WORDS)).filter((key) => {
    const text = fields.get(key);
    return text && !offers[key](text);
  });
  for (const key of lacking) fields.delete(key);
  const [from, to] = (fields.get("span") ?? "").split("_").map(Number);
  /** @type {State["sorts"]} */
  const sorts = {};
  for (const [key, title] of fields) {
    const [, way, label] = SORT_KEY.exec(key) ?? [];
    if (label) sorts[label] = { title, isReversed: way === "reversed" };
  }
  /** @type {Partial<State>} */
  const state = {
    span: from >= 0 && from < to && to <= 1 + Number.EPSILON ? { from, to } : null,
    rank: Number(fields.get("rank") || ALL_RANKS),
    sorts,
    lacking
  };
  for (const key of NODE_KEYS) state[key] = tree.find(fields.get(key) || tree.hash(0));
  for (const key of TEXT_KEYS) state[key] = fields.get(key) ?? "";
  return state;
}

/**
 * The keys whose values differ, as one text.
 * @param {URLSearchParams} before
 * @param {URLSearchParams} after
 */
function changedKeys(before, after) {
  const keys = new Set([...before.keys(), ...after.keys()]);
  return [...keys].filter((key) => before.get(key) !== after.get(key)).join();
}

/**
 * Sets the state from the fragment, and keeps the two in step from then on.
 * @param {Store} store
 * @param {Offers} offers
 */
export function followFragment(store, offers) {
  let fields = new URLSearchParams();
  let step = { keys: "", at: 0 };
  let timer = 0;
  const read = () => {
    const chosen = readFragment(store.tree, offers);
    clearTimeout(timer);
    fields = fieldsOf(store.tree, { ...store.state, ...chosen });
    step = { keys: "", at: 0 };
    store.set({ ...chosen, links: store.state.links + 1 });
  };
  const settle = () => {
    if (step.keys && location.hash.slice(1) !== String(fields)) history.replaceState(null, "", `#${fields}`);
  };
  store.listen((state) => {
    const next = fieldsOf(store.tree, state);
    const keys = changedKeys(fields, next);
    if (!keys) return;
    clearTimeout(timer);
    if (keys === step.keys && performance.now() - step.at < ONE_STEP_MS) {
      timer = setTimeout(settle, SETTLE_MS);
    } else {
      settle();
      history.pushState(null, "", `#${next}`);
    }
    fields = next;
    step = { keys, at: performance.now() };
  });
  addEventListener("hashchange", read);
  read();
}
