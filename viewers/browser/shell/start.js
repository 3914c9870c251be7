// Replaces the document, which is XML of ours or holds that, with its page.
import { el, fill } from "../widgets/dom.js";

/** The root of the XML. An HTML page holds it as text. */
function sourceRoot() {
  const held = document.getElementById("profile");
  if (!held) return document.documentElement;
  const parsed = new DOMParser().parseFromString(held.textContent ?? "", "application/xml");
  if (parsed.getElementsByTagName("parsererror").length) throw new Error("its XML is damaged");
  return parsed.documentElement;
}

/** @param {(body: HTMLElement, root: Element) => void} show */
export function startPage(show) {
  const body = el("body");
  const viewport = el("meta", { name: "viewport", content: "width=device-width" });
  const html = el("html", { lang: "en" }, el("head", "", viewport, el("style", "", STYLE)), body);
  try {
    const root = sourceRoot();
    document.documentElement.replaceWith(html);
    show(body, root);
  } catch (error) {
    if (!html.isConnected) document.documentElement.replaceWith(html);
    const cause = error instanceof Error ? error.message : error;
    fill(body, el("p", { class: "failure", role: "alert" }, `nestlog cannot show this file: ${cause}`));
    throw error;
  }
}
