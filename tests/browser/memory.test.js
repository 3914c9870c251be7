// The Memory tab, and a study of the heap. In memory.xml both ranks leak, and rank 1 has a spike.
import assert from "node:assert/strict";
import { assertHolds, nestlog, pageTest } from "./support.js";

const MEMORY = "memory.xml#tab=memory";

pageTest("the peaks and the holders are the command's", MEMORY, async (reader) => {
  const printed = nestlog("show", "memory.xml", "--memory");
  assert.ok(printed.includes(`, peak memory ${(await reader.figures("header"))["Peak memory"]}\n`));
  assert.deepEqual((await reader.texts(".sample p")).slice(0, 3), printed.split("\n\n")[1].split("\n"));
  const holders = await reader.lines("Holders", "Who holds the heap of rank 1", "At peak", "At end", "Growth");
  assert.deepEqual(holders.slice(0, 3), [
    "workspace | 315 MB |  | ",
    "set_up | 67.1 MB | 67.1 MB | ",
    "history | 62.9 MB | 105 MB | 69.2 MB"
  ]);
});

pageTest("the flame graph can be as wide as the heap at its peak, or at the end", MEMORY, async (reader) => {
  await reader.click("Heap at its peak");
  assert.equal(await reader.frameAt(0.3, 1), "workspace");
  await reader.click("Heap at the end");
  assert.equal(await reader.frameAt(0.3, 1), "history");
});

pageTest("a study of the heap is in bytes", "heap_scaling.html", async (reader) => {
  const [worst] = await reader.table("Losses");
  assertHolds(worst, { Lost: "12.6 MB", Amount: "16.8 MB", "Shrinks by": "1" });
});
