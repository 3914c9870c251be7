// The page of a survey. tests/sites/summaries.py has its runs.
import assert from "node:assert/strict";
import { pageTest } from "./support.js";

for (const file of ["surveys/all.html", "surveys/all.xml"]) {
  pageTest(`${file} opens with the programs that lose most, and the runs of the first`, file, async (reader) => {
    assert.deepEqual(await reader.texts(".headlines dd"), ["1000", "350", "35.0%"]);
    assert.deepEqual(await reader.lines("Ranking", "Program", "Runs", "Lost", "MPI", "files", "Commonest finding"), [
      "wrf | 2 | 200 | 0.0% | 50.0% | one-writer (2 of 2)",
      "lmp | 3 | 100 | 25.0% |  | late-rank (1 of 3)",
      "pw.x | 1 | 50 | 25.0% |  | "
    ]);
    assert.deepEqual(await reader.lines("Runs", "Started (UTC)", "Job", "Ranks", "Lost"), [
      "2026-02-05 12:00 | 2 | 300 | 150",
      "2026-01-05 12:00 | 1 | 100 | 50"
    ]);
    assert.match(
      (await reader.texts(".warnings li")).join("\n"),
      /^1 file could not be read.\n.*<b>.xml: it is empty$/
    );
  });
}

pageTest("a row's runs are drawn over time", "surveys/all.html", async (reader) => {
  await reader.page.getByText("lmp", { exact: true }).click();
  const chart = reader.chart("Runs over time");
  const [left, right] = [0.03 / 1.06, 1.03 / 1.06];
  const [oneHour, twoHours] = [1 - 1 / 2.2, 1 - 2 / 2.2];
  assert.equal(await chart.hues([left, oneHour], [right, twoHours], [right, oneHour]), "warm warm grey");
  assert.match(await chart.point(right, twoHours), /^lmp, 2026-02-10 12:00 UTC User alice Job 5 .* time 7200 s/);
  await reader.choose("Show", "Lost share");
  assert.equal(await chart.hues([left, 1 - 1 / 1.1], [left, oneHour]), "warm grey");
  await chart.click(left, 0.1);
  assert.match((await reader.texts('[aria-label="Runs"] [aria-selected=true]'))[0], /^2026-01-31/);
});

pageTest("the ranking can be by another key, and in another order", "surveys/all.html", async (reader) => {
  await reader.choose("By", "account");
  assert.deepEqual(await reader.lines("Ranking", "Account", "Lost"), ["climate | 250", "(none) | 100"]);
  await reader.choose("By", "month");
  await reader.click("Month");
  assert.deepEqual(await reader.lines("Ranking", "Month", "Runs"), ["2026-01 | 2", "2026-02 | 3", "2026-03 | 1"]);
  assert.deepEqual(await reader.texts("h2.title"), ["Runs of 2026-02"]);
});

pageTest("a survey of nothing says so", "surveys/none.html", async (reader) => {
  assert.deepEqual(await reader.texts(".summary, h2.title"), ["0 runs", "No runs"]);
});

for (const file of ["surveys/none.html", "surveys/old.html"]) {
  pageTest(`every choice of ${file} shows only real figures`, file, async (reader) => {
    for (const key of ["program", "user", "account", "month"]) {
      await reader.choose("By", key);
      for (const quantity of ["Elapsed time", "Lost share", "Lost core-hours", "Core-hours"]) {
        await reader.choose("Show", quantity);
        await reader.chart("Runs over time").point(0.5, 0.5);
        assert.doesNotMatch((await reader.texts("body"))[0], /NaN|Infinity|undefined|null|false|\[object/);
      }
    }
  });
}
