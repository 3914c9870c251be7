// The system's Firefox opens both kinds of file from disk. Playwright cannot drive its long-term release, and Puppeteer can.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch } from "puppeteer-core";
import { drawn } from "./chromium.js";

const browser = await launch({
  browser: "firefox",
  executablePath: process.env.NESTLOG_FIREFOX,
  defaultViewport: { width: 1366, height: 650 },
  extraPrefsFirefox: { "network.dns.disabled": true, "network.proxy.type": 0 }
});
after(() => browser.close());

/** The first two cells of each row in sight. */
async function rowsOf(page, label) {
  await drawn(page);
  return page.$$eval(`.grid[aria-label="${label}"] .rows .row`, (rows) =>
    rows.map((row) => `${row.querySelector(".name, .cut").textContent} | ${row.children[1].textContent}`)
  );
}

function openTab(page, label) {
  return page.$$eval("[role=tab]", (tabs, text) => tabs.find((tab) => tab.textContent === text).click(), label);
}

for (const file of ["job.xml", "job.html"]) {
  test(`Firefox shows ${file}`, async () => {
    const page = await browser.newPage();
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.goto(`${pathToFileURL(process.env.NESTLOG_BUILD)}/tests/browser/samples/${file}`);
    assert.deepEqual((await rowsOf(page, "Tree")).slice(2, 5), ["step | 7.00 s", "reduce | 4.00 s", "work | 3.00 s"]);

    const frame = await page.$eval("canvas", (canvas) => {
      const { left, top, width } = canvas.getBoundingClientRect();
      const colour = [...canvas.getContext("2d").getImageData(0.2 * width, 69, 1, 1).data];
      return { x: left + 0.2 * width, y: top + 77, colour };
    });
    assert.deepEqual(frame.colour, [0x9c, 0xc6, 0xee, 255]);
    await page.mouse.click(frame.x, frame.y);
    assert.equal(await page.$eval("aside .name", (name) => name.textContent), "reduce");

    await openTab(page, "Timeline");
    await drawn(page);
    const waiting = await page.$eval(".plot[aria-label=Ranks] canvas", (canvas) => [
      ...canvas.getContext("2d").getImageData(0.4 * canvas.width, 0.1 * canvas.height, 1, 1).data
    ]);
    assert.deepEqual(waiting, [0x3f, 0x7c, 0xc4, 255]);

    await page.keyboard.type("/step/w*");
    await openTab(page, "Flat");
    assert.deepEqual(await rowsOf(page, "Flat"), ["work | 3.00 s"]);
    assert.deepEqual(faults, []);
    await page.close();
  });
}
