// On 1, 2 and 4 ranks: every rank repeats `setup`, the others wait for `write`, and `step` gains an exchange.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { assertHolds, nestlog, pageTest } from "./support.js";

function plot(reader, title) {
  return reader.page.getByRole("img", { name: title, exact: true });
}

/** The colour and marker of each entry, by its label. */
async function legend(reader, title) {
  const entries = await plot(reader, title)
    .locator(".entry")
    .evaluateAll((all) =>
      all.map((entry) => {
        const marker = entry.querySelector(".marker");
        return [entry.textContent, `${marker?.getAttribute("fill")} ${marker?.getAttribute("d")}`];
      })
    );
  return Object.fromEntries(entries);
}

/** The heights of a line's points, and of the plot's labels by their text. */
function heights(element, label) {
  return element.evaluate(
    (svg, wanted) => ({
      points: [...svg.querySelector(`[aria-label="${wanted}"] polyline`).points].map(({ y }) => y),
      ticks: Object.fromEntries(
        [...svg.querySelectorAll("text[text-anchor=end]")].map((each) => [each.textContent, each.getAttribute("y") - 4])
      )
    }),
    label
  );
}

for (const file of ["scaling.html", "scaling.xml"]) {
  pageTest(`${file} says what does not scale, as the command does`, file, async (reader) => {
    assertHolds(await reader.figures("header"), { "Speed-up": "2.22", Efficiency: "55.6%", Lost: "2.00 s" });
    const printed = nestlog("scale", "size1.xml", "size2.xml", "size2-slow.xml", "size4.xml");
    assert.deepEqual(await reader.texts(".findings li"), printed.split("\n\n")[1].split("\n"));
    assert.deepEqual(await reader.lines("Losses", "Lost", "More work", "Waiting", "Transfer", "Speed-up"), [
      "750 ms | 750 ms | 0 | 0 | 1",
      "750 ms | 0 | 750 ms | 0 | 1",
      "500 ms | 0 | 0 | 500 ms | "
    ]);
  });
}

pageTest("a frame is as wide as its loss, and coloured by its cause", "scaling.html", async (reader) => {
  assert.deepEqual([await reader.hueAt(0.2, 1), await reader.hueAt(0.6, 1)], ["warm", "cold"]);
  const frames = [await reader.frameAt(0.36, 1), await reader.frameAt(0.39, 1), await reader.frameAt(0.76, 2)];
  assert.deepEqual(frames, ["setup", "write", "step/MPI_Alltoall"]);
  await reader.choose("Width", "Time lost on 2 ranks");
  assertHolds(await reader.figures(), { Lost: "550 ms on 2 ranks" });
});

pageTest("the plots are logarithmic, with the ideal and the range of the repeats", "scaling.html", async (reader) => {
  const ideal = await heights(plot(reader, "Speed-up"), "Ideal");
  assert.deepEqual(ideal.points.slice(0, 2).map(Math.round), [ideal.ticks["1"], ideal.ticks["2"]].map(Math.round));
  assert.ok(Math.abs(ideal.points[0] + ideal.points[2] - 2 * ideal.points[1]) < 0.3);
  const write = await heights(plot(reader, "Time"), "write");
  assert.equal(Math.round(write.points[2]), Math.round(write.ticks["1 s"]));
  assert.equal(await plot(reader, "Time").locator('[aria-label="The run"] .range').count(), 1);
  await reader.click("Sizes", "tab");
  assert.match((await reader.plainLines("Sizes"))[1], /^2 ranks \| 2 \| 7.15 s \| 6.50 s \| 7.80 s \| 1.40 \| 69.9%/);
});

pageTest(
  "the selected path joins the plots, and a plot saves as an SVG that stands alone",
  "scaling.html#tab=tree&search=solve",
  async (reader) => {
    await reader.row("solve").click();
    const download = reader.page.waitForEvent("download");
    await reader.page.getByRole("button", { name: "Save SVG" }).first().click();
    assert.equal((await download).suggestedFilename(), "scaling-time.svg");
    const text = readFileSync(await (await download).path(), "utf8");
    const found = await reader.page.evaluate((source) => {
      const root = new DOMParser().parseFromString(source, "image/svg+xml").documentElement;
      const lines = root.querySelectorAll('[aria-label="step/solve"] polyline').length;
      return [root.namespaceURI, root.querySelector("rect").getAttribute("fill"), lines];
    }, text);
    assert.deepEqual(found, ["http://www.w3.org/2000/svg", "#fff", 1]);
  },
  { colorScheme: "dark" }
);

