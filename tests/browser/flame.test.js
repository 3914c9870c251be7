// The flame graph of the job: solve is 80% of its width, step 70%, and in that reduce 40% and then work 30%.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertHolds, pageTest } from "./support.js";

pageTest("frames are as wide as their times, heaviest first", "job.xml", async (reader) => {
  assert.equal(await reader.frameAt(0.395, 3), "solve/step/reduce");
  assert.equal(await reader.frameAt(0.405, 3), "solve/step/work");
  assert.equal(await reader.frameAt(0.795, 1), "solve");
  assert.equal(await reader.frameAt(0.805, 1), "write");
  assert.deepEqual(await reader.texts("[role=row][aria-selected=true] .name"), ["write"]);
  assert.deepEqual([await reader.hueAt(0.395, 3), await reader.hueAt(0.695, 3)], ["cold", "warm"]);
  assert.deepEqual(await reader.colourAt(0.705, 3), [255, 255, 255]);
});

pageTest("a level of frames that are each too narrow to see is still drawn", "wide.xml", async (reader) => {
  assert.equal(await reader.hueAt(0.5, 1), "warm");
  assert.match(await reader.frameAt(0.5, 1), /^f\d+$/);
});

pageTest("a frame has a tooltip", "job.xml", async (reader) => {
  await reader.canvas.hover(await reader.at(0.5, 3));
  assertHolds(await reader.figures(".tooltip"), {
    Time: "3.00 s 30.0%",
    Calls: "1 3.00 s each",
    Maximum: "6.00 s rank 3",
    Minimum: "2.00 s rank 0"
  });
});

pageTest("a double click zooms in; a breadcrumb and Escape zoom out", "job.xml", async (reader) => {
  await reader.canvas.dblclick(await reader.at(0.5, 3));
  assert.equal(await reader.frameAt(0.01, 3), "solve/step/work");
  await reader.click("step");
  assert.equal(await reader.frameAt(0.56, 3), "solve/step/reduce");
  assert.equal(await reader.frameAt(0.95, 3), "solve/step/work");
  await reader.press("Escape");
  assert.equal(await reader.frameAt(0.81, 1), "write");
});

pageTest(
  "an animated zoom arrives",
  "job.xml",
  async (reader) => {
    await reader.canvas.dblclick(await reader.at(0.5, 3));
    await reader.page.waitForFunction(() => {
      const canvas = document.querySelector("canvas");
      return canvas.getContext("2d").getImageData(canvas.width - 5, 70, 1, 1).data[2] < 200;
    });
  },
  { reducedMotion: "no-preference" }
);

pageTest("selecting a path outside the zoom brings it into sight", "job.xml", async (reader) => {
  await reader.row("work").dblclick();
  assert.equal(await reader.zoomed(), "work");
  await reader.row("reduce").click();
  assert.equal(await reader.zoomed(), "step");
});

pageTest("the wheel zooms at the pointer, and dragging pans", "job.xml", async (reader) => {
  const { mouse, keyboard } = reader.page;
  await reader.canvas.hover(await reader.at(0.001, 3));
  await keyboard.down("Control");
  for (let i = 0; i < 3; i++) await mouse.wheel(0, -100);
  await keyboard.up("Control");
  assert.equal(await reader.frameAt(0.9, 3), "solve/step/reduce");
  const { x, y } = await reader.canvas.boundingBox();
  await mouse.down();
  await mouse.move(x + 10, y + 77);
  await mouse.up();
  assert.equal(await reader.frameAt(0.9, 3), "solve/step/work");
  await reader.click("Reset zoom");
  assert.equal(await reader.frameAt(0.81, 1), "write");
});

pageTest("the keys move and zoom", "job.xml", async (reader) => {
  await reader.page.getByRole("application").focus();
  await reader.press("ArrowDown", "ArrowDown", "ArrowDown", "ArrowRight", "Enter");
  assert.deepEqual([await reader.selected(), await reader.zoomed()], ["solve/step/work", "work"]);
  await reader.press("Backspace", "ArrowUp", "ArrowRight");
  assert.deepEqual([await reader.selected(), await reader.zoomed()], ["write", "Main Stage"]);
});

