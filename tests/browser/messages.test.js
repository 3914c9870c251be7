// The matrix of messages, and the sizes of calls.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { SAMPLES, assertHolds, pageTest } from "./support.js";

const LAPTOP = { viewport: { width: 1366, height: 650 } };

pageTest(
  "the matrix has what the receivers counted, and Enter chooses a sender",
  "messages.xml#tab=messages",
  async (reader) => {
    const counted = readFileSync(`${SAMPLES}/messages.txt`, "utf8")
      .trim()
      .split("\n")
      .map((line) => line.split(",").map(Number));
    const fromRank1 = counted.filter(([from]) => from === 1);
    const matrix = reader.chart("Messages");
    for (const [, to, messages] of fromRank1) {
      const tip = await matrix.point((to + 0.5) / 4, 1.5 / 4);
      assert.equal(tip.split(" Bytes")[0], `From rank 1 to rank ${to} Messages ${messages.toLocaleString("en")}`);
    }
    await matrix.element.focus();
    await reader.press("ArrowUp", "ArrowDown", "Enter");
    await reader.choose("Show", "Messages");
    assert.deepEqual(
      (await reader.plainLines("Pairs")).map((line) => line.split(" | ", 2)),
      fromRank1.sort((a, b) => b[2] - a[2] || a[1] - b[1]).map(([, to, messages]) => [`1 → ${to}`, String(messages)])
    );
  },
  LAPTOP
);

pageTest(
  "many ranks are in blocks, with their hosts marked",
  "grid.xml#tab=messages",
  async (reader) => {
    const matrix = reader.chart("Messages");
    const cell = (from, to) => [(to + 0.5) / 128, (from + 0.5) / 128];
    assert.equal(await matrix.hues(cell(0, 124), cell(0, 64)), "warm grey");
    assert.equal(
      await matrix.point(...cell(0, 124)),
      "From ranks 0-15 to ranks 1984-1999 Messages 138,000 Bytes 1.10 GB 8.00 kB each"
    );
    assert.equal(await matrix.point(...cell(0, 64)), "From ranks 0-15 to ranks 1024-1039 Nothing was sent");
    assertHolds(await reader.figures(".messages"), { Bytes: "426 GB ~31% within a host", Peers: "9" });
    assert.deepEqual(await reader.texts(".messages .dot"), ["one host"]);
    assert.equal((await reader.plainLines("Pairs"))[0], "0 → 1 | 3000 | 24.0 MB");
  },
  LAPTOP
);

pageTest(
  "sizes are of all below the selected path, and minor ones share a row",
  "machine.xml#tab=messages",
  async (reader) => {
    assert.deepEqual(await reader.plainLines("Calls by size"), [
      "0 B | 1 | 0 | 0.0% | ",
      "4 B–4 KiB | 10 | 1.00 s | 6.3% | 4.09 kB/s",
      "2–4 MiB | 30 | 15.0 s | 93.8% | 4.19 MB/s"
    ]);
    await reader.findingLink("solve/step/work").click();
    await reader.click("Messages", "tab");
    assert.deepEqual(await reader.texts("[aria-label=Sizes] :is(p, table)"), ["None were recorded in work."]);
  }
);
