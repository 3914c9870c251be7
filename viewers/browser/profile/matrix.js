// The heat map of messages: senders down and receivers across.
import { formatAmount, formatCount, formatExact } from "../model/units.js";
import { el } from "../widgets/dom.js";
import { figureList } from "../widgets/parts.js";
import { cellEdge, cellSpan } from "../widgets/plot.js";
/** @import { Messages } from "../model/messages.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { Legend } from "../widgets/parts.js" */
/** @import { Picture } from "../widgets/plot.js" */

/** @typedef {{id: "bytes" | "messages", label: string, format: (amount: number) => string}} TrafficChoice */

/** Amounts that differ by more than this factor get a logarithmic scale. */
const WIDEST_LINEAR = 30;
/** The least that was sent must not look like nothing. */
const FAINTEST = 0.22;
const LEAST_PARTED_CELL_PX = 8;
const LEAST_FRAMED_HOST_PX = 14;

/**
 * @param {Messages} messages
 * @param {TrafficChoice} choice
 * @param {Palette} palette
 */
function trafficScale({ cells }, { id, format }, palette) {
  const amounts = cells.map((cell) => cell[id]).filter(Boolean);
  const most = Math.max(1, ...amounts);
  const least = Math.min(most, ...amounts);
  const isLogarithmic = most > WIDEST_LINEAR * least;
  /** @param {number} amount */
  const shade = (amount) => {
    const along = isLogarithmic ? Math.log(amount / least) / Math.log(most / least) : amount / most;
    return palette.warm(FAINTEST + (1 - FAINTEST) * Math.max(along, 0));
  };
  const middle = Math.round(isLogarithmic ? Math.sqrt(least * most) : (least + most) / 2);
  const stops = new Map([least, middle, most].map((amount) => [format(amount), shade(amount)]));
  /** @type {Legend} */
  const legend = {
    title: isLogarithmic ? "Log" : "",
    stops: Array.from(stops, ([label, each]) => ({ label, shade: each }))
  };
  return { shade, legend };
}

/**
 * For each block, the position among the hosts of the one that has all its ranks, or -1.
 * @param {Profile} profile
 * @param {Messages} messages
 */
function blockHosts({ hosts }, { block, side, lastRank }) {
  const named = hosts.length > 1 ? hosts.filter(({ name }) => name) : [];
  const ofRank = new Int32Array(lastRank + 1).fill(-1);
  named.forEach(({ ranks }, host) => {
    for (const rank of ranks) ofRank[rank] = host;
  });
  return Array.from({ length: side }, (_, i) =>
    ofRank.subarray(i * block, (i + 1) * block).reduce((host, each) => (each === host ? host : -1))
  );
}

/**
 * @param {Profile} profile
 * @param {Messages} messages
 * @param {number} position of a block
 */
function describeBlock(profile, { block, lastRank }, position) {
  const [first, last] = [position * block, Math.min((position + 1) * block - 1, lastRank)];
  return first < last ? `ranks ${first}-${last}` : profile.describeRank(first);
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @param {Messages} messages
 * @param {TrafficChoice} choice
 * @param {Palette} palette
 * @returns {Picture & {legend: Legend, marksHosts: boolean}}
 */
export function matrixPicture(profile, store, messages, choice, palette) {
  const { block, side, cells } = messages;
  const { shade, legend } = trafficScale(messages, choice, palette);
  const hosts = blockHosts(profile, messages);
  return {
    columns: side,
    rows: side,
    legend,
    marksHosts: hosts.some((host) => host >= 0),
    paint(context, { width, height }, theme) {
      const gap = width / side < LEAST_PARTED_CELL_PX ? 0 : 1;
      /** @type {(from: number, to: number, colour: string) => void} */
      const paintCell = (from, to, colour) => {
        const [[x, across], [y, down]] = [cellSpan(to, side, width), cellSpan(from, side, height)];
        context.fillStyle = colour;
        context.fillRect(x, y, across - gap, down - gap);
      };
      hosts.forEach((host, from) =>
        hosts.forEach((other, to) => host >= 0 && host === other && paintCell(from, to, palette.other.fill))
      );
      for (const cell of cells) paintCell(cell.from, cell.to, shade(cell[choice.id]).fill);
      context.strokeStyle = theme.text;
      context.globalAlpha = 0.45;
      for (let first = 0, end = 1; first < side; first = end++) {
        while (hosts[end] === hosts[first]) end++;
        const [start, stop] = [cellEdge(first, side, width), cellEdge(end, side, width)];
        if (hosts[first] >= 0 && end - first > 1 && stop - start >= LEAST_FRAMED_HOST_PX)
          context.strokeRect(start + 0.5, start + 0.5, stop - start - 1, stop - start - 1);
      }
      context.globalAlpha = 1;
    },
    describe({ row, column }) {
      const cell = cells.find(({ from, to }) => from === row && to === column);
      const [sender, receiver] = [row, column].map((position) => describeBlock(profile, messages, position));
      const isKnown = !profile.isPart || profile.ranks.has(row * block);
      return [
        el("div", "title", `From ${sender} to ${receiver}`),
        cell
          ? figureList([
              { label: "Messages", value: formatExact(cell.messages) },
              {
                label: "Bytes",
                value: formatAmount(cell.bytes, "B"),
                note: `${formatAmount(cell.bytes / cell.messages, "B")} each`
              }
            ])
          : isKnown
            ? "Nothing was sent"
            : "Not in this profile"
      ];
    },
    pick: ({ row }) => block === 1 && profile.ranks.count > 1 && profile.detailed.has(row) && store.toggleRank(row)
  };
}

/** @type {TrafficChoice[]} */
export const TRAFFIC_CHOICES = [
  { id: "bytes", label: "Bytes", format: (bytes) => formatAmount(bytes, "B") },
  { id: "messages", label: "Messages", format: formatCount }
];
