// The axes of charts.
import { cssPercent, el } from "./dom.js";

/** @typedef {{step: number, marks: {value: number, at: number}[]}} Ticks `at` is a fraction of the axis */

/**
 * At whole multiples of 1, 2 or 5 times a power of ten.
 * @param {number} from
 * @param {number} to
 * @param {number} most
 * @returns {Ticks}
 */
export function roundTicks(from, to, most) {
  const least = Math.max((to - from) / most, 1);
  const power = 10 ** Math.floor(Math.log10(least));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
  const marks = [];
  for (let value = Math.ceil(from / step) * step; value < to; value += step) {
    marks.push({ value: value || 0, at: (value - from) / (to - from) });
  }
  return { step, marks };
}

/**
 * @param {Ticks} ticks
 * @param {(value: number, step: number) => string} format
 * @param {"across" | "up"} direction
 */
export function tickAxis({ step, marks }, format, direction) {
  return el(
    "div",
    `axis ticks ${direction === "up" ? "up" : ""}`,
    marks.map(({ value, at }) => el("span", { style: `--at:${cssPercent(at)}` }, format(value, step)))
  );
}
