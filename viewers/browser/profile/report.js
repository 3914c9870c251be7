// The page for a profile.
import { measureChoices } from "../model/measure.js";
import { memo } from "../model/memo.js";
import { readNotes } from "../model/notes.js";
import { Profile } from "../model/profile.js";
import { RankSet } from "../model/rank_set.js";
import { Reading } from "../model/reading.js";
import { ALL_RANKS, scopeOf } from "../model/scope.js";
import { findMatches, matchedValue } from "../model/search.js";
import { formatPercent } from "../model/units.js";
import { detailsView } from "../views/details.js";
import { TreeTable } from "../views/tree_table.js";
import { chosen } from "../widgets/dom.js";
import { callersView, flatView } from "./by_name.js";
import { profileColourings } from "./colourings.js";
import { chosenMetrics, columnChooser } from "./column_chooser.js";
import { nodeTags, treeColumns } from "./columns.js";
import { briefFigures, pathDetails } from "./details.js";
import { heatMapView } from "./heat_map.js";
import { loopsView } from "./loops.js";
import { runHeadlines, runSummary, runView } from "./run.js";
/** @import { MeasureChoice } from "../model/measure.js" */
/** @import { Scope } from "../model/scope.js" */
/** @import { State, Store } from "../model/store.js" */
/** @import { Report } from "../views/report.js" */
/** @import { Tab } from "../widgets/tabs.js" */

/** @typedef {Report & {profile: Profile, reading: (state: State) => Reading}} ProfileReport */

/**
 * @param {ProfileReport} report
 * @param {Store} store
 */
function profileTree(report, store) {
  const { profile, reading } = report;
  const columns = memo((/** @type {Reading} */ current, /** @type {string} */ list) =>
    treeColumns(current, chosenMetrics(profile, list))
  );
  return new TreeTable(report, store, {
    columns: (state) => columns(reading(state), state.columns),
    sortedBy: "Inclusive",
    threshold: profile.threshold,
    weight: (state, node) => reading(state).weight(node),
    tags: (node) => nodeTags(profile, node),
    controls: profile.metrics.length ? columnChooser(profile, store) : []
  });
}

/**
 * Only those for which the file holds something.
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {Tab[]}
 */
function profileTabs(report, store) {
  return [
    { id: "tree", label: "Tree", make: () => profileTree(report, store) },
    report.ranks.count > 0 && { id: "ranks", label: "Ranks", make: () => heatMapView(report, store) },
    { id: "flat", label: "Flat", make: () => flatView(report, store) },
    { id: "callers", label: "Callers", make: () => callersView(report, store) },
    report.profile.hasLoops && { id: "loops", label: "Loops", make: () => loopsView(report, store) },
    { id: "run", label: "Run", make: () => runView(report, store) }
  ].filter((tab) => tab !== false);
}

/** @param {Reading} reading */
function describeReading({ profile, scope, measure, isTime }) {
  if (scope.rank !== ALL_RANKS) return `${measure.label} on ${profile.describeRank(scope.rank)}`;
  return measure.label + (profile.ranks.count > 1 ? `, ${isTime ? "mean" : "sum"} over ranks` : "");
}

/**
 * @param {Element} root
 * @returns {Report}
 */
export function profileReport(root) {
  const profile = new Profile(root);
  const { tree } = profile;
  const notes = readNotes(root);
  const widths = measureChoices(profile);
  const scopeFor = memo((/** @type {number} */ rank) => scopeOf(profile, rank));
  const readingFor = memo(
    (/** @type {Scope} */ scope, /** @type {MeasureChoice} */ choice) => new Reading(profile, scope, choice)
  );
  const matchesFor = memo(findMatches);
  /** @param {State} state */
  const reading = (state) => readingFor(scopeFor(state.rank), chosen(widths, state.width));

  /** @type {ProfileReport} */
  const report = {
    profile,
    tree,
    notes,
    widths,
    reading,
    title: profile.factsOf("program")[0]?.name || "Profile",
    summary: runSummary(profile),
    headlines: runHeadlines(profile, notes),
    ranks: profile.ranks.count > 1 ? profile.kept : new RankSet(""),
    colourings: profileColourings(profile, reading),
    measure: (state) => reading(state).measure,
    matches: (state) => matchesFor(tree, state.search),
    matched(state, matches) {
      const { measure, whole } = reading(state);
      const value = matchedValue(tree, matches, measure);
      return `${measure.format(value)}, ${formatPercent(measure.share(value) || 0)} of ${whole}`;
    },
    meaning: (state) => describeReading(reading(state)),
    caption(state, node) {
      const { measure } = reading(state);
      return measure.format(measure.inclusive[node]);
    },
    brief: (state, node) => briefFigures(reading(state), node),
    details: (store) => detailsView(tree, (state) => pathDetails(reading(state), store, state.path)),
    tabs: (store) => profileTabs(report, store)
  };
  return report;
}
