// The program's own code in the page: the two trees, chains of callers, and source lines.
import assert from "node:assert/strict";
import { pageTest } from "./support.js";

const OWN = ["Main Stage", "main", "solve", "save", "write_fields", "write_p", "fprintf", "write_u", "fprintf"];

const names = (reader) => reader.texts('.grid[aria-label="Tree"] .name');

pageTest("the tree leaves out the insides of runtimes, and passes over a chain", "own_code.xml", async (reader) => {
  assert.deepEqual(await names(reader), OWN);
  assert.deepEqual(await reader.texts(".gap"), ["…/"]);
  await reader.row("fprintf").first().click();
  assert.match((await reader.figures()).Self, /^2\.00 s/);
  await reader.findingLink("main/save").click();
  assert.equal(await reader.selected(), "main/save");
});

pageTest("a link of a chain comes back for a search", "own_code.xml", async (reader) => {
  await reader.search("write_registry");
  assert.ok((await names(reader)).includes("write_registry"));
});

pageTest("the reader can ask for all frames, and go back", "own_code.xml", async (reader) => {
  await reader.page.getByRole("button", { name: "All frames" }).click();
  await reader.row("__printf_fp_l").first().waitFor();
  assert.equal((await names(reader)).length, 15);
  await reader.page.goBack();
  await reader.page.locator(".gap").waitFor();
  assert.deepEqual(await names(reader), OWN);
});

pageTest("--all-frames makes that the default", "all_frames.html", async (reader) => {
  assert.equal((await names(reader)).length, 15);
});

pageTest("a hot line stands in its text, which stays text", "lines.html#tab=lines", async (reader) => {
  assert.equal((await reader.lines("Lines", "Line", "Text"))[0], "hot_lines.c:12 | SPIN(0.4); /* in a function */");
  const around = await reader.texts(".around tr");
  assert.equal(around.length, 5);
  assert.equal(await reader.page.locator(".around code").nth(1).textContent(), '    /* <b>&"</script> */');
  assert.deepEqual(await reader.texts(".around p"), []);
});

pageTest("a file that has changed is said to have", "changed.html#tab=lines", async (reader) => {
  assert.match((await reader.texts(".around p"))[0], /^hot_lines\.c has changed since the build/);
});

pageTest(
  "the waiting in a spike is put down to the rank and path that caused it",
  "writer.xml#tab=steps",
  async (reader) => {
    assert.ok((await reader.texts(".steps .swatch")).includes("waiting for write"));
    assert.match((await reader.texts(".sample.caption"))[0], /6 spikes of 6: waiting for rank 0 in write\./);
    const tip = await reader.chart("Steps").point(99.5 / 600, 0.5);
    assert.match(tip, /Spike step 99 waiting for rank 0 in write/);
    assert.deepEqual(tip.match(/rank \d/g), ["rank 0"]);
  }
);
