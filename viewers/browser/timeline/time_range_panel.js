// What ran in the time range that the reader dragged over, at the top of the panel.
import { memo } from "../model/memo.js";
import { ALL_RANKS } from "../model/scope.js";
import { causesWaiting, commonestPaths, describeTimeRange, mainCulprit, waitingShare } from "../model/time_range.js";
import { counted, estimated, formatPercent } from "../model/units.js";
import { lateActivityFigure } from "../profile/activities.js";
import { el, fill } from "../widgets/dom.js";
import { figureList, pathLabel, shareBar } from "../widgets/parts.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { State, Store } from "../model/store.js" */
/** @import { View } from "../widgets/tabs.js" */

const PATHS_IN_PANEL = 5;
const SHARED_NAME_PX = 170;

/**
 * A time range counts only while the timeline is open.
 * @param {State} state
 */
export function shownTimeRange({ tab, timeRange }) {
  return tab === "timeline" ? timeRange : "";
}

/**
 * A click on a path selects it.
 * @param {Store} store
 * @param {{node: number, share: number}[]} paths
 */
export function pathShares(store, paths) {
  const items = paths.map(({ node, share }) => {
    const label = pathLabel(store.tree, node, SHARED_NAME_PX);
    return el("li", "", shareBar(share), el("button", { type: "button", click: () => store.select(node) }, label));
  });
  return el("ul", "paths", items);
}

/**
 * @param {Profile} profile
 * @param {Store} store
 * @returns {View}
 */
export function timeRangePanel(profile, store) {
  const { timeline } = profile;
  const element = el("section", { class: "time-range", "aria-label": "Time range" });
  const show = memo((/** @type {string} */ text, /** @type {number} */ rank) => {
    const timeRange = timeline?.timeRangeOf(text);
    element.hidden = !timeRange;
    if (!timeline || !timeRange) return fill(element);
    const occupancies = timeline.during(timeRange);
    const samples = counted(timeRange.to - timeRange.from, "timeline sample");
    const waiting = waitingShare(occupancies, rank);
    const culprit = rank === ALL_RANKS && profile.ranks.count > 1 && mainCulprit(timeline, timeRange);
    const whose = rank === ALL_RANKS ? "" : ` on rank ${rank}`;
    fill(
      element,
      el("h2", "title", describeTimeRange(timeline, timeRange) + whose),
      figureList([
        waiting > 0 && { label: "Waiting", value: estimated(formatPercent(waiting)), note: "of the time" },
        !!culprit && {
          label: "Waiting most for",
          value: `rank ${culprit.rank}`,
          note: estimated(formatPercent(culprit.share)),
          tip: "The rank that causes the most waiting here, and its share of all that is caused"
        },
        profile.hasKindsOfWork &&
          !!profile.waiting &&
          causesWaiting(timeline, timeRange, rank) &&
          lateActivityFigure(profile.waiting.byActivity(rank, timeRange).of(0))
      ]),
      pathShares(store, commonestPaths(occupancies, rank).slice(0, PATHS_IN_PANEL)),
      el("p", "muted", `Self time, estimated from ${samples}. Below is the whole run.`)
    );
  });
  return { element, update: (state) => show(shownTimeRange(state), state.rank) };
}
