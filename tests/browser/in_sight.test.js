// After a change, the selection is in sight, or else the top row. The templates of library.xml fill 60% to 100% of the
// graph, down to level 30.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { drawn } from "./chromium.js";
import { LEVEL_PX, SAMPLES, isInSight, pageTest } from "./support.js";

const LAPTOP = { viewport: { width: 1366, height: 650 } };

const selectedName = ({ page }) => page.locator(".row[aria-selected=true]:visible .name");
const topName = ({ page }) => page.locator(".row[aria-rowindex='2']:visible .name");

async function scrollToEnd({ page }) {
  await page.locator(".grid:visible").evaluate((grid) => grid.scrollTo(0, grid.scrollHeight));
  await drawn(page);
}

/** The first and the last level of the graph that are whole in its box. */
function levelsInSight({ page }) {
  return page
    .locator(".flame")
    .evaluate(
      ({ scrollTop, clientHeight }, px) => [Math.ceil(scrollTop / px), Math.floor((scrollTop + clientHeight) / px) - 1],
      LEVEL_PX
    );
}

pageTest(
  "a list that is sorted or searched starts at its top",
  "library.xml#tab=flat",
  async (reader) => {
    await reader.row("halo").click();
    await scrollToEnd(reader);
    await reader.click("Inclusive");
    assert.deepEqual([await topName(reader).textContent(), await isInSight(topName(reader))], ["Main Stage", true]);
    await scrollToEnd(reader);
    await reader.search("step");
    assert.deepEqual([await topName(reader).textContent(), await isInSight(topName(reader))], ["step0", true]);
  },
  LAPTOP
);

for (const tab of ["tree", "flat"]) {
  pageTest(
    `in the tab ${tab}, the row of a match stays in sight when the search ends`,
    `library.xml#tab=${tab}`,
    async (reader) => {
      await reader.search("step9");
      for (const key of ["Enter", "Escape"]) {
        await reader.press(key);
        assert.deepEqual(
          [await selectedName(reader).textContent(), await isInSight(selectedName(reader))],
          ["step9", true],
          key
        );
      }
    },
    LAPTOP
  );
}

pageTest(
  "the tree keeps its selection in sight when it is sorted",
  "library.xml",
  async (reader) => {
    await reader.row("halo").first().click();
    await reader.click("Path");
    assert.deepEqual([await selectedName(reader).textContent(), await isInSight(selectedName(reader))], ["halo", true]);
  },
  LAPTOP
);

pageTest(
  "Enter zooms to a match that is too thin to see",
  "library.xml",
  async (reader) => {
    await reader.search("needle");
    await reader.press("Enter");
    assert.deepEqual([await reader.zoomed(), await levelsInSight(reader)], ["needle", [24, 31]]);
    assert.equal(await reader.hueAt(0.5, 8), "warm");
    assert.ok(await isInSight(selectedName(reader)));
    await reader.press("Escape", "Escape");
    assert.deepEqual([await reader.zoomed(), await levelsInSight(reader)], ["Main Stage", [24, 31]]);
  },
  LAPTOP
);

pageTest(
  "a link to a free zoom shows the frames that it zooms to, or its selection",
  "library.xml#span=0.7_0.8",
  async (reader) => {
    assert.deepEqual(await levelsInSight(reader), [23, 30]);
    const xml = readFileSync(`${SAMPLES}/library.xml`, "utf8");
    const linkTo = (name) => `path=${new RegExp(`<node [^>]*${name}[^>]* hash="(\\w+)"`).exec(xml)[1]}&span=0.7_0.8`;
    await reader.follow(linkTo("Face5"));
    assert.deepEqual(await levelsInSight(reader), [5, 12]);
    await reader.follow(linkTo("smooth"));
    assert.deepEqual(await levelsInSight(reader), [23, 30]);
  },
  LAPTOP
);
