// The hot lines of the whole run, and as much of their files as the page holds.
import { attribute, childNamed, childrenNamed, textAttribute } from "./attributes.js";

/** @typedef {{file: string, number: number, node: number, ns: number}} HotLine */
/** @typedef {ReturnType<typeof readSources>} Sources */

/** @param {Element} element */
function readFile(element) {
  const lines = childrenNamed(element, "line");
  return {
    /** What is wrong with it, to follow its name; or empty. */
    caveat: attribute(element, "caveat"),
    texts: new Map(lines.map((line) => [Number(attribute(line, "number")), attribute(line, "text")]))
  };
}

/** @param {Element} root */
export function readSources(root) {
  const page = childNamed(root, "page");
  const hot = childNamed(page, "hot-lines");
  return {
    /** @type {HotLine[]} */
    hotLines: childrenNamed(hot, "line").map((line) => ({
      file: textAttribute(line, "file"),
      number: Number(attribute(line, "number")),
      node: Number(attribute(line, "node")),
      ns: Number(attribute(line, "ns"))
    })),
    caveat: attribute(hot, "caveat"),
    files: new Map(childrenNamed(page, "source").map((each) => [textAttribute(each, "file"), readFile(each)]))
  };
}

/** @param {string} path */
export function fileName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}
