// What the writer of the file worked out for the page: findings, warnings, positions and efficiencies.
import { attribute, childNamed, childrenNamed, textAttribute } from "./attributes.js";

/** @typedef {{text: string, node: number | undefined}} Note */
/** @typedef {{parallel: number, loadBalance: number, communication: number}} Efficiency */
/** @typedef {ReturnType<typeof readNotes>} Notes */

/** @param {Element} root */
export function readNotes(root) {
  const page = childNamed(root, "page");
  /** @type {(tag: string) => Note[]} */
  const notes = (tag) =>
    childrenNamed(page, tag).map((note) => ({
      text: textAttribute(note, "text"),
      node: note.hasAttribute("node") ? Number(attribute(note, "node")) : undefined
    }));
  /** @type {Map<number, Efficiency>} */
  const efficiencies = new Map();
  for (const element of childrenNamed(page, "efficiency")) {
    const [node, parallel, loadBalance, communication] = ["node", "parallel", "load-balance", "communication"].map(
      (name) => parseFloat(attribute(element, name))
    );
    efficiencies.set(node, { parallel, loadBalance, communication });
  }
  return { findings: notes("finding"), warnings: notes("warning"), positions: notes("position"), efficiencies };
}
