// Where the time went. `busy` in samples.py describes busy.xml, and `write_busy` sleepy.xml and totals.xml.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SAMPLES, assertHolds, nestlog, pageTest } from "./support.js";

const MISLEAD = "Efficiencies say little here, since they count time blocked or without a core as work.";
const SLEEPY = ["compute 25.0%", "MPI 15.0%", "files 20.0%", "threads 10.0%", "blocked ~25.0%", "no core ~5.0%"];
const [RANK_0, RANK_1] = [0.25, 0.75];
const STRIPES = 8;

const head = (reader) => reader.texts("header .activities li");
const panel = (reader) => reader.texts("aside .activities li");
const graphLegend = (reader) => reader.texts(".graph .legend > *");

/** Of each bar, the widths of its parts in per cent. */
function widths(reader, selector) {
  return reader.page
    .locator(`${selector} .segments`)
    .evaluateAll((bars) =>
      bars.map((bar) =>
        [...bar.children].map((part) => Math.round((1000 * part.getBoundingClientRect().width) / bar.offsetWidth) / 10)
      )
    );
}

/** The labels of the head's bar that have these colours. */
async function named(reader, colours) {
  const labels = await reader.texts("header .dot");
  const fills = await reader.page
    .locator("header .segments i")
    .evaluateAll((parts) => parts.map((part) => getComputedStyle(part).backgroundColor));
  return colours.map((colour) => labels[fills.indexOf(`rgb(${colour.join(", ")})`)]);
}

async function frames(reader, ...places) {
  const colours = [];
  for (const place of places) colours.push(await reader.colourAt(...place));
  return named(reader, colours);
}

pageTest("the head has the activities, and then the efficiencies", "busy.xml", async (reader) => {
  assert.deepEqual(await head(reader), ["compute 55.0%", "MPI 15.0%", "files 20.0%", "threads 10.0%"]);
  assert.deepEqual(await widths(reader, "header"), [[55, 15, 20, 10]]);
  assert.deepEqual(await reader.headlines(), {
    Elapsed: "10.0 s",
    "Parallel efficiency": "85.0%",
    "Load balance": "85.0%",
    Communication: "100.0%",
    Serialisation: "100.0%",
    Transfer: "100.0%",
    "Thread efficiency": "55.9%"
  });
  const bar = reader.page.getByRole("figure", { name: "Where the time went" });
  await bar.getByRole("listitem").nth(2).hover();
  assert.deepEqual(await reader.texts(".tooltip"), [
    "files 2.00 s, 20.0%. In MPI-IO, in calls on files, or blocked on one"
  ]);
});

pageTest("a job that sleeps does not look efficient", "sleepy.xml#tab=run", async (reader) => {
  assert.deepEqual(await head(reader), SLEEPY);
  assert.deepEqual(await reader.headlines(), { Elapsed: "10.0 s" });
  assert.deepEqual(await reader.texts("header .caveat, [aria-label=Efficiency] > p"), [MISLEAD, MISLEAD]);
  assertHolds(await reader.figures(".sheet"), { "Thread efficiency": "55.9%" });
});

for (const file of ["old.xml", "functions.xml", "hybrid.xml", "part.xml", "killed.xml", "totals.xml", "petsc.xml"]) {
  pageTest(`the shares of ${file} are the command's`, file, async (reader) => {
    assert.deepEqual(await head(reader), /^Time: (.*)/m.exec(nestlog("show", file))?.[1].split(", ") ?? []);
  });
}

pageTest("a profile that knows no activities has no bar and no such colours", "folded.xml", async (reader) => {
  assert.equal(await reader.page.locator(".activities, option[value=activity]").count(), 0);
});

