// The Files tab. Of the 1,024 rows of busy.xml, all but two are one open of 1 µs, by a path that the profile lacks.
import assert from "node:assert/strict";
import { assertHolds, assertPrinted, nestlog, pageTest } from "./support.js";

const MARKUP = "/in/<img src=x onerror=document.title='run'>";
const FILES = "busy.xml#tab=files";

pageTest("the files and their calls are the command's", FILES, async (reader) => {
  const [written, read, other] = await reader.table("Files");
  assert.deepEqual(written, {
    File: "/out/u.#",
    Files: "~300",
    Ranks: "1",
    Opens: "300",
    Reads: "",
    Read: "",
    Writes: "600",
    Written: "6.00 MB",
    Syncs: "3",
    Time: "3.00 s",
    Slowest: "3.00 s",
    "Main caller": "MPI_File_write"
  });
  assertHolds(read, { File: MARKUP, Files: "1", Ranks: "2", Reads: "2", Read: "4.00 kB", Slowest: "500 ms" });
  assertHolds(other, { File: "/tmp/aaaaa", Time: "1.00 µs", "Main caller": "" });
  assert.equal(await reader.page.locator("img").count(), 0);
  assert.deepEqual(await reader.lines("Calls on files", "Call", "Calls", "Read", "Written", "Time"), [
    "MPI_File_write | 1 |  | 6.00 MB | 3.00 s",
    "fread | 2 | 4.00 kB |  | 1.00 s"
  ]);
  const text = nestlog("show", "busy.xml", "--files");
  for (const row of [written, other]) assertPrinted(text, Object.values(row).slice(0, -1));
  assertPrinted(text, Object.values((await reader.table("Calls on files"))[1]));
});

pageTest("a file leads to its main caller in the tree", FILES, async (reader) => {
  const grid = reader.page.getByRole("grid", { name: "Files", exact: true });
  await grid.getByText(MARKUP).click();
  assert.equal(await reader.selected(), "fread");
  await grid.getByText("/tmp/aaaaa").dblclick();
  assert.deepEqual(
    [await reader.selected(), await reader.texts("[role=tab][aria-selected=true]")],
    ["fread", ["Files"]]
  );
  await grid.getByRole("link", { name: "MPI_File_write" }).click();
  assert.deepEqual(await reader.texts("[role=treegrid] [aria-selected=true] .name"), ["MPI_File_write"]);
  assert.deepEqual(await reader.texts("[role=tab][aria-selected=true]"), ["Tree"]);
});

pageTest("all files can be sorted, reached and searched", FILES, async (reader) => {
  const grid = reader.page.getByRole("grid", { name: "Files", exact: true });
  const names = () => reader.lines("Files", "File");
  assert.equal(await grid.getAttribute("aria-rowcount"), "1025");
  await grid.getByRole("button", { name: "Reads" }).click();
  assert.equal((await names())[0], MARKUP);
  await grid.getByRole("button", { name: "File", exact: true }).click();
  await grid.press("End");
  assert.equal((await names()).at(-1), "/tmp/ddddb");
  await reader.search("tmp/dddd");
  assert.deepEqual(await names(), ["/tmp/dddda", "/tmp/ddddb"]);
  await reader.search("save");
  assert.deepEqual([await names(), await reader.lines("Calls on files", "Call")], [["/out/u.#"], ["MPI_File_write"]]);
});

pageTest("a profile without files has no such tab", "job.xml#tab=files", async (reader) => {
  assert.equal((await reader.texts("[role=tab]")).join(" "), "Tree Timeline Ranks Memory Flat Callers Loops Run");
});
