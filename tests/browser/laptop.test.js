// The page on a small screen, with long names, and with the keyboard alone.
import assert from "node:assert/strict";
import { drawn } from "./chromium.js";
import { assertHolds, isInSight, pageTest } from "./support.js";

const SIZES = [
  { width: 1366, height: 650 },
  { width: 960, height: 650 }
];

for (const viewport of SIZES) {
  const size = `${viewport.width} x ${viewport.height}`;

  pageTest(
    `at ${size} a new column comes into view, and the paths stay`,
    "job.xml",
    async (reader) => {
      const { page } = reader;
      const heading = (name) => page.getByRole("columnheader", { name }).last();
      await reader.click("Metrics");
      await page.getByRole("checkbox", { name: "sent" }).click();
      await reader.click("Close");
      for (const part of [heading("mpi/sent"), heading("Rate"), reader.row("solve").locator(".name")]) {
        assert.ok(await isInSight(part), await part.textContent());
      }
      await reader.choose("Width", "Flops");
      assert.ok(await isInSight(heading("Inclusive")));
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), viewport.width);
    },
    { viewport }
  );

  pageTest(
    `at ${size} a path in a finding comes into view, whatever hides it`,
    "job.xml",
    async (reader) => {
      const { page } = reader;
      const link = reader.findingLink("solve/step/work");
      const hideBy = [
        () => reader.row("step").locator(".twisty").click(),
        () =>
          page.getByRole("treegrid").evaluate((grid) => {
            grid.style.maxHeight = "80px";
            grid.scrollTo(0, 0);
          }),
        () => reader.row("reduce").dblclick(),
        () => reader.click("Run", "tab"),
        () => reader.search("write")
      ];
      for (const hide of hideBy) {
        await link.click();
        await hide();
        await link.click();
        assert.ok(await isInSight(reader.row("work").locator(".name")), String(hide));
        assert.ok(await isInSight(page.getByRole("application")), String(hide));
        assert.equal(await reader.hueAt(0.6, 3), "warm");
      }
    },
    { viewport }
  );

  pageTest(
    `at ${size} long names show what differs, and are whole in the tooltip and the panel`,
    "templates.xml",
    async (reader) => {
      const names = reader.page.locator(".rows:visible .name.event");
      for (const tab of ["Tree", "Flat"]) {
        await reader.click(tab, "tab");
        await drawn(reader.page);
        const shown = await names.evaluateAll((all) =>
          all.map((name) => (name.scrollWidth > name.clientWidth ? "cut" : /Tag\w+/.exec(name.textContent)?.[0]))
        );
        assert.deepEqual(shown, ["TagPack", "TagUnpack"]);
      }
      await names.last().click();
      await names.last().hover({ position: { x: 5, y: 5 } });
      const [whole] = await reader.texts("aside .whole p");
      assert.match(whole, /^Kokkos::Impl::ParallelFor<[^…]{320}TagUnpack, Kokkos::OpenMP>::execute$/);
      assert.deepEqual(await reader.texts(".tooltip"), [whole]);
      assert.match(await reader.selected(), /^Kokkos.*TagUnpack.*execute$/);
    },
    { viewport }
  );

  pageTest(
    `at ${size} a function's own name stays in the breadcrumbs, the panel and the tree`,
    "library.xml#search=interpolateOnFace12",
    async (reader) => {
      await reader.page.getByRole("searchbox").press("Enter");
      assert.deepEqual((await reader.texts("nav button")).slice(-2), [
        "interpolateOnFace11<…>",
        "interpolateOnFace12<…>"
      ]);
      const cut = await reader.page
        .locator("nav > *")
        .evaluateAll((crumbs) => crumbs.filter((crumb) => crumb.scrollWidth > crumb.clientWidth).length);
      assert.equal(cut, 0);
      assert.deepEqual(await reader.texts("aside h2"), [
        "Foam::fv::detail::surfaceInterpolationScheme<Foam::Geo…>::interpolateOnFace12<…>"
      ]);
      assert.match((await reader.texts(".row[aria-selected=true] .name"))[0], /interpolateOnFace12</);
      assert.ok(await isInSight(reader.page.locator("aside h2")));
      assert.match((await reader.texts(".path > p"))[0], /^in … \/ interpolateOnFace4<…> \/ interpolateOnFace5<…> /);
    },
    { viewport }
  );

  pageTest(
    `at ${size} the edge of a table cuts no column, and a mark tells of more`,
    "busy.xml",
    async (reader) => {
      const edge = async () => {
        await drawn(reader.page);
        return reader.page
          .locator(".grid:visible")
          .first()
          .evaluate((grid) => {
            const right = grid.getBoundingClientRect().left + grid.clientWidth;
            const boxes = [...grid.querySelectorAll("[role=columnheader]")].map((each) => each.getBoundingClientRect());
            return {
              cut: boxes.filter((box) => box.left < right - 1 && box.right > right + 1).length,
              mark: getComputedStyle(grid.querySelector(".head"), "::after").content
            };
          });
      };
      assert.deepEqual(await edge(), { cut: 0, mark: '"›"' });
      await reader.page.getByRole("treegrid").evaluate((grid) => grid.scrollTo(grid.scrollWidth, 0));
      assert.deepEqual(await edge(), { cut: 0, mark: "none" });
      await reader.click("Files", "tab");
      assert.equal((await edge()).cut, 0);
    },
    { viewport }
  );
}