pageTest(
  "the bar and its legend fit a phone, and keep their colours in print",
  "sleepy.xml",
  async (reader) => {
    const { page } = reader;
    const edges = await page
      .locator("header :is(li, i)")
      .evaluateAll((all) => all.map((each) => each.getBoundingClientRect().right));
    assert.equal(Math.round(Math.max(...edges)), 360 - 16);
    assert.deepEqual(await widths(reader, "header"), [[25, 15, 20, 10, 25, 5]]);
    await page.emulateMedia({ media: "print" });
    const part = page.locator("header i").first();
    assert.equal(await part.evaluate((each) => getComputedStyle(each).printColorAdjust), "exact");
  },
  { viewport: { width: 360, height: 700 } }
);

pageTest("a comparison has a bar for each run", "activities.html", async (reader) => {
  assert.deepEqual(await reader.texts("[aria-label='Where the time went: Old'] li"), [
    "compute 5.50 s",
    "MPI 1.50 s",
    "files 2.00 s",
    "threads 1.00 s"
  ]);
  assert.deepEqual(await reader.texts("[aria-label='Where the time went: New'] li"), ["compute 3.25 s", "MPI 1.25 s"]);
  assert.deepEqual(await widths(reader, "header"), [
    [55, 15, 20, 10],
    [32.5, 12.5]
  ]);
});

pageTest("runs that know only compute have no bars", "unlike.html", async (reader) => {
  assert.deepEqual(await widths(reader, "header"), []);
});

pageTest("a scaling study has a bar for each size", "scaling.html#tab=sizes", async (reader) => {
  assert.deepEqual(await reader.texts("header .runs > span"), ["1 rank", "4 ranks"]);
  assert.deepEqual(await head(reader), ["compute 100.0%", "compute 72.2%", "MPI 27.8%"]);
  assert.deepEqual(await widths(reader, ".sheet"), [[100], [84.6, 15.4], [72.2, 27.8]]);
});

pageTest("MPI-IO and a barrier of threads are work, and not MPI", "busy.xml", async (reader) => {
  const inMpi = async () => (await reader.lines("Tree", "Path", "In MPI")).filter((line) => line.endsWith("%"));
  await reader.click("Expand");
  assert.deepEqual(await inMpi(), ["Main Stage | 15.0%", "save | 50.0%", "MPI_Barrier | 100.0%"]);
  const bars = await reader.page.locator(".bars > span").evaluateAll((all) => all.map((bar) => bar.ariaLabel));
  assert.deepEqual(bars, ["rank 0: 10.0 s, 3.00 s in MPI", "rank 1: 10.0 s"]);
  assert.deepEqual(await graphLegend(reader), ["stage", "event", "files", "MPI", "threads"]);
  assert.deepEqual(await frames(reader, [0.6, 2], [0.9, 1]), ["files", "threads"]);
  await reader.choose("Rank", "1");
  assert.deepEqual(await inMpi(), []);
});

for (const colorScheme of ["light", "dark"]) {
  pageTest(
    `the graph and the timeline have the bar's colours, in the ${colorScheme} theme`,
    "sleepy.xml#tab=timeline",
    async (reader) => {
      const labels = ["compute", "MPI", "files", "threads", "blocked", "no core"];
      await reader.choose("Colour", "Activity");
      assert.deepEqual([await graphLegend(reader), await reader.texts(".tabs .swatch")], [labels, labels]);
      const places = [
        [0.8, 1],
        [0.48, 2],
        [0.63, 2],
        [0.94, 1],
        [0.3, 1],
        [0.33, 1, STRIPES]
      ];
      assert.deepEqual(await frames(reader, ...places), labels);
      const [lanes, work] = [reader.chart("Ranks"), reader.chart("At work")];
      const along = await lanes.colours([0.1, RANK_0], [0.3, RANK_0], [0.3, RANK_1], [0.55, RANK_1], [0.8, RANK_0]);
      assert.deepEqual(await named(reader, along), labels.slice(0, 5));
      const stacked = await work.colours([0.3, 0.25], [0.3, 0.75], [0.8, 0.5]);
      assert.deepEqual(await named(reader, stacked), ["MPI", "files", "blocked"]);
      assert.match(await lanes.point(0.3, RANK_1), /rank 1 works while 1 rank waits files$/);
      assert.match(await work.point(0.3, 0.5), /Working 50.0% of all ranks files 50.0% Waiting 50.0%/);
    },
    { colorScheme }
  );
}

