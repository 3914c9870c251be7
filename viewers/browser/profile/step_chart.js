// The picture of a loop's steps: a bar a bin, stacked by what ran in it.
import { cached } from "../model/memo.js";
import { formatDuration, formatExact } from "../model/units.js";
import { clamp, el } from "../widgets/dom.js";
import { MOST_LIBRARIES } from "../widgets/palette.js";
import { figureList, plainTable } from "../widgets/parts.js";
import { cellSpan } from "../widgets/plot.js";
/** @import { Spike } from "../model/notes.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Steps } from "../model/steps.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Size } from "../widgets/canvas.js" */
/** @import { Palette, Shade } from "../widgets/palette.js" */
/** @import { Picture } from "../widgets/plot.js" */
/** @import { Ticks } from "../widgets/ticks.js" */

/** @typedef {{label: string, node: number, shade: Shade, meansNs: number[]}} Layer */

/**
 * @typedef {object} StepChart
 * @property {Steps} steps
 * @property {Layer[]} layers from the bottom up
 * @property {Spike[]} spikes
 * @property {number} topNs
 * @property {Ticks} ticks
 */

const SPIKE_PX = 7;
const LEAST_SPACED_BAR_PX = 5;

/**
 * Empty unless the others wait for one rank.
 * @param {Profile} profile
 * @param {Spike} spike
 */
export function spikeCause({ tree }, { node, rank }) {
  return rank >= 0 ? `waiting for rank ${rank}${node >= 0 ? ` in ${tree.name[node].label}` : ""}` : "";
}

/**
 * In a spike that one rank causes, the time that the other parts take beyond their usual is waiting for it, wherever
 * that is spent. So it moves into a layer of its own.
 * @param {Profile} profile
 * @param {Layer[]} layers
 * @param {{steps: Steps, spikes: Spike[]}} chart
 * @param {Palette} palette
 * @returns {Layer[]}
 */
export function withWaitingApart(profile, layers, { steps, spikes }, palette) {
  const own = layers.map((layer) => ({ ...layer, meansNs: [...layer.meansNs] }));
  const usualNs = layers.map(({ meansNs }) => [...meansNs].sort((a, b) => a - b)[meansNs.length >> 1]);
  /** @type {Map<string, Layer>} */
  const waits = new Map();
  for (const spike of spikes.filter(({ node, rank }) => node >= 0 && rank >= 0)) {
    const bin = Math.floor(spike.step / steps.width);
    const label = `waiting for ${profile.tree.name[spike.node].label}`;
    const shade = palette.wait;
    const wait = cached(waits, label, () => ({ label, node: spike.node, shade, meansNs: steps.bins.map(() => 0) }));
    own.forEach(({ node, meansNs }, i) => {
      const holdsCause = node !== steps.node && profile.tree.holds(node, spike.node);
      const movedNs = holdsCause || node === steps.node ? 0 : Math.max(meansNs[bin] - usualNs[i], 0);
      meansNs[bin] -= movedNs;
      wait.meansNs[bin] += movedNs;
    });
  }
  return [...own, ...waits.values()].filter(({ meansNs }) => meansNs.some((ns) => ns >= 0.5));
}

/**
 * The heaviest children get a colour each, since the flame graph's are too much alike to be told apart without labels.
 * Work lies below MPI, and the layers add up to the mean step.
 * @param {Steps} steps
 * @param {Palette} palette
 * @returns {Layer[]}
 */
export function stepLayers({ node, bins, parts }, palette) {
  const blues = [palette.mpi, palette.wait];
  const work = parts.filter(({ name }) => !name.isMpi);
  const mpi = parts.filter(({ name }) => name.isMpi);
  const rest = [...work.splice(MOST_LIBRARIES), ...mpi.splice(blues.length)];
  /** @type {(some: Steps["parts"], bin: number) => number} */
  const sum = (some, bin) => some.reduce((ns, { meansNs }) => ns + meansNs[bin], 0);
  return [
    ...work.map((part, i) => ({ ...part, label: part.name.label, shade: palette.library(i) })),
    ...mpi.map((part, i) => ({ ...part, label: part.name.label, shade: blues[i] })),
    { label: "(other events)", node, shade: palette.other, meansNs: bins.map((_, bin) => sum(rest, bin)) },
    { label: "(self)", node, shade: palette.stage, meansNs: bins.map(({ meanNs }, bin) => meanNs - sum(parts, bin)) }
  ].filter(({ meansNs }) => meansNs.some((ns) => ns >= 0.5));
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Size} size
 * @param {StepChart} chart
 * @param {Palette} palette
 */
