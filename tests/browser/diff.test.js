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
