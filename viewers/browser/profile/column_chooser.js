// The tree of metrics, in which the reader ticks those that the tree table shows.
import { cached } from "../model/memo.js";
import { ALL_RANKS, scopeOf } from "../model/scope.js";
import { formatAmount } from "../model/units.js";
import { dialogButton, el } from "../widgets/dom.js";
/** @import { Metric, Profile } from "../model/profile.js" */
/** @import { Store } from "../model/store.js" */

/** @param {Metric} metric */
function columnId({ path }) {
  return path.replace(/[%,]/g, encodeURIComponent);
}

/**
 * @param {Profile} profile
 * @param {string} list with commas. Empty is the default, and a comma alone is none.
 */
export function chosenMetrics({ metrics }, list) {
  const ids = (list || "flops").split(",");
  return metrics.filter((metric) => ids.includes(columnId(metric)));
}

/**
 * Nests items by the parts of their metrics' paths. A prefix only groups, and has no figure of its own.
 * @param {Metric[]} metrics
 * @param {(metric: Metric, leaf: string) => HTMLElement} itemOf
 */
function metricTree(metrics, itemOf) {
  const top = el("ul", "metrics");
  /** @type {Map<string, HTMLElement>} */
  const groups = new Map();
  for (const metric of metrics) {
    const parts = metric.path.split("/");
    const list = parts
      .slice(0, -1)
      .reduce(
        (parent, part, i) =>
          cached(groups, parts.slice(0, i + 1).join("/"), () =>
            parent.appendChild(el("li", "", el("b", "", part))).appendChild(el("ul"))
          ),
        /** @type {HTMLElement} */ (top)
      );
    list.append(el("li", "", itemOf(metric, parts[parts.length - 1])));
  }
  return top;
}

/**
 * @param {Profile} profile
 * @param {Store} store
 */
export function columnChooser(profile, store) {
  const change = () => {
    const ticked = profile.metrics.filter((metric) => boxes.get(metric)?.checked);
    store.set({ columns: ticked.map(columnId).join(",") || "," });
  };
  const boxes = new Map(profile.metrics.map((metric) => [metric, el("input", { type: "checkbox", change })]));
  const whole = scopeOf(profile, ALL_RANKS);
  const tree = metricTree(profile.metrics, (metric, leaf) =>
    el(
      "label",
      "",
      boxes.get(metric),
      el("span", "", leaf),
      el("span", "muted", metric.description),
      el("span", "", formatAmount(whole.total(metric.index, 0), metric.unit))
    )
  );
  const controls = dialogButton(
    "Metrics",
    "Choose the metrics that get columns",
    el("h3", "", "Metrics to show as columns"),
    tree
  );
  controls[0].addEventListener("click", () => {
    const shown = chosenMetrics(profile, store.state.columns);
    for (const [metric, box] of boxes) box.checked = shown.includes(metric);
  });
  return controls;
}
