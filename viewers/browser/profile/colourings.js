// What the colours of a profile's flame graph can stand for.
import { rampStops } from "../widgets/parts.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Reading } from "../model/reading.js" */
/** @import { State } from "../model/store.js" */
/** @import { Colouring } from "../views/report.js" */

/**
 * @param {Profile} profile
 * @returns {Colouring}
 */
function colourByName({ tree }) {
  const names = [...tree.distinctNames.values()];
  const categories = new Set(names.map((name) => name.category));
  return {
    id: "name",
    label: "Name",
    shade: (palette, _state, node) => palette.ofName(tree.name[node]),
    legend: (palette) => ({
      title: "",
      stops: [
        { shade: palette.stage, label: "stage" },
        { shade: palette.event, label: "event" },
        categories.has("mpi") && { shade: palette.mpi, label: "MPI" },
        categories.has("wait") && { shade: palette.wait, label: "waiting" }
      ].filter((stop) => stop !== false)
    })
  };
}

/**
 * Ranks that wait for each other all take the same time, so where MPI was recorded it is their work that is compared.
 * @param {Profile} profile
 * @param {(state: State) => Reading} reading
 * @returns {Colouring}
 */
function colourByImbalance(profile, reading) {
  return {
    id: "imbalance",
    label: "Imbalance",
    shade(palette, state, node) {
      const name = profile.tree.name[node];
      if (reading(state).isTime && name.isMpi) return palette.ofName(name);
      const { max, mean } = reading(state).work(node);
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
 * @param {(state: State) => Reading} reading
 * @returns {Colouring}
 */
function colourByMpiShare(reading) {
  return {
    id: "mpi",
    label: "MPI share",
    shade: (palette, state, node) => palette.cold(reading(state).mpiShare(node)),
    legend: (palette) => ({ title: "Time in MPI", stops: rampStops(palette.cold, ["0", "25", "50", "75", "100%"]) })
  };
}

/**
 * @param {Profile} profile
 * @param {(state: State) => Reading} reading
 */
export function profileColourings(profile, reading) {
  return [
    colourByName(profile),
    profile.hasSpread && colourByImbalance(profile, reading),
    profile.hasMpi && colourByMpiShare(reading)
  ].filter((colouring) => colouring !== false);
}
