// A profile of the Python package, in a page that holds it as a notebook would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { SAMPLES, pageTest } from "./support.js";

const SCRIPT = "import nestlog, sys; print(nestlog.read(sys.argv[1])._repr_html_())";
mkdirSync(`${SAMPLES}/notebook`, { recursive: true });
for (const [name, profile] of Object.entries({ cell: "job.xml", own_code: "own_code.xml" })) {
  const cell = execFileSync(process.env.NESTLOG_INTERPRETER, ["-B", "-c", SCRIPT, profile], {
    cwd: SAMPLES,
    env: { ...process.env, PYTHONPATH: `${process.env.NESTLOG_BUILD}/lib/nestlog/python` }
  });
  writeFileSync(`${SAMPLES}/notebook/${name}.html`, `<!DOCTYPE html><meta charset="utf-8">${cell}`);
}

pageTest("the page works in a frame, which has no URL to keep a search in", "notebook/cell.html", async ({ page }) => {
  const frame = page.frameLocator("iframe");
  await frame.getByRole("searchbox").fill("s*/r*");
  await frame.getByRole("status").getByText("1 path: 4.00 s, 40.0% of the elapsed time").waitFor();
  await frame.getByRole("tab", { name: "Flat" }).click();
  const names = frame.locator('.grid[aria-label="Flat"] .name');
  await names.first().waitFor();
  assert.deepEqual(await names.allTextContents(), ["reduce"]);
});

pageTest("the frame can show all frames too", "notebook/own_code.html", async ({ page }) => {
  const frame = page.frameLocator("iframe");
  await frame.getByRole("button", { name: "All frames" }).click();
  await frame.locator('.grid[aria-label="Tree"] .name', { hasText: "__vfprintf_internal" }).first().waitFor();
  assert.equal(await frame.getByRole("button", { name: "All frames" }).getAttribute("aria-pressed"), "true");
});
