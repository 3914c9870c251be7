// A picture of cells in columns and rows, which the pointer and the keys can point at, pick and sweep over.
import { blankCanvas, themeOf } from "./canvas.js";
import { clamp, cssPercent, el, onKeys } from "./dom.js";
import { showTooltip, tooltip } from "./tooltip.js";
/** @import { Size, Theme } from "./canvas.js" */
/** @import { Content } from "./dom.js" */

/**
 * A cell. `height` is how far up in it the pointer is, from 0 to 1; the keys give none.
 * @typedef {{column: number, row: number, height?: number}} Spot
 */

/**
 * @typedef {object} Picture
 * @property {number} columns
 * @property {number} rows
 * @property {(context: CanvasRenderingContext2D, size: Size, theme: Theme) => void} paint
 * @property {(spot: Spot) => Content[]} describe
 * @property {(spot: Spot) => void} [pick] on a click or Enter
 * @property {(first: number, last: number) => void} [sweep] on dragging over columns, or moving with Shift
 */

const SWEEP_PX = 4;
const PAGE_COLUMNS = 16;

/**
 * Where a column or a row starts, on a whole pixel of the screen so that neighbours leave no seam.
 * @param {number} position
 * @param {number} count
 * @param {number} length of all, in CSS pixels
 */
export function cellEdge(position, count, length) {
  return Math.round((position / count) * length * devicePixelRatio) / devicePixelRatio;
}

/**
 * The left edge and the width of a column, or the top and the height of a row.
 * @param {number} position
 * @param {number} count
 * @param {number} length
 */
export function cellSpan(position, count, length) {
  const start = cellEdge(position, count, length);
  return [start, cellEdge(position + 1, count, length) - start];
}

export class Plot {
  #canvas = el("canvas");
  #cursor = el("div", { class: "cursor", hidden: true });
  #spoken = el("span", { class: "spoken", role: "status" });
  /** @type {Picture} */
  #picture = { columns: 1, rows: 1, paint() {}, describe: () => [] };
  /** @type {Spot} */
  #spot = { column: 0, row: 0 };
  /** The column at which the sweep that is under way began, or -1. */
  #anchor = -1;
  /** NaN unless a button that went down here is still down. */
  #pressedX = NaN;

  /**
   * @param {string} label
   * @param {string} help for a screen reader
   */
  constructor(label, help) {
    this.element = el(
      "div",
      {
        class: "plot",
        tabindex: 0,
        role: "application",
        "aria-label": label,
        "aria-description": help,
        pointerdown: (event) => this.#press(event),
        pointermove: (event) => this.#follow(event),
        pointerup: () => (this.#pressedX = NaN),
        click: (event) => this.#anchor < 0 && this.#picture.pick?.(this.#spotAt(event)),
        pointerleave: () => (this.#cursor.hidden = true),
        blur: () => (this.#cursor.hidden = true),
        keydown: (event) => this.#keys(event.shiftKey)(event)
      },
      this.#canvas,
      this.#cursor,
      this.#spoken
    );
    new ResizeObserver(() => this.#draw()).observe(this.element);
  }

  /** @param {Picture} picture */
  show(picture) {
    if (picture === this.#picture) return;
    const isReshaped = picture.columns !== this.#picture.columns || picture.rows !== this.#picture.rows;
    if (isReshaped) this.#spot = { column: 0, row: 0 };
    this.#picture = picture;
    if (this.element.isConnected) this.#draw();
  }

  #draw() {
    const size = { width: this.element.clientWidth, height: this.element.clientHeight };
    if (!size.width || !size.height) return;
    const theme = themeOf(this.element);
    this.#picture.paint(blankCanvas(this.#canvas, size, devicePixelRatio, theme.paper), size, theme);
  }

  /**
   * @param {MouseEvent} event
   * @returns {Spot}
   */
  #spotAt({ clientX, clientY }) {
    const { left, top, width, height } = this.element.getBoundingClientRect();
    const { columns, rows } = this.#picture;
    const [across, down] = [((clientX - left) / width) * columns, ((clientY - top) / height) * rows];
    const row = clamp(Math.floor(down), 0, rows - 1);
    return { column: clamp(Math.floor(across), 0, columns - 1), row, height: clamp(row + 1 - down, 0, 1) };
  }

  /** @param {Spot} spot */
  #moveCursor(spot) {
    const { columns, rows } = this.#picture;
    this.#spot = { column: spot.column, row: spot.row };
    this.#cursor.hidden = false;
    Object.assign(this.#cursor.style, {
      left: cssPercent(spot.column / columns),
      top: cssPercent(spot.row / rows),
      width: cssPercent(1 / columns),
      height: cssPercent(1 / rows)
    });
  }

  /** @param {Spot} spot */
  #sweepTo(spot) {
    if (this.#anchor < 0) this.#anchor = this.#spot.column;
    this.#moveCursor(spot);
    this.#picture.sweep?.(Math.min(this.#anchor, spot.column), Math.max(this.#anchor, spot.column));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    this.#anchor = -1;
    this.#pressedX = event.clientX;
    this.#moveCursor(this.#spotAt(event));
    this.element.setPointerCapture(event.pointerId);
  }

  /** @param {PointerEvent} event */
  #follow(event) {
    const spot = this.#spotAt(event);
    if (!event.buttons) {
      this.#anchor = -1;
      this.#moveCursor(spot);
      showTooltip(event, ...this.#picture.describe(spot));
    } else if (this.#picture.sweep && !Number.isNaN(this.#pressedX)) {
      if (this.#anchor >= 0 || Math.abs(event.clientX - this.#pressedX) >= SWEEP_PX) this.#sweepTo(spot);
    }
  }

  /** @param {boolean} isSweeping */
  #keys(isSweeping) {
    const { columns, rows, describe, pick } = this.#picture;
    /** @type {(across: number, down: number) => () => void} */
    const move = (across, down) => () => {
      const { column, row } = this.#spot;
      const spot = { column: clamp(column + across, 0, columns - 1), row: clamp(row + down, 0, rows - 1) };
      if (isSweeping) return this.#sweepTo(spot);
      this.#anchor = -1;
      this.#moveCursor(spot);
      const { right, bottom } = this.#cursor.getBoundingClientRect();
      showTooltip({ clientX: right, clientY: bottom }, ...describe(spot));
      this.#spoken.textContent = tooltip.innerText;
    };
    return onKeys({
      ArrowLeft: move(-1, 0),
      ArrowRight: move(1, 0),
      ArrowUp: move(0, -1),
      ArrowDown: move(0, 1),
      PageUp: move(-PAGE_COLUMNS, 0),
      PageDown: move(PAGE_COLUMNS, 0),
      Home: move(-columns, 0),
      End: move(columns, 0),
      Enter: () => pick?.(this.#spot)
    });
  }
}
