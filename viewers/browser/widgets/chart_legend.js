// The legend of a chart of lines. No label is cut: entries flow in rows, and one that is wider than a row takes several.
import { svg } from "./dom.js";
import { textWidth } from "./fit.js";

export const CHART_FONT = { size: 11, family: "Helvetica, Arial, sans-serif" };
const LEGEND = { rowPx: 14, samplePx: 26, gapPx: 16 };

/** @param {string} text */
export function chartTextWidth(text) {
  return textWidth(`${CHART_FONT.size}px ${CHART_FONT.family}`, text);
}

/**
 * @param {string} label
 * @param {number} room in pixels
 */
function wrappedLabel(label, room) {
  if (chartTextWidth(label) <= room) return [label];
  const lines = [""];
  for (const letter of label) {
    if (chartTextWidth(lines[lines.length - 1] + letter) > room) lines.push("");
    lines[lines.length - 1] += letter;
  }
  return lines;
}

/**
 * The shapes have their origin at the top left.
 * @param {{label: string, sample: (Element | false)[]}[]} entries a sample is drawn from 0 to 20 across
 * @param {number} width
 * @param {string} ink
 */
export function chartLegend(entries, width, ink) {
  const { rowPx, samplePx, gapPx } = LEGEND;
  let [x, row] = [0, 0];
  const shapes = entries.map(({ label, sample }) => {
    const needed = samplePx + chartTextWidth(label);
    if (x && x + needed > width) [x, row] = [0, row + 1];
    const lines = wrappedLabel(label, width - samplePx);
    const text = lines.map((line, i) => svg("tspan", { x: samplePx, y: 4 + i * rowPx }, line));
    const transform = `translate(${Math.round(x)} ${(row + 0.5) * rowPx})`;
    x += needed + gapPx;
    row += lines.length - 1;
    return svg("g", { class: "entry", transform }, sample, svg("text", { fill: ink }, text));
  });
  return { shapes, height: (row + 1) * rowPx };
}