pageTest("the colours follow the rank, the width and the time range", "sleepy.xml#colour=activity", async (reader) => {
  await reader.choose("Rank", "1");
  assert.deepEqual(await frames(reader, [0.5, 1], [0.05, 1, STRIPES]), ["files", "compute"]);
  await reader.canvas.hover(await reader.at(0.2, 1));
  assertHolds(await reader.figures(".tooltip"), {
    compute: "1.00 s 28.6%",
    blocked: "~1.50 s ~42.9%",
    "no core": "~1.00 s ~28.6%"
  });
  await reader.choose("Rank", "0");
  assert.deepEqual(await frames(reader, [0.5, 1], [0.05, 1, STRIPES]), ["MPI", "blocked"]);
  await reader.choose("Rank", "All");
  await reader.choose("Width", "Waiting caused");
  assert.deepEqual(await frames(reader, [0.5, 0]), ["files"]);
  await reader.choose("Width", "Time");
  await reader.click("Timeline", "tab");
  await reader.chart("At work").drag(0.52, 0.58);
  assert.deepEqual(await frames(reader, [0.5, 0]), ["threads"]);
});

pageTest("each path's activities are the CSV's, for all ranks and for each", "sleepy.xml", async (reader) => {
  const { paths, ranks } = JSON.parse(readFileSync(`${SAMPLES}/sleepy.json`, "utf8"));
  const columns = {
    MPI: "mpi_ns",
    files: "io_ns",
    threads: "thread_wait_ns",
    blocked: "blocked_ns",
    "no core": "no_core_ns"
  };
  assert.deepEqual(await panel(reader), SLEEPY);
  await reader.click("Expand");
  for (const row of [...paths, ...ranks]) {
    await reader.choose("Rank", row.rank ?? "All");
    await reader.row(row.path.split("/").at(-1)).click();
    const expected = Object.entries(columns)
      .filter(([, column]) => row[column] > 0)
      .map(([label, column]) => `${label} ${((100 * row[column]) / (row.time_ns ?? row.time_mean_ns)).toFixed(1)}%`);
    const shown = (await panel(reader)).filter((text) => !text.startsWith("compute"));
    assert.deepEqual(
      shown.map((text) => text.replace("~", "")),
      expected,
      row.path
    );
  }
});

pageTest("paths do not claim what only the kernel's totals know", "totals.xml#colour=activity", async (reader) => {
  const caveat = "Here compute includes blocked and no core";
  assert.equal((await head(reader)).at(-1), "blocked ~30.0%");
  assert.deepEqual(await graphLegend(reader), [caveat, "compute", "MPI", "files", "threads"]);
  assert.deepEqual(await reader.texts("aside [aria-label=Activities] > p"), [`${caveat}.`]);
});

pageTest("waiting caused says what the late rank was doing", "busy.xml", async (reader) => {
  assertHolds(await reader.figures(), { "Waiting caused": "~2.99 s 100.0%", "Caused by": "files ~100.0%" });
  await reader.click("Expand");
  assert.deepEqual(
    (await reader.lines("Tree", "Path", "Mostly")).filter((line) => !line.endsWith("| ")),
    ["Main Stage | files", "save | files", "MPI_File_write | files"]
  );
  await reader.click("Run", "tab");
  assertHolds(await reader.figures(".sheet"), { "Caused by files": "~2.99 s 100.0%", "Caused by compute": undefined });
  await reader.click("Timeline", "tab");
  await reader.chart("At work").drag(0.1, 0.4);
  assertHolds(await reader.figures(".time-range"), {
    "Waiting most for": "rank 1 ~100.0%",
    "Caused by": "files ~100.0%"
  });
  await reader.choose("Rank", "0");
  assertHolds(await reader.figures(), { "Caused by": undefined });
});
