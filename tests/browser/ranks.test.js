import assert from "node:assert/strict";
import { assertHolds, pageTest } from "./support.js";

const bars = (reader) => reader.page.locator(".bars > span");

pageTest("a rank can be shown alone", "job.xml", async (reader) => {
  await reader.choose("Rank", "3");
  assert.equal(await reader.frameAt(0.59, 3), "solve/step/work");
  assert.equal(await reader.frameAt(0.61, 3), "solve/step/reduce");
  assertHolds((await reader.table("Tree"))[2], { Path: "step", "In MPI": "14.3%" });
  await reader.press("[", "[");
  assert.equal(await reader.frameAt(0.89, 1), "write");
  assert.deepEqual(await reader.texts(".meaning"), ["Time on rank 1"]);
});

pageTest("the selected path has a bar a rank, which chooses that rank", "job.xml", async (reader) => {
  await reader.row("step").click();
  assert.equal(await bars(reader).last().getAttribute("aria-label"), "rank 3: 7.00 s, 1.00 s in MPI");
  await reader.row("work").click();
  const heights = await bars(reader)
    .locator("i")
    .evaluateAll((all) => all.map((bar) => bar.style.height));
  assert.deepEqual(heights, ["33.33%", "33.33%", "33.33%", "100%"]);
  await bars(reader).last().click();
  assertHolds(await reader.figures(), { Time: "6.00 s 60.0%" });
  await bars(reader).last().click();
  assertHolds(await reader.figures(), { Time: "3.00 s 30.0%" });
});

pageTest("the heat map has each rank's self time, and the slow rank is warm", "job.xml#tab=ranks", async (reader) => {
  assert.deepEqual((await reader.lines("Ranks", "Path", "Mean self")).slice(0, 2), [
    "reduce | 4.00 s",
    "work | 3.00 s"
  ]);
  const cells = reader.row("work").locator(".heat > span");
  assert.deepEqual(await cells.allTextContents(), ["2.00 s", "2.00 s", "2.00 s", "6.00 s"]);
  assert.deepEqual(await reader.row("Main Stage").locator(".heat > span").allTextContents(), [
    "2.00 s",
    "1.00 s",
    "2.00 s",
    "2.00 s"
  ]);
  const colours = await cells.evaluateAll((all) =>
    all.map((cell) => cell.style.backgroundColor.match(/\d+/g).map(Number))
  );
  assert.deepEqual(
    colours.map(([red, , blue]) => red > blue),
    [false, false, false, true]
  );
  await cells.last().hover();
  assert.deepEqual(await reader.texts(".tooltip"), ["rank 3: 6.00 s, +100% against the mean"]);
  assert.deepEqual(await reader.texts(".sample"), []);
});

pageTest("a sample of ranks is said to be one", "sampled.xml#tab=ranks", async (reader) => {
  const note = "Only 70 of 1,000 ranks are detailed; means and extremes cover them all.";
  assert.deepEqual(await reader.texts(".sample"), [note, note]);
  assert.equal(await bars(reader).count(), 70);
  assert.match((await reader.figures()).Maximum, /rank \d+ on node\d+$/);
});

pageTest("with no detailed ranks there are still the extremes", "faster.xml", async (reader) => {
  assert.deepEqual(await reader.texts("[role=tab]"), ["Tree", "Timeline", "Memory", "Flat", "Callers", "Loops", "Run"]);
  assertHolds((await reader.table("Tree"))[4], { Path: "work", Max: "4.00 s", Slowest: "3" });
});

pageTest("workers count in thread time, and not in time", "threads.xml", async (reader) => {
  assert.deepEqual(await reader.lines("Tree", "Path", "Inclusive", "Time", "Calls", "Per call"), [
    "Main Stage | 5.00 s | 1.00 s | 1 | 1.00 s",
    "assemble | 5.00 s | 1.00 s | 1 | 1.00 s",
    "kernel | 4.00 s | 0 | 4 | 1.00 s"
  ]);
  assert.equal(await reader.frameAt(0.79, 2), "assemble/kernel");
  assert.deepEqual(await reader.texts("aside tbody td:nth-child(2)"), Array(4).fill("1.00 s"));
});

pageTest("with threads too, the slowest rank is the one that works", "hybrid.xml#colour=imbalance", async (reader) => {
  assert.deepEqual(await reader.lines("Tree", "Path", "Max work", "Slowest", "Max"), [
    "Main Stage | 10.0 s | 1 | 16.0 s",
    "step | 9.00 s | 1 | 9.00 s",
    "work | 9.00 s | 1 | 9.00 s",
    "reduce |  |  | 8.00 s",
    "kernel | 6.00 s | 1 | 6.00 s"
  ]);
  assert.deepEqual(await reader.row("step").locator(".uneven").allTextContents(), ["", "9.00 s", "1"]);
  assert.equal(await reader.row("reduce").locator(".uneven").count(), 0);
  assert.equal(await reader.frameAt(0.5, 1), "step");
  assert.deepEqual(await reader.colourAt(0.5, 1), await reader.colourAt(0.2, 2));
  assert.equal(await reader.hueAt(0.5, 1), "warm");
  assertHolds(await reader.figures(), {
    "Thread time": "9.00 s 90.0%",
    "Mean work": "5.00 s outside MPI",
    "Max work": "9.00 s rank 1"
  });
  await reader.choose("Rank", "0");
  assertHolds(await reader.figures(), { "Thread time": "9.00 s 90.0%" });
});

pageTest("a rank that is not detailed is named where it has the most", "unkept.xml#tab=ranks", async (reader) => {
  const rows = await reader.lines("Ranks", "Path", "Max self", "On rank");
  assert.deepEqual(rows.slice(0, 3), ["work | 9.00 s | 1", "kernel | 6.00 s | 1", "reduce | 8.00 s | 0"]);
  assert.deepEqual(await reader.texts(".uneven"), ["9.00 s", "1", "6.00 s", "1"]);
  await reader.row("kernel").click();
  assert.deepEqual(await reader.texts("[aria-label='Threads, over all ranks'] p"), [
    "On rank 0, which has the longest thread of the detailed ranks:"
  ]);
});

pageTest(
  "with no detailed ranks, threads have their figures and one time per call",
  "bare.xml#width=time&tab=flat",
  async (reader) => {
    await reader.row("kernel").click();
    assertHolds(
      (await reader.table("Flat")).find((row) => row.Name === "kernel"),
      { Inclusive: "0", "Per call": "2.25 s" }
    );
    assertHolds(await reader.figures(), {
      Calls: "2 2.25 s each",
      Mean: "2.25 s of 4 calling threads",
      Longest: "4.00 s rank 1",
      Shortest: "1.00 s rank 0"
    });
  }
);
