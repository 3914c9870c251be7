// The page's figures are those of the CSVs and of the command.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SAMPLES, assertHolds, assertPrinted, nestlog, pageTest } from "./support.js";

const TALL = { viewport: { width: 1500, height: 4000 } };
const PREFIXES = { n: 1, µ: 1e3, m: 1e6, s: 1e9, k: 1e3, M: 1e6, G: 1e9, T: 1e12 };

/** Asserts that the value, rounded to the digits shown, is the figure. Times are in nanoseconds. */
function assertShows(figure, value, where) {
  const [, digits, decimals = "", prefix] = /^~?(\d+(?:\.(\d+))?) ?(.?)/.exec(figure || "0");
  const scale = PREFIXES[prefix] ?? 1;
  const csvRounding = figure.endsWith("s") ? 1 : 0;
  const slack = (0.5001 * scale) / 10 ** decimals.length + csvRounding;
  assert.ok(Math.abs(digits * scale - value) <= slack, `${where}: "${figure}" for ${value}`);
}

/** Every row of the tree, by its path. */
async function wholeTree(reader) {
  await reader.choose("Threshold", "None");
  await reader.click("Expand");
  const rows = await reader.table("Tree");
  const levels = await reader.page
    .locator("[aria-level]")
    .evaluateAll((all) => all.map((row) => Number(row.ariaLevel)));
  const names = [];
  return new Map(
    rows.map((row, i) => {
      names.splice(levels[i] - 1, Infinity, row.Path);
      return [names.join("/"), row];
    })
  );
}

for (const [sample, ranks] of [
  ["solver", 3],
  ["sampled", 1000]
]) {
  const csv = JSON.parse(readFileSync(`${SAMPLES}/${sample}.json`, "utf8"));

  pageTest(
    `the tree of ${sample} has the CSV's figures`,
    `${sample}.xml`,
    async (reader) => {
      const tree = await wholeTree(reader);
      assert.deepEqual([...tree.keys()].sort(), csv.paths.map((row) => row.path).sort());
      for (const { path, ...expected } of csv.paths) {
        const row = tree.get(path);
        assertShows(row.Inclusive, expected.time_mean_ns, path);
        assertShows(row.Self, expected.self_mean_ns, path);
        assertShows(row.Max, expected.time_max_ns, path);
        assertShows(row.Calls, expected.calls / ranks, path);
        assertShows(row.flops, expected.flops, path);
        assertShows(row["Waiting caused"], expected.wait_caused_ns, path);
        if (!row["In MPI"]) assert.equal(row.Slowest, expected.time_max_rank, path);
      }
    },
    TALL
  );

  pageTest(
    `the last kept rank of ${sample} has the CSV's figures`,
    `${sample}.xml`,
    async (reader) => {
      const { rank } = csv.ranks.findLast((row) => row.path === "Main Stage");
      await reader.choose("Rank", rank);
      for (const [path, row] of await wholeTree(reader)) {
        const expected = csv.ranks.find((each) => each.rank === rank && each.path === path);
        for (const [title, column] of [
          ["Inclusive", "time_ns"],
          ["Self", "self_ns"],
          ["Calls", "calls"],
          ["flops", "flops"],
          ["Waiting caused", "wait_caused_ns"]
        ]) {
          assertShows(row[title], expected?.[column] ?? 0, path);
        }
      }
    },
    TALL
  );

  pageTest(`the panel of ${sample} has the CSV's figures`, `${sample}.xml`, async (reader) => {
    for (const expected of csv.paths.slice(0, 12)) {
      await reader.page.evaluate(
        (hash) =>
          new Promise((done) => {
            addEventListener("hashchange", () => done(), { once: true });
            location.hash = `path=${hash}`;
          }),
        expected.hash
      );
      const figures = await reader.figures();
      assertShows(figures.Deviation, expected.time_stddev_ns, expected.path);
      assertShows(figures.Minimum.split(" rank")[0], expected.time_min_ns, expected.path);
      assert.equal(/rank (\d+)/.exec(figures.Minimum)[1], expected.time_min_rank);
      assertShows(figures["Shortest call"], expected.call_min_ns, expected.path);
      assertShows(figures["Longest call"], expected.call_max_ns, expected.path);
      assert.equal(figures["All calls"].replaceAll(",", ""), expected.calls);
    }
  });
}

