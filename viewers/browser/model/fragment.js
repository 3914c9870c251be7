// Keeps the reader's choices in the URL's fragment, so that they can be linked to and gone back to.
import { ALL_RANKS } from "./scope.js";
/** @import { State, Store } from "./store.js" */
/** @import { Tree } from "./tree.js" */

const NODE_KEYS = /** @type {const} */ (["path", "zoom"]);
const TEXT_KEYS = /** @type {const} */ (["width", "colour", "search", "tab", "threshold", "columns"]);
/** A change of one of these is a step that Back undoes. */
const HISTORY_KEYS = /** @type {const} */ (["zoom", "rank", "tab"]);
/** Browsers refuse a page that changes its URL as fast as a key repeats. */
const SETTLE_MS = 100;

/**
 * @param {Tree} tree
 * @param {State} state
 */
function writeFragment(tree, state) {
  const fields = new URLSearchParams();
  for (const key of NODE_KEYS) if (state[key]) fields.set(key, tree.hash(state[key]));
  if (state.rank !== ALL_RANKS) fields.set("rank", String(state.rank));
  for (const key of TEXT_KEYS) if (state[key]) fields.set(key, state[key]);
  return fields.toString();
}

/**
 * @param {Tree} tree
 * @param {(rank: number) => boolean} isKept
 */
function readFragment(tree, isKept) {
  const fields = new URLSearchParams(location.hash.slice(1));
  const rank = parseInt(fields.get("rank") ?? "");
  /** @type {Partial<State>} */
  const state = { span: null, rank: isKept(rank) ? rank : ALL_RANKS };
  for (const key of NODE_KEYS) state[key] = tree.find(fields.get(key) ?? tree.hash(0));
  for (const key of TEXT_KEYS) state[key] = fields.get(key) ?? "";
  return state;
}

/**
 * Sets the state from the fragment, and keeps the two in step from then on.
 * @param {Store} store
 * @param {(rank: number) => boolean} isKept
 */
export function followFragment(store, isKept) {
  let written = store.state;
  let timer = 0;
  const read = () => {
    store.set(readFragment(store.tree, isKept));
    written = store.state;
  };
  const write = () => {
    const fragment = writeFragment(store.tree, store.state);
    if (fragment === writeFragment(store.tree, written)) return;
    const isStep = HISTORY_KEYS.some((key) => store.state[key] !== written[key]);
    history[isStep ? "pushState" : "replaceState"](null, "", `#${fragment}`);
    written = store.state;
  };
  store.listen(() => {
    clearTimeout(timer);
    timer = setTimeout(write, SETTLE_MS);
  });
  addEventListener("hashchange", read);
  read();
}
