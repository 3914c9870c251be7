// Draws the frames. The work is bounded by the pixels: a frame too narrow to see is not descended into.
import { fittedName, nameFont, textWidth } from "../widgets/fit.js";
/** @import { Matches } from "../model/search.js" */
/** @import { Span } from "../model/store.js" */
/** @import { Theme } from "../widgets/canvas.js" */
/** @import { Shade } from "../widgets/palette.js" */
/** @import { FlameLayout } from "./layout.js" */

/**
 * @typedef {object} Scene
 * @property {FlameLayout} layout
 * @property {Span} span
 * @property {(node: number) => Shade} shade
 * @property {(node: number) => Stripe[]} stripes side by side along the foot of a frame
 * @property {(node: number) => string} caption the figure beside the name
 * @property {Matches | null} matches
 * @property {number} selected
 * @property {number} hovered
 * @property {Theme} theme
 */

/** @typedef {{node: number, x: number, y: number, width: number}} Frame in pixels */
/** @typedef {{fill: string, share: number}} Stripe */

export const LEVEL_PX = 22;
const PADDING_PX = 5;
const STRIPE_PX = 4;
const NARROWEST_LABELLED_PX = 28;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Frame} frame
 */
function paintLabel(context, { layout, caption, theme }, { node, x, y, width }) {
  const name = layout.tree.name[node];
  const room = width - 2 * PADDING_PX;
  const baseline = y + LEVEL_PX / 2 + 4;
  const [font, plainFont] = [nameFont(name, 12, theme.font), `12px ${theme.font}`];
  const label = fittedName(name, font, room + 2);
  const nameWidth = textWidth(font, label);
  context.font = font;
  context.fillText(label, x + PADDING_PX, baseline);
  if (label !== name.text || nameWidth + 30 > room) return;
  const figure = caption(node);
  context.font = plainFont;
  context.globalAlpha *= 0.75;
  if (nameWidth + 8 + textWidth(plainFont, figure) <= room)
    context.fillText(figure, x + PADDING_PX + nameWidth + 8, baseline);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {Frame} frame
 * @param {boolean} isDimmed
 */
function paintFrame(context, scene, frame, isDimmed) {
  const { fill, ink } = scene.shade(frame.node);
  context.globalAlpha = isDimmed ? 0.22 : 1;
  context.fillStyle = fill;
  const width = frame.width - (frame.width > 2 ? 1 : 0);
  context.fillRect(frame.x, frame.y, width, LEVEL_PX - 1);
  let { x } = frame;
  for (const stripe of scene.stripes(frame.node)) {
    context.fillStyle = stripe.fill;
    context.fillRect(x, frame.y + LEVEL_PX - 1 - STRIPE_PX, stripe.share * width, STRIPE_PX);
    x += stripe.share * width;
  }
  if (frame.width < NARROWEST_LABELLED_PX) return;
  context.globalAlpha = isDimmed ? 0.55 : 1;
  context.fillStyle = isDimmed ? scene.theme.text : ink;
  paintLabel(context, scene, frame);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Scene} scene
 * @param {{width: number, height: number, top: number}} sight the part of the graph to draw, in pixels
 */
export function paintFlame(context, scene, sight) {
  const { layout, span, matches } = scene;
  const { tree } = layout;
  const scale = sight.width / (span.to - span.from);
  /** @type {(node: number) => Frame} */
  const frameOf = (node) => {
    const left = (layout.left[node] - span.from) * scale;
    const x = Math.round(Math.max(left, 0));
    const width = Math.round(Math.min(left + layout.width[node] * scale, sight.width + 1)) - x;
    return { node, x, y: tree.depth[node] * LEVEL_PX - sight.top, width };
  };

  /** @type {number[]} */
  const lastMatchX = [];
  for (let position = 0; position < tree.count;) {
    const frame = frameOf(layout.order[position]);
    const { node } = frame;
    const isNarrow = layout.width[node] * scale < 1;
    const isOutside = frame.width < 0 || frame.y >= sight.height || !layout.width[node];
    position += isNarrow || isOutside || !frame.width ? tree.size[node] : 1;
    if (isOutside || frame.y <= -LEVEL_PX) continue;
    // A match gets a pixel however narrow it is, and so does a narrow frame that stands for matches below it.
    const isMatch = !!matches && (!!matches.isMatch[node] || (isNarrow && !!matches.isAbove[node]));
    if (isNarrow && frame.x === lastMatchX[tree.depth[node]]) continue;
    if (isMatch && isNarrow) {
      frame.width = 1;
      lastMatchX[tree.depth[node]] = frame.x;
    }
    if (frame.width) paintFrame(context, scene, frame, !!matches && !isMatch);
  }

  context.globalAlpha = 1;
  context.strokeStyle = scene.theme.text;
  for (const [node, line] of [
    [scene.hovered, 1],
    [scene.selected, 2]
  ]) {
    if (node < 0 || !layout.width[node]) continue;
    const { x, y, width } = frameOf(node);
    context.lineWidth = line;
    const inner = Math.max(Math.min(width - 1, sight.width - x) - line, 1);
    if (width >= 0) context.strokeRect(x + line / 2, y + line / 2, inner, LEVEL_PX - 1 - line);
  }
}