pageTest("each path in a finding is a link, and one above the zoom widens it", "job.xml", async (reader) => {
  const links = reader.page.locator("li", { hasText: "Most self time" }).getByRole("link");
  assert.deepEqual(await links.allTextContents(), ["solve/step/work", "Main Stage", "solve"]);
  await reader.row("work").dblclick();
  await links.last().click();
  assert.deepEqual([await reader.selected(), await reader.zoomed()], ["solve", "solve"]);
});

pageTest(
  "the keyboard alone leads from a finding to its callers, and along a call",
  "job.xml",
  async (reader) => {
    const focused = () =>
      reader.page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
    const tabTo = async (label) => {
      for (let presses = 0; (await focused()) !== label; presses++) {
        assert.ok(presses < 40, `Tab does not reach ${label}`);
        await reader.press("Tab");
      }
    };
    await tabTo("solve/step/work");
    await reader.press("Enter");
    await tabTo("Tree");
    await reader.press("ArrowRight", "ArrowRight", "ArrowRight", "ArrowRight");
    await tabTo("Name");
    await reader.press("Enter");
    assert.deepEqual((await reader.lines("Flat", "Name")).slice(0, 3), ["Main Stage", "reduce", "solve"]);
    await reader.press("Shift+Tab", "Enter");
    assert.equal(await focused(), "Called by");
    await reader.press("ArrowDown", "Enter");
    assert.deepEqual([await reader.selected(), await focused()], ["solve/step", "Called by"]);
    assertHolds((await reader.table("Total"))[0], { "On all paths": "step", Inclusive: "7.00 s", Calls: "1" });
    await reader.press("/", "w");
    assert.deepEqual(await reader.lines("Total", "On all paths"), ["work"]);
  },
  { viewport: SIZES[0] }
);

pageTest("the ring of focus lies over the rows of a full table", "wide.xml#tab=flat", async ({ page }) => {
  const grid = page.getByRole("grid", { name: "Flat" });
  const { x, y } = await grid.boundingBox();
  const leftEdge = () => page.screenshot({ clip: { x, y: y + 40, width: 2, height: 100 } });
  const before = await leftEdge();
  await page.getByRole("tab", { name: "Flat" }).press("Tab");
  assert.ok(await grid.evaluate((element) => element.matches(":focus-visible")));
  assert.notDeepEqual(await leftEdge(), before);
});

pageTest("names sort in either case", "names.xml#tab=flat&sort.Flat=Name", async (reader) => {
  const names = await reader.lines("Flat", "Name");
  assert.deepEqual(
    names.filter((name) => ["größe", "Main Stage", "R&D", "self"].includes(name)),
    ["größe", "Main Stage", "R&D", "self"]
  );
});

pageTest(
  "routes have the width of the table",
  "solver.xml#tab=loops",
  async (reader) => {
    await drawn(reader.page);
    const routes = await reader.page
      .locator(".across .cut")
      .evaluateAll((all) => all.map((route) => (route.scrollWidth > route.clientWidth ? "cut" : route.textContent)));
    assert.deepEqual(routes, ["axpy + dot + matvec + multigrid", "axpy + dot + matvec + multigrid + refresh"]);
  },
  { viewport: SIZES[1] }
);