const BY_NAME = ["Self", "Share", "Inclusive", "Share 2", "Calls", "Per call", "Paths"];

for (const sample of ["solver.xml", "hybrid.xml", "petsc.xml"]) {
  pageTest(`the flat table of ${sample} is the command's`, `${sample}#tab=flat`, async (reader) => {
    const text = nestlog("show", sample, "--flat", "--threshold", "0");
    const rows = await reader.table("Flat");
    assert.ok(rows.length >= 3);
    for (const row of rows) assertPrinted(text, [row.Name, ...BY_NAME.map((title) => row[title])]);
  });
}

pageTest("callers and callees are the command's", "solver.xml#tab=flat", async (reader) => {
  await reader.row("matvec").dblclick();
  const [callers, callees] = nestlog("show", "solver.xml", "--callers", "matvec").split("\n  calls\n");
  assert.deepEqual((await reader.lines("Called by", "Called by")).sort(), ["cg", "refresh"]);
  for (const [label, text] of [
    ["Called by", callers],
    ["Calls to", callees]
  ]) {
    for (const row of await reader.table(label))
      assertPrinted(text, [row[label], ...BY_NAME.map((title) => row[title])]);
  }
  await reader.row("halo").dblclick();
  assert.match(await reader.selected(), /matvec\/halo$/);
});

pageTest("recursion counts once in the flat table", "cycle.xml", async (reader) => {
  assert.deepEqual(await reader.lines("Tree", "Inclusive"), ["3.00 s", "3.00 s", "2.00 s", "1.00 s"]);
  await reader.click("Flat", "tab");
  assertHolds((await reader.table("Flat"))[0], { Name: "cycle", Inclusive: "3.00 s", Calls: "3", Paths: "3" });
});

pageTest("the top has the command's findings, as links, and the efficiencies", "job.xml", async (reader) => {
  const printed = [...nestlog("show", "job.xml", "--findings").matchAll(/^\d+\. (.*)/gm)].map((match) => match[1]);
  assert.deepEqual(await reader.texts(".findings li"), printed);
  assert.deepEqual(await reader.headlines(), {
    Elapsed: "10.0 s",
    "Parallel efficiency": "60.0%",
    "Load balance": "66.7%",
    Communication: "90.0%",
    Serialisation: "100.0%",
    Transfer: "90.0%"
  });
  assert.deepEqual(await reader.texts("header .activities li"), ["compute 60.0%", "MPI 40.0%"]);
  assert.match((await reader.texts(".summary"))[0], /^4 ranks on 1 host/);
  await reader.findingLink("solve/step/work").click();
  assert.equal(await reader.selected(), "solve/step/work");
  await reader.click("Run", "tab");
  assert.equal(
    (await reader.plainLines("Efficiency")).at(-1),
    "solve | 8.00 s | 50.0% | 57.1% | 87.5% | 100.0% | 87.5%"
  );
  assertHolds(await reader.figures(".sheet"), {
    mesh: "wing",
    Paths: "8",
    Caused: "~12.0 s 74.8%, while other ranks work",
    Transfer: "~4.03 s 25.2%, while none works"
  });
});

pageTest("a loop has its iterations and routes", "job.xml#tab=loops", async (reader) => {
  assert.equal((await reader.lines("Loops", "Path", "Iterations", "In a call", "Each"))[0], "step | 4 | 1 | 7.00 s");
  assert.deepEqual(await reader.texts(".across > *"), ["100.0%", "reduce + work"]);
  await reader.row("step").click();
  assertHolds(await reader.figures(), { Iterations: "4 in all", "Each iteration": "7.00 s 7.00 s to 7.00 s" });
});

pageTest(
  "sums past 2^53 keep every digit, and so do their differences",
  "ages.xml#width=time&tab=flat",
  async (reader) => {
    await reader.row("outer").click();
    assertHolds(await reader.figures(), {
      "All time": `${(3n * (2n ** 58n + 1n)).toLocaleString("en")} ns`,
      Self: "1 ns 0.0%"
    });
  }
);