pageTest(
  "the findings and the plots are in sight on a laptop",
  "scaling.html",
  async (reader) => {
    const { x, y, width, height } = await plot(reader, "Efficiency").boundingBox();
    assert.ok(x + width <= 1366 && y + height <= 650);
  },
  { viewport: { width: 1366, height: 650 } }
);

pageTest("one size of PETSc's report has no parts to show", "one_size.html", async (reader) => {
  assert.match((await reader.texts(".findings li"))[0], /^Every run has 4 ranks/);
  assert.deepEqual(Object.keys(await reader.figures()), ["Lost"]);
  assert.deepEqual(await reader.figures("header"), {});
});

pageTest("the losses are those of the chosen size", "scaling.html", async (reader) => {
  await reader.choose("Width", "Time lost on 2 ranks");
  assert.deepEqual(await reader.lines("Losses", "Path, on 2 ranks", "Lost"), [
    "setup | 600 ms",
    "write | 600 ms",
    "MPI_Alltoall | 550 ms",
    "solve | 400 ms"
  ]);
});

pageTest("layouts of one size stand apart", "layouts.html", async (reader) => {
  for (const title of ["Time", "Speed-up", "Efficiency"]) {
    assert.deepEqual(await plot(reader, title).locator(".place").allTextContents(), ["4×1", "2×2", "1×4"]);
    const line = plot(reader, title).locator('[aria-label="The run"] polyline');
    assert.deepEqual(await line.evaluate(({ points }) => [...points].map(({ x }) => x)), [68, 235, 402]);
  }
});

pageTest("selected paths add up, and keep their markers in every plot", "scaling.html#tab=tree", async (reader) => {
  const first = ["The run", "setup", "write", "step/MPI_Alltoall"];
  const before = await reader.canvas.boundingBox();
  for (const name of ["step", "MPI_Barrier"]) await reader.row(name).click();
  const [time, speedup] = [await legend(reader, "Time"), await legend(reader, "Speed-up")];
  assert.deepEqual(Object.keys(time), [...first, "step", "MPI_Barrier", "Ideal"]);
  assert.equal(new Set(Object.values(time)).size, 7);
  assert.deepEqual(Object.keys(speedup), ["The run", "setup", "write", "step", "Ideal"]);
  assertHolds(time, speedup);
  assert.deepEqual(await reader.canvas.boundingBox(), before);
  await reader.click("Clear");
  assert.deepEqual(Object.keys(await legend(reader, "Time")), [...first, "MPI_Barrier", "Ideal"]);
});

pageTest("paths that end alike have distinct labels, all within the plot", "twins.html", async (reader) => {
  const labels = Object.keys(await legend(reader, "Time"));
  assert.deepEqual(
    labels.map((label) => label.replace(/\/wait_for_.*neighbours$/, "")),
    ["The run", "energy/…", "pressure/…", "velocity/…", "Ideal"]
  );
  const areInside = await plot(reader, "Time").evaluate((svg) => {
    const outer = svg.getBoundingClientRect();
    const boxes = [...svg.querySelectorAll(".entry")].map((entry) => entry.getBoundingClientRect());
    return boxes.map(({ right, bottom }) => right <= outer.right && bottom <= outer.bottom);
  });
  assert.deepEqual(areInside, Array(5).fill(true));
});

pageTest("a hidden path has no efficiency and no gain", "hiding_scaling.html#tab=tree&search=Vec", async (reader) => {
  assert.deepEqual((await reader.lines("Tree", "Path", "Lost", "Time", "Efficiency")).slice(2), [
    "VecScatterEnd | 3.00 s | 3.00 s | ",
    "VecNorm | unknown | hidden | "
  ]);
  await reader.search("VecNorm");
  assert.deepEqual(await reader.texts("[role=status]"), ["1 path: the loss is unknown"]);
  await reader.search("");
  assert.equal(await reader.frameAt(0.3, 2), "KSPSolve/VecScatterEnd");
  assert.deepEqual([await reader.hueAt(0.3, 2), await reader.hueAt(0.8, 2)], ["grey", "warm"]);
});

pageTest("a subtree is not called the run", "subtree.html", async (reader) => {
  assert.deepEqual(Object.keys(await legend(reader, "Time")), ["step", "MPI_Alltoall", "Ideal"]);
});
