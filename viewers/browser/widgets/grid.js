// A sortable table of any length: only the rows in sight exist. Its first column stays when the others scroll.
import { clamp, el, fill, onKeys } from "./dom.js";
/** @import { Sort } from "../model/store.js" */
/** @import { Content } from "./dom.js" */

/**
 * @template Row
 * @typedef {object} Column
 * @property {string} title no two columns have the same
 * @property {string} [label] a shorter title to show
 * @property {number} width the least, in pixels
 * @property {string} [subject] what it shows, if that can change while its title stays
 * @property {(row: Row, room: number) => Content | Content[]} cell the first column's is told its room in pixels
 * @property {(row: Row) => number | string} [key] what it sorts by: numbers start with the largest, text with A
 * @property {number} [grow] its share of the spare width
 * @property {string} [tip]
 * @property {Content} [heading] shown in place of the title
 */

/**
 * @template Row
 * @typedef {object} GridOptions
 * @property {string} label
 * @property {(sort: Sort) => void} resort is called when the reader asks for another order
 * @property {(row: Row) => Content | Content[]} [across] what a row has in place of its cells, if anything
 * @property {(row: Row) => void} [select] on a click, or on moving there by key
 * @property {(row: Row) => void} open on a double click or Enter
 * @property {(row: Row) => Record<string, string | number | undefined>} [treeAttributes] makes it a tree
 */

const ROW_PX = 24;
const SPARE_ROWS = 4;
/** The first column takes no more than this part of a table that is too wide, unless that leaves it too little. */
const PINNED = { part: 0.42, leastPx: 220, paddingPx: 26 };
/** It gives or takes up to this much, so that the table's edge does not cut a column. */
const SNAP_PX = 60;
const alphabet = new Intl.Collator("en", { numeric: true });
let gridCount = 0;

/**
 * @param {number | string} a
 * @param {number | string} b
 */
function compareKeys(a, b) {
  if (typeof a === "number" && typeof b === "number") return b - a;
  return alphabet.compare(String(a), String(b));
}

/**
 * The width near `wanted` for the first column, with which one of the others ends at the table's edge.
 * @param {number} wanted
 * @param {{width: number}[]} others
 * @param {number} available
 */
function snappedWidth(wanted, others, available) {
  let left = available;
  const widths = others.map(({ width }) => (left -= width)).filter((width) => Math.abs(width - wanted) <= SNAP_PX);
  return widths.sort((a, b) => Math.abs(a - wanted) - Math.abs(b - wanted))[0] ?? wanted;
}

/**
 * @template Row
 * @param {string} title
 * @param {(row: Row) => number} key
 * @param {(value: number) => Content} format
 * @returns {Column<Row>}
 */
export function numberColumn(title, key, format, width = 76) {
  return { title, width, key, cell: (row) => format(key(row)) };
}

/** @template Row */
export class Grid {
  /** @type {Column<Row>[]} */
  columns = [];
  /** @type {Row[]} */
  rows = [];
  /** The position of the selected row, or -1. */
  cursor = -1;
  /** @type {Sort} With no title, rows stay in the order given. */
  sort = { title: "", isReversed: false };
  /** @type {Map<number, HTMLElement>} */
  #made = new Map();
  #id = `grid${++gridCount}`;
  #head = el("div", { class: "row head", role: "row" });
  #pinnedPx = 0;
  #body = el("div", { class: "rows", role: "rowgroup" });
  #options;

