// One tooltip for the page. An element gets one by having a data-tip attribute.
import { clamp, el, fill } from "./dom.js";
/** @import { Content } from "./dom.js" */

export const tooltip = el("div", { class: "tooltip", role: "tooltip", hidden: true });

/**
 * @param {{clientX: number, clientY: number}} place
 * @param {Content[]} content
 */
export function showTooltip({ clientX, clientY }, ...content) {
  const gap = 14;
  fill(tooltip, content);
  tooltip.hidden = false;
  const { offsetWidth, offsetHeight } = tooltip;
  const left = clamp(clientX + gap, 0, document.documentElement.clientWidth - offsetWidth - 4);
  const top = clientY + gap + offsetHeight < innerHeight ? clientY + gap : Math.max(0, clientY - gap - offsetHeight);
  tooltip.style.translate = `${left}px ${top}px`;
}

function hideTooltip() {
  tooltip.hidden = true;
}

export function followPointerWithTooltip() {
  // These capture, so that a listener on the target can show a tooltip of its own afterwards.
  addEventListener(
    "pointermove",
    (event) => {
      const tip = event.target instanceof Element && event.target.closest("[data-tip]")?.getAttribute("data-tip");
      if (tip && !event.buttons) showTooltip(event, tip);
      else hideTooltip();
    },
    true
  );
  for (const type of ["pointerdown", "keydown", "scroll"]) addEventListener(type, hideTooltip, true);
  document.documentElement.addEventListener("pointerleave", hideTooltip);
}
