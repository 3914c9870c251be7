// Fitting names to a width in pixels.
import { cached } from "../model/memo.js";
import { withOwnName } from "../model/own_name.js";
import { shortName } from "../model/short_name.js";
import { el } from "./dom.js";
/** @import { Name } from "../model/tree.js" */

/** No place is wider than this many characters, and measuring more is slow. */
const LONGEST_FITTED = 400;
/** Room is rounded down to this, so that a frame that grows or shrinks is seldom fitted anew. */
const FIT_STEP_PX = 4;

const ruler = /** @type {CanvasRenderingContext2D} */ (el("canvas").getContext("2d"));
/** @type {Map<string, number>} */
const textWidths = new Map();
/** @type {Map<Name, Map<string, string>>} */
const fits = new Map();

/**
 * @param {string} font
 * @param {string} text
 */
export function textWidth(font, text) {
  return cached(textWidths, `${font} ${text}`, () => Object.assign(ruler, { font }).measureText(text).width);
}

/**
 * @param {Name} name
 * @param {number} pixels its size
 * @param {string} family
 */
export function nameFont({ kind }, pixels, family) {
  return `${kind === "stage" ? "600 " : kind === "other" ? "italic " : ""}${pixels}px ${family}`;
}

/**
 * As much of a name as fits, which may be nothing. A function keeps its own name if there is room for that.
 * @param {Name} name
 * @param {string} font
 * @param {number} room in pixels
 */
export function fittedName(name, font, room) {
  const start = name.text.slice(0, LONGEST_FITTED);
  const width = textWidth(font, start);
  if (width <= room && start === name.text) return start;
  const rounded = room - (room % FIT_STEP_PX);
  const known = cached(fits, name, () => new Map());
  return cached(known, `${font} ${rounded}`, () => {
    const shorten = textWidth(font, withOwnName(name, 0)) <= rounded ? withOwnName : shortName;
    for (let most = Math.floor(start.length * Math.min(rounded / width, 1)); most > 2; most--) {
      const text = shorten(name, most);
      if (textWidth(font, text) <= rounded) return text;
    }
    return "";
  });
}
