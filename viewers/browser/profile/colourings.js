// What the colours of a profile's flame graph can stand for.
import { largestShare, sumOfShares } from "../model/activities.js";
import { MOST_LIBRARIES } from "../widgets/palette.js";
import { rampStops } from "../widgets/parts.js";
/** @import { Splits } from "../model/activities.js" */
/** @import { Profile } from "../model/profile.js" */
/** @import { Projection } from "../model/projection.js" */
/** @import { State } from "../model/store.js" */
/** @import { Colouring } from "../shell/report.js" */

/**
 * @param {Profile} profile
 * @returns {Colouring}
 */
function colourByName({ tree }) {
  const names = [...tree.distinctNames.values()];
  const byLabel = new Map(names.filter((name) => name.activityLabel).map((name) => [name.activityLabel, name]));
  return {
    id: "name",
    label: "Name",
    shade: (palette, _state, node) => palette.ofName(tree.name[node]),
    legend: (palette) => ({
      title: "",
      stops: [
        { shade: palette.stage, label: "stage" },
        { shade: palette.event, label: names.some((name) => name.library) ? "event or function" : "event" },
        ...[...byLabel]
          .sort(([a], [b]) => a.localeCompare(b))
          .map(([label, name]) => ({ shade: palette.ofName(name), label }))
      ]
    })
  };
}

/**
 * A frame has the colour of its main activity, and stripes for all of them. Activities are known for the main thread
 * only, so a path of workers has one only if its name says so.
 * @param {Profile} profile
 * @param {(state: State) => Splits} splits
 * @returns {Colouring}
 */
function colourByActivity({ tree, activities, activityCaveat, hasThreads }, splits) {
  return {
    id: "activity",
    label: "Activity",
    shade(palette, state, node) {
      const main = largestShare(splits(state).of(node));
      if (main) return palette.activities[main.activity];
      return tree.activity[node] === "compute" ? palette.other : palette.activities[tree.activity[node]];
    },
    stripes(palette, state, node) {
      const shares = splits(state).of(node);
      const wholeNs = sumOfShares(shares);
      const stripes = shares.map(({ activity, ns }) => ({
        fill: palette.activities[activity].fill,
        share: ns / wholeNs
      }));
      return stripes.length > 1 ? stripes : [];
    },
    legend: (palette) => ({
      title: [hasThreads && "Of the main thread", activityCaveat].filter(Boolean).join(". "),
      stops: [
        ...activities.map(({ activity, label }) => ({ shade: palette.activities[activity], label })),
        ...(hasThreads ? [{ shade: palette.other, label: "workers only" }] : [])
      ]
    })
  };
}

/**
 * Ranks that wait for each other all take the same time, so where MPI was recorded it is their work that is compared.
 * @param {Profile} profile
 * @param {(state: State) => Projection} projection
 * @returns {Colouring}
 */
function colourByImbalance(profile, projection) {
  return {
    id: "imbalance",
    label: "Imbalance",
    shade(palette, state, node) {
      const name = profile.tree.name[node];
      if (projection(state).isTime && name.isMpi) return palette.ofName(name);
      const { max, mean } = projection(state).work(node);
      return palette.warm(max / mean - 1);
    },
    legend: (palette) => ({
      title: "Largest rank over the mean",
      stops: [
        ...rampStops(palette.warm, ["1×", "1.25", "1.5", "1.75", "≥ 2×"]),
        ...(profile.hasMpi ? [{ shade: palette.mpi, label: "MPI" }] : [])
      ]
    })
  };
}

/**
 * @param {(state: State) => Projection} projection
 * @returns {Colouring}
 */
function colourByMpiShare(projection) {
  return {
    id: "mpi",
    label: "MPI share",
    shade: (palette, state, node) => palette.cold(projection(state).mpiShare(node)),
    legend: (palette) => ({ title: "Time in MPI", stops: rampStops(palette.cold, ["0", "25", "50", "75", "100%"]) })
  };
}

/**
 * The libraries with the most self time get a colour each.
 * @param {Profile} profile
 * @returns {Colouring | false}
 */
function colourByLibrary(profile) {
  const { tree } = profile;
  /** @type {Map<string, number>} */
  const times = new Map();
  for (const node of tree.nodesWhere((each) => tree.name[each].library)) {
    const inChildren = tree.children(node).reduce((sum, child) => sum + profile.sum("thread-time", child), 0);
    const { library } = tree.name[node];
    times.set(library, (times.get(library) ?? 0) + profile.sum("thread-time", node) - inChildren);
  }
  const libraries = [...times].sort((a, b) => b[1] - a[1]).map(([library]) => library);
  return (
    libraries.length > 0 && {
      id: "library",
      label: "Library",
      shade(palette, _state, node) {
        const name = tree.name[node];
        const position = libraries.indexOf(name.library);
        if (position >= 0) return position < MOST_LIBRARIES ? palette.library(position) : palette.other;
        return name.isMpi ? palette.ofName(name) : palette.stage;
      },
      legend: (palette) => ({
        title: "",
        stops: [
          ...libraries.slice(0, MOST_LIBRARIES).map((label, position) => ({ shade: palette.library(position), label })),
          ...(libraries.length > MOST_LIBRARIES ? [{ shade: palette.other, label: "others" }] : [])
        ]
      })
    }
  );
}

/**
 * @param {Profile} profile
 * @param {(state: State) => Projection} projection
 * @param {(state: State) => Splits} splits of what the flame graph shows
 */
export function profileColourings(profile, projection, splits) {
  return [
    colourByName(profile),
    profile.activities.length > 1 && colourByActivity(profile, splits),
    colourByLibrary(profile),
    profile.hasSpread && colourByImbalance(profile, projection),
    profile.hasMpi && colourByMpiShare(projection)
  ].filter((colouring) => colouring !== false);
}