pageTest("a search dims the rest, and gives the matched share", "job.xml", async (reader) => {
  const before = [await reader.colourAt(0.2, 3), await reader.colourAt(0.5, 3)];
  await reader.press("/");
  await reader.page.keyboard.type(" WORK ");
  assert.notDeepEqual(await reader.colourAt(0.2, 3), before[0]);
  assert.deepEqual(await reader.colourAt(0.5, 3), before[1]);
  const cases = [
    ["WORK", "1 path: 3.00 s, 30.0% of the elapsed time"],
    ["/WORK/", "1 path: 3.00 s, 30.0% of the elapsed time"],
    ["solve/step", "1 path: 7.00 s, 70.0% of the elapsed time"],
    ["solve/work", "No match"],
    ["TINY?", "2 paths: 200 µs, 0.0% of the elapsed time"],
    ["s*/r*", "1 path: 4.00 s, 40.0% of the elapsed time"],
    ["/(/", "/(/ is no regular expression: unterminated group"],
    ["", ""],
    ["/^(step|w)/", "3 paths: 7.25 s, 72.5% of the elapsed time"]
  ];
  for (const [query, status] of cases) {
    await reader.search(query);
    assert.deepEqual(await reader.texts("[role=status]"), [status]);
  }
  await reader.press("Enter", "Enter");
  assert.equal(await reader.selected(), "solve/step/work");
});

pageTest("the width can be a counter", "job.xml", async (reader) => {
  await reader.choose("Width", "Flops");
  assert.equal(await reader.frameAt(0.01, 3), "solve/step/work");
  assertHolds(await reader.figures(), { Self: "12.0 Gflop 100.0%" });
});

pageTest("colours can stand for imbalance or for the share of MPI", "job.xml", async (reader) => {
  await reader.choose("Colour", "Imbalance");
  assert.deepEqual([await reader.hueAt(0.5, 3), await reader.hueAt(0.5, 2)], ["warm", "warm"]);
  await reader.choose("Colour", "MPI share");
  assert.deepEqual([await reader.hueAt(0.2, 3), await reader.hueAt(0.5, 3)], ["cold", "grey"]);
  assert.ok((await reader.colourAt(0.2, 3))[0] < (await reader.colourAt(0.2, 2))[0]);
});

pageTest("the graph is saved as a picture, which names its search", "job.xml#search=work", async (reader) => {
  await reader.page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = [];
    CanvasRenderingContext2D.prototype.fillText = function (...values) {
      window.written.push(values[0]);
      fillText.apply(this, values);
    };
  });
  const [download] = await Promise.all([reader.page.waitForEvent("download"), reader.click("Save PNG")]);
  const picture = readFileSync(await download.path());
  assert.deepEqual(
    [download.suggestedFilename(), picture.toString("latin1", 1, 4), picture.readUInt32BE(16)],
    ["job.png", "PNG", 2848]
  );
  assert.equal(
    await reader.page.evaluate(() => window.written.find((text) => text.startsWith("play"))),
    "play · Time, mean over ranks · Search “work”, 1 path: 3.00 s, 30.0% of the elapsed time"
  );
});

pageTest("the URL holds the choices, and Back undoes a zoom", "job.xml", async (reader) => {
  const { page } = reader;
  await reader.choose("Rank", "3");
  await reader.click("Flat", "tab");
  await reader.search("r");
  await page.waitForURL(/search=r/);
  await reader.canvas.dblclick(await reader.at(0.1, 3));
  await page.waitForURL(/zoom=/);
  await page.reload();
  assert.deepEqual([await reader.selected(), await reader.zoomed()], ["solve/step/work", "work"]);
  assert.deepEqual(await reader.lines("Flat", "Name", "Self"), ["work | 6.00 s", "reduce | 1.00 s", "write | 0"]);
  await page.goBack();
  await page.locator("nav [aria-current]", { hasText: "Main Stage" }).waitFor();
});

