// Paths against ranks. It shows self values, so that the rows do not overlap and a hot cell is the culprit itself.
import { memo } from "../model/memo.js";
import { ALL_RANKS, scopeOf } from "../model/scope.js";
import { formatPercent, signed } from "../model/units.js";
import { listedNodes, pathColumn, pathListView } from "../shell/list.js";
import { el, fill } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { paletteOf } from "../widgets/palette.js";
import { legendList, rampStops } from "../widgets/parts.js";
import { largestOf, rankAxis, rankColumns, sampleNote } from "./rank_bars.js";
/** @import { Projection } from "../model/projection.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { Palette } from "../widgets/palette.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

const MOST_WITH_FIGURES = 8;
/** A path below this share of the whole is paler, or the noise in small ones would be all that one sees. */
const FULL_COLOUR_SHARE = 0.01;

/**
 * @param {Projection} whole of all ranks
 * @param {Palette} palette
 * @param {number} chosenRank
 * @returns {Column<number>}
 */
function heatColumn(whole, palette, chosenRank) {
  const { profile, measure } = whole;
  const columns = rankColumns(profile);
  const hasFigures = columns.length <= MOST_WITH_FIGURES;
  const leastScale = (FULL_COLOUR_SHARE * measure.whole) / profile.ranks.count;
  /** @param {number} node */
  const cell = (node) => {
    const values = whole.selfByRank(node);
    const mean = measure.self(node) / profile.ranks.count;
    return el(
      "div",
      "strip heat",
      columns.map((ranks) => {
        const { rank, value } = largestOf(ranks, values);
        const shade = palette.diverging((value - mean) / Math.max(Math.abs(mean), leastScale));
        const excess = signed(formatPercent((value - mean) / Math.abs(mean), 0));
        return el(
          "span",
          {
            class: ranks.includes(chosenRank) && "chosen",
            style: `background:${shade.fill};color:${shade.ink}`,
            "data-tip": `${profile.describeRank(rank)}: ${whole.formatOne(value)}, ${excess} against the mean`
          },
          hasFigures && whole.formatOne(value)
        );
      })
    );
  };
  return {
    title: "Ranks",
    width: hasFigures ? 64 * columns.length : 300,
    grow: 2,
    heading: rankAxis(columns, 16),
    cell
  };
}

/**
 * The largest of all ranks, which the cells lack if it is not detailed.
 * @param {Projection} whole of all ranks
 * @returns {Column<number>[]}
 */
function extremeColumns(whole) {
  const { profile, tree, measure } = whole;
  /** @type {(title: string, field: "max" | "maxRank", format: (n: number) => string, width: number) => Column<number>} */
  const column = (title, field, format, width) => ({
    title,
    width,
    tip: "Of all ranks, detailed or not",
    key: (node) => whole.largestSelf(node)[field],
    cell(node) {
      const largest = whole.largestSelf(node);
      const isWaiting = whole.isTime && tree.name[node].isMpi;
      const isUneven =
        !isWaiting && whole.isUneven({ mean: measure.self(node) / profile.ranks.count, max: largest.max });
      return largest.max > 0 && el("span", isUneven ? "uneven" : "", format(largest[field]));
    }
  });
  return [column("Max self", "max", (value) => whole.formatOne(value), 84), column("On rank", "maxRank", String, 68)];
}

/**
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function heatMapView(report, store) {
  const { profile, tree } = report;
  const legend = el("div", "controls");
  /**
   * @param {Projection} projection
   * @param {Matches | null} matches
   * @param {Palette} palette
   */
  const makeListing = (projection, matches, palette) => {
    const whole = projection.scope.rank === ALL_RANKS ? projection : projection.of(scopeOf(profile, ALL_RANKS));
    const stops = rampStops((strength) => palette.diverging(2 * strength - 1), ["−100%", "−50", "0", "+50", "+100%"]);
    fill(legend, legendList({ title: "Self against the mean; small paths are paler", stops }));
    /** @param {number} value */
    const format = (value) => whole.formatOne(value);
    /** @type {Column<number>[]} */
    const columns = [
      pathColumn(tree),
      numberColumn("Mean self", (node) => whole.measure.self(node) / profile.ranks.count, format, 84),
      ...extremeColumns(whole),
      heatColumn(whole, palette, projection.scope.rank)
    ];
    return { columns, rows: listedNodes(tree, matches, whole.measure.self) };
  };
  const listing = memo(makeListing);
  const list = pathListView(store, {
    label: "Ranks",
    sortedBy: "Mean self",
    listing: (state) => listing(report.projection(state), report.matches(state), paletteOf(state.isDark))
  });
  return { element: el("div", "stack", list.element, sampleNote(profile)), update: list.update, controls: legend };
}
