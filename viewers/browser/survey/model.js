// A survey, as viewers/formats/survey_xml.c writes it.
import { readShares } from "../model/activities.js";
import { attribute, childNamed, childrenNamed, numbersAttribute, textAttribute } from "../model/attributes.js";

/** @typedef {{used: number, lost: number, lostShare: number, shares: number[]}} Usage in core-hours; NaN is unknown */
/** @typedef {ReturnType<typeof readRun>} Run */
/** @typedef {{label: string, finding: string, usage: Usage, runs: Run[]}} Group */
/** @typedef {ReturnType<typeof readSurvey>} Survey */

const HOUR_S = 3600;

/**
 * @param {Element | undefined} element
 * @returns {Usage}
 */
function readUsage(element) {
  const [used, lost, explained, ...parts] = numbersAttribute(element, "usage");
  return {
    used: used / HOUR_S,
    lost: lost / HOUR_S,
    lostShare: lost / explained,
    shares: parts.map((part) => part / explained)
  };
}

/** @param {Element} element */
function readRun(element) {
  /** @param {string} name */
  const text = (name) => textAttribute(element, name);
  return {
    file: text("file"),
    program: text("program"),
    user: text("user"),
    job: [text("job"), text("step")].filter(Boolean).join("."),
    finding: text("finding"),
    ending: text("ending"),
    startedMs: Date.parse(attribute(element, "started")),
    elapsedNs: parseFloat(attribute(element, "elapsed")),
    ranks: parseFloat(attribute(element, "ranks")),
    usage: readUsage(element)
  };
}

/**
 * @param {Element} table
 * @param {Run[]} runs
 */
function readTable(table, runs) {
  const keys = attribute(table, "by").split(" ");
  /** @type {Group[]} */
  const groups = childrenNamed(table, "row").map((row) => ({
    label: keys.map((key) => textAttribute(row, key)).join(", "),
    finding: textAttribute(row, "finding"),
    usage: readUsage(row),
    runs: numbersAttribute(row, "runs").map((run) => runs[run])
  }));
  return { id: keys.join("-"), label: keys.join(", "), groups };
}

/** @param {Element} root */
export function readSurvey(root) {
  const head = childNamed(root, "survey");
  const runs = childrenNamed(childNamed(root, "runs"), "run").map(readRun);
  /** @param {string} tag */
  const lines = (tag) => childrenNamed(head, tag).map((line) => textAttribute(line, "text"));
  return {
    text: attribute(head, "text"),
    key: attribute(head, "key"),
    usage: readUsage(head),
    /** In the order of a usage's shares. Compute is the first. */
    parts: readShares(head),
    warnings: [...lines("warning"), ...lines("unread")],
    tables: childrenNamed(root, "table").map((table) => readTable(table, runs))
  };
}
