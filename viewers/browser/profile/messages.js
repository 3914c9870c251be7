// Who sent how much to whom, beside the sizes of the selected path's calls.
import { memo } from "../model/memo.js";
import { readMessages } from "../model/messages.js";
import { ALL_RANKS } from "../model/scope.js";
import { formatAmount, formatCount, formatPercent } from "../model/units.js";
import { titled } from "../shell/details.js";
import { chooser, chosen, el, fill } from "../widgets/dom.js";
import { paletteOf } from "../widgets/palette.js";
import { figureList, legendList, plainTable } from "../widgets/parts.js";
import { Plot } from "../widgets/plot.js";
import { TRAFFIC_CHOICES, matrixPicture } from "./matrix.js";
import { rankAxis } from "./rank_bars.js";
import { sizeDetails } from "./sizes.js";
/** @import { Messages } from "../model/messages.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { TrafficChoice } from "./matrix.js" */
/** @import { ProfileReport } from "./report.js" */

const MOST_PAIRS = 8;

/**
 * @param {ProfileReport} report
 * @param {Messages} messages
 */
function trafficFigures({ profile, notes }, { block, cells, peers }) {
  const totals = TRAFFIC_CHOICES.map(({ id, label, format }) => {
    const local = profile.hosts.length > 1 ? formatPercent(notes.locality[id], 0) : "";
    const isOfSome = profile.detailed.count < profile.ranks.count;
    return {
      label,
      value: format(cells.reduce((sum, cell) => sum + cell[id], 0)),
      note: local && `${isOfSome ? "~" : ""}${local} within a host`
    };
  });
  const most = peers.max > peers.mean ? `${formatCount(peers.max)} on rank ${peers.maxRank}` : "";
  const tip = "How many ranks a sender sends to: the mean, and the most";
  return titled(
    "Sent between ranks",
    figureList([...totals, { label: "Peers", value: formatCount(peers.mean), note: most, tip }]),
    el("p", "muted", `Without collectives.${block > 1 ? ` A cell has ${block} ranks a side.` : ""}`)
  );
}

/**
 * @param {Profile} profile
 * @param {Messages} messages
 * @param {TrafficChoice} choice
 * @param {number} rank the sender, or ALL_RANKS
 */
function heaviestPairs({ detailed, ranks }, { block, cells, pairs }, { id }, rank) {
  const rows = (block === 1 ? cells : pairs)
    .filter(({ from }) => rank === ALL_RANKS || from === rank)
    .sort((a, b) => b[id] - a[id] || a.from - b.from || a.to - b.to)
    .slice(0, MOST_PAIRS)
    .map(({ from, to, messages, bytes }) => [`${from} → ${to}`, formatCount(messages), formatAmount(bytes, "B")]);
  const isOfAll = block === 1 || detailed.count === ranks.count;
  const title =
    rank !== ALL_RANKS ? `Heaviest from rank ${rank}` : isOfAll ? "Heaviest pairs" : "Heaviest from detailed ranks";
  return rows.length > 0 && titled(title, plainTable("Pairs", ["Ranks", "Messages", "Bytes"], rows));
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @param {Messages} messages
 */
function trafficParts(report, store, messages) {
  const { profile } = report;
  const { block, side } = messages;
  const blocks = Array.from({ length: side }, (_, i) => [i * block]);
  const plot = new Plot(
    "Messages",
    "Senders are down and receivers across. The arrow keys move, and Enter chooses a sender."
  );
  const [senders, key, tables] = [el("div", "down"), el("div", "caption"), el("div")];
  const measure = chooser("Show", TRAFFIC_CHOICES, (id) => store.set({ traffic: id }));
  const top = el("div", "caption");
  const showMatrix = memo((/** @type {TrafficChoice} */ choice, /** @type {Palette} */ palette) => {
    const picture = matrixPicture(profile, store, messages, choice, palette);
    const host = el("span", { class: "dot muted", style: `--fill:${palette.other.fill}` }, "one host");
    measure.select.value = choice.id;
    fill(top, el("h3", "", "From ↓ to →"), picture.marksHosts && host);
    fill(key, legendList(picture.legend));
    plot.show(picture);
  });
  const showTables = memo((/** @type {TrafficChoice} */ choice, /** @type {number} */ rank) => {
    fill(senders, rankAxis(blocks, 8, rank));
    fill(tables, trafficFigures(report, messages), heaviestPairs(profile, messages, choice, rank));
  });
  return {
    chart: el("div", "chart", top, rankAxis(blocks, 8), senders, plot.element, key),
    tables,
    controls: measure.element,
    /** @type {View["update"]} */
    update(state) {
      const choice = chosen(TRAFFIC_CHOICES, state.traffic);
      showMatrix(choice, paletteOf(state.isDark));
      showTables(choice, state.rank);
    }
  };
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function messagesView(report, store) {
  const messages = readMessages(report.profile);
  const traffic = messages && trafficParts(report, store, messages);
  const sizes = el("div");
  const showSizes = memo((/** @type {number} */ path) => fill(sizes, sizeDetails(report.tree, path)));
  const tables = traffic?.tables ?? el("p", "muted", "No rank sent a message to one other rank.");
  return {
    element: el(
      "div",
      "messages",
      traffic?.chart,
      el("div", { class: "sheet", tabindex: 0, "aria-label": "Traffic and sizes" }, tables, sizes)
    ),
    controls: traffic?.controls,
    update(state) {
      traffic?.update(state);
      showSizes(state.path);
    }
  };
}
