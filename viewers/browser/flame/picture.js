// Saves the flame graph as a PNG that can stand alone: with its title and its legend, and all of its levels.
import { blankCanvas } from "../widgets/canvas.js";
import { el, saveFile } from "../widgets/dom.js";
import { LEVEL_PX, paintFlame } from "./paint.js";
/** @import { Legend } from "../widgets/parts.js" */
/** @import { Scene } from "./paint.js" */

const PICTURE = { width: 1400, margin: 12, heading: 30, footing: 30, ratio: 2, mostLevels: 300 };

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Legend} legend
 * @param {number} y
 */
function paintLegend(context, { title, stops }, y) {
  context.fillText(title, 0, y + 13);
  let x = title ? context.measureText(title).width + 8 : 0;
  for (const { shade, label } of stops) {
    const width = context.measureText(label).width + 12;
    context.fillStyle = shade.fill;
    context.fillRect(x, y, width, 18);
    context.fillStyle = shade.ink;
    context.fillText(label, x + 6, y + 13);
    x += width + 1;
  }
}

/**
 * @param {Scene} scene
 * @param {string} title
 * @param {Legend} legend
 */
export function savePicture(scene, title, legend) {
  const { width, margin, heading, footing, ratio, mostLevels } = PICTURE;
  const { text, paper, font } = scene.theme;
  const height = LEVEL_PX * Math.min(scene.layout.levelsIn(scene.span, 1 / width), mostLevels);
  const canvas = el("canvas");
  const size = { width: width + 2 * margin, height: height + heading + footing + 2 * margin };
  const context = blankCanvas(canvas, size, ratio, paper);
  context.translate(margin, margin + heading);
  paintFlame(context, { ...scene, selected: -1, hovered: -1 }, { width, height, top: 0 });
  context.fillStyle = text;
  context.font = `600 14px ${font}`;
  context.fillText(title, 0, -13, width);
  context.font = `12px ${font}`;
  paintLegend(context, legend, height + 12);
  saveFile(canvas.toDataURL("image/png"), ".png");
}
