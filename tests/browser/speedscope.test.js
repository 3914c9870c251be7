// Folded stacks, as the real speedscope reads them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { launchChromium } from "./chromium.js";

test("names that end in a number or hold a semicolon are distinct frames of the right width", async (t) => {
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage({ offline: true });
  await page.goto(new URL("../../node_modules/speedscope/dist/release/index.html", import.meta.url).href);
  await page
    .locator("input[type=file]")
    .setInputFiles(`${process.env.NESTLOG_BUILD}/tests/browser/samples/lookalikes.folded`);
  await page.getByText("Sandwich").click();
  const rows = page.locator("tr:has(td)");
  await rows.first().waitFor();
  const table = await rows.evaluateAll((all) =>
    all.map((row) => [...row.cells].map((cell) => cell.textContent.split(" (")[0]))
  );
  assert.deepEqual(table.map(([total, self, name]) => `${name} ${total} ${self}`).sort(), [
    "Main Stage 15 0",
    "a 9 5",
    "a:b 3 3",
    "b 4 4",
    "level_2 1 1",
    "level_3 2 2"
  ]);
});
