// Opens the samples from disk, offline, and reads the page as a user sees it.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { drawn, launchChromium } from "./chromium.js";

export const SAMPLES = `${process.env.NESTLOG_BUILD}/tests/browser/samples`;
export const LEVEL_PX = 22;

const browser = await launchChromium();
const context = await browser.newContext({ offline: true });
after(() => browser.close());

function hueOf([red, , blue]) {
  return red > blue + 25 ? "warm" : blue > red + 25 ? "cold" : "grey";
}

/** A place on a chart is two fractions, from its left and from its top. */
class Chart {
  constructor(page, label) {
    this.page = page;
    this.element = page.getByRole("application", { name: label, exact: true });
  }

  /** Moves the pointer there, and gives the tooltip's text on one line. */
  async point(x, y) {
    await drawn(this.page);
    const box = await this.element.boundingBox();
    await this.page.mouse.move(box.x + x * box.width, box.y + y * box.height);
    return this.tip();
  }

  async tip() {
    return (await this.page.locator(".tooltip").innerText()).replace(/\s+/g, " ").trim();
  }

  async click(x, y) {
    await this.point(x, y);
    await this.page.mouse.down();
    await this.page.mouse.up();
  }

  async drag(from, to) {
    await this.point(from, 0.5);
    await this.page.mouse.down();
    await this.point(to, 0.5);
    await this.page.mouse.up();
  }

  /** The red, green and blue at each place. */
  async colours(...places) {
    await drawn(this.page);
    return this.element.locator("canvas").evaluate(
      (canvas, all) =>
        all.map(([x, y]) => [
          ...canvas
            .getContext("2d")
            .getImageData(x * canvas.width, y * canvas.height, 1, 1)
            .data.slice(0, 3)
        ]),
      places
    );
  }

  async hues(...places) {
    return (await this.colours(...places)).map(hueOf).join(" ");
  }
}

class Reader {
  constructor(page) {
    this.page = page;
    this.canvas = page.locator(".flame canvas");
  }

  /** The rows in sight, each an object of cells by heading. A heading that repeats gets a 2. */
  table(label) {
    return this.page.locator(`.grid[aria-label="${label}"]`).evaluate(async (grid) => {
      await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
      const [head, ...rows] = [...grid.querySelectorAll("[role=row]")].map((row) =>
        [...row.children].map((cell) => (cell.querySelector(".name") ?? cell).textContent)
      );
      const titles = head.map((title, i) => (head.indexOf(title) < i ? `${title} 2` : title));
      return rows.map((row) => Object.fromEntries(row.map((cell, i) => [titles[i], cell])));
    });
  }

  /** Some columns of a table, as a line of text for each row. */
  async lines(label, ...titles) {
    return (await this.table(label)).map((row) => titles.map((title) => row[title]).join(" | "));
  }

