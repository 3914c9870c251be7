// The colours that stand for data. Meaning rests on warm against blue and on lightness, never on red against green.
import { cached, memo } from "../model/memo.js";
import { clamp } from "./dom.js";
/** @import { Name } from "../model/tree.js" */

/** @typedef {{fill: string, ink: string}} Shade a background, and text that can be read on it */
/** @typedef {ReturnType<typeof paletteOf>} Palette */

const LIGHT = {
  events: [0xf9b872, 0xf7d070, 0xf5a078, 0xfbc99a, 0xefc15a, 0xf6ad9a, 0xf3dc8f, 0xf3a95f],
  stage: 0xcdd3dc,
  other: 0xe6e8ec,
  faint: 0x5f6773,
  mpi: 0x9cc6ee,
  wait: 0x5a78cf,
  waiting: 0x3f7cc4,
  activities: { files: 0x62c2a2, threads: 0xdcaee8, blocked: 0x565e6b, "no-core": 0xc0392b },
  warm: [0xe9ebee, 0xf8b384, 0xc93d23],
  cold: [0xe9ebee, 0x98c3e9, 0x2565b5],
  series: ["#1b1e24", "#c93d23", "#2565b5", "#c98500", "#8e5bb5"],
  inks: { paper: "#fff", text: "#1b1e24", muted: "#5f6773", line: "#dfe2e7" }
};
const DARK = {
  events: [0xdf9c58, 0xd9b455, 0xdb8862, 0xdfac7c, 0xcfa145, 0xd8917f, 0xd3bd73, 0xd68d47],
  stage: 0x4a5362,
  other: 0x30353e,
  faint: 0x9aa3b0,
  mpi: 0x6ea5d8,
  wait: 0x4660b5,
  waiting: 0x2c5d9c,
  activities: { files: 0x45a888, threads: 0xc79be0, blocked: 0x98a0ad, "no-core": 0xc44536 },
  warm: [0x343a44, 0x99502f, 0xff8e5e],
  cold: [0x343a44, 0x2d6099, 0x70b8ff],
  series: ["#e4e7ec", "#ff8e5e", "#70b8ff", "#e6c84f", "#c79bea"],
  inks: { paper: "#16181d", text: "#e4e7ec", muted: "#9aa3b0", line: "#30353e" }
};
const RAMP_STEPS = 32;

/** @param {number} colour */
function channels(colour) {
  return [colour >> 16, (colour >> 8) & 255, colour & 255];
}

/**
 * @param {number[]} rgb
 * @returns {Shade}
 */
function shadeOf(rgb) {
  const [red, green, blue] = rgb.map((channel) => (channel / 255) ** 2.2);
  const isLight = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.2;
  return { fill: `rgb(${rgb.map(Math.round).join(",")})`, ink: isLight ? "#16181d" : "#ffffff" };
}

/**
 * @param {number[]} stops three colours
 * @returns {(strength: number) => Shade} for strengths from 0 to 1
 */
function rampOf(stops) {
  const shades = Array.from({ length: RAMP_STEPS + 1 }, (_, step) => {
    const position = (2 * step) / RAMP_STEPS;
    const half = Math.min(1, Math.floor(position));
    const [from, to] = stops.slice(half).map(channels);
    return shadeOf(from.map((channel, i) => channel + (to[i] - channel) * (position - half)));
  });
  return (strength) => shades[Math.round(clamp(strength || 0, 0, 1) * RAMP_STEPS)];
}

/** @param {string} text */
function hashText(text) {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 8;
}

/** Far apart for any eye, on either background, and none like MPI's blue. */
const LIBRARY_COLOURS = [0xf0a94b, 0x6cc49a, 0xd98cb8, 0xe6dd6a, 0xd9704a];
export const MOST_LIBRARIES = LIBRARY_COLOURS.length;

export const paletteOf = memo((/** @type {boolean} */ isDark) => {
  const colours = isDark ? DARK : LIGHT;
  const [stage, other, mpi, wait, ...events] = [
    colours.stage,
    colours.other,
    colours.mpi,
    colours.wait,
    ...colours.events
  ]
    .map(channels)
    .map(shadeOf);
  const warm = rampOf(colours.warm);
  const cold = rampOf(colours.cold);
  /** @type {Record<string, Shade>} */
  const activities = Object.fromEntries(
    Object.entries({ compute: colours.events[0], mpi: colours.waiting, ...colours.activities }).map(
      ([activity, colour]) => [activity, shadeOf(channels(colour))]
    )
  );
  /** @type {Map<Name, Shade>} */
  const byName = new Map();
  return {
    stage,
    mpi,
    wait,
    warm,
    cold,
    other,
    /** Apart from every step of the ramps. */
    unknown: activities.blocked,
    event: events[0],
    /** In the timeline. It is darker than any work, so that it shows in a lane of two pixels. */
    waiting: activities.mpi,
    activities,
    hot: warm(1),
    /** Of a chart of lines, which has to look the same outside the page. */
    series: colours.series,
    inks: colours.inks,
    /** For lines that are there to be measured against. */
    faint: shadeOf(channels(colours.faint)).fill,
    /** @param {number} position */
    library: (position) => shadeOf(channels(LIBRARY_COLOURS[position])),
    /** @param {number} strength from -1, which is cold, to 1 */
    diverging: (strength) => (strength < 0 ? cold(-strength) : warm(strength)),
    /** @param {Name} name */
    ofName: (name) =>
      cached(byName, name, () => {
        if (name.isMpi) return name.activityLabel === "waiting" ? wait : mpi;
        if (name.activity !== "compute") return activities[name.activity];
        if (name.kind === "stage" || name.kind === "other") return name.kind === "stage" ? stage : other;
        return events[hashText(name.text) % events.length];
      })
  };
});
