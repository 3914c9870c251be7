// A profile of the Python package, in a page that holds it as a notebook would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { SAMPLES, pageTest } from "./support.js";

const SCRIPT = "import nestlog; print(nestlog.read('job.xml')._repr_html_())";
const cell = execFileSync(process.env.NESTLOG_INTERPRETER, ["-B", "-c", SCRIPT], {
  cwd: SAMPLES,
  env: { ...process.env, PYTHONPATH: `${process.env.NESTLOG_BUILD}/lib/nestlog/python` }
});
mkdirSync(`${SAMPLES}/notebook`, { recursive: true });
writeFileSync(`${SAMPLES}/notebook/cell.html`, `<!DOCTYPE html><meta charset="utf-8">${cell}`);

pageTest("the page works in a frame, which has no URL to keep a search in", "notebook/cell.html", async ({ page }) => {
  const frame = page.frameLocator("iframe");
  await frame.getByRole("searchbox").fill("s*/r*");
  await frame.getByRole("status").getByText("1 path: 4.00 s, 40.0% of the elapsed time").waitFor();
  await frame.getByRole("tab", { name: "Flat" }).click();
  const names = frame.locator('.grid[aria-label="Flat"] .name');
  await names.first().waitFor();
  assert.deepEqual(await names.allTextContents(), ["reduce"]);
});
