// Sampled functions in the page.
import assert from "node:assert/strict";
import { pageTest } from "./support.js";

pageTest("a function is marked, and its panel has its library, file and lines", "functions.xml", async (reader) => {
  await reader.search("kernel");
  await reader.row("kernel").first().click();
  assert.deepEqual(await reader.texts("aside h2 .tag"), ["sampled"]);
  const [note, ...places] = await reader.texts("aside [aria-label=Function] p");
  assert.match(note, /^Its time outside MPI is estimated from \d+ samples\.$/);
  assert.deepEqual(places, ["Library: /app/callers", "File: /app/callers.c"]);
  assert.match((await reader.texts("aside [aria-label='Hottest lines'] tbody tr"))[0], /^callers\.c:\d+[\d.]+%$/);
  assert.equal((await reader.figures()).Calls ?? "", "");
});

pageTest("a caller of MPI has the line of the call", "functions.xml", async (reader) => {
  await reader.search("exchange");
  await reader.row("exchange").first().click();
  assert.match((await reader.texts("aside [aria-label='Calls MPI from'] tbody tr"))[0], /^callers\.c:\d+/);
});

pageTest("the flame graph can be coloured by library", "functions.xml", async (reader) => {
  await reader.choose("Colour", "Library");
  assert.match((await reader.texts(".legend"))[0], /callers/);
});
