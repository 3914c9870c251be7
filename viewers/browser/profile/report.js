// The page for a profile.
import { chosenFrames, takeOwnCode } from "../model/frames.js";
import { measureChoices } from "../model/measure.js";
import { memo } from "../model/memo.js";
import { readNotes } from "../model/notes.js";
import { Profile } from "../model/profile.js";
import { RankSet } from "../model/rank_set.js";
import { Projection } from "../model/projection.js";
import { ALL_RANKS, scopeOf } from "../model/scope.js";
import { findMatches, matchedValue } from "../model/search.js";
import { describeTimeRange, timeRangeMeasure, timeRangeSplits } from "../model/time_range.js";
import { formatPercent } from "../model/units.js";
import { shownTimeRange, timeRangePanel } from "../timeline/time_range_panel.js";
import { timelineView } from "../timeline/view.js";
import { detailsView } from "../shell/details.js";
import { TreeTable } from "../shell/tree_table.js";
import { chosen } from "../widgets/dom.js";
import { activityFigures } from "./activities.js";
import { ofAllRanks } from "./all_ranks.js";
import { callersView, flatView } from "./by_name.js";
import { profileColourings } from "./colourings.js";
import { chosenMetrics, columnChooser } from "./column_chooser.js";
import { nodeTags, treeColumns } from "./columns.js";
import { briefFigures, measureFigures, pathDetails } from "./details.js";
import { filesView } from "./files.js";
import { heatMapView } from "./heat_map.js";
import { hotLinesView } from "./hot_lines.js";
import { loopsView } from "./loops.js";
import { memoryView } from "./memory.js";
import { messagesView } from "./messages.js";
import { runHeadlines, runOverview, runSummary, runView } from "./run.js";
import { stepsView } from "./steps.js";
/** @import { MeasureChoice } from "../model/measure.js" */
/** @import { Scope } from "../model/scope.js" */
/** @import { State, Store } from "../model/store.js" */
/** @import { Report } from "../shell/report.js" */
/** @import { Tab } from "../widgets/tabs.js" */

/** @typedef {Report & {profile: Profile, projection: (state: State) => Projection}} ProfileReport */

/**
 * @param {ProfileReport} report
 * @param {Store} store
 */
