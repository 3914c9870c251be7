// From the old job to the new, rank 3 works 2 s less and waits 2 s more, and `write` becomes `checkpoint`.
import assert from "node:assert/strict";
import { assertHolds, assertPrinted, nestlog, pageTest } from "./support.js";

for (const file of ["diff.html", "diff.xml"]) {
  pageTest(`${file} lists the command's changes`, file, async (reader) => {
    assert.deepEqual((await reader.lines("Changes", "Path", "Self change", "%")).sort(), [
      "checkpoint | +250 ms | new",
      "reduce | +500 ms | +12.5%",
      "work | −500 ms | −16.7%",
      "write | −250 ms | gone"
    ]);
    const text = nestlog("diff", "job.xml", "faster.xml");
    for (const row of await reader.table("Changes")) assertPrinted(text, Object.values(row).slice(1, -1));
    assert.deepEqual(await reader.figures("header"), { Old: "10.0 s", New: "10.0 s", Change: "0  0.0%" });
  });
}

pageTest("slower is warm and faster is cold, and what has gone is still drawn", "diff.html", async (reader) => {
  assert.deepEqual(
    [await reader.hueAt(0.2, 3), await reader.hueAt(0.6, 3), await reader.hueAt(0.2, 2)],
    ["warm", "cold", "grey"]
  );
  assert.deepEqual([await reader.frameAt(0.8, 1), await reader.frameAt(0.825, 1)], ["checkpoint", "write"]);
  await reader.choose("Width", "Old run");
  assert.equal(await reader.frameAt(0.41, 3), "solve/step/work");
  assertHolds(await reader.figures(), { Time: "3.00 s → 2.50 s", Change: "−500 ms −16.7%" });
  await reader.choose("Width", "New run");
  assert.equal(await reader.frameAt(0.41, 3), "solve/step/reduce");
});

pageTest("the tree of a comparison can be searched", "diff.html#tab=tree&search=work", async (reader) => {
  assert.deepEqual(await reader.lines("Tree", "Path", "Change"), [
    "Main Stage | 0",
    "solve | 0",
    "step | 0",
    "work | −500 ms"
  ]);
  assert.deepEqual(await reader.texts("[role=status]"), ["1 path: 3.00 s → 2.50 s"]);
});

pageTest("calls that one run does not know are not compared", "unlike.html#tab=tree", async (reader) => {
  assert.deepEqual(new Set(await reader.lines("Tree", "Calls")), new Set([""]));
});

pageTest("a run does not differ from itself", "same.html", async (reader) => {
  assert.deepEqual(await reader.table("Changes"), []);
  assert.equal(await reader.hueAt(0.2, 3), "grey");
});

pageTest("estimates are marked, and the caveats are the command's", "estimated.html#tab=tree", async (reader) => {
  const caveats = await reader.texts(".warnings li");
  assert.match(caveats[0], /^The old run was read from PETSc's nested log/);
  assert.deepEqual(caveats, nestlog("diff", "petsc.xml", "job.xml").split("\n\n")[0].split("\n").slice(3));
  assertHolds((await reader.table("Tree"))[1], { Path: "solve", Calls: "~1 → 1" });
});

pageTest("a metric is compared in place of time, with the baselines' range", "flops.html", async (reader) => {
  assert.deepEqual(await reader.texts("h1"), ["Comparison of flops"]);
  assert.deepEqual(await reader.figures("header"), {
    Old: "4.00 Gflop",
    New: "7.00 Gflop",
    Change: "+3.00 Gflop  +75.0%"
  });
  assert.deepEqual(await reader.lines("Changes", "Path", "Self change", "Old self", "New self", "Old range"), [
    "dot | +3.00 Gflop | 3.00 Gflop | 6.00 Gflop | 2.00 Gflop to 4.00 Gflop"
  ]);
  assert.deepEqual([await reader.hueAt(0.8, 1), await reader.hueAt(0.9, 1)], ["warm", "grey"]);
  assert.equal(await reader.frameAt(0.8, 1), "dot");
  assertHolds(await reader.figures(), { Total: "3.00 Gflop → 6.00 Gflop", "Old range": "2.00 Gflop to 4.00 Gflop" });
});

pageTest("calls colour the frames, which are as wide as their time", "calls.html", async (reader) => {
  assert.deepEqual(await reader.lines("Changes", "Path", "Change", "Old total", "New total"), ["axpy | +1 | 1 | 2"]);
  assert.deepEqual([await reader.hueAt(0.8, 1), await reader.hueAt(0.9, 1)], ["grey", "warm"]);
});

pageTest("a hidden path is neither new nor gone", "hiding_diff.html", async (reader) => {
  assert.deepEqual(await reader.lines("Changes", "Path", "Self change", "%", "Old self", "New self"), [
    "VecScatterEnd | unknown |  | hidden | 3.00 s",
    "KSPSolve | −2.00 s | −66.7% | 3.00 s | 999 ms",
    "VecNorm | unknown |  | 1.00 s | hidden"
  ]);
  assert.equal(await reader.frameAt(0.5, 2), "KSPSolve/VecScatterEnd");
  assertHolds(await reader.figures(), { Time: "hidden → 3.00 s", Change: "unknown" });
  assert.equal(await reader.hueAt(0.58, 2), "grey");
  assert.equal((await reader.texts(".legend .swatch")).at(-1), "unknown");
  await reader.search("Vec");
  assert.deepEqual(await reader.texts("[role=status]"), ["2 paths: at least 1.00 s → at least 3.00 s"]);
});

pageTest("a caveat cites no option of the command", "half_sampled.html", async (reader) => {
  assert.deepEqual(await reader.texts(".warnings li"), [
    "The old run has sampled functions, and not all do, so compare only the paths of events."
  ]);
  assert.match(nestlog("diff", "functions.xml", "job.xml"), /and not all do; try --no-functions\./);
});
