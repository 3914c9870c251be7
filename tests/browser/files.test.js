// Files of every kind open, and show only what they hold.
import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";
import { SAMPLES, assertHolds, pageTest } from "./support.js";

const MARKUP = "<img src=x onerror=document.title='run'>";
/** One cannot be opened, four are PETSc's own, and the others differ little from samples that are. */
const SKIPPED = [
  "damaged.html",
  "hiding1.xml",
  "hiding2.xml",
  "twins1.xml",
  "twins2.xml",
  "scattered.xml",
  "templates.xml",
  "hybrid.xml",
  "machine.xml",
  "grid.xml",
  "totals.xml"
];

test("the page's own code is under 400 kB", () => {
  const [, script] = readFileSync(`${SAMPLES}/job.html`, "latin1").split("<script>");
  assert.ok(script.length > 10_000 && script.length < 400_000, `it has ${script.length} bytes`);
});

pageTest("the XML needs no XSLT", "job.xml", async (reader) => {
  assert.deepEqual(await reader.page.evaluate(() => [typeof XSLTProcessor, document.title]), [
    "undefined",
    "play · nestlog"
  ]);
});

pageTest("the browser lays out none of the data, and says what the page needs", "job.xml", async ({ page }) => {
  const session = await page.context().newCDPSession(page);
  await session.send("Emulation.setScriptExecutionDisabled", { value: true });
  await page.reload();
  const [display, notice] = await page.evaluate(() => [
    getComputedStyle(document.querySelector("nodes")).display,
    getComputedStyle(document.documentElement, "::before").content
  ]);
  assert.equal(display, "none");
  assert.match(notice, /needs JavaScript/);
});

pageTest("a killed job's page says where its ranks were, the odd one first", "killed.xml", async (reader) => {
  assert.deepEqual(await reader.texts(".notes section:first-child a"), ["rank 2", "ranks 0-1", "workers of ranks 0-2"]);
  await reader.click("rank 2", "link");
  assert.equal(await reader.selected(), "solve/halo/MPI_Waitall");
  assertHolds(await reader.figures(), { "Still open on": "rank 2" });
});

pageTest("a hung job's page says first of all who waits for whom", "machine.xml", async (reader) => {
  assert.deepEqual(await reader.texts(".notes section:first-child :is(h2, li)"), [
    "Stuck",
    "rank 0 waits for rank 1 (tag 7), which waits for rank 0 (tag 7): a deadlock"
  ]);
});

pageTest("of many lone ranks, the one that does not wait comes first", "scattered.xml", async (reader) => {
  const places = await reader.texts(".notes section:first-child li:visible");
  assert.deepEqual([places.length, places[0]], [6, "rank 5: stuck for 0 s"]);
});

for (const file of readdirSync(SAMPLES).filter((name) => /\.(xml|html)$/.test(name) && !SKIPPED.includes(name))) {
  pageTest(
    `every tab, width and colour of ${file} shows only real figures`,
    file,
    async ({ page }) => {
      const seen = await page.evaluate(async () => {
        let text = "";
        const look = () => {
          text +=
            document.body.textContent + [...document.querySelectorAll("[data-tip]")].map((each) => each.dataset.tip);
        };
        for (const tab of document.querySelectorAll("[role=tab]")) {
          tab.click();
          await new Promise(requestAnimationFrame);
          look();
          for (const select of document.querySelectorAll("main > .bar select")) {
            for (const index of new Set([select.length - 1, 0])) {
              select.selectedIndex = index;
              select.dispatchEvent(new Event("change"));
              look();
            }
          }
        }
        return text;
      });
      assert.match(seen, file === "subtree.html" ? /step/ : /Main Stage/);
      assert.equal(/.{0,40}(NaN|Infinity|undefined|null|false|\[object).{0,40}/.exec(seen)?.[0], undefined);
    },
    { viewport: { width: 1200, height: 700 } }
  );
}

for (const file of ["names.xml", "names.html"]) {
  pageTest(`names in ${file} stay text`, file, async (reader) => {
    const names = await reader.lines("Tree", "Path");
    const expected = [
      MARKUP,
      "main.<locals>.f",
      "R&D",
      "]]>",
      "</script>",
      "<!--",
      'a"b',
      "%s%n",
      "größe",
      "two\\nlines",
      "(other)",
      "\\xe2\\x80\\xaegnp.exe"
    ];
    assert.deepEqual(
      expected.filter((name) => !names.includes(name)),
      []
    );
    assert.equal(names.filter((name) => /^x{9,}…x{9,}$/.test(name)).length, 1);
    await reader.row(MARKUP).click();
    await reader.click("Run", "tab");
    assert.ok((await reader.texts(".warnings li"))[0].includes(`"${MARKUP}" ended while "inner" was still open`));
    assert.equal(await reader.page.locator("img, .other").count(), 0);
    assert.equal(await reader.page.evaluate(() => document.documentElement.scrollWidth), 1500);
  });
}

pageTest("folded stacks have times and nothing else", "folded.xml", async (reader) => {
  assert.deepEqual((await reader.table("Tree"))[1], {
    Path: "solve",
    Inclusive: "8.00 s",
    Share: "80.0%",
    Self: "1.00 s"
  });
  assert.deepEqual(await reader.texts("[role=tab]"), ["Tree", "Flat", "Callers", "Run"]);
  assert.equal(await reader.page.locator("main > .bar select:visible").count(), 0);
  assert.deepEqual(Object.keys(await reader.figures()), ["Time", "Self"]);
  assert.equal(await reader.page.locator("aside h3:visible").count(), 0);
});

pageTest("a PETSc report has extremes and estimated calls, but no ranks of its own", "petsc.xml", async (reader) => {
  assert.deepEqual(await reader.texts("[role=tab]"), ["Tree", "Flat", "Callers", "Run"]);
  await reader.row("work").click();
  assertHolds(await reader.figures(), {
    Calls: "~1 3.00 s each",
    Maximum: "6.00 s rank 3",
    Deviation: undefined,
    "Longest call": undefined
  });
  assert.deepEqual(Object.keys(await reader.figures("header")), ["Elapsed"]);
});

pageTest("a damaged file says so", "damaged.html", async (reader, faults) => {
  assert.deepEqual(await reader.texts("[role=alert]"), ["nestlog cannot show this file: its XML is damaged"]);
  assert.deepEqual(faults.splice(0), ["its XML is damaged"]);
});