  /** The rows of a small table, each as a line of text. */
  plainLines(label) {
    return this.page
      .locator(`table[aria-label="${label}"] tbody tr`)
      .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent).join(" | ")));
  }

  findingLink(path) {
    return this.page.locator(".findings").getByRole("link", { name: path, exact: true }).first();
  }

  chart(label) {
    return new Chart(this.page, label);
  }

  /** The figures in a part of the page, as "value note" by label. */
  figures(selector = "aside") {
    return this.page.locator(`${selector} dt`).evaluateAll((terms) =>
      Object.fromEntries(
        terms.map((term) => {
          const value = term.nextElementSibling;
          return [term.textContent, `${value.textContent} ${value.nextElementSibling?.textContent ?? ""}`.trim()];
        })
      )
    );
  }

  /** Those of the head, less the peak of memory, which no clock drives. */
  async headlines() {
    const figures = await this.figures("header");
    assert.match(figures["Peak memory"], /^[\d.]+ MB/);
    delete figures["Peak memory"];
    return figures;
  }

  texts(selector) {
    return this.page.locator(selector).allTextContents();
  }

  /** The selected path, below the root. */
  async selected() {
    return (await this.texts("nav button")).slice(1).join("/");
  }

  async zoomed() {
    return (await this.texts("nav [aria-current]"))[0];
  }

  row(name) {
    return this.page
      .locator(".rows .row:visible")
      .filter({ has: this.page.locator(".name").getByText(name, { exact: true }) });
  }

  click(name, role = "button") {
    return this.page.getByRole(role, { name, exact: true }).click();
  }

  choose(label, option) {
    return this.page.getByRole("combobox", { name: label }).selectOption({ label: option });
  }

  search(text) {
    return this.page.getByRole("searchbox").fill(text);
  }

  /** Goes to a link within the page, given without its #. */
  follow(link) {
    return this.page.evaluate(
      (fragment) =>
        new Promise((done) => {
          addEventListener("hashchange", () => done(), { once: true });
          location.hash = fragment;
        }),
      link
    );
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  /** A place on the flame graph, by a fraction of its width and a level. */
  async at(x, level) {
    await drawn(this.page);
    return { position: { x: x * (await this.canvas.boundingBox()).width, y: (level + 0.5) * LEVEL_PX } };
  }

  /** The path that a click there selects. */
  async frameAt(x, level) {
    await this.canvas.click(await this.at(x, level));
    return this.selected();
  }

  /** The red, green and blue that are drawn there, above the label or so many pixels below its middle. */
  async colourAt(x, level, down = -8) {
    const { position } = await this.at(x, level);
    return this.canvas.evaluate(
      (canvas, { x, y }) => [...canvas.getContext("2d").getImageData(x, y, 1, 1).data.slice(0, 3)],
      { x: position.x, y: position.y + down }
    );
  }

  async hueAt(x, level) {
    return hueOf(await this.colourAt(x, level));
  }
}

/** A test of one sample. It also fails if the page throws, logs an error or asks for any other file. */
export function pageTest(name, file, check, { viewport = { width: 1500, height: 1200 }, ...media } = {}) {
  test(name, async () => {
    const page = await context.newPage();
    await page.setViewportSize(viewport);
    await page.emulateMedia({ reducedMotion: "reduce", ...media });
    const url = `${pathToFileURL(SAMPLES)}/${file}`;
    const faults = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("request", (request) => request.url().startsWith(url.split("#")[0]) || faults.push(request.url()));
    try {
      await page.goto(url);
      await check(new Reader(page), faults);
      assert.deepEqual(faults, []);
    } finally {
      await page.close();
    }
  });
}

/** Whether both ends of it are in the window, with nothing over them. */
export async function isInSight(locator) {
  await drawn(locator.page());
  return locator.evaluate((element) => {
    const { left, right, top, bottom } = element.getBoundingClientRect();
    return [document.elementFromPoint(left + 2, top + 2), document.elementFromPoint(right - 2, bottom - 2)].every(
      (found) => element.contains(found)
    );
  });
}

/** What the command prints, in the page's typography. */
export function nestlog(...words) {
  const options = { cwd: SAMPLES, encoding: "utf8", env: { ...process.env, COLUMNS: "1000" } };
  const text = execFileSync(`${process.env.NESTLOG_BUILD}/bin/nestlog`, words, options);
  return text.replace(/(?<=\d) us\b/g, " µs").replace(/(?<=\s)-(?=\d)/g, "−");
}

/** Asserts that a line of the command's output starts with these cells. */
export function assertPrinted(text, cells) {
  const wanted = `${cells.filter(Boolean).join(" ")} `;
  const lines = text.split("\n").map(
    (line) =>
      `${line
        .trim()
        .replace(/ +/g, " ")
        .replace(/^\[(.*)\]/, "$1")} `
  );
  assert.ok(
    lines.some((line) => line.startsWith(wanted)),
    `no line starts with "${wanted}" in\n${text}`
  );
}

export function assertHolds(actual, expected) {
  assert.deepEqual(Object.fromEntries(Object.keys(expected).map((key) => [key, actual[key]])), expected);
}
