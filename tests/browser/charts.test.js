// The timeline, the waiting that is caused, steps and cores. In job.xml a sample stands for 2^23 ns: all ranks work until
// 2 s, only rank 3 until 6 s, and none until 7 s.
import assert from "node:assert/strict";
import { assertHolds, pageTest } from "./support.js";

const LAPTOP = { viewport: { width: 1366, height: 650 } };
const [RANK_0, RANK_3] = [0.125, 0.875];

const meaning = async (reader) => (await reader.texts(".meaning"))[0];

for (const [file, colorScheme] of [
  ["job.xml", "light"],
  ["job.html", "dark"]
]) {
  pageTest(
    `the timeline of ${file} shows who waits when, and a click selects the path`,
    file,
    async (reader) => {
      await reader.click("Timeline", "tab");
      const [lanes, work] = [reader.chart("Ranks"), reader.chart("At work")];
      assert.equal(
        await lanes.hues([0.1, RANK_0], [0.4, RANK_0], [0.4, RANK_3], [0.65, RANK_3], [0.75, RANK_3]),
        "warm cold warm cold warm"
      );
      assert.equal(await work.hues([0.4, 0.7], [0.4, 0.8], [0.65, 0.9]), "cold warm cold");
      assert.equal(await lanes.point(0.4, RANK_3), "work in solve / step At 4.001 s, rank 3 works while 3 ranks wait");
      assert.equal(
        await lanes.point(0.65, RANK_0),
        "reduceMPI in solve / step At 6.518 s, rank 0 waits while none works"
      );
      assert.equal(
        await work.point(0.4, 0.5),
        "3.985 s to 4.027 s Working 25.0% of all ranks Waiting 75.0% 75.0% reduce solve / step 25.0% work solve / step"
      );
      await lanes.click(0.4, RANK_0);
      assert.equal(await reader.selected(), "solve/step/reduce");
      await reader.search("reduce");
      assert.equal(await lanes.hues([0.1, RANK_0], [0.4, RANK_0]), "grey cold");
    },
    { ...LAPTOP, colorScheme }
  );
}

pageTest(
  "a time range fills the flame graph and the panel, but only beside the timeline",
  "job.xml#tab=timeline",
  async (reader) => {
    await reader.chart("Ranks").drag(0.5, 0.3);
    assert.equal(await meaning(reader), "Time from 2.978 s to 5.033 s, mean over ranks");
    assert.deepEqual(await reader.figures(".time-range"), {
      Waiting: "~75.0% of the time",
      "Waiting most for": "rank 3 ~100.0%"
    });
    assert.deepEqual(await reader.texts(".time-range :is(.share, .name)"), ["75.0%", "reduce", "25.0%", "work"]);
    assert.deepEqual(
      [await reader.frameAt(0.74, 3), await reader.frameAt(0.76, 3)],
      ["solve/step/reduce", "solve/step/work"]
    );
    await reader.click("Zoom");
    await reader.page.reload();
    assert.equal(await reader.chart("Ranks").hues([0.01, RANK_0], [0.99, RANK_0]), "cold cold");
    await reader.choose("Rank", "3");
    assert.deepEqual(await reader.texts(".time-range :is(.share, .name)"), ["100.0%", "work"]);
    await reader.click("Tree", "tab");
    assert.deepEqual([await meaning(reader), await reader.texts(".time-range *")], ["Time on rank 3", []]);
  },
  LAPTOP
);

pageTest(
  "the keys move in the timeline, choose a time range, zoom to it and clear it",
  "job.xml#tab=timeline&width=caused",
  async (reader) => {
    const lanes = reader.chart("Ranks");
    await lanes.element.focus();
    await reader.press("End", "PageUp", "PageUp", "ArrowDown", "Enter");
    assert.equal(await reader.selected(), "write");
    await reader.press("Home");
    assert.equal(await lanes.tip(), "work in solve / step At 0, rank 1 works");
    await reader.press("Shift+PageDown", "Shift+ArrowLeft", "+");
    assert.equal(await meaning(reader), "Waiting caused from 0 to 671 ms, sum over ranks");
    assert.equal((await reader.texts(".ticks span")).at(-1), "600 ms");
    await reader.press("Escape");
    assert.deepEqual(
      [await meaning(reader), (await reader.texts(".ticks span")).at(-1)],
      ["Waiting caused, sum over ranks", "10 s"]
    );
  },
  LAPTOP
);

pageTest(
  "a rank that is not detailed has no lane, but is named when others wait for it",
  "unkept.xml#tab=timeline",
  async (reader) => {
    assert.deepEqual(await reader.texts(".down span"), ["0"]);
    await reader.chart("At work").drag(0.2, 0.8);
    assertHolds(await reader.figures(".time-range"), { "Waiting most for": "rank 1 ~100.0%" });
    assert.equal(await reader.chart("Ranks").point(0.99, 0.5), "Nothing was recorded here for rank 0");
  }
);

pageTest("a time range blames no rank for a few samples, or for little waiting", "job.xml", async (reader) => {
  const culprits = { "100-240": undefined, "300-309": undefined, "0-250": undefined, "300-310": "rank 3 ~100.0%" };
  for (const [timeRange, expected] of Object.entries(culprits)) {
    await reader.follow(`tab=timeline&timeRange=${timeRange}`);
    const figures = await reader.figures(".time-range");
    assert.deepEqual(["Waiting" in figures, figures["Waiting most for"]], [true, expected], timeRange);
  }
});

