// What the pointer and the keys do on the flame graph.
import { clamp, onKeys } from "../widgets/dom.js";
import { showTooltip } from "../widgets/tooltip.js";
import { LEVEL_PX } from "./paint.js";
/** @import { Store } from "../model/store.js" */
/** @import { Flame } from "./flame.js" */

const DRAG_PX = 4;
const NARROWEST_SPAN = 1e-12;

/**
 * Shows `factor` times as much of the graph, moved by `shift` of the canvas's width.
 * @param {Flame} flame
 * @param {Store} store
 * @param {{factor?: number, anchor?: number, shift?: number}} change `anchor` is the part of the width that stays put
 */
function reframe(flame, store, { factor = 1, anchor = 0, shift = 0 }) {
  const { from, to } = store.state.span ?? flame.scene.span;
  const size = clamp((to - from) * factor, NARROWEST_SPAN, 1);
  const start = clamp(from + (to - from - size) * anchor + size * shift, 0, 1 - size);
  store.set({ span: { from: start, to: start + size } });
}

/**
 * @param {Flame} flame
 * @param {Store} store
 */
export function listenToPointer(flame, store) {
  const { canvas, element } = flame;
  /** @type {{x: number, y: number, hasMoved: boolean} | null} */
  let drag = null;
  /** @param {MouseEvent} event */
  const frameUnder = ({ offsetX, offsetY }) => {
    const { layout, span } = flame.scene;
    const x = span.from + ((offsetX + 0.5) / canvas.clientWidth) * (span.to - span.from);
    return layout.frameAt(x, Math.floor((offsetY + element.scrollTop) / LEVEL_PX));
  };

  canvas.addEventListener("pointerdown", (event) => {
    drag = { x: event.clientX, y: event.clientY, hasMoved: false };
    canvas.setPointerCapture(event.pointerId);
  });
  canvas.addEventListener("pointermove", (event) => {
    if (drag && event.buttons === 1) {
      const [dx, dy] = [drag.x - event.clientX, drag.y - event.clientY];
      if (!drag.hasMoved && Math.hypot(dx, dy) < DRAG_PX) return;
      drag = { x: event.clientX, y: event.clientY, hasMoved: true };
      element.scrollTop += dy;
      reframe(flame, store, { shift: dx / canvas.clientWidth });
      return;
    }
    const node = frameUnder(event);
    flame.hover(node);
    if (node >= 0) showTooltip(event, ...flame.describe(node));
  });
  canvas.addEventListener("pointerleave", () => flame.hover(-1));
  canvas.addEventListener("click", (event) => {
    const node = frameUnder(event);
    if (node >= 0 && !drag?.hasMoved) store.select(node);
  });
  canvas.addEventListener("dblclick", (event) => store.zoomTo(Math.max(0, frameUnder(event))));
  canvas.addEventListener(
    "wheel",
    (event) => {
      const isZoom = event.ctrlKey || event.metaKey; // which is also how a pinch arrives
      if (!isZoom && Math.abs(event.deltaX) <= Math.abs(event.deltaY)) return;
      event.preventDefault();
      const factor = Math.exp(clamp(event.deltaY, -40, 40) / 100);
      const width = canvas.clientWidth;
      reframe(flame, store, isZoom ? { factor, anchor: event.offsetX / width } : { shift: event.deltaX / width });
    },
    { passive: false }
  );
}

/**
 * @param {Flame} flame
 * @param {Store} store
 */
export function listenToKeys(flame, store) {
  const { tree } = store;
  /** @param {number | undefined} node */
  const go = (node = -1) => node >= 0 && flame.scene.layout.width[node] > 0 && store.select(node);
  /** @param {number} by */
  const goSideways = (by) => {
    const { path } = store.state;
    const { order, width } = flame.scene.layout;
    const level = order.filter((node) => tree.depth[node] === tree.depth[path] && width[node] > 0);
    go(level[level.indexOf(path) + by]);
  };
  /**
   * From a path that has no frame, any arrow first goes to the nearest frame above it.
   * @param {() => unknown} move
   */
  const fromFrame = (move) => () => {
    const shown = flame.scene.layout.shownAs(store.state.path);
    if (shown === store.state.path) move();
    else store.select(shown);
  };
  /** @param {number} factor */
  const zoomAtSelection = (factor) => {
    const { layout, span } = flame.scene;
    const { from, to } = layout.spanOf(store.state.path);
    reframe(flame, store, { factor, anchor: clamp(((from + to) / 2 - span.from) / (span.to - span.from), 0, 1) });
  };
  flame.element.addEventListener(
    "keydown",
    onKeys({
      ArrowUp: fromFrame(() => go(tree.parent[store.state.path])),
      ArrowDown: fromFrame(() => go(flame.scene.layout.children(store.state.path)[0])),
      ArrowLeft: fromFrame(() => goSideways(-1)),
      ArrowRight: fromFrame(() => goSideways(1)),
      Enter: () => store.zoomTo(store.state.path),
      Backspace: () => store.zoomTo(Math.max(0, tree.parent[store.state.zoom])),
      "+": () => zoomAtSelection(0.5),
      "=": () => zoomAtSelection(0.5),
      "-": () => zoomAtSelection(2)
    })
  );
}
