// The hottest source lines of the run.
import { memo } from "../model/memo.js";
import { fileName } from "../model/sources.js";
import { formatDuration, formatPercent } from "../model/units.js";
import { listView } from "../shell/list.js";
import { el, fill } from "../widgets/dom.js";
import { numberColumn } from "../widgets/grid.js";
import { pathLabel } from "../widgets/parts.js";
import { excerpt } from "./excerpt.js";
/** @import { Profile } from "../model/profile.js" */
/** @import { Matches } from "../model/search.js" */
/** @import { HotLine } from "../model/sources.js" */
/** @import { Store } from "../model/store.js" */
/** @import { Column } from "../widgets/grid.js" */
/** @import { View } from "../widgets/tabs.js" */
/** @import { ProfileReport } from "./report.js" */

const NO_TEXT = "For the text of these lines, write the page with nestlog convert --source DIR.";

/**
 * @param {Profile} profile
 * @returns {Column<HotLine>[]}
 */
function hotLineColumns({ tree, sources, runNs }) {
  /** @param {HotLine} line */
  const place = ({ file, number }) => `${fileName(file)}:${number}`;
  /** @param {HotLine} line */
  const textOf = ({ file, number }) => sources.files.get(file)?.texts.get(number)?.trim() ?? "";
  /** @param {HotLine} line */
  const doubt = ({ file }) => {
    const { caveat, texts } = sources.files.get(file) ?? {};
    return (
      !!caveat && el("span", { class: "tag", "data-tip": `${file} ${caveat}` }, texts?.size ? "changed" : "missing")
    );
  };
  /** @type {(Column<HotLine> | false)[]} */
  const columns = [
    {
      title: "Line",
      width: 170,
      key: place,
      cell: (line) => el("span", { class: "file", "data-tip": line.file }, el("bdi", { dir: "ltr" }, place(line)))
    },
    numberColumn("Time", ({ ns }) => ns, formatDuration, 70),
    numberColumn("Share", ({ ns }) => ns / runNs, formatPercent, 60),
    {
      title: "Most of it in",
      width: 200,
      grow: 1,
      key: ({ node }) => tree.place(node),
      cell: ({ node }, room) => pathLabel(tree, node, room)
    },
    sources.files.size > 0 && {
      title: "Text",
      width: 260,
      grow: 2,
      key: textOf,
      cell: (line) => [doubt(line), el("code", "cut", textOf(line))]
    }
  ];
  return columns.filter((column) => column !== false);
}

/**
 * A search keeps the lines whose file matches, and those that lie within a match.
 * @param {ProfileReport} report
 * @param {Store} store
 * @returns {View}
 */
export function hotLinesView(report, store) {
  const { sources } = report.profile;
  const columns = hotLineColumns(report.profile);
  const listing = memo((/** @type {Matches | null} */ matches) => ({
    columns,
    rows: sources.hotLines.filter(({ file, node }) => !matches || matches.matchesText(file) || matches.isWithin[node])
  }));
  const around = el("div", "sample around");
  let chosen = sources.hotLines[0];
  const showAround = memo((/** @type {HotLine} */ { file, number }) => {
    /** @param {number} at */
    const timeAt = (at) => sources.hotLines.find((line) => line.file === file && line.number === at)?.ns;
    fill(
      around,
      excerpt(sources, file, [number], (at) => (timeAt(at) ? formatDuration(Number(timeAt(at))) : ""))
    );
    around.hidden = !around.hasChildNodes();
  });
  const list = listView(store, {
    label: "Lines",
    sortedBy: "Time",
    listing: (state) => listing(report.matches(state)),
    isSelected: (line, path) => line === chosen && line.node === path,
    select: (line) => store.select((chosen = line).node),
    open: ({ node }) => store.reveal(node)
  });
  const note = sources.caveat + (sources.files.size ? "" : NO_TEXT);
  return {
    element: el("div", "stack", list.element, around, note && el("p", "muted sample", note)),
    controls: el("span", "muted", "With the runtimes that a line calls, but without MPI."),
    update(state) {
      if (chosen.node !== state.path) chosen = sources.hotLines.find(({ node }) => node === state.path) ?? chosen;
      list.update(state);
      showAround(chosen);
    }
  };
}