  /** @param {GridOptions<Row>} options */
  constructor(options) {
    this.#options = options;
    const page = () => Math.floor(this.element.clientHeight / ROW_PX) - 2;
    const keys = onKeys({
      ArrowUp: () => this.moveTo(this.cursor - 1),
      ArrowDown: () => this.moveTo(this.cursor + 1),
      PageUp: () => this.moveTo(this.cursor - page()),
      PageDown: () => this.moveTo(this.cursor + page()),
      Home: () => this.moveTo(0),
      End: () => this.moveTo(Infinity),
      Enter: () => this.cursor >= 0 && options.open(this.rows[this.cursor])
    });
    /** @type {HTMLElement} */
    this.element = el(
      "div",
      {
        class: "grid",
        role: options.treeAttributes ? "treegrid" : "grid",
        tabindex: 0,
        "aria-label": options.label,
        scroll: () => this.#makeRowsInSight(),
        keydown: (event) => event.target === this.element && keys(event)
      },
      this.#head,
      this.#body
    );
    new ResizeObserver(() => (this.#layOut() ? this.#remakeRows() : this.#makeRowsInSight())).observe(this.element);
  }

  /** @param {string} text what to say when there are no rows */
  set emptyText(text) {
    this.#body.setAttribute("data-empty", text);
  }

  get isCursorInSight() {
    const y = this.cursor * ROW_PX - this.element.scrollTop;
    return y > -ROW_PX && y < this.element.clientHeight - this.#head.offsetHeight;
  }

  scrollToTop() {
    this.element.scrollTop = 0;
    this.#makeRowsInSight();
  }

  /**
   * The rows in the order that the reader chose. Those without a value come last either way.
   * @template Item
   * @param {Column<Item>[]} columns
   * @param {Item[]} rows
   */
  sorted(columns, rows) {
    const key = columns.find((column) => column.title === this.sort.title)?.key;
    if (!key) return rows;
    const direction = this.sort.isReversed ? -1 : 1;
    return rows
      .map((row) => ({ row, value: key(row) }))
      .sort((a, b) => +Number.isNaN(a.value) - +Number.isNaN(b.value) || direction * compareKeys(a.value, b.value) || 0)
      .map(({ row }) => row);
  }

  /**
   * @param {Column<Row>[]} columns
   * @param {Row[]} rows
   */
  show(columns, rows) {
    const before = this.columns;
    this.columns = columns;
    this.rows = rows;
    this.cursor = -1;
    this.#layOut();
    this.element.setAttribute("aria-rowcount", String(rows.length + 1));
    const focused = [...this.#head.children].findIndex((heading) => heading.contains(document.activeElement));
    fill(
      this.#head,
      columns.map((column) => this.#heading(column))
    );
    this.#head.children[focused]?.querySelector("button")?.focus({ preventScroll: true });
    this.#body.style.height = `${rows.length * ROW_PX}px`;
    this.#remakeRows();
    if (before.length) this.#scrollToNew(before);
  }

  /**
   * Marks a row as the selected one, and brings it into sight.
   * @param {number} position or -1 for none
   */
  mark(position, scrolls = true) {
    this.#made.get(this.cursor)?.setAttribute("aria-selected", "false");
    this.cursor = position;
    if (position >= 0 && scrolls) {
      // On a small screen, the foot of the table lies below the window.
      const height = Math.min(this.element.clientHeight, innerHeight - this.element.getBoundingClientRect().top);
      const lowest = (position + 1) * ROW_PX + this.#head.offsetHeight - height;
      this.element.scrollTop = Math.min(Math.max(this.element.scrollTop, lowest), position * ROW_PX);
      this.#makeRowsInSight();
    }
    this.#made.get(position)?.setAttribute("aria-selected", "true");
    this.element.setAttribute("aria-activedescendant", position >= 0 ? `${this.#id}-${position}` : "");
  }

  /** @param {number} position */
  moveTo(position) {
    if (!this.rows.length) return;
    this.mark(clamp(position, 0, this.rows.length - 1));
    this.#options.select?.(this.rows[this.cursor]);
  }

  /** Gives the columns their widths, and says whether the first one's has changed. */
  #layOut() {
    const available = this.element.clientWidth;
    if (!available || !this.columns.length) return false;
    const [first, ...others] = this.columns;
    const othersPx = others.reduce((sum, { width }) => sum + width, 0);
    const shares = this.columns.reduce((sum, { grow = 0 }) => sum + grow, 0);
    const spare = available - first.width - othersPx;
    const most = Math.max(PINNED.leastPx, PINNED.part * available, available - othersPx);
    const before = this.#pinnedPx;
    this.#pinnedPx = Math.floor(
      spare > 0
        ? first.width + (spare * (first.grow ?? 0)) / shares
        : snappedWidth(Math.min(first.width, most), others, available)
    );
    const tracks = others.map(({ width, grow }) => (grow ? `minmax(${width}px,${grow}fr)` : `${width}px`));
    this.element.style.setProperty("--tracks", [`${this.#pinnedPx}px`, ...tracks].join(" "));
    this.element.style.setProperty("--least", `${this.#pinnedPx + othersPx}px`);
    this.element.style.scrollPaddingLeft = `${this.#pinnedPx}px`;
    return this.#pinnedPx !== before;
  }

  /**
   * Scrolls to the columns that were not there before, and to the first of them if not all fit.
   * @param {Column<Row>[]} before
   */
  #scrollToNew(before) {
    const { element } = this;
    for (const [i, { title, subject }] of [...this.columns.entries()].reverse()) {
      if (before.some((old) => old.title === title && old.subject === subject)) continue;
      const { offsetLeft, offsetWidth } = /** @type {HTMLElement} */ (this.#head.children[i]);
      const least = offsetLeft + offsetWidth - element.clientWidth;
      element.scrollLeft = Math.min(Math.max(element.scrollLeft, least), offsetLeft - this.#pinnedPx);
    }
  }

  #remakeRows() {
    this.#body.replaceChildren();
    this.#made.clear();
    this.#makeRowsInSight();
  }

  /** @param {Column<Row>} column */
  #heading({ title, label = title, key, tip, heading, grow }) {
    const isSorted = title === this.sort.title;
    const click = () => {
      this.#options.resort({ title, isReversed: isSorted && !this.sort.isReversed });
    };
    const isText = isSorted && this.rows.length > 0 && typeof key?.(this.rows[0]) === "string";
    return el(
      "div",
      {
        class: grow ? "wide" : false,
        role: "columnheader",
        "data-tip": tip,
        "aria-sort": isSorted && (isText === this.sort.isReversed ? "descending" : "ascending")
      },
      heading ?? (key ? el("button", { type: "button", click }, label) : label)
    );
  }

  /** @param {number} position */
  #makeRow(position) {
    const row = this.rows[position];
    const across = this.#options.across?.(row);
    const room = this.#pinnedPx - PINNED.paddingPx;
    return el(
      "div",
      {
        class: "row",
        role: "row",
        id: `${this.#id}-${position}`,
        style: `top:${position * ROW_PX}px`,
        "aria-rowindex": position + 2,
        "aria-selected": String(position === this.cursor),
        ...this.#options.treeAttributes?.(row),
        click: (event) => (event.detail === 2 ? this.#options.open(row) : this.moveTo(position))
      },
      across
        ? el("div", { class: "wide across", role: "gridcell" }, across)
        : this.columns.map(({ cell, grow }) =>
            el("div", { class: grow ? "wide" : false, role: "gridcell" }, cell(row, room))
          )
    );
  }

  /** Since no column is cut, only a mark at the edge tells that there are more. */
  #markMoreColumns() {
    const edge = Math.ceil(this.element.scrollLeft + this.element.clientWidth);
    this.element.classList.toggle("has-more", edge < this.#head.offsetWidth - 1);
    this.#head.style.setProperty("--edge", `${edge}px`);
  }

  #makeRowsInSight() {
    this.#markMoreColumns();
    const { scrollTop, clientHeight } = this.element;
    const first = Math.max(0, Math.floor(scrollTop / ROW_PX) - SPARE_ROWS);
    const end = Math.min(this.rows.length, Math.ceil((scrollTop + clientHeight) / ROW_PX) + SPARE_ROWS);
    for (const [position, element] of this.#made) {
      if (position >= first && position < end) continue;
      element.remove();
      this.#made.delete(position);
    }
    // From the last up, so that the document has them in order for a screen reader and for copying.
    for (let position = end - 1; position >= first; position--) {
      if (this.#made.has(position)) continue;
      this.#made.set(position, this.#body.insertBefore(this.#makeRow(position), this.#made.get(position + 1) ?? null));
    }
  }
}
