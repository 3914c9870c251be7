// The script of a profile, a comparison or a scaling study.
import { diffReport } from "./diff/report.js";
import { profileReport } from "./profile/report.js";
import { scalingReport } from "./scaling/report.js";
import { showPage } from "./shell/page.js";
import { startPage } from "./shell/start.js";

const REPORTS = new Map([
  ["nestlog-diff", diffReport],
  ["nestlog-scaling", scalingReport]
]);

addEventListener("DOMContentLoaded", () =>
  startPage((body, root) => showPage(body, (REPORTS.get(root.localName) ?? profileReport)(root)))
);