pageTest("a time range blames neither of two ranks that are late in turn", "turns.xml#tab=timeline", async (reader) => {
  await reader.chart("Ranks").drag(0.1, 0.92);
  assert.deepEqual(Object.keys(await reader.figures(".time-range")), ["Waiting"]);
});

pageTest("a time range blames an activity only for notable waiting", "busy.xml", async (reader) => {
  await reader.follow("tab=timeline&timeRange=0-240");
  assert.deepEqual(Object.keys(await reader.figures(".time-range")), ["Waiting"]);
  await reader.follow("tab=timeline&timeRange=0-400");
  assertHolds(await reader.figures(".time-range"), {
    "Waiting most for": "rank 1 ~100.0%",
    "Caused by": "files ~100.0%"
  });
});

for (const [file, tab] of [
  ["march.xml", "steps"],
  ["march.xml", "loops"],
  ["march.xml", "run"],
  ["busy.xml", "files"]
]) {
  pageTest(`the tab ${tab} says that it is not of the chosen rank`, `${file}#tab=${tab}`, async (reader) => {
    const notes = () => reader.page.getByRole("note").allTextContents();
    assert.deepEqual(await notes(), []);
    await reader.choose("Rank", "1");
    assert.deepEqual(await notes(), ["This tab shows all ranks, and not rank 1 alone."]);
  });
}

pageTest("the panel says that a loop is not of the chosen rank", "march.xml#rank=1", async (reader) => {
  await reader.row("march").click();
  assert.deepEqual(await reader.texts("aside h3"), ["Loop, over all ranks", "Over all ranks"]);
});

pageTest("waiting caused is a column and a width, for all ranks and for one", "job.xml", async (reader) => {
  const caused = async () =>
    (await reader.lines("Tree", "Path", "Waiting caused")).filter((line) => /^(work|reduce)/.test(line)).sort();
  assert.deepEqual(await caused(), ["reduce | ", "work | ~12.0 s"]);
  await reader.choose("Rank", "2");
  assert.deepEqual(await caused(), ["reduce | ", "work | "]);
  await reader.choose("Rank", "All");
  await reader.choose("Width", "Waiting caused");
  assert.equal(await reader.frameAt(0.95, 3), "solve/step/work");
  assertHolds(await reader.figures(), {
    "Waiting caused": "~12.0 s 100.0%",
    Maximum: "~12.0 s rank 3",
    Minimum: "0 rank 0"
  });
  await reader.click("Ranks", "tab");
  assert.deepEqual(await reader.texts(".heat span"), ["0", "0", "0", "~12.0 s"]);
});

pageTest("one rank's part of a run knows what that rank caused", "part.xml", async (reader) => {
  assertHolds(await reader.figures(), { "Waiting caused": "~12.0 s 100.0%" });
});

pageTest(
  "steps are stacked by child, with their spikes",
  "march.xml#tab=steps",
  async (reader) => {
    const steps = reader.chart("Steps");
    assert.deepEqual(await reader.texts(".steps .swatch"), ["compute", "checkpoint", "reduce"]);
    // The scale ends at 46.6 ms.
    assert.equal(
      await steps.hues([0.1, 0.9], [0.1, 0.765], [0.1, 0.7], [0.9, 0.7], [0.9, 0.6]),
      "warm cold grey warm cold"
    );
    assert.equal(await steps.hues([199 / 600, 0.01], [299 / 600, 0.01]), "warm grey");
    assert.equal(
      await steps.point(399 / 600, 0.5),
      "Steps 398 to 399 Mean 272 ms Longest 522 ms step 399, rank 0 Spike step 399 In a step Mean reduce 7.00 ms checkpoint 250 ms compute 15.0 ms"
    );
    await steps.click(0.9, 0.6);
    assert.equal(await reader.selected(), "march/reduce");
    await steps.element.press("Enter");
    assert.equal(await reader.selected(), "march/compute");
    await reader.choose("Scale", "Longest step");
    assert.equal((await reader.texts(".ticks.up span")).at(-1), "500 ms");
  },
  LAPTOP
);

pageTest(
  "memory is shown where it is known, and the ranks' cores in Run",
  "machine.xml#tab=timeline",
  async (reader) => {
    const memory = reader.chart("Memory");
    assert.deepEqual(await reader.texts(".track .muted"), ["all ranks", "8.00 MB"]);
    assert.match(await memory.point(0.1, 0.5), /^Resident memory, .* Not known$/);
    assert.match(await memory.point(0.9, 0.5), / Largest 8.00 MB rank 2 Mean 5.00 MB All ranks 20.0 MB$/);
    await reader.click("Run", "tab");
    assert.deepEqual(await reader.texts("table[aria-label=Cores] tbody :is(tr:first-child, tr:last-child) td"), [
      ...["Mean", "9.00 s90%", "1.00 s10%"],
      ...["rank 3", "6.00 s60%", "4.00 s40%", "0-1"]
    ]);
  }
);

pageTest("a profile without a timeline has none of its views", "functions.xml", async (reader) => {
  assert.deepEqual(await reader.texts("[role=tab]"), ["Tree", "Ranks", "Flat", "Callers", "Run"]);
  assert.doesNotMatch(await reader.page.locator("body").textContent(), /Waiting caused|Serialisation/);
});
