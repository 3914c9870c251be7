// The flame graph: a canvas that stays in sight while a box as tall as the graph scrolls behind it.
import { memo } from "../model/memo.js";
import { blankCanvas, themeOf } from "../widgets/canvas.js";
import { chosen, clamp, el } from "../widgets/dom.js";
import { paletteOf } from "../widgets/palette.js";
import { figureList, nameLabel, wholeName } from "../widgets/parts.js";
import { listenToKeys, listenToPointer } from "./gestures.js";
import { FlameLayout } from "./layout.js";
import { LEVEL_PX, paintFlame } from "./paint.js";
/** @import { Measure } from "../model/measure.js" */
/** @import { Span, State, Store } from "../model/store.js" */
/** @import { Report } from "../shell/report.js" */
/** @import { Scene } from "./paint.js" */

const GLIDE_MS = 160;
/** Levels whose frames add up to less than this part of the width get no room. */
const LEAST_SHOWN = 1 / 2000;

export class Flame {
  canvas = el("canvas");
  #graph = el("div", "", this.canvas);
  element = el(
    "div",
    {
      class: "flame",
      tabindex: 0,
      role: "application",
      "aria-label": "Flame graph. The arrow keys select a path, and Enter zooms to it.",
      scroll: () => this.#redraw()
    },
    this.#graph
  );
  /** @type {{start: Span, end: Span, began: number} | null} */
  #glide = null;
  #isDrawPending = false;
  #report;
  #store;

  /**
   * @param {Report} report
   * @param {Store} store
   */
  constructor(report, store) {
    this.#report = report;
    this.#store = store;
    /** @type {Scene} It is set by the first update, which comes before any drawing or gesture. */
    this.scene;
    listenToPointer(this, store);
    listenToKeys(this, store);
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {State} state */
  update(state) {
    const report = this.#report;
    const layout = this.#layoutOf(report.measure(state));
    const span = state.span ?? this.#spanOf(layout, state.zoom);
    const before = this.scene;
    const colouring = chosen(report.colourings, state.colour);
    this.scene = {
      layout,
      span: before?.span ?? span,
      shade: (node) => colouring.shade(paletteOf(state.isDark), state, node),
      stripes: (node) => colouring.stripes?.(paletteOf(state.isDark), state, node) ?? [],
      caption: (node) => report.caption(state, node),
      matches: report.matches(state),
      selected: state.path,
      hovered: before?.hovered ?? -1,
      theme: this.#themeOf(state.isDark)
    };
    if (!before) this.#fitHeight(layout);
    this.#growTo(layout, span, state.path);
    this.#moveTo(span, !state.span && layout === before?.layout);
    this.#scrollTo(state.zoom, state.path, state.reveals);
    this.#scrollToLinked(state.links);
    this.#redraw();
    if (before && before.selected !== state.path && state.span === before.span) this.#keepSelectionInSight(state.span);
  }

  /** @param {number} node or -1 */
  hover(node) {
    if (node === this.scene.hovered) return;
    this.scene.hovered = node;
    this.canvas.style.cursor = node < 0 ? "" : "pointer";
    this.#redraw();
  }

  /** @param {number} node */
  describe(node) {
    const { tree, brief } = this.#report;
    return [
      el("div", "title", nameLabel(tree.name[node], wholeName(tree.name[node]))),
      figureList(brief(this.#store.state, node))
    ];
  }

  #layoutOf = memo((/** @type {Measure} */ measure) => new FlameLayout(this.#report.tree, measure));

  #spanOf = memo((/** @type {FlameLayout} */ layout, /** @type {number} */ node) => layout.spanOf(node));

  #themeOf = memo((/** @type {boolean} */ _isDark) => themeOf(this.element));

  /** @param {FlameLayout} layout */
  #fitHeight(layout) {
    const levels = layout.levelsIn({ from: 0, to: 1 }, LEAST_SHOWN);
    this.element.style.height = `min(${Math.max(levels, 3) * LEVEL_PX + 4}px, 30vh)`;
  }

  /**
   * @param {Span} span
   * @param {boolean} glides
   */
  #moveTo(span, glides) {
    const { scene } = this;
    if (span === (this.#glide?.end ?? scene.span)) return;
    glides &&= !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.#glide = glides ? { start: scene.span, end: span, began: performance.now() } : null;
    if (!glides) scene.span = span;
  }

  #levelsIn = memo((/** @type {FlameLayout} */ layout, /** @type {Span} */ span) => layout.levelsIn(span, LEAST_SHOWN));

  /**
   * The selected frame has a level however thin it is.
   * @param {FlameLayout} layout
   * @param {Span} span
   * @param {number} path
   */
  #growTo(layout, span, path) {
    const levels = Math.max(this.#levelsIn(layout, span), layout.tree.depth[layout.shownAs(path)] + 1);
    this.#graph.style.height = `${levels * LEVEL_PX}px`;
  }

  /**
   * Puts its parent at the top.
   * @param {number} node
   */
  #scrollToTop(node) {
    this.element.scrollTop = (this.#report.tree.depth[node] - 1) * LEVEL_PX;
  }

  /** @param {number} node */
  #scrollIntoSight(node) {
    const y = this.#report.tree.depth[node] * LEVEL_PX;
    this.element.scrollTop = clamp(this.element.scrollTop, y + LEVEL_PX - this.element.clientHeight, y);
  }

  #scrollToZoom = memo((/** @type {number} */ zoom) => this.#scrollToTop(zoom));

  #scrollTo = memo((/** @type {number} */ zoom, /** @type {number} */ path, /** @type {number} */ _reveals) => {
    this.#scrollToZoom(zoom);
    this.#scrollIntoSight(path);
  });

  /** A link does not say how far the graph was scrolled, and above what it zooms to, all frames fill the width. */
  #scrollToLinked = memo((/** @type {number} */ _links) => {
    const { layout } = this.scene;
    const { span, zoom, path } = this.#store.state;
    this.#scrollToTop(span ? layout.frameAround(span) : zoom);
    if (path && (!span || layout.overlaps(path, span))) this.#scrollIntoSight(path);
  });

  /** @param {Span} span */
  #keepSelectionInSight(span) {
    if (!this.scene.layout.overlaps(this.scene.selected, span)) queueMicrotask(() => this.#store.set({ span: null }));
  }

  #redraw() {
    if (this.#isDrawPending) return;
    this.#isDrawPending = true;
    requestAnimationFrame(() => {
      this.#isDrawPending = false;
      this.#advanceGlide();
      this.#draw();
    });
  }

  #advanceGlide() {
    if (!this.#glide) return;
    const { start, end, began } = this.#glide;
    const left = Math.max(0, 1 - (performance.now() - began) / GLIDE_MS) ** 3;
    const between = { from: end.from + (start.from - end.from) * left, to: end.to + (start.to - end.to) * left };
    this.scene.span = left ? between : end;
    if (left) this.#redraw();
    else this.#glide = null;
  }

  #draw() {
    const { clientWidth: width, clientHeight, scrollTop: top } = this.element;
    const height = Math.min(clientHeight, this.#graph.offsetHeight);
    this.canvas.style.height = `${height}px`;
    const context = blankCanvas(this.canvas, { width, height }, devicePixelRatio, this.scene.theme.paper);
    paintFlame(context, this.scene, { width, height, top });
  }
}
