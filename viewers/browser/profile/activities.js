// What is said of the activities of one path.
import { largestShare, sumOfShares } from "../model/activities.js";
import { titled } from "../shell/details.js";
import { activityBar, shareTexts, visibleShares } from "../widgets/activity_bar.js";
import { el } from "../widgets/dom.js";
/** @import { Share } from "../model/activities.js" */
/** @import { Projection } from "../model/projection.js" */
/** @import { Figure } from "../widgets/parts.js" */

export const LATE_ACTIVITY_TIP = "What the late ranks were mostly doing while the others waited for them";

/**
 * @param {Share[]} shares
 * @returns {Figure[]}
 */
export function activityFigures(shares) {
  return shares.map((share) => {
    const { time, percent } = shareTexts(share, sumOfShares(shares));
    return { label: share.label, value: time, note: percent };
  });
}

/**
 * @param {Share[]} caused
 * @returns {Figure | false}
 */
export function lateActivityFigure(caused) {
  const main = largestShare(caused);
  if (!main) return false;
  const note = shareTexts(main, sumOfShares(caused)).percent;
  return { label: "Caused by", value: main.label, note, tip: LATE_ACTIVITY_TIP };
}

/**
 * @param {Projection} projection
 * @param {number} node
 */
export function activityDetails(projection, node) {
  const { hasThreads, activityCaveat } = projection.profile;
  const shares = projection.timeSplits().of(node);
  const title = hasThreads ? "Main thread's activities" : "Activities";
  return (
    shares.length > 0 &&
    titled(
      title,
      activityBar(visibleShares(shares), { label: "Where this path's time went", wholeNs: sumOfShares(shares) }),
      activityCaveat && el("p", "muted", `${activityCaveat}.`)
    )
  );
}
