// A lane for each detailed rank. A cell stacks what its samples saw, with work below and waiting above.
import { ACTIVITIES } from "../model/activities.js";
import { cached } from "../model/memo.js";
import { counted, formatInstant } from "../model/units.js";
import { activityKey } from "../widgets/activity_bar.js";
import { el } from "../widgets/dom.js";
import { pathTitle } from "../widgets/parts.js";
import { cellSpan } from "../widgets/plot.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Occupancy } from "../model/timeline.js" */
/** @import { Palette, Shade } from "../widgets/palette.js" */
/** @import { Picture, Spot } from "../widgets/plot.js" */
/** @import { TimeColumns } from "./columns.js" */

/**
 * What was seen of one lane in one column, from the bottom up. With `slots` of them it is full, and it has fewer where a
 * rank had not started or had ended.
 * @typedef {{seen: Occupancy[], slots: number}} Cell
 */
/** @typedef {{columns: TimeColumns, ranks: number[][], cells: Cell[][]}} Lanes cells are by column, then by lane */

const LEAST_PARTED_PX = 6;

/** @param {Occupancy} occupancy */
function layerOf({ isWaiting, activity }) {
  return isWaiting ? ACTIVITIES.length : ACTIVITIES.indexOf(activity);
}

/**
 * @param {TimeColumns} columns
 * @param {number[][]} ranks of each lane
 * @returns {Lanes}
 */
export function lanesOf(columns, ranks) {
  const laneOf = new Map(ranks.flatMap((some, lane) => some.map((rank) => [rank, lane])));
  const cells = columns.timeRanges.map((timeRange) => {
    /** @type {Cell[]} */
    const column = ranks.map(({ length }) => ({ seen: [], slots: length * (timeRange.to - timeRange.from) }));
    const occupancies = columns.timeline.during(timeRange);
    for (const occupancy of occupancies.sort((a, b) => layerOf(a) - layerOf(b) || a.node - b.node)) {
      for (const rank of occupancy.ranks) column[laneOf.get(rank) ?? -1]?.seen.push(occupancy);
    }
    return column;
  });
  return { columns, ranks, cells };
}

/**
 * What is under the pointer, or for the keys what fills most of the cell.
 * @param {Lanes} lanes
 * @param {Spot} spot
 * @returns {Occupancy | undefined}
 */
function seenAt({ cells }, { column, row, height }) {
  const { seen, slots } = cells[column][row];
  if (height !== undefined) return seen[Math.min(Math.floor(height * slots), slots - 1)];
  /** @param {Occupancy} occupancy */
  const times = ({ node, activity }) => seen.filter((each) => each.node === node && each.activity === activity).length;
  return seen.reduce((most, each) => (times(each) > times(most) ? each : most), seen[0]);
}

/**
 * @param {Profile} profile
 * @param {Lanes} lanes
 * @param {Spot} spot
 */
function describeLane(profile, lanes, spot) {
  const { timeline } = lanes.columns;
  const ranks = lanes.ranks[spot.row];
  const occupancy = seenAt(lanes, spot);
  if (!occupancy) return [`Nothing was recorded here for ${profile.describeRank(ranks[0])}`];
  const { sample, node, activity, isWaiting } = occupancy;
  const rank = profile.describeRank(ranks.find((each) => occupancy.ranks.includes(each)) ?? NaN);
  const instant = formatInstant(timeline.startNs(sample), timeline.intervalNs);
  const [waiting, working] = [timeline.waiting[sample], timeline.working[sample]];
  const company = isWaiting
    ? `waits while ${working ? counted(working, "rank works", "ranks work") : "none works"}`
    : `works${waiting ? ` while ${counted(waiting, "rank waits", "ranks wait")}` : ""}`;
  const kind = profile.hasKindsOfWork && profile.activities.find((each) => each.activity === activity);
  return [
    ...pathTitle(profile.tree, node),
    el("p", "", `At ${instant}, ${rank} ${company}`),
    kind && el("p", "", activityKey(kind))
  ];
}

/**
 * Waiting is blue and work never is. Nor is work grey, as a stage is in the flame graph: a program that nobody has marked
 * does all its work in one.
 * @param {Profile} profile
 * @param {Palette} palette
 * @param {((node: number) => Shade) | null} shade the flame graph's, or null for the colours of activities
 * @param {Matches | null} matches
 * @returns {(occupancy: Occupancy) => string}
 */
export function laneColours({ tree }, palette, shade, matches) {
  /** @type {Map<number, Shade>} */
  const shades = new Map();
  return ({ node, activity, isWaiting }) => {
    if (matches && !matches.isWithin[node]) return palette.other.fill;
    if (isWaiting || !shade) return palette.activities[activity].fill;
    const { kind, isMpi } = tree.name[node];
    const hasWarmFrame = !isMpi && (kind === "event" || kind === "function");
    return (hasWarmFrame ? cached(shades, node, () => shade(node)) : palette.event).fill;
  };
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @param {Lanes} lanes
 * @param {(occupancy: Occupancy) => string} colourOf
 * @returns {Picture}
 */
export function lanePicture(profile, store, lanes, colourOf) {
  const { columns, ranks, cells } = lanes;
  return {
    columns: columns.count,
    rows: ranks.length,
    sweep: columns.sweep,
    paint(context, { width, height }) {
      const gap = height / ranks.length < LEAST_PARTED_PX ? 0 : height / ranks.length < 4 * LEAST_PARTED_PX ? 1 : 2;
      cells.forEach((column, i) => {
        const [x, across] = cellSpan(i, columns.count, width);
        column.forEach(({ seen, slots }, lane) => {
          const [y, down] = cellSpan(lane, ranks.length, height);
          // Each colour reaches to the bottom and is then painted over, so that none leaves a seam.
          let above = "";
          for (let slot = seen.length - 1; slot >= 0; slot--) {
            const colour = colourOf(seen[slot]);
            if (colour === above) continue;
            context.fillStyle = above = colour;
            context.fillRect(x, y + down - gap, across, (-(down - gap) * (slot + 1)) / slots);
          }
        });
      });
    },
    describe: (spot) => describeLane(profile, lanes, spot),
    pick: (spot) => store.select(seenAt(lanes, spot)?.node ?? 0)
  };
}
