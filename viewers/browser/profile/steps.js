// The time of a loop's steps, from the first to the last.
import { memo } from "../model/memo.js";
import { readSteps, steppedNodes } from "../model/steps.js";
import { counted, formatExact, formatInstant } from "../model/units.js";
import { chooser, chosen, el, fill } from "../widgets/dom.js";
import { paletteOf } from "../widgets/palette.js";
import { legendList } from "../widgets/parts.js";
import { Plot } from "../widgets/plot.js";
import { roundTicks, tickAxis } from "../widgets/ticks.js";
import { spikeCause, stepLayers, stepPicture, withWaitingApart } from "./step_chart.js";
/** @import { Spike } from "../model/notes.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Steps } from "../model/steps.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

const STEP_SCALES = [
  { id: "usual", label: "Usual steps" },
  { id: "longest", label: "Longest step" }
];
/** The usual scale ends at this many times the mean step of a slow bin, so that one stall cannot flatten the rest. */
const USUAL_REACH = 2;
const SLOW_BIN_QUANTILE = 0.9;
/** Room for the mark of a spike. */
const HEADROOM = 1.06;

/** @param {Steps} steps */
function stepScales({ bins }) {
  const means = bins.map(({ meanNs }) => meanNs || 0).sort((a, b) => a - b);
  const longest = Math.max(1, ...bins.map(({ maxNs }) => maxNs));
  const usual = USUAL_REACH * means[Math.ceil(SLOW_BIN_QUANTILE * (means.length - 1))];
  return { longest, usual: Math.min(usual || longest, longest) };
}

/**
 * @param {Profile} profile
 * @param {Steps} steps
 */
function stepsNote({ ranks }, { count, width }) {
  const over = [width > 1 && counted(width, "step"), ranks.count > 1 && "all ranks"].filter(Boolean).join(" and ");
  return `${counted(count, "step")}, from 0.${over && ` A bar is the mean over ${over}.`}`;
}

/**
 * The commonest cause.
 * @param {Profile} profile
 * @param {Spike[]} spikes
 */
function spikesNote(profile, spikes) {
  const causes = spikes.map((spike) => spikeCause(profile, spike)).filter(Boolean);
  const [most] = causes.map((cause) => causes.filter((other) => other === cause)).sort((a, b) => b.length - a.length);
  return most ? ` ${counted(most.length, "spike")} of ${spikes.length}: ${most[0]}.` : "";
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function stepsView({ profile, tree, notes }, store) {
  const loops = steppedNodes(tree).sort((a, b) => profile.sum("time", b) - profile.sum("time", a));
  const loopChoices = loops.map((node) => ({ id: String(node), label: tree.place(node) }));
  const loop = chooser("Loop", loopChoices, (id) => store.select(Number(id)));
  const scale = chooser("Scale", STEP_SCALES, (id) => store.set({ scale: id }));
  const plot = new Plot("Steps", "The arrow keys move, and Enter selects what took longest in a step.");
  const [top, up, across, foot] = [el("div", "caption"), el("div", "down"), el("div"), el("p", "muted sample caption")];
  const stepsFor = memo(readSteps);

  const show = memo((/** @type {Steps} */ steps, /** @type {string} */ scaleId, /** @type {Palette} */ palette) => {
    const { usual, longest } = stepScales(steps);
    const topNs = HEADROOM * (scaleId === "usual" ? usual : longest);
    const spikes = notes.spikes.get(steps.node) ?? [];
    const layers = withWaitingApart(profile, stepLayers(steps, palette), { steps, spikes }, palette);
    const ticks = roundTicks(0, topNs, 6);
    // A step's number stands under the middle of its share of the bar.
    const numbers = roundTicks(-0.5, steps.bins.length * steps.width - 0.5, 12);
    loop.select.value = String(steps.node);
    scale.select.value = scaleId;
    scale.element.hidden = usual === longest;
    fill(
      top,
      el("h3", "", "Time of a step in ", el("span", "place", tree.place(steps.node))),
      legendList({ title: "", stops: layers })
    );
    fill(up, tickAxis(ticks, formatInstant, "up"));
    fill(across, tickAxis(numbers, formatExact, "across"));
    fill(
      foot,
      stepsNote(profile, steps) +
        spikesNote(profile, spikes) +
        (topNs < longest ? " The longest steps are off the scale." : ""),
      el("span", "", el("span", "key longest", "longest"), spikes.length > 0 && el("span", "key spike", "spike"))
    );
    plot.show(stepPicture(profile, store, { steps, layers, spikes, topNs, ticks }, palette));
  });

  return {
    element: el("div", "stack", el("div", "chart steps", top, up, plot.element, across), foot),
    controls: el("div", "controls", loop.element, scale.element),
    update(state) {
      const node =
        tree
          .lineage(state.path)
          .reverse()
          .find((each) => loops.includes(each)) ?? loops[0];
      show(stepsFor(tree, node), chosen(STEP_SCALES, state.scale).id, paletteOf(state.isDark));
    }
  };
}
