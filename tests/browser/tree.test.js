import assert from "node:assert/strict";
import { drawn } from "./chromium.js";
import { assertHolds, nestlog, pageTest } from "./support.js";

const REST = "2 paths below the threshold";
const paths = (reader) => reader.lines("Tree", "Path");

pageTest("a row has all its figures", "job.xml", async (reader) => {
  const rows = await reader.table("Tree");
  assertHolds(rows[2], { Path: "step", Inclusive: "7.00 s", Self: "0", "In MPI": "57.1%" });
  assertHolds(rows[4], {
    Path: "work",
    Inclusive: "3.00 s",
    Share: "30.0%",
    Self: "3.00 s",
    Calls: "1",
    "Per call": "3.00 s",
    Max: "6.00 s",
    Slowest: "3",
    flops: "12.0 Gflop",
    Rate: "2.00 Gflop/s"
  });
  assert.equal(await reader.row("write").locator(".tag").textContent(), "1/4 ranks");
  assert.equal(
    await reader.row("write").locator(".spread").getAttribute("data-tip"),
    "0 on rank 0, mean 250 ms, 1.00 s on rank 1"
  );
});

pageTest("the threshold goes by the slowest rank, and loses no time", "job.xml", async (reader) => {
  await reader.choose("Threshold", "5%");
  assert.deepEqual((await reader.lines("Tree", "Path", "Inclusive")).slice(-2), ["write | 250 ms", `${REST} | 200 µs`]);
  await reader.page.getByText(REST).dblclick();
  assert.deepEqual((await paths(reader)).slice(-2), ["tiny1", "tiny2"]);
});

pageTest("a heading sorts siblings, and again the other way", "job.xml#threshold=0", async (reader) => {
  await reader.click("Max");
  assert.deepEqual(await paths(reader), ["Main Stage", "solve", "step", "work", "reduce", "write", "tiny1", "tiny2"]);
  await reader.page.locator("[aria-sort=descending] button").click();
  assert.deepEqual(await paths(reader), ["Main Stage", "tiny1", "tiny2", "write", "solve", "step", "reduce", "work"]);
});

pageTest("the hot path is expanded and selected", "job.xml", async (reader) => {
  await reader.click("Collapse");
  assert.deepEqual(await paths(reader), ["Main Stage", "solve", "write", REST]);
  await reader.click("Hot path");
  assert.equal(await reader.selected(), "solve/step/reduce");
  assert.deepEqual(await reader.texts("[role=row][aria-selected=true] .name"), ["reduce"]);
});

pageTest("the keys and the triangles fold and unfold", "job.xml", async (reader) => {
  await reader.page.getByRole("treegrid").focus();
  await reader.press("ArrowDown", "ArrowLeft");
  assert.deepEqual(await paths(reader), ["Main Stage", "solve", "write", REST]);
  await reader.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowDown");
  assert.equal(await reader.selected(), "solve/step/work");
  await reader.press("End", "Enter");
  assert.deepEqual((await paths(reader)).slice(-2), ["tiny1", "tiny2"]);
  await reader.row("step").locator(".twisty").click();
  assert.deepEqual((await paths(reader)).slice(1, 4), ["solve", "step", "write"]);
});

pageTest("a search lists the matches and the way to them, whatever the threshold", "job.xml", async (reader) => {
  await reader.click("Collapse");
  await reader.search("/work|tiny2/");
  assert.deepEqual(await paths(reader), ["Main Stage", "solve", "step", "work", "tiny2"]);
});

pageTest("the tree of metrics chooses the columns", "job.xml", async (reader) => {
  await reader.click("Metrics");
  assert.deepEqual(await reader.texts(".metrics b"), ["memory", "mpi"]);
  for (const name of ["flops", "peak", "sent"]) await reader.page.getByRole("checkbox", { name }).click();
  await reader.click("Close");
  assertHolds((await reader.table("Tree"))[0], {
    flops: undefined,
    "memory/peak": "4.00 MB",
    "mpi/sent": "4.00 kB",
    Rate: "400 B/s"
  });
  await reader.choose("Rank", "1");
  assertHolds((await reader.table("Tree"))[0], { "memory/peak": "2.00 MB", "mpi/sent": "1.00 kB", Rate: "100 B/s" });
});

pageTest("a long table holds only the rows in sight, and scrolls to its end", "deep.xml", async (reader) => {
  await reader.click("Expand");
  const grid = reader.page.getByRole("treegrid");
  assert.equal(await grid.getAttribute("aria-rowcount"), "1002");
  await grid.press("End");
  const rows = await reader.lines("Tree", "Inclusive");
  assert.ok(rows.length < 80);
  assert.equal(rows.at(-1), "1.00 s");
  assert.equal((await reader.texts("nav button")).length, 10);
});

pageTest(
  "a narrow window does not scroll sideways",
  "job.xml",
  async (reader) => {
    for (const tab of await reader.page.getByRole("tab").all()) {
      await tab.click();
      assert.equal(await reader.page.evaluate(() => document.documentElement.scrollWidth), 380);
    }
  },
  { viewport: { width: 380, height: 700 } }
);

pageTest(
  "tags give way to the name, and none is shown in part",
  "killed.xml",
  async (reader) => {
    const shown = (row) =>
      row
        .locator(".name, .tag")
        .evaluateAll((parts) =>
          parts
            .filter((part) => part.getBoundingClientRect().top < part.closest(".row").getBoundingClientRect().bottom)
            .map((part) => (part.scrollWidth > part.clientWidth ? "cut" : part.textContent))
        );
    assert.deepEqual(await shown(reader.row("MPI_Waitall")), ["MPI_Waitall", "1/3 ranks"]);
    await reader.page.setViewportSize({ width: 1800, height: 900 });
    await drawn(reader.page);
    assert.deepEqual(await shown(reader.row("MPI_Waitall")), ["MPI_Waitall", "1/3 ranks", "open"]);
  },
  { viewport: { width: 380, height: 900 } }
);

pageTest(
  "siblings that hold a rank's number are one line, until they are asked for",
  "numbered.xml",
  async (reader) => {
    assert.match((await reader.texts(".findings li"))[0], /^Names that differ from rank to rank: 120 paths/);
    const folded = (await reader.table("Tree")).filter(({ Path }) => Path.includes("patch"));
    assert.deepEqual(
      folded.map(({ Path }) => Path),
      ["120 paths like patch # of rank #"]
    );
    assert.equal(folded[0].Inclusive, nestlog("show", "numbered.xml").match(/like patch.*?\) +(\S+ s)/)[1]);
    await reader.search("patch 2 of rank 39");
    assert.deepEqual(await reader.lines("Tree", "Path"), ["Main Stage", "event 1", "patch 2 of rank 39"]);
  }
);
