// Replaces the document, which is a profile, a comparison or a scaling study, or holds one, with its page.
import { diffReport } from "./diff/report.js";
import { profileReport } from "./profile/report.js";
import { scalingReport } from "./scaling/report.js";
import { showPage } from "./shell/page.js";
import { el, fill } from "./widgets/dom.js";

const REPORTS = new Map([
  ["nestlog-diff", diffReport],
  ["nestlog-scaling", scalingReport]
]);

/** The root of the XML. An HTML page holds it as text. */
function sourceRoot() {
  const held = document.getElementById("profile");
  if (!held) return document.documentElement;
  const parsed = new DOMParser().parseFromString(held.textContent ?? "", "application/xml");
  if (parsed.getElementsByTagName("parsererror").length) throw new Error("its XML is damaged");
  return parsed.documentElement;
}

function start() {
  const body = el("body");
  const viewport = el("meta", { name: "viewport", content: "width=device-width" });
  const html = el("html", { lang: "en" }, el("head", "", viewport, el("style", "", STYLE)), body);
  try {
    const root = sourceRoot();
    document.documentElement.replaceWith(html);
    showPage(body, (REPORTS.get(root.localName) ?? profileReport)(root));
  } catch (error) {
    if (!html.isConnected) document.documentElement.replaceWith(html);
    const cause = error instanceof Error ? error.message : error;
    fill(body, el("p", { class: "failure", role: "alert" }, `nestlog cannot show this file: ${cause}`));
    throw error;
  }
}

addEventListener("DOMContentLoaded", start);
