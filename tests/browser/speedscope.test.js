// Our files, as the real speedscope reads them.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { launchChromium } from "./chromium.js";

const browser = await launchChromium();
after(() => browser.close());

async function opened(sample) {
  const page = await browser.newPage({ offline: true });
  await page.goto(new URL("../../node_modules/speedscope/dist/release/index.html", import.meta.url).href);
  await page.locator("input[type=file]").setInputFiles(`${process.env.NESTLOG_BUILD}/tests/browser/samples/${sample}`);
  return page;
}

/** A line for each frame: its name, its total and its self. */
async function frames(page) {
  await page.getByText("Sandwich").click();
  const rows = page.locator("tr:has(td):visible");
  await rows.first().waitFor();
  const table = await rows.evaluateAll((all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent.split(" (")[0]))
  );
  return table.map(([total, self, name]) => `${name} ${total} ${self}`).sort();
}

test("names that end in a number or hold a semicolon are distinct frames of the right width", async () => {
  assert.deepEqual(await frames(await opened("lookalikes.folded")), [
    "Main Stage 15 0",
    "a 9 5",
    "a:b 3 3",
    "b 4 4",
    "level_2 1 1",
    "level_3 2 2"
  ]);
});

test("its own format has units, the mean, and each rank", async () => {
  const page = await opened("job.speedscope.json");
  assert.ok((await frames(page)).includes("work 3.00s 3.00s"));
  for (let rank = 0; rank < 4; rank++) {
    await page.keyboard.press("n");
    await page.getByText(`(${rank + 2}/5)`).waitFor();
  }
  assert.ok((await frames(page)).includes("work 6.00s 6.00s"));
});