pageTest("Back undoes one step of any kind, and the link restores them all", "job.xml", async (reader) => {
  const { page } = reader;
  const keys = () => page.evaluate(() => [...new URLSearchParams(location.hash.slice(1)).keys()].sort().join(" "));
  await reader.canvas.hover(await reader.at(0.001, 3));
  await page.keyboard.down("Control");
  await page.mouse.wheel(0, -100);
  await page.keyboard.up("Control");
  await page.waitForURL(/span=/);
  await reader.search("e");
  await reader.choose("Colour", "Imbalance");
  await reader.click("Flat", "tab");
  await reader.click("Name");
  await page.reload();
  assert.deepEqual(await reader.lines("Flat", "Name"), ["Main Stage", "reduce", "solve", "step", "write"]);
  const left = ["colour search span tab", "colour search span", "search span", "span"];
  for (const expected of left) {
    await page.goBack();
    assert.equal(await keys(), expected);
  }
  assert.equal(await page.getByRole("searchbox").evaluate((input) => input.value), "");
  assert.equal(await reader.frameAt(0.55, 3), "solve/step/reduce");
});

pageTest("changes of one field in quick succession are one step", "job.xml", async ({ page }) => {
  const added = await page.getByRole("searchbox").evaluate((input) => {
    const before = history.length;
    for (input.value of ["w", "wo", "wor"]) input.dispatchEvent(new Event("input"));
    return history.length - before;
  });
  assert.equal(added, 1);
  await page.waitForURL(/#search=wor$/);
});

pageTest("from a path that has no frame, the keys go to one that has", "job.xml", async (reader) => {
  await reader.row("reduce").click();
  await reader.choose("Width", "Flops");
  await reader.page.getByRole("application").press("ArrowRight");
  assert.equal(await reader.selected(), "solve/step");
  await reader.press("ArrowDown");
  assert.equal(await reader.selected(), "solve/step/work");
});

pageTest(
  "a link that fits nothing gives the defaults",
  "job.xml#path=0&zoom=%&rank=9&tab=x&width=y&colour=z&threshold=-&span=2_1&sort.Tree=w",
  async (reader) => {
    assertHolds((await reader.table("Tree"))[0], { Path: "Main Stage", Inclusive: "10.0 s" });
    const notice = reader.page.getByRole("alert");
    assert.equal(
      await notice.textContent(),
      "The link names a path, a rank, a width, a colouring and a tab that this file lacks."
    );
    assert.equal(await reader.frameAt(0.2, 3), "solve/step/reduce");
    assert.equal(await notice.count(), 0);
  }
);

pageTest("a link says which rank or time range the file lacks", "unkept.xml", async (reader) => {
  const notices = {
    "rank=1": ["The link names a rank that this file lacks."],
    "tab=timeline&timeRange=0-99999": ["The link names a time range that this file lacks."],
    "tab=timeline&rank=0&timeRange=0-99&period=0-99": [],
    "rank=0x&period=9-3": ["The link names a rank and a time range that this file lacks."]
  };
  for (const [link, expected] of Object.entries(notices)) {
    await reader.follow(link);
    assert.deepEqual(await reader.page.getByRole("alert").allTextContents(), expected, link);
  }
  await reader.choose("Rank", "0");
  assert.equal(await reader.page.getByRole("alert").count(), 0);
});

pageTest(
  "the theme is the system's until it is switched, and again once it is switched back",
  "job.xml",
  async (reader) => {
    assert.deepEqual(await reader.colourAt(0.9, 3), [22, 24, 29]);
    await reader.click("Theme");
    assert.deepEqual(await reader.colourAt(0.9, 3), [255, 255, 255]);
    await reader.page.reload();
    assert.deepEqual(await reader.colourAt(0.9, 3), [255, 255, 255]);
    await reader.click("Theme");
    await reader.page.emulateMedia({ colorScheme: "light" });
    await reader.page.reload();
    assert.deepEqual(await reader.colourAt(0.9, 3), [255, 255, 255]);
  },
  { colorScheme: "dark" }
);
