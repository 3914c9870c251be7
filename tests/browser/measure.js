// `node measure.js FILE` times the page for tests/bench/part_page.py. It prints milliseconds, the best of some rounds.
import { pathToFileURL } from "node:url";
import { drawn, launchChromium } from "./chromium.js";

const ROUNDS = 3;
const FRAMES = 60;

/** Runs in the page before its own code. An HTML page hands its XML to the browser's parser itself. */
function timeOpening() {
  let inParser = 0;
  const { parseFromString } = DOMParser.prototype;
  DOMParser.prototype.parseFromString = function (...values) {
    const began = performance.now();
    const parsed = parseFromString.apply(this, values);
    inParser += performance.now() - began;
    return parsed;
  };
  window.opening = new Promise((done) =>
    addEventListener("DOMContentLoaded", () => {
      const loaded = performance.now();
      requestAnimationFrame(() =>
        setTimeout(() => done({ parse: loaded + inParser, draw: performance.now() - loaded - inParser }))
      );
    })
  );
}

/** These two run in the page, and do something on every frame. */
async function zoom(frames) {
  const canvas = document.querySelector("canvas");
  for (let frame = 0; frame < frames; frame++) {
    const deltaY = frame < frames / 2 ? -20 : 20;
    canvas.dispatchEvent(new WheelEvent("wheel", { deltaY, ctrlKey: true, clientX: 600, cancelable: true }));
    await new Promise(requestAnimationFrame);
  }
}

async function scroll(frames) {
  const grid = document.querySelector(".grid");
  for (let frame = 0; frame < frames; frame++) {
    grid.scrollTop += 72;
    await new Promise(requestAnimationFrame);
  }
}

/** The processor time of the page's thread, which other work on the machine does not add to. */
async function busyMs(page, session, act) {
  const read = async () =>
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  const before = await read();
  await act();
  await drawn(page);
  return ((await read()) - before) * 1000;
}

async function measureRound(browser, url) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 }, offline: true });
  page.setDefaultTimeout(300_000);
  await page.addInitScript(timeOpening);
  await page.goto(url);
  const opening = await page.evaluate(() => window.opening);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = (act) => busyMs(page, session, act);
  const click = (text) => busy(() => page.locator(`button:text-is("${text}")`).dispatchEvent("click"));

  const frames = { zooming: (await busy(() => page.evaluate(zoom, FRAMES))) / FRAMES };
  await page.locator("[aria-label=Threshold]").selectOption("0");
  const steps = { "expanding all paths": await click("Expand") };
  frames.scrolling = (await busy(() => page.evaluate(scroll, FRAMES))) / FRAMES;
  steps["opening the heat map"] = await click("Ranks");
  steps["opening the flat table"] = await click("Flat");
  await click("Tree");
  steps["searching"] = await busy(() => page.locator("[type=search]").fill("event 77"));
  steps["switching to one rank"] = await busy(() => page.locator("select[aria-label=Rank]").selectOption("1"));
  await page.close();
  return { ...opening, frames, steps };
}

function best(a, b) {
  return typeof a === "number"
    ? Math.min(a, b)
    : Object.fromEntries(Object.keys(a).map((key) => [key, best(a[key], b[key])]));
}

const browser = await launchChromium();
const rounds = [];
while (rounds.length < ROUNDS) rounds.push(await measureRound(browser, pathToFileURL(process.argv[2]).href));
await browser.close();
console.log(JSON.stringify(rounds.reduce(best)));
