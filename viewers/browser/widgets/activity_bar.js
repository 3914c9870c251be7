// The bar that says where some time went, and its legend. Its colours are variables, which follow the theme.
import { sumOfShares } from "../model/activities.js";
import { formatDuration, formatPercent } from "../model/units.js";
import { cssPercent, el } from "./dom.js";
/** @import { Share } from "../model/activities.js" */
/** @import { Palette } from "./palette.js" */

/** @type {Record<string, string>} */
export const ACTIVITY_TIPS = {
  compute: "Running on a core, outside the other activities",
  mpi: "In MPI or waiting for other ranks, but not in MPI-IO",
  files: "In MPI-IO, in calls on files, or blocked on one",
  threads: "Waiting for another thread of the process",
  blocked: "Any other wait in the kernel, such as a sleep, a child or a pipe",
  "no-core": "Ready to run, but without a core",
  absent: "The part of the elapsed time that these ranks' figures do not cover"
};

/**
 * Those that do not round to 0.0% of their sum.
 * @param {Share[]} shares
 */
export function visibleShares(shares) {
  return shares.filter(({ ns }) => ns >= 0.0005 * sumOfShares(shares));
}

/**
 * @param {HTMLElement} element
 * @param {Palette} palette
 */
export function setActivityColours({ style }, { activities }) {
  for (const [activity, { fill }] of Object.entries(activities)) style.setProperty(`--for-${activity}`, fill);
}

/**
 * An activity's name, after its colour.
 * @param {Pick<Share, "activity" | "label">} share
 */
export function activityKey({ activity, label }) {
  return el("span", { class: "dot", style: `--fill:var(--for-${activity})` }, label);
}

/**
 * @param {Share} share
 * @param {number} wholeNs
 */
export function shareTexts({ ns, isEstimate }, wholeNs) {
  const mark = isEstimate ? "~" : "";
  return { time: mark + formatDuration(ns), percent: mark + formatPercent(ns / wholeNs) };
}

/**
 * @param {Share[]} shares
 * @param {object} options
 * @param {string} options.label what it is of
 * @param {number} options.wholeNs what a percentage is of
 * @param {number} [options.widthNs] what the full width stands for
 * @param {"percent" | "time"} [options.shows] in the legend; pointing at a part gives both
 */
export function activityBar(shares, { label, wholeNs, widthNs = wholeNs, shows = "percent" }) {
  const parts = shares.map((share) => {
    const texts = shareTexts(share, wholeNs);
    const tip = `${share.label} ${texts.time}, ${texts.percent}. ${ACTIVITY_TIPS[share.activity]}`;
    const style = `width:${cssPercent(share.ns / widthNs)};--fill:var(--for-${share.activity})`;
    return {
      segment: el("i", { style, "data-tip": tip }),
      item: el("li", { "data-tip": tip }, activityKey(share), " ", el("b", "", texts[shows]))
    };
  });
  return el(
    "figure",
    { class: "activities", "aria-label": label },
    el(
      "div",
      { class: "segments", "aria-hidden": "true" },
      parts.map(({ segment }) => segment)
    ),
    el(
      "ul",
      "",
      parts.map(({ item }) => item)
    )
  );
}

/**
 * A bar for each of several runs, unless compute is all that they know. With times, the bars share a scale.
 * @param {{label: string, shares: Share[]}[]} runs
 * @param {"percent" | "time"} shows
 */
export function activityBars(runs, shows) {
  const widthNs = shows === "time" ? Math.max(...runs.map(({ shares }) => sumOfShares(shares))) : undefined;
  const rows = runs.flatMap(({ label, shares }) => [
    el("span", { class: "muted", "aria-hidden": "true" }, label),
    activityBar(visibleShares(shares), {
      label: `Where the time went: ${label}`,
      wholeNs: sumOfShares(shares),
      widthNs,
      shows
    })
  ]);
  const saysAnything = runs.some(({ shares }) => visibleShares(shares).some(({ activity }) => activity !== "compute"));
  return saysAnything && el("div", "runs", rows);
}
