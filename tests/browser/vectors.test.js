// Holds the page's units, shortened names, filters and sets of ranks to support/vectors.tsv, as the terminal is.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { RankSet } from "../../viewers/browser/model/rank_set.js";
import { findMatches } from "../../viewers/browser/model/search.js";
import { shortName } from "../../viewers/browser/model/short_name.js";
import { Tree } from "../../viewers/browser/model/tree.js";
import * as units from "../../viewers/browser/model/units.js";

/** The word is an event, a [stage] or a ~function, with | for a slash. */
function nameOf(word) {
  const text = word.replaceAll("|", "/");
  if (text.startsWith("[")) return { kind: "stage", text: text.slice(1, -1) };
  return text.startsWith("~") ? { kind: "function", text: text.slice(1) } : { kind: "event", text };
}

/** As much of a Tree as a search needs, for one path. */
function treeOf(path) {
  const name = ["[Main Stage]", ...path.split("/")].map(nameOf);
  return {
    name,
    count: name.length,
    parent: name.map((_, node) => node - 1),
    size: name.map((_, node) => name.length - node),
    nodesWhere: Tree.prototype.nodesWhere
  };
}

const RESULTS = {
  duration: ([ns]) => units.formatDuration(Number(ns)),
  count: ([count]) => units.formatCount(Number(count)),
  amount: ([amount, unit]) => units.formatAmount(Number(amount), unit),
  rate: ([rate, unit]) => units.formatRate(Number(rate), unit),
  percent: ([fraction]) => units.formatPercent(Number(fraction)),
  // With the same room for letters: each gap takes two columns fewer here.
  name: ([columns, text, rival], expected) =>
    shortName({ text, rivals: [rival] }, columns - 2 * (expected.split("...").length - 1)),
  filter: ([pattern, path]) => (findMatches(treeOf(path), pattern).isMatch.at(-1) ? "yes" : "no"),
  ranks: ([text]) => new RankSet(text).describe()
};

function asInATerminal(text) {
  return text.replace("µs", "us").replace("−", "-").replaceAll("…", "...") || "?";
}

const lines = readFileSync(new URL("../support/vectors.tsv", import.meta.url), "utf8").split("\n");
for (const line of lines.filter((each) => /^\w/.test(each))) {
  const [kind, ...fields] = line.split("\t");
  const expected = fields.pop();
  test(line, () => assert.equal(asInATerminal(RESULTS[kind](fields, expected)), expected));
}