function profileTree(report, store) {
  const { profile, projection } = report;
  const columns = memo((/** @type {Projection} */ current, /** @type {string} */ list) =>
    treeColumns(current, chosenMetrics(profile, list))
  );
  return new TreeTable(report, store, {
    columns: (state) => columns(projection(state), state.columns),
    sortedBy: "Inclusive",
    passedOver: report.frames?.shown === "own" ? report.notes.passedOver : [],
    threshold: profile.threshold,
    weight: (state, node) => projection(state).weight(node),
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
  const { timeline, hasSteps, hasMessages, hasFiles, hasLoops, sources } = report.profile;
  const { peak } = report.notes;
  return [
    { id: "tree", label: "Tree", make: () => profileTree(report, store) },
    !!timeline && {
      id: "timeline",
      label: "Timeline",
      isChart: true,
      make: () => timelineView(report, timeline, store)
    },
    hasSteps && { id: "steps", label: "Steps", isChart: true, make: () => ofAllRanks(stepsView(report, store)) },
    report.ranks.count > 0 && { id: "ranks", label: "Ranks", make: () => heatMapView(report, store) },
    hasMessages && { id: "messages", label: "Messages", isChart: true, make: () => messagesView(report, store) },
    hasFiles && { id: "files", label: "Files", make: () => ofAllRanks(filesView(report, store)) },
    !!peak && { id: "memory", label: "Memory", make: () => memoryView(report, store, peak) },
    { id: "flat", label: "Flat", make: () => flatView(report, store) },
    { id: "callers", label: "Callers", make: () => callersView(report, store) },
    sources.hotLines.length > 0 && { id: "lines", label: "Lines", make: () => ofAllRanks(hotLinesView(report, store)) },
    hasLoops && { id: "loops", label: "Loops", make: () => ofAllRanks(loopsView(report, store)) },
    { id: "run", label: "Run", make: () => ofAllRanks(runView(report, store)) }
  ].filter((tab) => tab !== false);
}

/**
 * @param {Projection} projection
 * @param {string} subject
 */
function describeProjection({ profile, scope, isTime }, subject) {
  if (scope.rank !== ALL_RANKS) return `${subject} on ${profile.describeRank(scope.rank)}`;
  return subject + (profile.ranks.count > 1 ? `, ${isTime ? "mean" : "sum"} over ranks` : "");
}

/**
 * @param {Element} root
 * @returns {Report}
 */
export function profileReport(root) {
  const frames = chosenFrames(root, new URLSearchParams(location.hash.slice(1)).get("frames"));
  if (frames === "own") takeOwnCode(root);
  const profile = new Profile(root);
  const { tree } = profile;
  const notes = readNotes(root);
  const widths = measureChoices(profile);
  const scopeFor = memo((/** @type {number} */ rank) => scopeOf(profile, rank));
  const projectionFor = memo(
    (/** @type {Scope} */ scope, /** @type {MeasureChoice} */ choice) => new Projection(profile, scope, choice)
  );
  const matchesFor = memo(findMatches);
  /** @param {State} state */
  const projection = (state) => projectionFor(scopeFor(state.rank), chosen(widths, state.width));
  const excerptFor = memo((/** @type {Projection} */ current, /** @type {string} */ text) => {
    const { timeline } = profile;
    const timeRange = timeline?.timeRangeOf(text);
    const measure = timeline && timeRange && timeRangeMeasure(current, timeline, timeRange);
    if (!measure) return null;
    const splits = memo(() => timeRangeSplits(current, timeline, timeRange));
    return { measure, splits, subject: `${measure.label} from ${describeTimeRange(timeline, timeRange)}` };
  });
  /**
   * What the flame graph shows of a time range. That holds only beside the timeline, since the tables are of the whole
   * run.
   * @param {State} state
   */
  const excerpt = (state) => excerptFor(projection(state), shownTimeRange(state));
  /** @param {State} state */
  const splits = (state) => {
    const current = projection(state);
    return excerpt(state)?.splits() ?? (current.quantity === "caused" ? current.causedSplits() : current.timeSplits());
  };

  /** @type {ProfileReport} */
  const report = {
    profile,
    tree,
    notes,
    widths,
    projection,
    frames: frames ? { shown: frames, ofFile: chosenFrames(root, null) } : undefined,
    title: profile.metadataOf("program")[0]?.name || "Profile",
    summary: runSummary(profile),
    headlines: runHeadlines(profile, notes),
    overview: runOverview(profile, notes),
    ranks: profile.ranks.count > 1 ? profile.detailed : new RankSet(""),
    colourings: profileColourings(profile, projection, splits),
    hasTimeRange: (text) => !!profile.timeline?.timeRangeOf(text),
    measure: (state) => (excerpt(state) ?? projection(state)).measure,
    matches: (state) => matchesFor(tree, state.search),
    matched(state, matches) {
      const measure = report.measure(state);
      const whole = excerpt(state) ? "the time range" : projection(state).whole;
      const value = matchedValue(tree, matches, measure);
      return `${measure.format(value)}, ${formatPercent(measure.share(value) || 0)} of ${whole}`;
    },
    meaning: (state) =>
      describeProjection(projection(state), excerpt(state)?.subject ?? projection(state).measure.label),
    caption(state, node) {
      const measure = report.measure(state);
      return measure.format(measure.inclusive[node]);
    },
    brief: (state, node) => [
      ...(excerpt(state) ? measureFigures(report.measure(state), node) : briefFigures(projection(state), node)),
      ...(state.colour === "activity" ? activityFigures(splits(state).of(node)) : [])
    ],
    details: (store) =>
      detailsView(tree, (state) => pathDetails(projection(state), store, state.path), timeRangePanel(profile, store)),
    tabs: (store) => profileTabs(report, store)
  };
  return report;
}
