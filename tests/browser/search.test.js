// What a search does to the tables. In library.xml, halo takes 1 s under restrict and 3 s under smooth.
import assert from "node:assert/strict";
import { pageTest } from "./support.js";

const callers = (reader) => reader.lines("Called by", "Called by", "Inclusive");
const emptyText = (reader) =>
  reader.page
    .locator(".grid:visible .rows")
    .first()
    .evaluate((rows) => getComputedStyle(rows, "::after").content);

pageTest("Callers shows all callers of the name that is searched for", "library.xml", async (reader) => {
  await reader.search("halo");
  await reader.click("Callers", "tab");
  assert.deepEqual(await callers(reader), ["smooth | 3.00 s", "restrict | 1.00 s"]);
  await reader.search("restrict/halo");
  await reader.press("Enter");
  assert.equal(await reader.selected(), "solve/restrict/halo");
  assert.deepEqual(await callers(reader), ["smooth | 3.00 s", "restrict | 1.00 s"]);
  await reader.search("smooth");
  assert.deepEqual(await reader.lines("Calls to", "Calls to", "Inclusive"), ["halo | 3.00 s"]);
});

pageTest(
  "following a call away from the matches ends the search",
  "library.xml#tab=callers&search=halo",
  async (reader) => {
    await reader.row("restrict").dblclick();
    assert.deepEqual(await callers(reader), ["solve | 1.00 s"]);
    assert.equal(await reader.page.getByRole("searchbox").evaluate((input) => input.value), "");
  }
);

pageTest("Flat sums only the matching paths", "library.xml#tab=flat", async (reader) => {
  const rows = () => reader.lines("Flat", "Name", "Self", "Inclusive", "Paths");
  await reader.search("halo");
  assert.deepEqual(await rows(), ["halo | 4.00 s | 4.00 s | 2"]);
  await reader.search("restrict/halo");
  assert.deepEqual(await rows(), ["halo | 1.00 s | 1.00 s | 1"]);
  await reader.row("halo").click();
  assert.equal(await reader.selected(), "solve/restrict/halo");
});

pageTest("a path is found as the terminal or the page prints it", "job.xml", async (reader) => {
  for (const query of ["[solve]/step/work", ".../step/work", "… / step / work", "w…k"]) {
    await reader.search(query);
    assert.deepEqual(await reader.texts("[role=status]"), ["1 path: 3.00 s, 30.0% of the elapsed time"], query);
  }
});

pageTest("a table that the search empties says so", "job.xml#search=nowhere", async (reader) => {
  for (const tab of ["Loops", "Flat", "Ranks"]) {
    await reader.click(tab, "tab");
    assert.equal(await emptyText(reader), '"Nothing here matches the search"', tab);
  }
});
