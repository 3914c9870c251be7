// What all that is drawn on a canvas needs.

/** @typedef {{width: number, height: number}} Size in CSS pixels */
/** @typedef {{text: string, paper: string, font: string}} Theme */

/**
 * @param {Element} element one with a background
 * @returns {Theme}
 */
export function themeOf(element) {
  const { color, backgroundColor, fontFamily } = getComputedStyle(element);
  return { text: color, paper: backgroundColor, font: fontFamily };
}

/**
 * Sizes a canvas, clears it, and returns a context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas
 * @param {Size} size
 * @param {number} ratio device pixels for each
 * @param {string} paper
 */
export function blankCanvas(canvas, { width, height }, ratio, paper) {
  const [columns, rows] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== columns || canvas.height !== rows) Object.assign(canvas, { width: columns, height: rows });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.fillStyle = paper;
  context.fillRect(0, 0, width, height);
  return context;
}