function paintSteps(context, { width, height }, { steps, layers, spikes, topNs, ticks }, palette) {
  const { bins } = steps;
  context.fillStyle = palette.other.fill;
  for (const { at } of ticks.marks) context.fillRect(0, Math.round((1 - at) * height) - 1, width, 1);
  const gap = width / bins.length < LEAST_SPACED_BAR_PX ? 0 : 1;
  bins.forEach(({ meanNs, maxNs }, bin) => {
    const [x, across] = cellSpan(bin, bins.length, width);
    let ns = meanNs;
    for (const { shade, meansNs } of [...layers].reverse()) {
      context.fillStyle = shade.fill;
      context.fillRect(x, height, across - gap, (-ns / topNs) * height);
      ns -= meansNs[bin];
    }
    context.fillStyle = palette.faint;
    context.fillRect(x, (1 - maxNs / topNs) * height - 1, across - gap, 1.5);
  });
  context.fillStyle = palette.hot.fill;
  for (const { step } of spikes) {
    const bin = Math.floor(step / steps.width);
    const x = clamp(((bin + 0.5) / bins.length) * width, 4, width - 4);
    const y = Math.max((1 - bins[bin].maxNs / topNs) * height - 3, SPIKE_PX);
    context.fill(new Path2D(`M${x} ${y}l-4 ${-SPIKE_PX}h8z`));
  }
}

/**
 * @param {Profile} profile
 * @param {StepChart} chart
 * @param {number} bin
 */
function describeBin(profile, { steps, layers, spikes }, bin) {
  const { first, last, meanNs, maxNs, maxStep, maxRank } = steps.bins[bin];
  const spike = spikes.find(({ step }) => step >= first && step <= last);
  const isOfWaiting = spike && spike.rank >= 0;
  const where = [
    first < last && `step ${formatExact(maxStep)}`,
    profile.ranks.count > 1 && !isOfWaiting && profile.describeRank(maxRank)
  ];
  const rows = layers
    .filter(({ meansNs }) => meansNs[bin] >= 0.5)
    .map(({ label, shade, meansNs }) => [
      el("span", { class: "dot", style: `--fill:${shade.fill}` }, label),
      formatDuration(meansNs[bin])
    ]);
  const title = first < last ? `Steps ${formatExact(first)} to ${formatExact(last)}` : `Step ${formatExact(first)}`;
  return [
    el("div", "title", title),
    figureList([
      { label: "Mean", value: formatDuration(meanNs) },
      maxNs > meanNs && { label: "Longest", value: formatDuration(maxNs), note: where.filter(Boolean).join(", ") },
      !!spike && { label: "Spike", value: `step ${formatExact(spike.step)}`, note: spikeCause(profile, spike) }
    ]),
    rows.length > 1 && plainTable("In a step", ["In a step", "Mean"], rows.reverse())
  ];
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @param {StepChart} chart
 * @param {Palette} palette
 * @returns {Picture}
 */
export function stepPicture(profile, store, chart, palette) {
  const { steps, layers, topNs } = chart;
  return {
    columns: steps.bins.length,
    rows: 1,
    paint: (context, size) => paintSteps(context, size, chart, palette),
    describe: ({ column }) => describeBin(profile, chart, column),
    pick({ column, height }) {
      let reachedNs = 0;
      const layer =
        height === undefined
          ? [...layers].sort((a, b) => b.meansNs[column] - a.meansNs[column])[0]
          : layers.find(({ meansNs }) => (reachedNs += meansNs[column]) > height * topNs);
      store.select((layer ?? steps).node);
    }
  };
}
