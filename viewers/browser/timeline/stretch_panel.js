// What ran in the stretch that the reader dragged over, at the top of the panel.
import { memo } from "../model/memo.js";
import { ALL_RANKS } from "../model/scope.js";
import { causesWaiting, commonestPaths, describeStretch, mainCulprit, waitingShare } from "../model/stretch.js";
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
 * A stretch counts only while the timeline is open.
 * @param {State} state
 */
export function shownStretch({ tab, stretch }) {
  return tab === "timeline" ? stretch : "";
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
export function stretchPanel(profile, store) {
  const { timeline } = profile;
  const element = el("section", { class: "stretch", "aria-label": "Stretch" });
  const show = memo((/** @type {string} */ text, /** @type {number} */ rank) => {
    const stretch = timeline?.stretchOf(text);
    element.hidden = !stretch;
    if (!timeline || !stretch) return fill(element);
    const occupancies = timeline.during(stretch);
    const waiting = waitingShare(occupancies, rank);
    const culprit = rank === ALL_RANKS && profile.ranks.count > 1 && mainCulprit(timeline, stretch);
    const whose = rank === ALL_RANKS ? "" : ` on rank ${rank}`;
    fill(
      element,
      el("h2", "title", describeStretch(timeline, stretch) + whose),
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
          causesWaiting(timeline, stretch, rank) &&
          lateActivityFigure(profile.waiting.byActivity(rank, stretch).of(0))
      ]),
      pathShares(store, commonestPaths(occupancies, rank).slice(0, PATHS_IN_PANEL)),
      el(
        "p",
        "muted",
        `Self time, estimated from ${counted(stretch.to - stretch.from, "moment")}. Below is the whole run.`
      )
    );
  });
  return { element, update: (state) => show(shownStretch(state), state.rank) };
}
