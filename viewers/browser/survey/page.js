// The page of a survey: who loses most, and below that the runs of the row that is selected.
import { formatCount, formatPercent } from "../model/units.js";
import { followTheme, switchTheme } from "../shell/theme.js";
import { activityKey, setActivityColours } from "../widgets/activity_bar.js";
import { button, chooser, chosen, el, fill } from "../widgets/dom.js";
import { Grid } from "../widgets/grid.js";
import { paletteOf } from "../widgets/palette.js";
import { headlineList } from "../widgets/parts.js";
import { followPointerWithTooltip, tooltip } from "../widgets/tooltip.js";
import { QUANTITIES, runsChart } from "./chart.js";
import { readSurvey } from "./model.js";
import { groupColumns, runColumns, usageBar, visibleParts } from "./tables.js";
/** @import { Group, Run, Survey } from "./model.js" */
/** @import { Column } from "../widgets/grid.js" */

/**
 * @param {Survey} survey
 * @param {() => void} changeTheme
 */
function surveyHeader(survey, changeTheme) {
  const { used, lost, lostShare } = survey.usage;
  const keys = visibleParts(survey, survey.usage).map((part) =>
    el("li", "", activityKey(part), " ", el("b", "", formatPercent(part.share)))
  );
  const figures = [
    { label: "Core-hours", value: formatCount(used) },
    { label: "Lost", value: formatCount(lost), tip: survey.key },
    { label: "Lost share", value: formatPercent(lostShare), tip: survey.key }
  ];
  return el(
    "header",
    "",
    el("div", "heading", el("h1", "", "Survey"), el("p", "summary", survey.text)),
    headlineList(figures.filter(({ value }) => value)),
    el("div", "controls", button("Theme", "Switch between light and dark", changeTheme)),
    el(
      "div",
      "overview",
      el(
        "figure",
        { class: "activities", "aria-label": "Where the time went" },
        usageBar(survey, survey.usage),
        el("ul", "", keys)
      )
    )
  );
}

/** @param {Survey} survey */
function surveyWarnings({ warnings }) {
  const items = warnings.map((text) => el("li", "", text));
  const list = el("ul", { "aria-label": "Warnings", tabindex: 0 }, items);
  return items.length > 0 && el("div", "notes", el("section", "warnings", el("h2", "", "Warnings"), list));
}

/**
 * A table that sorts itself, and keeps its selection.
 * @template Row
 * @param {string} label
 * @param {(row: Row) => void} select
 */
function sortedGrid(label, select) {
  /** @type {Row[]} */
  let given = [];
  /** @type {Grid<Row>} */
  const grid = new Grid({
    label,
    select,
    open: select,
    resort(sort) {
      const selected = grid.rows[grid.cursor];
      grid.sort = sort;
      show(grid.columns, given);
      grid.mark(grid.rows.indexOf(selected), false);
    }
  });
  /** @type {(columns: Column<Row>[], rows: Row[]) => void} */
  const show = (columns, rows) => grid.show(columns, grid.sorted(columns, (given = rows)));
  return { grid, show, mark: (/** @type {Row} */ row) => grid.mark(grid.rows.indexOf(row)) };
}

/**
 * @param {HTMLElement} body
 * @param {Element} root
 */
export function showSurvey(body, root) {
  const survey = readSurvey(root);
  /** @type {{isDark: boolean, quantity: string, group?: Group}} */
  const state = { isDark: false, quantity: "" };
  const runs = sortedGrid("Runs", (/** @type {Run} */ run) => runs.mark(run));
  const groups = sortedGrid("Ranking", (/** @type {Group} */ group) => showGroup(group));
  const chart = runsChart(runs.mark);
  const title = el("h2", "title cut");

  /** @param {Partial<typeof state>} change */
  function set(change) {
    Object.assign(state, change);
    document.documentElement.classList.toggle("dark", state.isDark);
    setActivityColours(body, paletteOf(state.isDark));
    chart.show(state.group?.runs ?? [], chosen(QUANTITIES, state.quantity), paletteOf(state.isDark));
  }

  /** @param {Group | undefined} group */
  function showGroup(group) {
    if (group) groups.mark(group);
    title.textContent = group ? `Runs of ${group.label}` : "No runs";
    runs.show(runColumns(survey), [...(group?.runs ?? [])].reverse());
    runs.grid.scrollToTop();
    set({ group });
  }

  /** @param {string} id */
  function showTable(id) {
    const table = chosen(survey.tables, id);
    groups.show(groupColumns(survey, table), table.groups);
    showGroup(groups.grid.rows[0]);
  }

  document.title = "Survey · nestlog";
  body.className = "survey";
  fill(
    body,
    surveyHeader(survey, () => switchTheme({ state, set })),
    surveyWarnings(survey),
    el(
      "main",
      "",
      el("div", "bar", chooser("By", survey.tables, showTable).element, el("span", "muted", survey.key)),
      groups.grid.element,
      el("div", "bar", title, chooser("Show", QUANTITIES, (quantity) => set({ quantity })).element),
      chart.element,
      runs.grid.element
    ),
    tooltip
  );
  followTheme({ state, set });
  followPointerWithTooltip();
  showTable("");
}
